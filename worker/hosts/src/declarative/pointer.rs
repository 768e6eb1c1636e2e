//! Following a pointer of `durable.toml`, and telling one that leads to nothing from one that makes no sense.

use durable_core::journal::Json;

pub(super) const NO_EXPRESSIONS: &str =
    "a pointer cannot compare or combine values: have the input, or a step with output = \"json\", say true or false";

/// Whether somebody has tried to write a condition.
pub(super) fn is_expression(pointer: &str) -> bool {
    pointer.contains(['<', '>', '='])
        || ["&&", "||"].iter().any(|operator| pointer.contains(operator))
        || pointer.split('/').any(|token| token.trim() != token)
}

/// `None` if there is nothing there this time. An error says why there never could be, in a value of this shape.
pub(super) fn follow(document: &Json, pointer: &str) -> Result<Option<Json>, String> {
    if let Some(found) = document.pointer(pointer) {
        return Ok(Some(found));
    } else if is_expression(pointer) {
        return Err(NO_EXPRESSIONS.into());
    }
    let (reached, rest, value) = last_reached(document, pointer);
    // PHP writes an empty object as [], and many write false or "" for one that is missing.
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

/// Like [`follow`], where there has to be something.
pub(super) fn require(document: &Json, pointer: &str) -> Result<Json, String> {
    follow(document, pointer)?.ok_or_else(|| "there is nothing there".into())
}

/// Splits a pointer that leads to nothing after the last part that leads to something, and gives that too.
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
