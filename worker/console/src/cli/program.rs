//! Adds `durable.toml` and apps to the workflows and activities that a program has in Rust.

use std::path::Path;

use durable_core::{error::Error, registry::Registry};
use durable_engine::serve::Setup;
use durable_hosts::{
    apps::{Debuggers, Purpose},
    declarative::Loaded,
};
use durable_operator::absolute_url;
use durable_protocol::Role;

/// Adds the file and the apps that a worker's options name.
pub fn with_program(mut setup: Setup) -> Result<Setup, Error> {
    let options = &setup.options;
    options.validate()?;
    let purpose = Purpose {
        workflows: options.serves(Role::Journal),
        activities: options.serves(Role::Activity).then_some(options.concurrency),
        waits_for_interpreters: false,
        hang_timeout: options.hang_timeout,
        start_timeout: options.start_timeout,
        debuggers: options.debuggers.then(|| Debuggers { terminal: options.terminal.clone() }),
        supervisor_pipe: setup.supervisor.as_ref().and_then(|channel| channel.supervisor_pipe()),
    };
    let loaded = load(options.config.as_deref(), &options.apps, purpose, &mut setup.registry, &options.database)?;
    for warning in &loaded.warnings {
        tracing::warn!("{warning}");
    }
    Ok(setup)
}

pub(super) fn load(
    path: Option<&Path>,
    apps: &[String],
    purpose: Purpose,
    registry: &mut Registry,
    database: &str,
) -> Result<Loaded, Error> {
    durable_hosts::declarative::load(path, apps, purpose, registry, &absolute_url(database))
}
