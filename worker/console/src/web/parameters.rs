//! Parses query strings and forms.

use std::{collections::HashMap, str::FromStr};

use super::problem::Problem;

pub(super) const MAX_PAGE: u32 = 1000;

pub(super) struct Parameters(HashMap<String, String>);

impl Parameters {
    /// Parses a browser's form or query. Empty values are dropped, since a browser also sends the fields left empty.
    pub fn of_form(text: &str) -> Self {
        Self(gather(url::form_urlencoded::parse(text.as_bytes()).into_owned().filter(|(_, value)| !value.is_empty())))
    }

    /// Parses a program's query, and refuses any name that is not `known`.
    pub fn of(query: Option<&str>, known: &[&str]) -> Result<Self, Problem> {
        let given = gather(url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned());
        match given.iter().find(|(name, value)| !known.contains(&name.as_str()) || value.contains('\0')) {
            Some((name, _)) => Err(Problem::invalid(format_args!(
                "the parameter {name:?} is unknown or malformed: this route takes {known:?}"
            ))),
            None => Ok(Self(given)),
        }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn required(&self, name: &str) -> Result<&str, Problem> {
        self.text(name).ok_or_else(|| Problem::invalid(format_args!("the parameter {name} is missing")))
    }

    pub fn get<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, Problem> {
        self.parse(name, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    pub fn parse<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Problem> {
        let refuse = |why| Problem::invalid(format_args!("the parameter {name} cannot be read: {why}"));
        self.0.get(name).map(|text| parse(text).map_err(refuse)).transpose()
    }

    pub fn limit(&self, usual: u32) -> Result<u32, Problem> {
        let limit = Some(self.get("limit")?.unwrap_or(usual)).filter(|limit| (1..=MAX_PAGE).contains(limit));
        limit.ok_or_else(|| Problem::invalid(format_args!("the parameter limit must be from 1 to {MAX_PAGE}")))
    }
}

/// Collects the parameters by name. `label` can be given several times, and its values are joined with a line for each.
/// A browser sends such lines back with CRLF, which is turned into LF.
fn gather(pairs: impl Iterator<Item = (String, String)>) -> HashMap<String, String> {
    let mut given = HashMap::<String, String>::new();
    for (name, mut value) in pairs {
        if name == "label" {
            value =
                given.remove(&name).map(|earlier| earlier + "\n").unwrap_or_default() + &value.replace("\r\n", "\n");
        }
        given.insert(name, value);
    }
    given
}
