//! Follows the JSON pointers of `durable.toml`, and tells a missing value from a pointer that makes no sense.

use durable_core::journal::Json;

pub(super) const NO_EXPRESSIONS: &str =
    "a pointer cannot compare or combine values: have the input, or a step with output = \"json\", say true or false";

/// Whether the pointer looks like an attempt to write an expression, such as `/input/cents > 5`.
pub(super) fn is_expression(pointer: &str) -> bool {
    pointer.contains(['<', '>', '='])
        || ["&&", "||"].iter().any(|operator| pointer.contains(operator))
        || pointer.split('/').any(|token| token.trim() != token)
}

/// Returns the value at a pointer, or `None` if this document has nothing there. An error says why no document of this
/// shape could have a value there.
pub(super) fn follow(document: &Json, pointer: &str) -> Result<Option<Json>, String> {
    if let Some(found) = document.pointer(pointer) {
        return Ok(Some(found));
    } else if is_expression(pointer) {
        return Err(NO_EXPRESSIONS.into());
    }
    let (reached, rest, value) = last_reached(document, pointer);
    // A false or empty value counts as an empty object. PHP writes an empty object as [], and many programs write false
    // or "" for a missing object.
    if !is_true(&value) {
        return Ok(None);
    }
    let is_index = rest.split('/').nth(1).is_some_and(|token| token.parse::<usize>().is_ok());
    match value.as_str().as_bytes()[0] {
        b'{' => Ok(None),
        b'[' if is_index => Ok(None),
        b'[' => Err(format!("{reached} is a list: pick an item, as in {reached}/0{rest}")),
        b'"' if reached.starts_with("/results") => {
            Err(format!("{reached} is text, which has no parts: give its activity output = \"json\""))
        }
        b'"' => Err(format!("{reached} is text, which has no parts: pass it as JSON, without quotes around it")),
        _ => Err(format!("{reached} is {value}, which has no parts")),
    }
}

/// Follows a pointer as [`follow`] does, but treats a missing value as an error.
pub(super) fn require(document: &Json, pointer: &str) -> Result<Json, String> {
    follow(document, pointer)?.ok_or_else(|| "there is nothing there".into())
}

/// Splits a pointer that leads to nothing into its longest prefix that leads to a value, and the rest. Returns both
/// parts and that value.
pub(super) fn last_reached<'p>(document: &Json, pointer: &'p str) -> (&'p str, &'p str, Json) {
    let mut places = pointer.rmatch_indices('/').map(|(at, _)| pointer.split_at(at));
    let last = places.find_map(|(reached, rest)| Some((reached, rest, document.pointer(reached)?)));
    last.unwrap_or(("", pointer, Json::default()))
}

pub(super) fn is_true(value: &Json) -> bool {
    let bare: String = value.as_str().chars().filter(|it| !it.is_whitespace()).take(3).collect();
    !(["null", "false", r#""""#].contains(&value.as_str())
        || ["[]", "{}"].contains(&&*bare)
        || value.as_str().parse() == Ok(0f64))
}
