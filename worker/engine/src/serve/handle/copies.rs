//! The workflows that one replay thread has in memory, and the passes that it runs on them.

use std::{collections::HashMap, sync::Arc};

use durable_core::{
    ambient,
    journal::{Failure, Json, Timestamp, kind},
    workflow::{Code, Identity, Journal, Pass, Replay, ReplayPair},
};

/// Where a copy of a workflow is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub thread: usize,
    pub number: u64,
}

pub(super) struct Job {
    pub copy: Place,
    pub code: Code,
    pub identity: Identity,
    pub journal: Journal,
    pub now: Timestamp,
    /// The most that its steps may hold.
    pub budget: usize,
    /// The name and argument of a query to answer, instead of running a pass.
    pub query: Option<(String, Json)>,
    /// A second copy checks the first.
    pub twice: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly every one is a pass")]
pub(super) enum Done {
    /// With whether the copy can serve another.
    Pass(Pass, bool),
    Refused(Failure),
    /// The copy's interpreter has ended, and is `blamed` on this run if it died in its pass.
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
}

impl Copies {
    /// It gives the run's id too.
    pub fn remove(&mut self, number: u64) -> Option<(Arc<str>, ReplayPair)> {
        self.replays.remove(&number)
    }

    pub fn run(&mut self, job: Job) -> Done {
        let Job { copy: Place { number: copy, .. }, code, identity, journal, now, budget, query, twice } = job;
        let _span = tracing::error_span!("pass", run = &*identity.id, workflow = &*identity.workflow).entered();
        let fresh = || Replay::new(code.clone(), identity.clone(), ambient::entropy).within(budget);
        let mut twins = self
            .replays
            .remove(&copy)
            .map_or_else(|| ReplayPair { first: fresh(), second: twice.then(fresh) }, |(_, it)| it);
        let done = match query {
            Some((name, argument)) => {
                Done::Answer(twins.first.inspect(journal).and_then(|()| twins.first.query(&name, &argument)))
            }
            None => twins.advance(journal, now).map_or_else(Done::Refused, |pass| {
                let live = twins.first.is_live();
                if live {
                    self.replays.insert(copy, (identity.id.clone(), twins));
                }
                Done::Pass(pass, live)
            }),
        };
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
