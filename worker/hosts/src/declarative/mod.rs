//! Declarative workflows, which need no Rust: `durable.toml` defines them, and commands do their work.

mod command;
mod condition;
mod document;
mod executor;
mod file;
mod names;
mod plan;
mod pointer;
mod retry_hint;
mod stderr;
pub mod text;
mod undo;

pub use file::{Loaded, load};
pub use names::unknown;
pub use plan::Plan;

/// Parses a size of at least 1 MB, such as `512MiB` or `2GB`, into bytes.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = text.parse().ok().map(|bytesize::ByteSize(bytes)| bytes);
    bytes.filter(|&bytes| bytes >= 1_000_000).ok_or("write a size with its unit, such as 512MiB")
}
