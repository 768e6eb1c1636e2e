//! Reads an `[apps.NAME]` table of `durable.toml`.

use super::{
    LoadContext, activity,
    node::{Node, Read, Table},
};
use crate::{
    apps::{PoolBounds, Spec},
    declarative::command::Command,
};

const KEYS: &[&str] = &["run", "env", "pass_database", "min", "max", "max_attempts", "max_memory"];
const MOST_INTERPRETERS: u32 = 1024;

pub(super) fn read(name: &str, table: Table<'_>, around: &LoadContext<'_>) -> Read<Spec> {
    let table = table.with_keys(KEYS)?;
    let Command { invocation, .. } = activity::command(table, around)?;
    let interpreters = |node: Node<'_>| match node.count()? {
        count @ ..=MOST_INTERPRETERS => Ok(count),
        _ => node.mistake(format_args!("{} is at most {MOST_INTERPRETERS}: lower it", node.key())),
    };
    let size = |node: Node<'_>| match node.is_text() {
        true => crate::declarative::size(node.text()?)
            .or_else(|why| node.mistake(format_args!("max_memory is wrong: {why}"))),
        false => node.mistake(r#"max_memory must be a size in quotes, such as "512MiB""#),
    };
    let bounds = PoolBounds {
        min: table.optional("min", interpreters)?,
        max: table.optional("max", interpreters)?,
        attempts: table.optional("max_attempts", Node::count)?,
        resident_bytes: table.optional("max_memory", size)?,
    };
    if let Some(node) = table.get("max").filter(|_| bounds.max < bounds.min) {
        return node.mistake("max is less than min: raise it");
    }
    Ok(Spec::new(name, invocation, bounds))
}
