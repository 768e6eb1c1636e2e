//! Reads a `[limits.NAME]` table of `durable.toml`.

use durable_core::limit::{Allowance, Bounds};

use super::node::{Node, Read, Table};

pub(super) fn read(table: Table<'_>) -> Read<Bounds> {
    let table = table.with_keys(&["concurrency", "rate", "per_key"])?;
    let per_key = table.optional("per_key", |node| allowance(node.table()?.with_keys(&["concurrency", "rate"])?))?;
    let bounds = Bounds { overall: allowance(table)?, per_key: per_key.unwrap_or_default() };
    match bounds == Bounds::default() {
        true => table.mistake(r#"this limit bounds nothing: add concurrency = 2, or rate = "5/s""#),
        false => Ok(bounds),
    }
}

fn allowance(table: Table<'_>) -> Read<Allowance> {
    let rate = |node: Node<'_>| {
        let text = if node.is_text() { node.text()?.into() } else { node.json()?.to_string() };
        node.warn_of_months(&text);
        text.parse().or_else(|why| node.mistake(format_args!("rate cannot be {text}: {why}")))
    };
    Ok(Allowance { concurrency: table.optional("concurrency", Node::count)?, rate: table.optional("rate", rate)? })
}
