//! Text as people really save it: UTF-8 or UTF-16, with or without a byte order mark, and with any line ending.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

type Wide = fn([u8; 2]) -> u16;

/// Reads lines, each within a bound.
pub(crate) struct Text<R> {
    source: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    /// How to read a unit of UTF-16, or `None` for UTF-8.
    wide: Option<Wide>,
    after_return: bool,
}

/// What [`Text::line`] found.
pub(crate) enum Line {
    /// Without its ending.
    Whole(String),
    TooLong,
    End,
}

impl<R: Read> Text<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut first = Vec::new();
        source.by_ref().take(4).read_to_end(&mut first)?;
        // JSON and TOML begin with an ASCII character, so UTF-16 shows itself even with no byte order mark.
        let (mark, wide): (_, Option<Wide>) = match first[..] {
            [0xff, 0xfe, 0, 0] | [0, 0, ..] | [_, 0, 0, 0] => return Err(unknown_encoding()),
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            [1..=127, 0, ..] => (0, Some(u16::from_le_bytes)),
            [0, 1..=127, ..] => (0, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        Ok(Self { source: BufReader::new(Cursor::new(first.split_off(mark)).chain(source)), wide, after_return: false })
    }

    /// The next line, if it has at most `limit` units. Files that were joined can have a byte order mark on any line.
    pub fn line(&mut self, limit: usize) -> io::Result<Line> {
        let mut units = Vec::new();
        loop {
            let unit = self.unit()?;
            match (unit, std::mem::replace(&mut self.after_return, unit == Some(0x0d))) {
                (None, _) if units.is_empty() => return Ok(Line::End),
                (Some(0x0a), true) => {}
                (None | Some(0x0a | 0x0d), _) => break,
                _ if units.len() == limit => return Ok(Line::TooLong),
                (Some(unit), _) => units.push(unit),
            }
        }
        let line = match self.wide {
            Some(_) => String::from_utf16(&units).ok(),
            None => String::from_utf8(units.into_iter().map(|unit| unit as u8).collect()).ok(),
        };
        let line = line.ok_or_else(unknown_encoding)?;
        Ok(Line::Whole(line.strip_prefix('\u{feff}').map(String::from).unwrap_or(line)))
    }

    /// All of it, with a newline after each line; `None` if that is over `limit` bytes.
    pub fn read_all(mut self, limit: usize) -> io::Result<Option<String>> {
        let mut text = String::new();
        loop {
            match self.line(limit)? {
                Line::Whole(line) if text.len() + line.len() < limit => text.extend([&*line, "\n"]),
                Line::End => return Ok(Some(text)),
                _ => return Ok(None),
            }
        }
    }

    fn unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.byte()? else { return Ok(None) };
        let Some(wide) = self.wide else { return Ok(Some(first.into())) };
        Ok(Some(wide([first, self.byte()?.ok_or_else(unknown_encoding)?])))
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.source.fill_buf()?.first().copied();
        self.source.consume(byte.map_or(0, |_| 1));
        Ok(byte)
    }
}

fn unknown_encoding() -> io::Error {
    io::Error::other("it is neither UTF-8 nor UTF-16: save it as UTF-8")
}
