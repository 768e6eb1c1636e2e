//! Everything that an operator can see and do. The commands and the web pages only present it, and have no other way to
//! reach the store.
//!
//! This crate is a part of `durable-worker`, and has no stable API.

// Unlike the engine, this crate is not simulated, so it may read the real clock.
#![allow(missing_docs, clippy::disallowed_methods)]

mod audit;
mod bulk;
mod cause;
mod describe;
mod diagnosis;
mod groups;
mod limits;
mod maintenance;
mod narration;
mod obstacle;
mod records;
mod rewind;
mod schedules;
mod search;
mod signals;
mod spelling;
mod status;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

pub use durable_store::{
    Acted, Actor, Endings, Filter, Listed, Logged, OpeningEvent, Outcome, Pause, Piece, Retention, Retry, Statistics,
    Stored, TableName, Wanted, absolute_url, is_no_tables, sqlite_path,
};

use durable_core::{ambient, error::Error};
use durable_engine::{
    client::{Client, retrying},
    telemetry::{Telemetry, Tell},
};
use durable_store::{Store, User};

pub use self::{
    audit::Audit,
    bulk::{Action, Choice, Chosen, Remedy},
    cause::Cause,
    describe::{Description, Summary, Wait, event_json},
    diagnosis::{Finding, quoted},
    groups::{Group, Groups},
    narration::{EventText, Narrator, PAGE_BYTES, author, span},
    rewind::plan_in_words,
    schedules::{ScheduleState, ScheduleStatus},
    search::CRITERIA,
    signals::unread_in_words,
    status::status_json,
};
pub(crate) use self::{
    describe::FailedStepView,
    diagnosis::{diagnose, unserved},
};

/// A [`Client`], with the other operations that read or change its database. An operator is cheap to clone.
#[derive(Clone)]
pub struct Operator {
    pub client: Client,
    store: Arc<Store>,
    /// The URL of the application's own database, if the journal is in another.
    inbox_database: Option<Arc<str>>,
    /// Names that were found to be registered workflows. The database never forgets one, so they need no second look.
    registered: Arc<Mutex<HashSet<String>>>,
}

impl Operator {
    /// Checks the URL, and connects to nothing yet.
    pub fn new(url: &str) -> Result<Self, Error> {
        let store = Arc::new(Store::new(url, None, User::Client)?);
        Ok(Self { client: Client::on(store.clone()), store, inbox_database: None, registered: Arc::default() })
    }

    /// Connects to a database that has been set up, to act as the user who runs this command.
    pub async fn connect(url: &str) -> Result<Self, Error> {
        let from = format!("a command on {}", ambient::process().0);
        let operator = Self::new(url)?.acting_as(Actor { who: ambient::user(), from });
        retrying(|| operator.store.check_schema()).await?;
        Ok(operator)
    }

    pub fn acting_as(self, actor: Actor) -> Self {
        Self { client: self.client.acting_as(actor), ..self }
    }

    /// Returns the latest pauses and deletions, newest first.
    pub async fn actions_on_no_run(&self) -> Result<Vec<Acted>, Error> {
        self.store.actions_on_no_run().await
    }

    pub fn with_inbox_database(self, url: Option<String>) -> Self {
        Self { inbox_database: url.map(Arc::from), ..self }
    }

    /// The database's address, without its password.
    pub fn label(&self) -> &str {
        self.store.label()
    }

    /// Starts to report the runs that this operator ends, such as by terminating them.
    pub fn telemetry(&self, supervisor: Option<Tell>) -> Arc<Telemetry> {
        Telemetry::of(&self.store, supervisor)
    }
}
