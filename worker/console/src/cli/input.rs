//! Reads JSON from an argument, a file or stdin, in the encodings that people really save it in.

use std::{
    fs::File,
    io::{self, Read},
};

use durable_core::{error::Error, journal::Json};
use durable_hosts::declarative::text;

/// The most bytes that are read: enough for the largest payload, with white space around it.
pub(super) const MAX_BYTES: usize = 2 * Json::MAX_BYTES;

/// Reads the value that `argument` gives, which is JSON, `@FILE`, or `-` for stdin. With no argument, the value is
/// `null`.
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
    let too_long = || io::Error::other(format!("it is over the limit of 32 MiB: {}", Json::IF_TOO_LARGE));
    text::read_all(source?, MAX_BYTES)?.ok_or_else(too_long)
}
