//! Reads text as people save it: UTF-8, or UTF-16 with a byte order mark, and with any line ending.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Gives the source as UTF-8, without its byte order mark.
pub fn decoded(source: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// Reads the whole source. Gives `None` if it has more than `limit` bytes.
pub fn read_all(source: impl Read, limit: usize) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    decoded(source).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Ok(None) } else { with_newlines(bytes).map(Some) }
}

/// Converts the output of [`decoded`] to a string whose line endings are all `\n`. A byte order mark at the start of a
/// line is removed, since files that were joined can have one on any line.
pub fn with_newlines(bytes: Vec<u8>) -> io::Result<String> {
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text
        .ok_or_else(|| io::Error::other("it is neither UTF-8 nor UTF-16 with a byte order mark: save it as UTF-8"))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n"))
}
