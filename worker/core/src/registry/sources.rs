//! The files that code was loaded from, and whether they have changed since.

use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct Sources {
    paths: Arc<[PathBuf]>,
    pub checksum: u32,
}

impl Sources {
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let paths: Arc<[_]> = paths.into_iter().collect();
        Self { checksum: checksum(&paths), paths }
    }

    pub fn have_changed(&self) -> bool {
        checksum(&self.paths) != self.checksum
    }
}

fn checksum(paths: &[PathBuf]) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    for path in paths {
        // A file that has gone since it was loaded counts as changed.
        checksum.update(&std::fs::read(path).unwrap_or_default());
    }
    checksum.finalize()
}
