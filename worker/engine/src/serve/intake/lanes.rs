//! The lanes that one role takes from, and what was last seen in each, so that few are looked at while work flows.

use std::{cmp::Reverse, rc::Rc, time::Duration};

use durable_core::{error::Error, journal::Timestamp, rules::Lane};
use durable_protocol::Role;
use durable_store::{Admission, NextClaim, Peek, QueueSettings, Source, Yield};
use tokio::time::Instant;

use super::{Intake, sources::sources};
use crate::serve::common::Worker;

/// How far before the last due time seen a take starts, for transactions that had not committed then.
const FLOOR_MARGIN_MS: i64 = 100;
/// How often it starts from the beginning instead.
const LOOK_BACK_INTERVAL: Duration = Duration::from_millis(400);
/// A lane is lively within this long of having something due.
const LIVELY: Duration = Duration::from_secs(1);
/// How long the lively lanes can keep the others from being looked at.
const QUIET_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Lanes {
    role: Role,
    /// What the lanes were chosen by.
    pub queue_settings: Rc<QueueSettings>,
    lanes: Vec<Watched>,
    /// How many times a lane has given something.
    served: u64,
    looked_back: Instant,
    looked_at_all: Instant,
    /// See [`Peek::sessions`].
    sessions: Option<i64>,
}

struct Watched {
    source: Source,
    /// How many times a lane had, when this one last did.
    served: u64,
    /// When it last had, or will next have, something due.
    due: Option<Instant>,
    /// After a take that found nothing though something was due: how long the lane rests, and until when.
    rest: Option<(Duration, Instant)>,
}

/// What a peek found.
#[derive(Default)]
pub(super) struct Seen {
    /// The lanes to take from now.
    pub due: Vec<usize>,
    /// How long it is until another will be.
    pub next_due: Option<Duration>,
    /// Commands or large messages are due, and this worker has no room for one.
    pub left_some: bool,
}

impl Lanes {
    pub fn new(worker: &Worker, role: Role, queue_settings: QueueSettings) -> Self {
        let lanes = sources(worker, role, &queue_settings)
            .into_iter()
            .map(|source| Watched { source, served: 0, due: None, rest: None })
            .collect();
        Self {
            role,
            queue_settings: queue_settings.into(),
            lanes,
            served: 0,
            looked_back: Instant::now(),
            looked_at_all: Instant::now(),
            sessions: None,
        }
    }

    /// When work is `expected`, it is probably where the last was.
    pub async fn peek(&mut self, intake: &Intake, expected: bool) -> Result<Seen, Error> {
        let (worker, now, all) = (&intake.worker, Instant::now(), 0..self.lanes.len());
        let asked_to = worker.wakeups.take_look_back(self.role);
        if self.role == Role::Activity && worker.wakeups.take_permits_released() || asked_to {
            self.lanes
                .iter_mut()
                .filter(|lane| !matches!(lane.source.admission, Admission::Free))
                .for_each(|lane| lane.rest = None);
        }
        if asked_to || now - self.looked_back > LOOK_BACK_INTERVAL {
            self.looked_back = now;
            self.lanes.iter_mut().for_each(|lane| lane.source.floor = Timestamp::default());
        }
        if expected && !asked_to && now - self.looked_at_all < QUIET_INTERVAL {
            let is_lively = |due: Instant| due.max(now) - due.min(now) < LIVELY;
            let lively: Vec<_> = all.filter(|&lane| self.lanes[lane].due.is_some_and(is_lively)).collect();
            if !lively.is_empty()
                && let Some(seen) = self.peek_at(intake, lively).await?.filter(|seen| !seen.due.is_empty())
            {
                return Ok(seen);
            }
        }
        self.looked_at_all = now;
        loop {
            match self.peek_at(intake, (0..self.lanes.len()).collect()).await? {
                Some(seen) => return Ok(seen),
                None => *self = Self::new(worker, self.role, worker.store.queue_settings().await?),
            }
        }
    }

    /// `None` if the notices have changed.
    async fn peek_at(&mut self, intake: &Intake, lanes: Vec<usize>) -> Result<Option<Seen>, Error> {
        let mut seen = Seen::default();
        let Peek { now, revision, sessions, firsts } =
            intake.worker.store.peek(lanes.iter().map(|&lane| &self.lanes[lane].source).collect()).await?;
        if revision != self.queue_settings.revision {
            return Ok(None);
        }
        // The messages of a session that has ended are back, with their old due times.
        if self.sessions.replace(sessions).is_some_and(|earlier| earlier != sessions) {
            intake.worker.wakeups.look_back();
        }
        let can_claim = intake.can_claim(self.role);
        for (index, first) in lanes.into_iter().zip(firsts) {
            let lane = &mut self.lanes[index];
            lane.source.floor = Timestamp(first.map_or(now, |first| first.min(now)).0 - FLOOR_MARGIN_MS);
            lane.rest.take_if(|_| first.is_none_or(|first| first > now));
            let Some(wait) = first.map(|first| first.since(now)) else { continue };
            if wait < LIVELY {
                lane.due = Some(Instant::now() + wait);
            }
            match wait.max(lane.rest.map_or(wait, |(_, until)| until.saturating_duration_since(Instant::now()))) {
                _ if lane.source.lane.is(Lane::POISON) && !can_claim.poison => {}
                Duration::ZERO if lane.source.commands && !can_claim.command => seen.left_some = true,
                Duration::ZERO if lane.source.lane.is_large() && !can_claim.large => seen.left_some = true,
                Duration::ZERO => seen.due.push(index),
                wait => seen.next_due = Some(seen.next_due.map_or(wait, |next| next.min(wait))),
            }
        }
        Ok(Some(seen))
    }

    /// The sources of some lanes, highest priority first. Within one, the lane that has waited longest is first, and
    /// so gets what there is only a little of: a slot, or the room under a limit.
    pub fn by_priority(&self, lanes: &mut [usize]) -> Vec<Source> {
        let highest = lanes.iter().filter_map(|&lane| self.lanes[lane].source.priority).max();
        lanes.sort_by_key(|&lane| (Reverse(self.lanes[lane].source.priority.or(highest)), self.lanes[lane].served));
        lanes.iter().map(|&lane| self.lanes[lane].source.clone()).collect()
    }

    /// A lane that yields nothing must not be spun on. Returns the lanes that need no rest.
    pub fn took(&mut self, lanes: Vec<usize>, yields: Vec<Yield>) -> Vec<usize> {
        for (&lane, yielded) in lanes.iter().zip(yields) {
            let Watched { source, rest, served, .. } = &mut self.lanes[lane];
            if yielded.claimed > 0 {
                self.served += 1;
                *served = self.served;
            }
            let longest = Duration::from_millis(match &*source.lane.0 {
                Lane::REFUSED => 5_000,
                Lane::POISON => 500,
                _ => 50,
            });
            let next = match yielded.next_claim {
                NextClaim::Open => None,
                NextClaim::Nothing => Some(rest.map_or(Duration::from_millis(1), |(rest, _)| longest.min(rest * 2))),
                NextClaim::Full(wait) => Some(wait),
            };
            *rest = next.map(|next| (next, Instant::now() + next));
        }
        lanes.into_iter().filter(|&lane| self.lanes[lane].rest.is_none()).collect()
    }
}
