//! What activities really did, kept in a file outside the engine.

use std::{fs::File, io::Write, path::Path};

use serde::{Deserialize, Serialize};

/// One line of the ledger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// `start`, `end`, `lost` and the like.
    pub what: String,
    /// Which job.
    pub label: String,
    /// The worker's.
    pub pid: i32,
    /// The attempt's number.
    pub attempt: u32,
    /// Its idempotency key.
    pub key: String,
    /// When, in seconds since 1970.
    pub at: f64,
}

impl Mark {
    /// Appends this to the ledger in the current folder, in one write.
    pub fn write(&self) {
        let line = serde_json::to_string(self).unwrap() + "\n";
        File::options().create(true).append(true).open("ledger").unwrap().write_all(line.as_bytes()).unwrap();
    }

    pub(crate) fn read_all(folder: &Path) -> Vec<Self> {
        let text = std::fs::read_to_string(folder.join("ledger")).unwrap_or_default();
        // A worker that is killed inside a write can leave part of a line.
        text.lines().filter_map(|line| serde_json::from_str(&line[line.rfind(r#"{"what""#)?..]).ok()).collect()
    }

    /// The time, as [`Mark::at`] has it.
    pub fn now() -> f64 {
        std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
    }
}
