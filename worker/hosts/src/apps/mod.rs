//! Workflows and activities in other languages. An *app* is the user's program, and an *interpreter* is one warm
//! process of an app. This module adds an app's workflows and activities to a registry as proxies, so the rest of the
//! engine treats them like any other.
//!
//! `docs/frames.md` describes the frames that the worker and an interpreter exchange.

// Each module uses only the modules above it.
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
pub use self::{
    spec::{Debuggers, Purpose},
    workflows::serve_test_kit,
};
