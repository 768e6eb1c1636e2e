//! Describes a text as a *delta*: what to copy from an earlier text, which is its *base*, and the bytes that are new.
//!
//! A delta is a series of edits. Each is three numbers of four bytes, highest first, and then some new bytes. The numbers
//! say how many new bytes follow, and where and how long the part of the base is that comes after those.

use std::{collections::HashMap, ops::Range, sync::OnceLock};

use fastcdc::v2020::FastCDC;

use super::window::Window;

/// The smallest, the usual and the largest size of a chunk. What two texts share is found if it holds a whole chunk.
const CHUNK_BYTES: [u16; 3] = [128, 512, 4096];
const SKETCH_HASHES: usize = 8;

/// A text, with its content-defined chunks. Those are cut at the same places wherever the content has moved to.
pub(super) struct Text {
    pub bytes: Vec<u8>,
    /// What a delta against this text is compressed with.
    pub window: Window,
    chunks: OnceLock<Vec<(u32, Range<usize>)>>,
}

/// A part of a text: either new bytes, or a range of the base.
enum Part<'a> {
    New(&'a [u8]),
    Copied(Range<usize>),
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, window: Window::default(), chunks: OnceLock::new() }
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + self.window.0.capacity()
    }

    fn chunks(&self) -> &[(u32, Range<usize>)] {
        self.chunks.get_or_init(|| {
            let [least, usual, most] = CHUNK_BYTES;
            let chunks = FastCDC::new(&self.bytes, least.into(), usual.into(), most.into());
            let ranges = chunks.map(|chunk| chunk.offset..chunk.offset + chunk.length);
            ranges.map(|range| (crc32fast::hash(&self.bytes[range.clone()]), range)).collect()
        })
    }

    /// Returns the lowest few hashes of the chunks. The more two texts have in common, the more of these they share.
    pub fn sketch(&self) -> Vec<u32> {
        let mut hashes = Vec::from_iter(self.chunks().iter().map(|(hash, _)| *hash));
        hashes.sort_unstable();
        hashes.dedup();
        hashes.truncate(SKETCH_HASHES);
        hashes
    }

    /// Returns the delta that makes this text from `base`, or from nothing.
    pub fn delta(&self, base: Option<&Self>) -> Vec<u8> {
        let (text, mut delta, mut done) = (&self.bytes[..], Vec::new(), 0);
        let mut add = |new: &[u8], copied: Range<usize>| {
            delta.extend([new.len(), copied.start, copied.len()].iter().flat_map(|&it| (it as u32).to_be_bytes()));
            delta.extend_from_slice(new);
        };
        if let Some(base) = base {
            let known: HashMap<_, _> = base.chunks().iter().rev().cloned().collect();
            let alike = self.chunks().iter().filter_map(|(hash, own)| Some((own.start, known.get(hash)?.start)));
            // Each match is stretched both ways. The two ends count as a match, to find a shared ending that is short.
            for (own, theirs) in alike.chain([(text.len(), base.bytes.len())]) {
                let Some(unmatched) = text.get(done..own) else { continue };
                let pairs = unmatched.iter().rev().zip(base.bytes[..theirs].iter().rev());
                let before = pairs.take_while(|(one, other)| one == other).count();
                let after = shared_beginning(&text[own..], &base.bytes[theirs..]);
                if before + after > 0 {
                    add(&text[done..own - before], theirs - before..theirs + after);
                    done = own + after;
                }
            }
        }
        add(&text[done..], 0..0);
        delta
    }

    /// Makes a text from its delta, the delta of its base, and so on back to `oldest`. Each byte is copied once, however
    /// long that chain is. Returns `None` if the deltas do not fit together.
    pub fn rebuild(chain: &[Vec<u8>], oldest: &[u8]) -> Option<Self> {
        let length = parts(chain.first()?)?.last().map_or(0, |(place, _)| place.end);
        // Each gap is a range of the current text of the chain, and the place in the result that it fills.
        let (mut result, mut gaps) = (vec![0; length], vec![(0..length, 0)]);
        for delta in chain {
            let parts = parts(delta)?;
            for (mut wanted, mut to) in std::mem::take(&mut gaps) {
                let mut parts = parts[parts.partition_point(|(place, _)| place.end <= wanted.start)..].iter();
                while !wanted.is_empty() {
                    let (place, part) = parts.next()?;
                    let (skipped, count) = (wanted.start - place.start, wanted.end.min(place.end) - wanted.start);
                    match part {
                        Part::New(new) => result[to..to + count].copy_from_slice(&new[skipped..skipped + count]),
                        Part::Copied(from) => gaps.push((from.start + skipped..from.start + skipped + count, to)),
                    }
                    (wanted.start, to) = (wanted.start + count, to + count);
                }
            }
        }
        for (wanted, to) in gaps {
            result[to..to + wanted.len()].copy_from_slice(oldest.get(wanted)?);
        }
        Some(Self::new(result))
    }
}

fn shared_beginning(one: &[u8], other: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let blocks = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + one[blocks..].iter().zip(&other[blocks..]).take_while(|(a, b)| a == b).count()
}

/// Returns the parts of the text that a delta makes, each with its place in that text.
fn parts(mut delta: &[u8]) -> Option<Vec<(Range<usize>, Part<'_>)>> {
    let (mut parts, mut end) = (Vec::new(), 0);
    while !delta.is_empty() {
        let mut number = || Some(u32::from_be_bytes(delta.split_off(..4)?.try_into().ok()?) as usize);
        let (new, from, copied) = (number()?, number()?, number()?);
        for (length, part) in [(new, Part::New(delta.split_off(..new)?)), (copied, Part::Copied(from..from + copied))] {
            if length > 0 {
                parts.push((end..end + length, part));
                end += length;
            }
        }
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(random: &mut fastrand::Rng, bytes: usize) -> Vec<u8> {
        Vec::from_iter(std::iter::repeat_with(|| random.u8(b'a'..=b'z')).take(bytes))
    }

    #[test]
    fn any_chain_of_edits_is_rebuilt_from_any_of_its_texts() {
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut texts = vec![Text::new(prose(&mut random, seed as usize * 400))];
            for _ in 0..12 {
                let mut bytes = texts[0].bytes.clone();
                for _ in 0..random.usize(..4) {
                    let [start, from] = [(); 2].map(|()| random.usize(..=bytes.len()));
                    let (end, length) = (bytes.len().min(start + random.usize(..3000)), random.usize(..3000));
                    let new = match random.u8(..3) {
                        0 => bytes[from..bytes.len().min(from + length)].to_vec(),
                        1 => vec![b'x'; length * 3],
                        _ => prose(&mut random, length),
                    };
                    bytes.splice(start..end, new);
                }
                texts.insert(0, Text::new(bytes));
            }
            let chain = Vec::from_iter((0..texts.len()).map(|index| texts[index].delta(texts.get(index + 1))));
            for known in 1..=texts.len() {
                let oldest = texts.get(known).map_or(&[][..], |text| &text.bytes);
                assert!(Text::rebuild(&chain[..known], oldest).unwrap().bytes == texts[0].bytes, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_delta_has_little_but_what_is_new() {
        let mut random = fastrand::Rng::with_seed(1);
        let [history, turn, tools] = [200_000, 2000, 300].map(|bytes| prose(&mut random, bytes));
        let before = Text::new([b"step 9", &history[..], &tools].concat());
        let after = Text::new([b"step 10", &history[1000..], &turn, &tools].concat());
        assert!(after.delta(Some(&before)).len() < turn.len() + 60);
        assert!(after.sketch().iter().any(|hash| before.sketch().contains(hash)));
    }

    #[test]
    fn deltas_that_do_not_fit_together_make_no_text() {
        let text = Text::new(prose(&mut fastrand::Rng::with_seed(2), 5000));
        let delta = text.delta(Some(&text));
        assert!(Text::rebuild(std::slice::from_ref(&delta), &text.bytes[1..]).is_none());
        assert!(Text::rebuild(&[delta[..delta.len() - 1].to_vec()], &text.bytes).is_none());
    }
}
