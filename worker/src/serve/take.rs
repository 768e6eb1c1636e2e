//! One role's loop: find what is due, take as much as there is room for, and hand each message to its handler.

use std::{
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use durable_protocol::{Role, Settings, Up};
use tokio::{task::spawn_local, time::sleep};
use tracing::Instrument;

use super::{
    Reason, attempt,
    hands::Hand,
    pass,
    settle::settle,
    triage::{Action, triage, triage_unknown},
    wake,
    worker::Worker,
};
use crate::{
    error::Error,
    journal::Timestamp,
    store::{Bell, Lane, Queue, SessionId, Source, Token},
};

/// The most resumes and timers that a worker holds, and the most messages in one take.
const MAX_BATCH: usize = 256;
/// How far before the last due time seen a take starts, for transactions that had not committed then.
const FLOOR_MARGIN_MS: i64 = 100;
/// How often it starts from the beginning instead.
const LOOK_BACK_INTERVAL: Duration = Duration::from_millis(400);
const SHORTEST_POLL: Duration = Duration::from_millis(4);
/// How long a peek is put off after a take that showed its lanes to be empty, or to have a backlog.
const SECOND_PEEK: Duration = Duration::from_millis(25);
const LONGEST_POLL: Duration = Duration::from_millis(450);
/// Where the database has no bell, a poll is the only way to find what a client has started.
const LONGEST_POLL_UNAIDED: Duration = Duration::from_millis(100);

struct Taker<'w> {
    worker: &'w Rc<Worker>,
    role: Role,
    lanes: Vec<Watched>,
    looked_back: Instant,
    last_took: Instant,
    peeked: Instant,
    /// The lanes of a take that was full. They need no peek.
    backlog: Option<Vec<usize>>,
}

struct Watched {
    source: Source,
    /// After a take that found nothing though something was due: how long the lane rests, and until when.
    rest: Option<(Duration, Instant)>,
}

/// How many more messages the worker can hold.
pub(super) fn room(worker: &Worker, role: Role) -> usize {
    let (held, slots) = (worker.hands.held(role), worker.options.concurrency);
    let room = match role {
        Role::Journal => MAX_BATCH.saturating_sub(held),
        // A finished attempt frees its slot at once, but only so many may wait for their commit.
        Role::Activity => slots.saturating_sub(worker.hands.running()).min((4 * slots).saturating_sub(held)),
    };
    let allowed = worker.options.max_tasks.map_or(u64::MAX, |most| most.saturating_sub(worker.taken.get()));
    room.min(allowed.min(MAX_BATCH as u64) as usize)
}

/// Returns when the worker is draining.
pub(super) async fn run(worker: &Rc<Worker>, role: Role) {
    let lanes = sources(worker, role).into_iter().map(|source| Watched { source, rest: None }).collect();
    let mut taker = Taker {
        worker,
        role,
        lanes,
        looked_back: Instant::now(),
        last_took: Instant::now(),
        peeked: Instant::now(),
        backlog: None,
    };
    let mut bell = None;
    loop {
        let able = || worker.session.get().filter(|_| worker.lease.holds() && room(worker, role) > 0);
        worker.until(|| worker.draining.get().is_some() || able().is_some()).await;
        let Some(session) = able().filter(|_| worker.draining.get().is_none()) else { return };
        let bell = bell.get_or_insert_with(|| worker.store.listen(role));
        match taker.turn(session).await {
            Ok(None) => {}
            Ok(Some(next_due)) => taker.idle(next_due, bell).await,
            Err(error) => {
                worker.complain("take messages", &error);
                tokio::time::timeout(LONGEST_POLL, worker.when(|| worker.draining.get())).await.ok();
            }
        }
    }
}

impl Taker<'_> {
    /// Takes what is due, or else returns how long it is until something will be.
    async fn turn(&mut self, session: SessionId) -> Result<Option<Duration>, Error> {
        let (worker, role) = (self.worker, self.role);
        let (due, next_due) = match self.backlog.take().filter(|_| self.peeked.elapsed() < SECOND_PEEK) {
            Some(due) => (due, Duration::ZERO),
            None => self.peek().await?,
        };
        if due.is_empty() || worker.draining.get().is_some() {
            return Ok(Some(next_due));
        }
        let (token, sources) =
            (Token::random(), due.iter().map(|&lane| self.lanes[lane].source.clone()).collect::<Vec<_>>());
        let (mut asked, suspect) = (0, sources.iter().any(|source| source.lane.is(Lane::SUSPECT)));
        let take = worker.store.take(session, token, &sources, || {
            asked = room(worker, role);
            asked
        });
        let Some(taken) = worker.hands.taking(token, suspect, take).await? else {
            worker.fenced_out(session);
            return Ok(Some(SHORTEST_POLL));
        };
        for &lane in &due {
            let lane = &mut self.lanes[lane];
            lane.took(taken.iter().any(|it| it.queue == lane.source.queue && it.standing.lane == lane.source.lane));
        }
        // The lanes take turns at being first.
        let served = self.lanes.iter().position(|lane| lane.source.lane == sources[0].lane).unwrap_or_default();
        self.lanes.rotate_left(served + 1);
        let (count, full) = (self.lanes.len(), taken.len() == asked && !suspect);
        self.backlog = full.then(|| due.iter().map(|lane| (lane + count - served - 1) % count).collect());
        if !taken.is_empty() {
            self.last_took = Instant::now();
        }
        worker.taken.update(|count| count + taken.len() as u64);
        // Under any lane's share. A peek now would find nothing, and compete with the work that was just taken.
        let emptied = (1..asked / sources.len()).contains(&taken.len());
        self.dispatch(taken.into_iter().map(|taken| worker.hands.grasp(session, taken)).collect()).await;
        if worker.options.max_tasks.is_some_and(|most| worker.taken.get() >= most) {
            worker.drain(Reason::MaxTasks);
        }
        Ok(emptied.then(|| next_due.min(SECOND_PEEK)))
    }

    /// The lanes to take from now, and how long it is until another will be.
    async fn peek(&mut self) -> Result<(Vec<usize>, Duration), Error> {
        if self.worker.wakes.should_look_back(self.role) || self.looked_back.elapsed() > LOOK_BACK_INTERVAL {
            self.looked_back = Instant::now();
            self.lanes.iter_mut().for_each(|lane| lane.source.floor = Timestamp::default());
        }
        self.peeked = Instant::now();
        let (now, firsts) = self.worker.store.peek(self.lanes.iter().map(|lane| &lane.source).collect()).await?;
        let (mut due, mut next_due) = (Vec::new(), Duration::MAX);
        for (index, (lane, first)) in self.lanes.iter_mut().zip(firsts).enumerate() {
            lane.source.floor = Timestamp(first.map_or(now, |first| first.min(now)).0 - FLOOR_MARGIN_MS);
            lane.rest.take_if(|_| first.is_none_or(|first| first > now));
            let resting =
                lane.rest.map(|(_, until)| until.saturating_duration_since(Instant::now())).unwrap_or_default();
            match first.map(|first| first.since(now).max(resting)) {
                _ if lane.source.lane.is(Lane::SUSPECT) && self.worker.hands.has_suspect() => {}
                Some(Duration::ZERO) => due.push(index),
                Some(wait) => next_due = next_due.min(wait),
                None => {}
            }
        }
        Ok((due, next_due))
    }

    async fn dispatch(&self, hands: Vec<Hand>) {
        let (worker, mut passes, mut unknown) = (self.worker, Vec::new(), Vec::new());
        let conclude = |hand: Hand, verdict| {
            let worker = worker.clone();
            spawn_local(async move { settle(&worker, &hand, verdict).await }.in_current_span());
        };
        for hand in hands {
            // A claim in doubt starts nothing; the check of claims releases it if it turns out to stand.
            if worker.session.get() != Some(hand.session) || !worker.lease.holds() {
                worker.in_doubt.set(true);
                continue;
            }
            match triage(&hand.taken, &worker.options, &worker.registry) {
                Action::Settle(verdict) => conclude(hand, verdict),
                Action::Replay => passes.push(hand),
                Action::LookUp => unknown.push(hand),
                Action::Attempt => {
                    spawn_local(attempt::run(worker.clone(), hand, worker.hands.occupy_slot()).in_current_span());
                }
            }
        }
        if room(worker, self.role) == 0 {
            wake::ring(worker, self.role);
        }
        if !unknown.is_empty() {
            let known = worker.store.registered(unknown.iter().map(|hand| &*hand.taken.name).collect()).await;
            for hand in unknown {
                let known = known.as_ref().ok().map(|known| known.contains(&hand.taken.name));
                let verdict = triage_unknown(&hand.taken, &worker.options, known);
                conclude(hand, verdict);
            }
        }
        pass::run(worker, passes).await;
    }

    /// Whether work is likely to come from where no sibling can tell of it: from a client, or from another host.
    fn polls_eagerly(&self) -> bool {
        let eager = |it: &Settings| it.polls && (self.role == Role::Journal || !it.roles.contains(&Role::Journal));
        self.worker.supervisor.borrow().as_ref().is_none_or(eager)
    }

    async fn idle(&self, next_due: Duration, bell: &mut Option<Box<dyn Bell>>) {
        let worker = self.worker;
        worker.tell(Up::Idle);
        let poll = match bell {
            Some(_) => worker.interval(LONGEST_POLL, |settings| settings.polls),
            None if !self.polls_eagerly() => LONGEST_POLL_UNAIDED,
            None => (self.last_took.elapsed() / 8).clamp(SHORTEST_POLL, LONGEST_POLL_UNAIDED),
        };
        let had_suspect = worker.hands.has_suspect();
        tokio::select! {
            () = sleep(next_due.min(poll)) => {}
            () = worker.wakes.woken(self.role) => {}
            Some(()) = futures_util::future::OptionFuture::from(bell.as_mut().map(|bell| bell.wait())) => {}
            () = worker.until(|| worker.draining.get().is_some() || had_suspect != worker.hands.has_suspect()) => {}
        }
    }
}

impl Watched {
    /// A lane that yields nothing holds messages that are locked, or not for this worker, and must not be spun on.
    fn took(&mut self, something: bool) {
        let longest = Duration::from_millis(match &*self.source.lane.0 {
            Lane::REFUSED => 5_000,
            Lane::SUSPECT => 500,
            _ => 50,
        });
        let rest = self.rest.map_or(Duration::from_millis(1), |(rest, _)| longest.min(rest * 2));
        self.rest = (!something).then(|| (rest, Instant::now() + rest));
    }
}

fn sources(worker: &Worker, role: Role) -> Vec<Source> {
    let lane = |queue, name: &str| Source {
        queue,
        lane: Lane::new(name),
        names: None,
        unless_refused_by: None,
        floor: Timestamp::default(),
    };
    let (queue, names): (_, Arc<[String]>) = match role {
        Role::Journal => (Queue::Resume, worker.registry.workflows.keys().cloned().collect()),
        Role::Activity => (Queue::Activity, worker.registry.activities.keys().cloned().collect()),
    };
    let shared = |name| Source { names: Some(names.clone()), ..lane(queue, name) };
    let mut sources: Vec<_> = names.iter().map(|name| lane(queue, name)).chain([shared(Lane::SUSPECT)]).collect();
    if role == Role::Journal {
        let refused = Source { unless_refused_by: Some(worker.build.clone()), ..shared(Lane::REFUSED) };
        sources.extend([lane(Queue::Timer, ""), lane(queue, Lane::UNKNOWN), refused]);
    }
    sources
}
