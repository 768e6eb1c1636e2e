//! A large event is stored apart from its journal, where it leaves a *stub*: the same event with only the beginning of
//! its value. A stub is followed by the event's size, and by its input's digest if it makes a step. That is no longer
//! JSON, so a stub is never mistaken for the event.

use super::{Child, Digest, Event, Json, STRICT_FORMAT, ScheduledActivity};

/// An event whose values are larger than this is stored apart.
pub const INLINE_BYTES: usize = 16 * 1024;
/// How much of a value stands for all of it, to be shown.
pub(super) const SHOWN_BYTES: usize = 100;

/// An event as it is to be stored.
#[derive(Clone)]
pub struct Encoded {
    pub name: String,
    /// The event's fields, or its stub.
    pub body: String,
    /// The event's fields, if `body` is a stub.
    pub whole: Option<String>,
    /// How many bytes a replay reads of the event. Of a step's input it needs only the stub.
    pub replayed_bytes: usize,
}

pub struct Stub<'a> {
    fields: &'a str,
    /// The size of the whole event.
    pub bytes: usize,
    digest: Option<Digest>,
}

impl Event {
    /// Encodes the event for a run of this format. A run's result stays in the journal if it fits in a row, where
    /// applications read it with SQL.
    pub fn encode_to_store(&self, format: i64) -> Encoded {
        let (name, fields) = self.encode();
        let is_apart = match self {
            _ if format < STRICT_FORMAT => self.payload().is_some_and(|value| !value.fits_in_row()),
            Self::ExecutionCompleted { result } => !result.fits_in_row(),
            _ => self.payload_bytes() > INLINE_BYTES,
        };
        if !is_apart {
            return Encoded { name, replayed_bytes: fields.len(), body: fields, whole: None };
        }
        let mut short = self.clone();
        if let Self::SignalReceived { restart: Some(restart), .. } = &mut short {
            (restart.input, restart.hints) = Default::default();
        }
        let digest = short.digest_input().map(|digest| format!(" {}", hex::encode(digest))).unwrap_or_default();
        if let Some(value) = short.payload_mut() {
            *value = value.beginning();
        }
        let body = format!("{}{}{}{digest}", short.encode().1, Stub::MARK, fields.len());
        let replayed_bytes = if self.opens().is_some() { body.len() } else { fields.len() };
        Encoded { name, body, whole: Some(fields), replayed_bytes }
    }

    /// Decodes an event or its stub. See [`Stub::decode`].
    pub fn decode_briefly(name: &str, body: &str) -> serde_json::Result<Self> {
        Stub::of(body).map_or_else(|| Self::decode(name, body), |stub| stub.decode(name))
    }

    /// Returns the digest of a step's input, if replays compare it. The digest is worked out once, and kept.
    pub(crate) fn digest_input(&mut self) -> Option<Digest> {
        match self {
            Self::ActivityScheduled(ScheduledActivity { input, build: Some(_), digest, .. })
            | Self::ChildScheduled(Child { input, build: Some(_), digest, .. }) => {
                Some(**digest.get_or_insert_with(|| input.digest().into()))
            }
            _ => None,
        }
    }
}

impl Json {
    /// Returns a string that has the beginning of this value's text.
    pub(super) fn beginning(&self) -> Self {
        Self::encode("value", &self.as_str()[..self.as_str().floor_char_boundary(SHOWN_BYTES)]).unwrap_or_default()
    }
}

impl<'a> Stub<'a> {
    /// The character that follows a stub's fields. No JSON text has it.
    pub const MARK: char = '\u{1e}';

    /// Reads a stored event's body, if that is a stub.
    pub fn of(body: &'a str) -> Option<Self> {
        let (fields, rest) = Some(body).filter(|body| !body.ends_with('}'))?.rsplit_once(Self::MARK)?;
        let (bytes, digest) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self { fields, bytes: bytes.parse().ok()?, digest: hex::FromHex::from_hex(digest).ok() })
    }

    /// Returns the event, with a string that has the beginning of its value in the place of that value.
    pub fn decode(&self, name: &str) -> serde_json::Result<Event> {
        let mut event = Event::decode(name, self.fields)?;
        if let Event::ActivityScheduled(ScheduledActivity { digest, .. })
        | Event::ChildScheduled(Child { digest, .. }) = &mut event
        {
            *digest = self.digest.map(Box::new);
        }
        Ok(event)
    }
}
