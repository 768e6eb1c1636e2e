//! Priorities, which decide which runs go first.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Invalid;

/// A run's priority: a higher one goes first. There are few levels, since each level in use gives every type another
/// lane to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Priority(i32);

impl Priority {
    pub fn new(level: i32) -> Result<Self, Invalid> {
        (-2..=2).contains(&level).then_some(Self(level)).ok_or_else(|| Self::wrong(level))
    }

    fn wrong(level: impl fmt::Display) -> Invalid {
        Invalid::Malformed(format!("the priority cannot be {level}: use a whole number from -2 to 2, which goes first"))
    }
}

impl From<Priority> for i32 {
    fn from(priority: Priority) -> Self {
        priority.0
    }
}

impl FromStr for Priority {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        text.parse().map_err(|_| Self::wrong(text)).and_then(Self::new)
    }
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
