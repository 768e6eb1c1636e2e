//! Reading JSON from an argument, a file or stdin, as people really save it.

use std::{
    fs::File,
    io::{self, Read},
};

use crate::{error::Error, journal::Json};

/// Room for the largest payload in UTF-16, with space around it.
const MAX_BYTES: u64 = 3 * Json::MAX_BYTES as u64;

/// `argument` is JSON, `@FILE` or `-`; with none, the value is `null`.
pub(super) fn read(what: &str, argument: Option<&str>) -> Result<Json, Error> {
    let Some(argument) = argument else { return Ok(Json::default()) };
    let (source, text) = match argument.strip_prefix('@') {
        _ if argument == "-" => (format!("the {what} on stdin"), read_text(Ok(io::stdin()))),
        Some(path) => (format!("the {what} in {path}"), read_text(File::open(path))),
        None => (format!("the {what}"), Ok(argument.into())),
    };
    let text = text.map_err(|error| Error::Invalid(format!("cannot read {source}: {error}")))?;
    let value: Json = text.parse().map_err(|error| {
        Error::Invalid(format!("{source} is not JSON: {error}: write one value, such as '{{\"id\": 1}}' or '\"text\"'"))
    })?;
    Ok(Json::encode(what, &value)?)
}

fn read_text(source: io::Result<impl Read>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other("it is over the limit of 4 MiB: store it elsewhere and pass a reference"));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok(),
        _ => None,
    };
    // JSON begins with an ASCII character, so UTF-16 shows itself even with no byte order mark.
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text = text.ok_or_else(|| io::Error::other("it is neither UTF-8 nor UTF-16: save it as UTF-8"))?;
    // JSON has no raw line break inside a string, so this changes only the layout.
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
