//! The workflows that one replay thread has in memory, and the passes that it runs on them. A *copy* is one such
//! suspended workflow.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, atomic::AtomicU64},
};

use durable_core::{
    ambient,
    journal::{Failure, Json, Log, Timestamp, kind},
    registry::Debugger,
    workflow::{Code, Identity, Journal, Pass, Replay, ReplayPair},
};

use crate::telemetry::capture;

/// The address of a copy: its replay thread, and its number.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub thread: usize,
    pub number: u64,
}

pub(super) struct ReplayTask {
    pub copy: Place,
    pub code: Code,
    pub identity: Identity,
    pub journal: Journal,
    pub now: Timestamp,
    /// The most bytes that the workflow's steps may hold.
    pub budget: usize,
    /// The name and argument of a query to answer, instead of running a pass.
    pub query: Option<(String, Json)>,
    /// Whether a second replay runs beside the first, to check that both decide the same.
    pub twice: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly every one is a pass")]
pub(super) enum Done {
    /// A finished pass, and whether the copy can run another.
    Pass(Pass, bool),
    Refused(Failure),
    /// The copy's interpreter has ended. The run is `blamed` if the interpreter died during this pass.
    Lost {
        cause: Failure,
        blamed: bool,
    },
    Answer(Result<Json, Failure>),
}

impl Done {
    pub fn payload_bytes(&self) -> usize {
        match self {
            Self::Pass(pass, _) => pass.payload_bytes(),
            Self::Answer(answer) => answer.as_ref().map_or(0, |answer| answer.as_str().len()),
            Self::Refused(_) | Self::Lost { .. } => 0,
        }
    }
}

#[derive(Default)]
pub(super) struct Copies {
    replays: HashMap<u64, (Arc<str>, ReplayPair)>,
    /// How many events have been fed to all the copies.
    fed: Arc<AtomicU64>,
    debugger: Arc<Debugger>,
    /// What the workflow whose pass is under way has logged with `tracing`.
    log: Arc<Mutex<Log>>,
}

impl Copies {
    pub fn new(fed: Arc<AtomicU64>, debugger: Arc<Debugger>) -> Self {
        Self { fed, debugger, ..Self::default() }
    }

    /// Removes a copy, and returns it with its run's id.
    pub fn remove(&mut self, number: u64) -> Option<(Arc<str>, ReplayPair)> {
        self.replays.remove(&number)
    }

    pub fn run(&mut self, task: ReplayTask) -> Done {
        let ReplayTask { copy: Place { number: copy, .. }, code, identity, journal, now, budget, query, twice } = task;
        let span = tracing::error_span!("pass", run = &*identity.id, workflow = &*identity.workflow).entered();
        let log = self.log.clone();
        capture(&span, move |text| {
            Log::lines_of(text).for_each(|line| log.lock().unwrap_or_else(PoisonError::into_inner).push(now, line));
        });
        let fresh =
            || Replay::new(code.clone(), identity.clone(), ambient::entropy).within(budget).counting(self.fed.clone());
        let mut pair = self
            .replays
            .remove(&copy)
            .map_or_else(|| ReplayPair { first: fresh(), second: twice.then(fresh) }, |(_, it)| it);
        let mut done = match query {
            Some((name, argument)) => {
                Done::Answer(pair.first.inspect(journal).and_then(|()| pair.first.query(&name, &argument)))
            }
            None => pair.advance(journal, now, || self.debugger.is_in_use()).map_or_else(Done::Refused, |pass| {
                let live = pair.first.is_live();
                if live {
                    self.replays.insert(copy, (identity.id.clone(), pair));
                }
                Done::Pass(pass, live)
            }),
        };
        let log = std::mem::take(&mut *self.log.lock().unwrap_or_else(PoisonError::into_inner));
        if let (Done::Pass(pass, _), 1..) = (&mut done, log.bytes()) {
            pass.progress_update.log = log;
        }
        match done {
            Done::Refused(cause) | Done::Answer(Err(cause))
                if [kind::DEATHS, kind::INTERRUPTED].contains(&cause.kind()) =>
            {
                Done::Lost { blamed: cause.kind() == kind::DEATHS, cause }
            }
            done => done,
        }
    }
}
