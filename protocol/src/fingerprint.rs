//! How a supervisor that checks deploys tells the code that it has accepted from any other.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Checksums of the code that a child has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Of its executable.
    pub program: u32,
    /// Of its `durable.toml`, of its apps' sources, and of the paths that it found them by.
    pub files: u32,
}

/// Which code a child may put to work. It must know that before it reads any frame, so this is in its environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admit {
    /// Whatever it finds.
    Any,
    /// The code that was accepted.
    Only(Fingerprint),
    /// None, since a check has refused code that has the accepted fingerprint.
    Nothing,
}

impl Admit {
    /// The environment variable, which only a supervisor that checks deploys sets.
    pub const VARIABLE: &str = "DURABLE_SUPERVISOR_ADMIT";

    /// What this process was told, if anything.
    pub fn from_environment() -> Option<Self> {
        let text = std::env::var(Self::VARIABLE).ok()?;
        let fingerprint = || {
            let (program, files) = text.split_once(',')?;
            Some(Fingerprint { program: program.parse().ok()?, files: files.parse().ok()? })
        };
        Some(if text == "any" { Self::Any } else { fingerprint().map_or(Self::Nothing, Self::Only) })
    }

    /// Whether code with this fingerprint may work.
    pub fn allows(self, loaded: Fingerprint) -> bool {
        self == Self::Any || self == Self::Only(loaded)
    }
}

impl fmt::Display for Admit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Only(Fingerprint { program, files }) => write!(f, "{program},{files}"),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}
