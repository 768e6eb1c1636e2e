//! Hints are the facts about a value that JSON cannot express, such as its class or its time zone. An SDK writes them
//! beside the value, and only the same SDK reads them. The engine keeps the two together, and shows the value alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Invalid, Json};

/// Separates a value from its hints where one text holds both. No JSON text contains this character.
const SEPARATOR: char = '\u{1e}';

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hints {
    /// The language whose SDK wrote the value.
    by: String,
    /// The SDK's description of the value's types. Equal values have equal descriptions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub types: Option<Json>,
    /// For a start's input, the JSON that a run of an earlier format would have stored, if that differs.
    #[serde(default, skip_serializing)]
    pub was: Option<Json>,
}

impl Hints {
    /// Parses hints. In an error, `what` names the value that they belong to.
    pub fn parse(what: &str, text: &str) -> Result<Self, Invalid> {
        serde_json::from_str(text)
            .map_err(|error| Invalid::Malformed(format!("the hints of the {what} cannot be read: {error}")))
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("hints hold only what JSON can")
    }

    pub fn bytes(&self) -> usize {
        self.by.len() + self.types.as_ref().map_or(0, |types| types.as_str().len())
    }

    /// Adds the hints of a value to a text that has the value in it.
    pub fn join(mut text: String, value: Option<&Json>) -> String {
        if let Some(hints) = value.and_then(Json::hints) {
            text.push(SEPARATOR);
            text.push_str(&hints.text());
        }
        text
    }

    /// The reverse of [`join`](Self::join).
    pub fn split<'a>(what: &str, joined: &'a str) -> Result<(&'a str, Option<Self>), Invalid> {
        match joined.split_once(SEPARATOR) {
            Some((text, hints)) => Ok((text, Some(Self::parse(what, hints)?))),
            None => Ok((joined, None)),
        }
    }

    /// Adds the hints of a value to a JSON object that has the value in it, as the last member.
    pub fn add_member(mut object: String, value: Option<&Json>) -> String {
        if let Some(hints) = value.and_then(Json::hints) {
            object.pop();
            object.push_str(&format!(r#","hints":{}}}"#, hints.text()));
        }
        object
    }

    /// The reverse of [`add_member`](Self::add_member).
    pub fn member_of(object: &str) -> serde_json::Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Object {
            hints: Option<Hints>,
        }
        // Most objects have no hints, and need not be parsed again.
        if !object.contains(r#","hints":{"by":"#) {
            return Ok(None);
        }
        Ok(serde_json::from_str::<Object>(object)?.hints)
    }
}

#[deny(missing_docs)]
impl Json {
    #[doc(hidden)]
    pub fn hints(&self) -> Option<&Hints> {
        self.hints.as_deref()
    }

    pub(crate) fn set_hints(&mut self, hints: Option<Hints>) {
        self.hints = hints.map(Arc::new);
    }

    #[doc(hidden)]
    pub fn with_hints(mut self, hints: Option<Hints>) -> Self {
        self.set_hints(hints);
        self
    }

    /// Returns the value's text, followed by its hints if it has any.
    #[doc(hidden)]
    pub fn to_hinted(&self) -> String {
        Hints::join(self.to_string(), Some(self))
    }

    /// The reverse of [`to_hinted`](Self::to_hinted), which also checks the limits. `what` names the value in the error.
    #[doc(hidden)]
    pub fn from_hinted(what: &str, joined: &str) -> Result<Self, Invalid> {
        let (text, hints) = Hints::split(what, joined)?;
        let value: Self =
            text.parse().map_err(|error| Invalid::Malformed(format!("the {what} is not JSON: {error}")))?;
        value.with_hints(hints).checked(what)
    }

    /// Whether a start with this input repeats the start whose input was `stored`.
    #[doc(hidden)]
    pub fn repeats(&self, stored: &Self) -> bool {
        match (self.hints(), stored.hints()) {
            (Some(own), Some(other)) if own.by == other.by => self.digest() == stored.digest(),
            (Some(Hints { was: Some(was), .. }), None) if was.means_the_same(stored) => true,
            _ => self.means_the_same(stored),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hinted(text: &str, hints: &str) -> Json {
        Json::from_hinted("value", &format!("{text}{SEPARATOR}{hints}")).unwrap()
    }

    #[test]
    fn a_member_of_the_users_own_is_not_taken_for_hints() {
        let object = r#"{"result":{"a":1,"hints":{"by":"php"}}}"#;
        assert_eq!(Hints::member_of(object).unwrap(), None);
        let value = hinted("1", r#"{"by":"python","types":["a"]}"#);
        assert_eq!(Hints::member_of(&Hints::add_member(object.into(), Some(&value))).unwrap().as_ref(), value.hints());
    }

    #[test]
    fn a_start_repeats_only_an_equal_value_of_the_same_class() {
        let of = |class| hinted(r#"{"by":"risk"}"#, &format!(r#"{{"by":"php","types":"{class}"}}"#));
        assert!(of("Approved").repeats(&of("Approved")) && !of("Approved").repeats(&of("Rejected")));
        assert!(of("Approved").repeats(&r#"{"by": "risk"}"#.parse().unwrap()));
    }

    #[test]
    fn a_start_repeats_what_an_earlier_format_stored_for_it() {
        let set = hinted("[1,8]", r#"{"by":"python","was":[8,1]}"#);
        assert!(set.repeats(&"[8,1]".parse().unwrap()) && !set.repeats(&"[8,2]".parse().unwrap()));
        assert_eq!(set.to_hinted(), format!(r#"[1,8]{SEPARATOR}{{"by":"python"}}"#));
    }
}
