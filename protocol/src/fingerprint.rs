//! Fingerprints let a supervisor that checks deploys tell the code that it has accepted from any other code.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Checksums of the code that a child has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The checksum of the child's executable.
    pub program: u32,
    /// The checksum of the child's `durable.toml`, its apps' sources, and the paths at which it found them.
    pub files: u32,
}

/// The code that a child may run. The child must know this before it reads any frame, so it is passed in the
/// environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admit {
    /// The child may run any code that it finds.
    Any,
    /// The child may run only the code that was accepted.
    Only(Fingerprint),
    /// The child may run no code, since a check has refused code that has the accepted fingerprint.
    Nothing,
}

impl Admit {
    /// The environment variable, which only a supervisor that checks deploys sets.
    pub const VARIABLE: &str = "DURABLE_SUPERVISOR_ADMIT";

    /// Reads the value that the supervisor gave this process, if it gave one.
    pub fn from_environment() -> Option<Self> {
        let text = std::env::var(Self::VARIABLE).ok()?;
        let fingerprint = || {
            let (program, files) = text.split_once(',')?;
            Some(Fingerprint { program: program.parse().ok()?, files: files.parse().ok()? })
        };
        Some(if text == "any" { Self::Any } else { fingerprint().map_or(Self::Nothing, Self::Only) })
    }

    /// Whether code with this fingerprint may run.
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
