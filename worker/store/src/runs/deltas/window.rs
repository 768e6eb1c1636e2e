//! Compresses a delta with zlib, using the last bytes of the earlier deltas in its chain as the dictionary. A small delta
//! then need not spell out the words and the keys that those had.

use std::io::{self, Read, Write};

use flate2::{Compress, Compression, Decompress, FlushDecompress, bufread::ZlibDecoder, write::ZlibEncoder};

/// The most that zlib can refer back to.
const WINDOW_BYTES: usize = 32 * 1024;
/// A delta of up to this size is compressed well, and a larger one quickly.
const SMALL_BYTES: usize = 64 * 1024;

#[derive(Clone, Default)]
pub(super) struct Window(pub Vec<u8>);

impl Window {
    pub fn push(&mut self, delta: &[u8]) {
        self.0.extend(&delta[delta.len().saturating_sub(WINDOW_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(WINDOW_BYTES));
    }

    pub fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        let level = if bytes.len() <= SMALL_BYTES { Compression::default() } else { Compression::fast() };
        let mut zlib = Compress::new(level, true);
        zlib.set_dictionary(&self.0).expect("a new stream takes a dictionary");
        let mut encoder = ZlibEncoder::new_with_compress(Vec::new(), zlib);
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
    }

    /// Adds up to `most` bytes to `delta`. Fails if the data is damaged, or was compressed with another window.
    pub fn decompress(&self, data: &[u8], most: usize, delta: &mut Vec<u8>) -> io::Result<()> {
        let mut zlib = Decompress::new(true);
        if let Err(error) = zlib.decompress(data, &mut [], FlushDecompress::None) {
            error.needs_dictionary().ok_or(error)?;
            zlib.set_dictionary(&self.0)?;
        }
        let rest = &data[zlib.total_in() as usize..];
        ZlibDecoder::new_with_decompress(rest, zlib).take(most as u64).read_to_end(delta).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_window_has_costs_little_and_is_read_only_with_that_window() {
        let mut random = fastrand::Rng::with_seed(1);
        let text = Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(2000));
        let (empty, mut window) = (Window::default(), Window::default());
        window.push(&vec![b'x'; 3 * WINDOW_BYTES]);
        window.push(&text);
        assert!(window.compress(&text).len() < 100 && empty.compress(&text).len() > 2000);
        for window in [&empty, &window] {
            let mut read = Vec::new();
            window.decompress(&window.compress(&text), 2000, &mut read).unwrap();
            assert_eq!(read, text);
        }
        assert!(empty.decompress(&window.compress(&text), 2000, &mut Vec::new()).is_err());
    }
}
