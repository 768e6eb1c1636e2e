//! Breaks an input into its scalar values, each with its path, so that inputs can be compared field by field. Only some
//! fields may identify a call. For example, a payee may come with a time or a UUID, which stays with its step when the
//! payees are reordered.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::value::RawValue;

use crate::journal::Json;

#[derive(Clone, Copy, PartialEq)]
struct Leaf {
    hash: u64,
    /// Whether the value is null, a boolean or empty text. Many unrelated calls share such values.
    is_common: bool,
}

/// The scalar values of an input, keyed by the hashes of their paths.
#[derive(Default)]
pub(super) struct Leaves(BTreeMap<u64, Leaf>);

/// How one step's input has changed, leaving out the fields that only one side has.
pub(super) struct Edit {
    /// The journal's values for the fields in which the two inputs differ.
    lost: Leaves,
    /// The code's values for all the fields that both inputs have.
    given: Leaves,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Leaves {
    pub fn of(value: Option<&Json>, id: Option<&str>) -> Self {
        let mut leaves = Self::default();
        if let Some(value) = value.and_then(|value| serde_json::from_str(value.as_str()).ok()) {
            leaves.add(hash("input"), value);
        }
        leaves.0.extend(id.map(|id| (hash("id"), Leaf { hash: hash(id), is_common: false })));
        leaves
    }

    fn add(&mut self, place: u64, value: &RawValue) {
        let text = value.get();
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
            items.into_iter().enumerate().for_each(|(index, item)| self.add(hash((place, index)), item));
        } else if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(text) {
            for (name, member) in members {
                self.add(hash((place, name)), member);
            }
        } else {
            let hash = hash(serde_json::from_str::<String>(text).map_err(|_| text));
            self.0.insert(place, Leaf { hash, is_common: ["null", "true", "false", "\"\""].contains(&text) });
        }
    }

    fn has(&self, (place, leaf): (&u64, &Leaf)) -> bool {
        self.0.get(place) == Some(leaf)
    }
}

impl Edit {
    /// Compares the journal's input with the code's. Returns `None` if no value was lost that could identify a call.
    pub fn between(Leaves(mut lost): Leaves, Leaves(mut given): Leaves) -> Option<Self> {
        given.retain(|place, _| lost.contains_key(place));
        lost.retain(|place, before| given.get(place).is_some_and(|now| now != before));
        lost.values().any(|leaf| !leaf.is_common).then_some(Self { lost: Leaves(lost), given: Leaves(given) })
    }

    /// Whether another step's input has all the values that this step has lost.
    pub fn has_moved_into(&self, input: &Leaves) -> bool {
        self.lost.0.iter().all(|leaf| input.has(leaf))
    }

    /// Whether either of the two steps has gained the values that the other has lost.
    pub fn has_traded_with(&self, other: &Self) -> bool {
        let overlap = self.lost.0.keys().any(|place| other.lost.0.contains_key(place));
        overlap && (self.has_moved_into(&other.given) || other.has_moved_into(&self.given))
    }
}
