//! How a statement and its values are written into a script for PostgreSQL.

use uuid::Uuid;

use crate::db::{
    pipeline::Prepared,
    sql::{Arg, Kind, Sql, Value},
};

/// The most statements that are prepared on one connection. Any others are planned each time.
const MAX_PREPARED: usize = 200;

/// Returns the script for a statement. Planning costs more than running, so a direct connection prepares it once.
pub(super) fn spell(Sql { text, args }: Sql, prepared: Option<&mut Prepared>) -> Vec<String> {
    let literals = args.iter().map(|arg| format!("{}::{}", literal(arg), type_of(arg)));
    let Some(prepared) = prepared.filter(|it| it.len() < MAX_PREPARED || it.contains_key(&text)) else {
        return vec![Sql::filled(&text, literals)];
    };
    let (mut statements, next) = (Vec::new(), prepared.len());
    let number = *prepared.entry(text).or_insert_with_key(|text| {
        let types = Vec::from_iter(args.iter().map(type_of)).join(", ");
        statements.push(format!("PREPARE durable_{next} ({types}) AS {}", numbered(text)));
        next
    });
    statements.push(format!("EXECUTE durable_{number} ({})", Vec::from_iter(literals).join(", ")));
    statements
}

/// Replaces a statement's placeholders with `$1`, `$2` and so on.
pub(super) fn numbered(text: &str) -> String {
    Sql::filled(text, (1..).map(|number: u32| format!("${number}")))
}

fn type_of(arg: &Arg) -> &'static str {
    match arg {
        Arg::One(Value::Int(_)) => "bigint",
        Arg::One(Value::Key(_) | Value::Bytes(_)) => "bytea",
        Arg::One(_) => "text",
        Arg::Column(Kind::Int, _) => "bigint[]",
        Arg::Column(Kind::Key, _) => "bytea[]",
        Arg::Column(..) | Arg::Rows(_) => "text[]",
    }
}

fn literal(arg: &Arg) -> String {
    let element = |value| match as_text(value) {
        Some(text) => format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#)),
        None => "NULL".into(),
    };
    match arg {
        Arg::One(value) => as_text(value).map_or_else(|| "NULL".into(), |text| quoted(&text)),
        Arg::Column(_, values) => quoted(&format!("{{{}}}", Vec::from_iter(values.iter().map(element)).join(","))),
        Arg::Rows(_) => unreachable!("this dialect passes a batch as columns"),
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Int(number) => Some(number.to_string()),
        Value::Text(text) => Some(text.clone()),
        Value::Key(key) => Some(format!(r"\x{}", Uuid::from_bytes(*key).simple())),
        Value::Bytes(bytes) => Some(format!(r"\x{}", hex::encode(bytes))),
        Value::Null => None,
    }
}

/// Quotes text. Every quote and backslash is in hex, so no server setting can make one end the literal.
fn quoted(text: &str) -> String {
    format!("E'{}'", text.replace('\\', r"\x5c").replace('\'', r"\x27").replace('\0', r"\x00"))
}
