//! The reference to a value that is too large for a journal.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Invalid;

/// A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes.
///
/// As JSON it is `{"blob": "ID", "bytes": 5000000}`. See `Attempt::put_blob` and
/// `Client::put_blob`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[deny(missing_docs)]
pub struct Blob {
    #[serde(rename = "blob")]
    #[doc(hidden)]
    pub id: Uuid,
    #[doc(hidden)]
    pub bytes: u64,
}

/// A blob's id, which can be parsed from the id alone or from the whole reference.
#[derive(Clone, Copy, Debug)]
pub struct BlobId(pub Uuid);

#[deny(missing_docs)]
impl Blob {
    /// The most bytes that a blob can hold.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// The blob's size in bytes.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    #[doc(hidden)]
    pub fn check_size(bytes: u64) -> Result<(), Invalid> {
        match bytes > Self::MAX_BYTES {
            true => Err(Invalid::TooLarge("the blob is over the limit of 256 MiB: split it into several".into())),
            false => Ok(()),
        }
    }
}

/// Shows the blob's id, as in `/api/blobs/ID`.
impl fmt::Display for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

impl FromStr for BlobId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let id = text.trim().parse().ok().or_else(|| serde_json::from_str(text).ok().map(|blob: Blob| blob.id));
        let remedy = r#"give its id, or the whole reference, {"blob": "ID", "bytes": N}"#;
        id.map(Self).ok_or_else(|| Invalid::Malformed(format!("{text:.100?} names no blob: {remedy}")))
    }
}
