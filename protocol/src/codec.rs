//! Encodes and decodes frames. No input makes the decoder panic, or keep more than one frame's worth of memory.

use std::marker::PhantomData;

use bincode::config::{self, Config};
use serde::{Serialize, de::DeserializeOwned};

/// The largest frame, in bytes.
pub const MAX_FRAME: usize = 64 * 1024;

const MAGIC: &[u8; 8] = b"DURABLE\0";
const GREETING_BYTES: usize = MAGIC.len() + 4;
const LENGTH_BYTES: usize = 4;
const VERSION: u16 = 2;

/// Why a pipe cannot be read any further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first bytes were not the greeting.
    #[error("it did not open with the protocol's greeting")]
    NotThisProtocol,
    /// The other side belongs to a release with a different version of the protocol.
    #[error(
        "it speaks version {0} of the protocol, and this side {VERSION}: upgrade the supervisor and the workers together"
    )]
    Version(u16),
    /// A frame is longer than [`MAX_FRAME`].
    #[error("a frame of {0} bytes is over the limit of {MAX_FRAME}")]
    Oversized(usize),
    /// A frame's bytes cannot be decoded as any frame.
    #[error("a frame is corrupt: {0}")]
    Corrupt(String),
}

/// The bytes that each side sends first: a fixed magic, then its version as the oldest and the newest that it speaks.
pub fn greeting() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &VERSION.to_le_bytes()].concat()
}

/// Encodes one frame, with its length in front.
pub fn encode(frame: &impl Serialize) -> Result<Vec<u8>, Error> {
    let body = bincode::serde::encode_to_vec(frame, bounded()).map_err(corrupt)?;
    // bincode's own limit applies only to decoding.
    if body.len() > MAX_FRAME {
        return Err(Error::Oversized(body.len()));
    }
    Ok([&(body.len() as u32).to_le_bytes()[..], &body].concat())
}

/// Reads one direction of a pipe, however its bytes are split up.
#[derive(Debug)]
pub struct Decoder<F> {
    partial: Vec<u8>,
    greeted: bool,
    frames: PhantomData<F>,
}

impl<F> Default for Decoder<F> {
    fn default() -> Self {
        Self { partial: Vec::new(), greeted: false, frames: PhantomData }
    }
}

impl<F: DeserializeOwned> Decoder<F> {
    /// Whether the other side's greeting has arrived.
    pub fn greeted(&self) -> bool {
        self.greeted
    }

    /// Consumes `input` up to the end of the next frame. `None` means that all the input is used, and more is needed.
    pub fn decode(&mut self, input: &mut &[u8]) -> Result<Option<F>, Error> {
        if !self.greeted && !self.read_greeting(input)? {
            return Ok(None);
        }
        if !self.fill(LENGTH_BYTES, input) {
            return Ok(None);
        }
        let length = u32::from_le_bytes([0, 1, 2, 3].map(|i| self.partial[i])) as usize;
        if length > MAX_FRAME {
            return Err(Error::Oversized(length));
        }
        if !self.fill(LENGTH_BYTES + length, input) {
            return Ok(None);
        }
        let (frame, _) =
            bincode::serde::decode_from_slice(&self.partial[LENGTH_BYTES..], bounded()).map_err(corrupt)?;
        self.partial.clear();
        Ok(Some(frame))
    }

    fn read_greeting(&mut self, input: &mut &[u8]) -> Result<bool, Error> {
        let whole = self.fill(GREETING_BYTES, input);
        if self.partial.iter().zip(MAGIC).any(|(got, expected)| got != expected) {
            return Err(Error::NotThisProtocol);
        }
        if whole {
            let newest = u16::from_le_bytes([self.partial[10], self.partial[11]]);
            if newest != VERSION {
                return Err(Error::Version(newest));
            }
            self.partial.clear();
            self.greeted = true;
        }
        Ok(whole)
    }

    fn fill(&mut self, wanted: usize, input: &mut &[u8]) -> bool {
        let (taken, rest) = input.split_at(wanted.saturating_sub(self.partial.len()).min(input.len()));
        self.partial.extend_from_slice(taken);
        *input = rest;
        self.partial.len() >= wanted
    }
}

/// Returns bincode's configuration, with a size limit. Without one, a corrupt length inside a frame aborts the process.
fn bounded() -> impl Config {
    config::standard().with_limit::<{ 2 * MAX_FRAME }>()
}

fn corrupt(error: impl ToString) -> Error {
    Error::Corrupt(error.to_string())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{Down, Heartbeat, Role, Times, Up};

    fn read<F: DeserializeOwned>(bytes: &[u8], piece: usize) -> Result<Vec<F>, Error> {
        let (mut decoder, mut frames) = (Decoder::default(), Vec::new());
        for mut input in bytes.chunks(piece) {
            while let Some(frame) = decoder.decode(&mut input)? {
                frames.push(frame);
            }
            assert!(decoder.partial.len() <= LENGTH_BYTES + MAX_FRAME);
        }
        Ok(frames)
    }

    fn framed(body: &[u8]) -> Vec<u8> {
        [&(body.len() as u32).to_le_bytes()[..], body].concat()
    }

    #[test]
    fn frames_survive_any_split() {
        let frames = [
            Up::Ready { session: i64::MAX },
            Up::Waiting,
            Up::Heartbeat(Heartbeat { messages: vec![("timer".into(), "handled".into(), 3)], ..Heartbeat::default() }),
            Up::Enqueued(Role::Activity),
            Up::Attempted { activity: "a".into(), outcome: "b".into(), times: Times::of(Duration::from_secs(1)) },
        ];
        let bytes: Vec<u8> = greeting().into_iter().chain(frames.iter().flat_map(|it| encode(it).unwrap())).collect();
        for piece in 1..=bytes.len() {
            assert_eq!(read::<Up>(&bytes, piece).unwrap(), frames);
        }
    }

    #[test]
    fn bad_streams_are_named() {
        let after_greeting = |bytes: &[u8]| read::<Up>(&[&greeting(), bytes].concat(), 64);
        assert_eq!(read::<Up>(b"hi\n", 64), Err(Error::NotThisProtocol));
        assert_eq!(read::<Up>(b"DURABLE\0\x01\0\x01\0", 64), Err(Error::Version(1)));
        assert_eq!(after_greeting(&[255; 4]), Err(Error::Oversized(u32::MAX as usize)));
        let endless_string = framed(&[6, 253, 255, 255, 255, 255, 255, 255, 255, 127]);
        assert!(matches!(after_greeting(&endless_string), Err(Error::Corrupt(_))));
    }

    #[test]
    fn an_oversized_frame_is_not_sent() {
        assert!(matches!(encode(&Up::Failed { message: "x".repeat(MAX_FRAME) }), Err(Error::Oversized(_))));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn noise_decodes_alike_however_it_is_split(number in 0..27u8, noise: Vec<u8>, piece in 1..40usize) {
            let bytes = [greeting(), framed(&[&[number], &noise[..]].concat()), noise].concat();
            prop_assert_eq!(read::<Up>(&bytes, piece), read::<Up>(&bytes, bytes.len()));
            prop_assert_eq!(read::<Down>(&bytes, piece), read::<Down>(&bytes, bytes.len()));
        }
    }
}
