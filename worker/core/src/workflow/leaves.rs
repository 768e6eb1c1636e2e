//! An input as its scalars, each at its place. A call's identity may be in only some of them: beside a payee there can
//! be a time or a UUID, which stays with its step when the payees are put in another order.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::value::RawValue;

use crate::journal::Json;

#[derive(Clone, Copy, PartialEq)]
struct Leaf {
    hash: u64,
    /// Null, a boolean or empty text, which many unrelated calls share.
    is_common: bool,
}

/// By the hash of the path to each.
#[derive(Default)]
pub(super) struct Leaves(BTreeMap<u64, Leaf>);

/// How one step's input has changed, leaving out the fields that only one side has.
pub(super) struct Edit {
    /// What the journal has, where the two differ.
    lost: Leaves,
    /// What the code gives, wherever the journal has something too.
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
    /// `None` if nothing was lost by which a call could be known.
    pub fn between(Leaves(mut lost): Leaves, Leaves(mut given): Leaves) -> Option<Self> {
        given.retain(|place, _| lost.contains_key(place));
        lost.retain(|place, before| given.get(place).is_some_and(|now| now != before));
        lost.values().any(|leaf| !leaf.is_common).then_some(Self { lost: Leaves(lost), given: Leaves(given) })
    }

    /// Whether another step's input has all that this one has lost.
    pub fn has_moved_into(&self, input: &Leaves) -> bool {
        self.lost.0.iter().all(|leaf| input.has(leaf))
    }

    /// Whether the other step has gained what this one has lost, or this one what the other has.
    pub fn has_traded_with(&self, other: &Self) -> bool {
        let overlap = self.lost.0.keys().any(|place| other.lost.0.contains_key(place));
        overlap && (self.has_moved_into(&other.given) || other.has_moved_into(&self.given))
    }
}
