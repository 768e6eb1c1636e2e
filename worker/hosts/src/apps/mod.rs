//! Workflows and activities in other languages. An *app* is the user's program, and an *interpreter* is one warm process of
//! it. This adds an app's types to a registry as proxies, so the rest of the engine treats them like any other.
//!
//! `docs/frames.md` describes what the two sides say.

// Each uses only those above it.
mod spec;

mod frames;

mod hello;

mod process;

mod runtime;

mod pool;

mod workflows;

mod activities;

mod register;

pub(crate) use self::{
    register::add,
    spec::{PoolBounds, Spec},
};
pub use self::{spec::Purpose, workflows::serve_test_kit};
