//! Bytes to frames and back. No input makes the decoder panic, or keep more than one frame's worth of memory.

use std::{marker::PhantomData, ops::RangeInclusive};

use bincode::config::{self, Config};
use serde::{Serialize, de::DeserializeOwned};

/// The largest frame, in bytes.
pub const MAX_FRAME: usize = 64 * 1024;

const MAGIC: &[u8; 8] = b"DURABLE\0";
const GREETING_BYTES: usize = MAGIC.len() + 4;
const LENGTH_BYTES: usize = 4;
const VERSIONS: RangeInclusive<u16> = 1..=1;

/// The frames that go one way.
pub trait Frame: Serialize + DeserializeOwned {
    /// How many variants this release knows.
    const KNOWN: u32;
}

/// Why a pipe cannot be read any further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first bytes were not the greeting.
    #[error("it did not open with the protocol's greeting")]
    NotThisProtocol,
    /// The two sides have no version in common.
    #[error("it speaks protocol versions {0} to {1}, and this side {VERSIONS:?}: upgrade the older side")]
    Version(u16, u16),
    /// A frame is longer than [`MAX_FRAME`].
    #[error("a frame of {0} bytes is over the limit of {MAX_FRAME}")]
    Oversized(usize),
    /// A frame does not hold what its number says.
    #[error("a frame is corrupt: {0}")]
    Corrupt(String),
}

/// The bytes that each side sends first: a fixed magic, then the oldest and newest versions that it speaks.
pub fn greeting() -> Vec<u8> {
    [&MAGIC[..], &VERSIONS.start().to_le_bytes(), &VERSIONS.end().to_le_bytes()].concat()
}

/// One frame, with its length.
pub fn encode<F: Frame>(frame: &F) -> Result<Vec<u8>, Error> {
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

impl<F: Frame> Decoder<F> {
    /// Whether the other side's greeting has arrived.
    pub fn greeted(&self) -> bool {
        self.greeted
    }

    /// Consumes `input` up to the end of the next known frame. `None` means that all of it is used, and more is needed.
    pub fn decode(&mut self, input: &mut &[u8]) -> Result<Option<F>, Error> {
        if !self.greeted && !self.read_greeting(input)? {
            return Ok(None);
        }
        while self.fill(LENGTH_BYTES, input) {
            let length = u32::from_le_bytes([0, 1, 2, 3].map(|i| self.partial[i])) as usize;
            if length > MAX_FRAME {
                return Err(Error::Oversized(length));
            }
            if !self.fill(LENGTH_BYTES + length, input) {
                break;
            }
            let frame = Self::parse(&self.partial[LENGTH_BYTES..])?;
            self.partial.clear();
            if frame.is_some() {
                return Ok(frame);
            }
        }
        Ok(None)
    }

    fn read_greeting(&mut self, input: &mut &[u8]) -> Result<bool, Error> {
        let whole = self.fill(GREETING_BYTES, input);
        if self.partial.iter().zip(MAGIC).any(|(got, expected)| got != expected) {
            return Err(Error::NotThisProtocol);
        }
        if whole {
            let [oldest, newest] = [8, 10].map(|at| u16::from_le_bytes([self.partial[at], self.partial[at + 1]]));
            if oldest > *VERSIONS.end() || newest < *VERSIONS.start() {
                return Err(Error::Version(oldest, newest));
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

    fn parse(body: &[u8]) -> Result<Option<F>, Error> {
        let (number, _): (u32, _) = bincode::decode_from_slice(body, bounded()).map_err(corrupt)?;
        if number >= F::KNOWN {
            return Ok(None);
        }
        bincode::serde::decode_from_slice(body, bounded()).map(|(frame, _)| Some(frame)).map_err(corrupt)
    }
}

/// Without a limit, a corrupt length inside a frame aborts the process.
fn bounded() -> impl Config {
    config::standard().with_limit::<{ 2 * MAX_FRAME }>()
}

fn corrupt(error: impl ToString) -> Error {
    Error::Corrupt(error.to_string())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{
        BadDeploy, Counters, Down, Fingerprint, Point, QueueDepth, Role, Runs, Settings, Times, Trial, Troubled, Up,
    };

    fn read<F: Frame>(bytes: &[u8], piece: usize) -> Result<Vec<F>, Error> {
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

    fn survives_any_split<F: Frame + PartialEq + std::fmt::Debug>(frames: &[F], released: &str) {
        assert_eq!(frames.len(), F::KNOWN as usize, "one example of each frame");
        let bytes: Vec<u8> = greeting().into_iter().chain(frames.iter().flat_map(|f| encode(f).unwrap())).collect();
        let hex = |frame: &F| encode(frame).unwrap().iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        assert_eq!(frames.iter().map(hex).collect::<Vec<_>>(), released.lines().collect::<Vec<_>>());
        for piece in 1..=bytes.len() {
            assert_eq!(read::<F>(&bytes, piece).unwrap(), frames);
        }
    }

    #[test]
    fn every_frame_keeps_its_bytes_and_survives_any_split() {
        assert_eq!(greeting(), b"DURABLE\0\x01\0\x01\0");
        let second = Duration::from_secs(1);
        survives_any_split(
            &[
                Up::Ready { session: i64::MAX },
                Up::Waiting,
                Up::Heartbeat(Counters {
                    messages: vec![("timer".into(), "handled".into(), 3)],
                    attempts: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
                    attempt_time: second,
                    queues: vec![QueueDepth { queue: "timer".into(), due: 1, delayed: 2, held: 3, oldest_due: second }],
                }),
                Up::Enqueued(Role::Activity),
                Up::Idle,
                Up::Draining,
                Up::Failed { message: "no".into() },
                Up::Listening,
                Up::AtPoint,
                Up::Repeated { activity: "charge".into(), differs: true },
                Up::Swept { session: 7 },
                Up::Runs(Runs {
                    counts: vec![("failed".into(), 2)],
                    done: Some(Troubled { count: 2, first: vec!["a".into()] }),
                }),
                Up::Spoilt("why".into()),
                Up::Trouble(Some("full".into())),
                Up::LogLinesDropped(9),
                Up::Interpreters { resident_bytes: 9 },
                Up::Ended { workflow: "a".into(), status: "b".into(), runs: 2 },
                Up::Attempted { activity: "a".into(), outcome: "b".into(), times: Times::of(second) },
                Up::DatabaseErrors(3),
                Up::Census { runs: vec![("a".into(), 1)], inbox: vec![("b".into(), 2)] },
                Up::Load { percent: 75, lacking: 2 },
                Up::WouldStall(BadDeploy { run: Some("a".into()), message: "b".into() }),
                Up::Loaded(Fingerprint { program: 1, files: 2 }),
                Up::Held(Fingerprint { program: 1, files: 2 }),
                Up::CannotReplay { run: "a".into() },
                Up::UnreadSignals { workflow: "a".into(), reason: "b".into(), signals: 2 },
                Up::NeedsTime,
                Up::BadRun(crate::BadRun { run: "a".into(), problem: "b".into(), message: "c".into() }),
                Up::AppsNeed(second),
            ],
            concat!(include_str!("golden/up.hex"), include_str!("golden/up-2.hex")),
        );
        survives_any_split(
            &[
                Down::Settings(Settings {
                    heartbeat: second,
                    roles: Role::ALL.into(),
                    grace: second,
                    measure_queues: true,
                    probes: true,
                    workers: 6,
                    trial: Some(Trial {
                        began: SystemTime::UNIX_EPOCH + second,
                        point: Some(Point::AfterCommit),
                        watches: true,
                        stops_when_done: false,
                        skips_timers: true,
                    }),
                    polls: false,
                }),
                Down::Wake,
                Down::SessionEnded { session: 7, announced: true },
                Down::Drain,
                Down::Cut(second),
                Down::WorkerGone { session: 7, announced: true },
                Down::StandBy,
                Down::KillInterpreter(3),
                Down::ReportLoad,
                Down::Deploy(Some(BadDeploy { run: None, message: "b".into() })),
                Down::Excused(true),
                Down::BarInterpreters,
            ],
            concat!(include_str!("golden/down.hex"), include_str!("golden/down-2.hex")),
        );
    }

    #[test]
    fn frames_and_fields_of_a_later_release_are_skipped() {
        let bytes = [greeting(), framed(&[200, 1, 2]), framed(&[1, 9, 9])].concat();
        assert_eq!(read::<Down>(&bytes, 64).unwrap(), [Down::Wake]);
    }

    #[test]
    fn bad_streams_are_named() {
        let after_greeting = |bytes: &[u8]| read::<Up>(&[&greeting(), bytes].concat(), 64);
        assert_eq!(read::<Up>(b"hi\n", 64), Err(Error::NotThisProtocol));
        assert_eq!(read::<Up>(b"DURABLE\0\x02\0\x03\0", 64), Err(Error::Version(2, 3)));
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
