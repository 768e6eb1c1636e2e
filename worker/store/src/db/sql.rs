//! Statements under construction. Users' values go in as arguments only; the text comes from this crate alone.

use durable_core::journal::{Priority, RunKey, Seq, Step, Timestamp};

/// A statement, or part of one, with `?` for each argument.
#[derive(Clone, Debug, Default)]
pub struct Sql {
    pub text: String,
    pub args: Vec<Arg>,
}

#[derive(Clone, Debug)]
pub enum Arg {
    One(Value),
    /// A column of a batch, for a database that has arrays.
    #[cfg(feature = "postgres")]
    Column(Kind, Vec<Value>),
    /// The statement runs once for each row. Only SQLite, where a call is cheap, is given more than one.
    Rows(Vec<Vec<Value>>),
}

#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Text(String),
    Key([u8; 16]),
    /// Raw bytes, which are never part of a batch.
    Bytes(Vec<u8>),
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    /// A run's key, or null.
    Key,
    /// Short text that compares as bytes.
    Name,
    /// A name, or null.
    Tag,
    Text,
    Bytes,
    /// A primary key that the database numbers.
    Serial,
}

pub type Columns = &'static [(&'static str, Kind)];

/// Rows that one statement reads as a table called `b`.
#[derive(Clone, Debug)]
pub struct Batch {
    pub columns: Columns,
    pub rows: Vec<Vec<Value>>,
}

impl Sql {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), args: Vec::new() }
    }

    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.args.push(Arg::One(value.into()));
        self
    }

    /// Appends text, after a space.
    pub fn text(mut self, text: impl AsRef<str>) -> Self {
        self.text.push(' ');
        self.text.push_str(text.as_ref());
        self
    }

    pub fn then(mut self, next: Self) -> Self {
        self.args.extend(next.args);
        self.text(next.text)
    }

    /// Returns about how large the statement's arguments are.
    pub fn bytes(&self) -> usize {
        let bytes = |arg: &Arg| match arg {
            Arg::One(value) => value.bytes(),
            #[cfg(feature = "postgres")]
            Arg::Column(_, values) => values.iter().map(Value::bytes).sum(),
            Arg::Rows(rows) => rows.iter().flatten().map(Value::bytes).sum(),
        };
        self.args.iter().map(bytes).sum()
    }

    /// Returns a statement's text, with the next of `fillings` in the place of each `?`.
    #[cfg(any(feature = "postgres", feature = "mysql"))]
    pub fn filled(text: &str, fillings: impl IntoIterator<Item = String>) -> String {
        let (mut parts, mut fillings) = (text.split('?'), fillings.into_iter());
        let mut filled = parts.next().unwrap_or_default().to_owned();
        parts.for_each(|part| filled.extend([&fillings.next().expect("each placeholder has an argument"), part]));
        filled
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Option<Self> {
        parts.into_iter().reduce(|joined, part| joined.text(separator).then(part))
    }
}

impl Value {
    fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            _ => 20,
        }
    }
}

impl Batch {
    /// The most bytes in one statement's batch. Escaping can double this, and a single row can exceed it. Either way
    /// the statement fits MariaDB's default packet of 16 MiB.
    const MAX_BYTES: usize = 2 * 1024 * 1024;

    pub fn new(columns: Columns, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self { columns, rows: rows.into_iter().collect() }
    }

    pub fn names(&self) -> String {
        self.columns.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }

    /// Returns a statement that runs once for each row, with the row's values as its first arguments.
    pub fn for_each(self, text: String) -> Sql {
        Sql { text, args: vec![Arg::Rows(self.rows)] }
    }

    /// Splits the batch into batches that each fit in a statement. Returns none if there are no rows.
    pub fn split(self) -> Vec<Self> {
        let (mut parts, mut room) = (Vec::<Self>::new(), 0usize);
        for row in self.rows {
            let bytes = row.iter().map(Value::bytes).sum();
            match (parts.last_mut(), room.checked_sub(bytes)) {
                (Some(part), Some(left)) => {
                    part.rows.push(row);
                    room = left;
                }
                _ => {
                    parts.push(Self::new(self.columns, [row]));
                    room = Self::MAX_BYTES.saturating_sub(bytes);
                }
            }
        }
        parts
    }

    /// Encodes the rows as a JSON array of arrays, with keys in hex. Null becomes the empty string, since MariaDB reads
    /// JSON's null as the text "null".
    #[cfg(feature = "mysql")]
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.rows).expect("numbers and strings are JSON")
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Key(key) => {
                serializer.serialize_str(uuid::Uuid::from_bytes(*key).simple().encode_lower(&mut [0; 32]))
            }
            Self::Bytes(_) => unreachable!("no batch has bytes"),
            Self::Null => serializer.serialize_str(""),
        }
    }
}

macro_rules! values {
    ($($type:ty => |$it:ident| $value:expr;)+) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )+};
}

values! {
    i64 => |it| Self::Int(it);
    u32 => |it| Self::Int(it.into());
    bool => |it| Self::Int(it.into());
    Priority => |it| Self::Int(i32::from(it).into());
    Seq => |it| Self::Int(it.0);
    Step => |it| Self::Int(it.0);
    Timestamp => |it| Self::Int(it.0);
    RunKey => |it| Self::Key(it.0.into_bytes());
    Vec<u8> => |it| Self::Bytes(it);
    String => |it| Self::Text(it);
    &str => |it| Self::Text(it.into());
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// One row of a batch.
macro_rules! row {
    ($($value:expr),+ $(,)?) => { vec![$($crate::db::Value::from($value)),+] };
}

pub(crate) use row;
