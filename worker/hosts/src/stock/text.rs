//! Text as people really save it: UTF-8 or UTF-16, with or without a byte order mark, and with any line ending.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

/// Reads lines, each within a bound.
pub struct Text<R> {
    source: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    decoder: Decoder,
    /// A piece of the text, and how much of it has been read.
    piece: (String, usize),
    /// Set once no piece follows, to whether that is for a byte that is not text.
    broken: Option<bool>,
    after_return: bool,
}

/// What [`Text::line`] found.
pub enum Line {
    /// Without its ending.
    Whole(String),
    TooLong,
    End,
}

impl<R: Read> Text<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut first = Vec::new();
        source.by_ref().take(2).read_to_end(&mut first)?;
        // The decoder reads a byte order mark. Without one, UTF-16 shows in the ASCII that JSON and TOML begin with.
        let encoding = match first[..] {
            [1..=127, 0] => UTF_16LE,
            [0, 1..=127] => UTF_16BE,
            _ => UTF_8,
        };
        let (source, piece) = (BufReader::new(Cursor::new(first).chain(source)), (String::with_capacity(16 * 1024), 0));
        Ok(Self { source, decoder: encoding.new_decoder(), piece, broken: None, after_return: false })
    }

    /// The next line, if it has at most `limit` bytes. Files that were joined can have a byte order mark on any line.
    pub fn line(&mut self, limit: usize) -> io::Result<Line> {
        let mut line = String::new();
        loop {
            let next = self.next()?;
            match (next, std::mem::replace(&mut self.after_return, next == Some('\r'))) {
                (None, _) if line.is_empty() => return Ok(Line::End),
                (Some('\n'), true) => {}
                (Some('\u{feff}'), _) if line.is_empty() => {}
                (None | Some('\n' | '\r'), _) => return Ok(Line::Whole(line)),
                (Some('\0'), _) => return Err(unknown_encoding()),
                _ if line.len() >= limit => return Ok(Line::TooLong),
                (Some(next), _) => line.push(next),
            }
        }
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

    fn next(&mut self) -> io::Result<Option<char>> {
        let (piece, read) = &mut self.piece;
        while *read == piece.len() {
            if let Some(broken) = self.broken {
                return if broken { Err(unknown_encoding()) } else { Ok(None) };
            }
            let bytes = self.source.fill_buf()?;
            piece.clear();
            let (result, used) = self.decoder.decode_to_string_without_replacement(bytes, piece, bytes.is_empty());
            let broken = matches!(result, DecoderResult::Malformed(..));
            (*read, self.broken) = (0, (broken || bytes.is_empty()).then_some(broken));
            self.source.consume(used);
        }
        Ok(piece[*read..].chars().next().inspect(|next| *read += next.len_utf8()))
    }
}

fn unknown_encoding() -> io::Error {
    io::Error::other("it is neither UTF-8 nor UTF-16: save it as UTF-8")
}
