//! The rows that a statement returns, whatever its driver.

use std::borrow::Cow;

use durable_core::{
    error::Error,
    journal::{Priority, RunKey, Seq, Step, Timestamp},
};
use uuid::Uuid;

use crate::Result;

pub trait Cells: Send + Sync {
    fn int(&self, index: usize) -> sqlx::Result<Option<i64>>;
    fn bytes(&self, index: usize) -> sqlx::Result<Option<&[u8]>>;
}

/// A row, read from left to right.
pub struct Row {
    cells: Box<dyn Cells>,
    next: usize,
}

impl Row {
    pub fn new(cells: impl Cells + 'static) -> Self {
        Self { cells: Box::new(cells), next: 0 }
    }

    pub(crate) fn get<T: FromCell>(&mut self) -> Result<T> {
        let index = self.next;
        self.optional()?.ok_or_else(|| Error::Internal(format!("column {index} of a row is null or malformed")))
    }

    /// Reads the next column as text, without copying it.
    pub(crate) fn text(&mut self) -> Result<Cow<'_, str>> {
        self.next += 1;
        let bytes = self.cells.bytes(self.next - 1).map_err(unreadable)?.unwrap_or_default();
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    pub(crate) fn optional<T: FromCell>(&mut self) -> Result<Option<T>> {
        self.next += 1;
        T::read(&*self.cells, self.next - 1).map_err(unreadable)
    }
}

fn unreadable(error: sqlx::Error) -> Error {
    Error::Internal(format!("cannot read a row: {error}"))
}

pub(crate) trait FromCell: Sized {
    fn read(cells: &dyn Cells, index: usize) -> sqlx::Result<Option<Self>>;
}

macro_rules! from_cell {
    ($($type:ty => $getter:ident, $convert:expr;)+) => {$(
        impl FromCell for $type {
            fn read(cells: &dyn Cells, index: usize) -> sqlx::Result<Option<Self>> {
                Ok(cells.$getter(index)?.and_then($convert))
            }
        }
    )+};
}

from_cell! {
    i64 => int, Some;
    u32 => int, |n| Some(n.clamp(0, u32::MAX.into()) as u32);
    bool => int, |n| Some(n != 0);
    Priority => int, |n| Some(Priority::new(n as i32).unwrap_or_default());
    Seq => int, |n| Some(Seq(n));
    Step => int, |n| Some(Step(n));
    Timestamp => int, |n| Some(Timestamp(n));
    RunKey => bytes, key;
    Vec<u8> => bytes, |bytes| Some(bytes.to_vec());
    String => bytes, |bytes| Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), String::from));
}

/// Reads a key from its bytes or from hex. PostgreSQL answers a script in text, where bytes are in hex.
fn key(bytes: &[u8]) -> Option<RunKey> {
    let hex = || Uuid::try_parse_ascii(bytes.strip_prefix(b"\\x")?).ok();
    bytes.try_into().ok().map(Uuid::from_bytes).or_else(hex).map(RunKey)
}
