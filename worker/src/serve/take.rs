//! One role's loop: find what is due, take as much as there is room for, and hand each message to its handler.

use std::{rc::Rc, time::Duration};

use durable_protocol::{Role, Settings, Up};
use futures_util::future::OptionFuture;
use tokio::time::{Instant, sleep};

use super::{
    Reason,
    dispatch::dispatch,
    lanes::{Lanes, Seen},
    wake,
    worker::Worker,
};
use crate::{
    error::Error,
    rules::{Lane, Token},
    store::{Admission, Bell, Notices, Room, SessionId, Stamp, Take, Taken},
};

/// The most resumes and timers that a worker holds, and the most messages in one take.
const MAX_BATCH: usize = 256;
/// How long a peek is put off after a take that showed its lanes to be empty, or to have a backlog.
const SECOND_PEEK: Duration = Duration::from_millis(25);
/// Attempts that end sooner than a take does would leave slots empty, so this much work is taken at once instead.
const WORK_PER_TAKE: Duration = Duration::from_millis(40);
const MOST_PER_SLOT: usize = 8;
const SHORTEST_POLL: Duration = Duration::from_millis(4);
const LONGEST_POLL: Duration = Duration::from_millis(450);
/// Where nothing wakes a worker, a poll is the only way to find what a client has started.
const LONGEST_POLL_UNAIDED: Duration = Duration::from_millis(100);

struct Taker<'w> {
    worker: &'w Rc<Worker>,
    role: Role,
    lanes: Lanes,
    last_took: Instant,
    peeked: Instant,
    /// The lanes of a take that was full. They need no peek.
    backlog: Option<Vec<usize>>,
    /// How many attempts the last take brought, and when, if that left no slot free.
    filled: Option<(usize, Instant)>,
    /// When it last told a sibling of what it had no room for. Two that kept telling each other would never rest.
    passed_on: Option<Instant>,
}

/// How many more messages the worker can hold.
pub(super) fn room(worker: &Worker, role: Role) -> usize {
    let (held, slots) = (worker.hands.held(role), worker.options.concurrency);
    let room = match role {
        _ if worker.doomed.get() || worker.budget.is_backed_up(role) => 0,
        Role::Journal => MAX_BATCH.saturating_sub(held),
        // A finished attempt frees its slot at once, but only so many may wait for their commit.
        Role::Activity => {
            let running = worker.hands.running();
            let wanted = if running <= slots / 2 { slots.max(worker.appetite.get()) } else { slots };
            wanted.saturating_sub(running).min((4 * wanted).saturating_sub(held))
        }
    };
    let allowed = worker.options.max_tasks.map_or(u64::MAX, |most| most.saturating_sub(worker.taken.get()));
    room.min(allowed.min(MAX_BATCH as u64) as usize)
}

/// Whether there is a kind of message that the worker has no room for, so that a wake-up is better spent on another.
pub(super) fn is_full(worker: &Worker, role: Role) -> bool {
    room(worker, role) == 0 || role == Role::Activity && !worker.has_slot_for_command()
}

/// Returns when the worker is draining.
pub(super) async fn run(worker: &Rc<Worker>, role: Role) {
    let (lanes, now) = (Lanes::new(worker, role, Notices::default()), Instant::now());
    let mut taker =
        Taker { worker, role, lanes, last_took: now, peeked: now, backlog: None, filled: None, passed_on: None };
    let (mut bell, mut expected) = (None, false);
    loop {
        let able = || worker.session.get().filter(|_| worker.lease_holds() && room(worker, role) > 0);
        worker.until(|| worker.draining.get().is_some() || able().is_some()).await;
        let Some(session) = able().filter(|_| worker.draining.get().is_none()) else { return };
        let bell = bell.get_or_insert_with(|| worker.store.listen(role));
        taker.gauge_appetite();
        let had = taker.means();
        expected = match taker.turn(session, expected).await {
            Ok(Next::Turn) => true,
            Ok(Next::Idle(next_due)) => taker.idle(next_due, bell, had).await,
            Err(error) => {
                worker.complain("take messages", &error);
                worker.trouble.failed("take messages", &error);
                tokio::time::timeout(LONGEST_POLL, worker.when(|| worker.draining.get())).await.ok();
                false
            }
        };
    }
}

enum Next {
    Turn,
    /// Until there is word of work, or for as long as it takes something to fall due.
    Idle(Duration),
}

impl Taker<'_> {
    /// Called as soon as there is room again, which shows how quickly the last take was worked through.
    fn gauge_appetite(&mut self) {
        if let Some((count, taken)) = self.filled.take() {
            let appetite = (count as f64 * WORK_PER_TAKE.div_duration_f64(taken.elapsed())) as usize;
            self.worker.appetite.set(appetite.min(2 * count).min(MOST_PER_SLOT * self.worker.options.concurrency));
        } else if self.role == Role::Activity && self.last_took.elapsed() > 10 * WORK_PER_TAKE {
            self.worker.appetite.set(0);
        }
    }

    async fn turn(&mut self, session: SessionId, expected: bool) -> Result<Next, Error> {
        let (worker, role) = (self.worker, self.role);
        let Seen { mut due, next_due, left_some } = match self.backlog.take() {
            Some(due) if self.peeked.elapsed() < SECOND_PEEK => {
                Seen { due, next_due: Some(Duration::ZERO), ..Seen::default() }
            }
            _ => {
                self.peeked = Instant::now();
                self.lanes.peek(worker, expected).await?
            }
        };
        if left_some && self.passed_on.is_none_or(|told| told.elapsed() > SECOND_PEEK) {
            self.passed_on = Some(Instant::now());
            worker.tell(Up::Enqueued(role));
        }
        let next_due = next_due.unwrap_or(Duration::MAX);
        if due.is_empty() || worker.draining.get().is_some() {
            return Ok(Next::Idle(next_due));
        }

        let (token, sources, mut asked) = (Token::random(), self.lanes.in_turn(&mut due), Room::default());
        let suspect = sources.iter().any(|source| source.lane.is(Lane::SUSPECT));
        let take = worker.store.take(Stamp { session, token }, self.lanes.notices.revision, &sources, || {
            asked = Room {
                all: room(worker, role),
                commands: worker.slots_for_commands(),
                large: worker.budget.large_room(role),
            };
            asked
        });
        let (taken, permits, yields, vanished) = match worker.hands.taking(token, suspect, take).await? {
            Take::Done { taken, permits, yields, vanished } => (taken, permits, yields, vanished),
            Take::Outdated => return Ok(Next::Turn),
            Take::Swept => {
                worker.fenced_out(session);
                return Ok(Next::Idle(SHORTEST_POLL));
            }
        };
        if vanished {
            worker.doubt();
        }
        let (count, open) = (taken.len(), self.lanes.took(due, yields));
        self.backlog = (count == asked.all && !suspect && !open.is_empty()).then_some(open);
        if count > 0 {
            self.last_took = Instant::now();
        }
        worker.taken.update(|taken| taken + count as u64);
        let mut permits: Vec<_> = permits.into_iter().map(|granted| worker.permits.grasp(granted)).collect();
        let grasp = move |taken: Taken| {
            let own = permits.extract_if(.., |it| it.granted.message == taken.claim.message).collect();
            worker.hands.grasp(session, taken, own)
        };
        let rest = dispatch(worker, taken.into_iter().map(grasp).collect(), &self.lanes.notices);
        if is_full(worker, role) {
            wake::ring(worker, role);
        }
        rest.finish(worker).await;
        self.filled = (role == Role::Activity && room(worker, role) == 0).then(|| (count, Instant::now()));
        if worker.options.max_tasks.is_some_and(|most| worker.taken.get() >= most) {
            worker.drain(Reason::MaxTasks);
        }
        // Under any lane's share. A peek now would find nothing, and compete with the work that was just taken.
        let plain = !suspect
            && sources.iter().all(|it| !it.commands && !it.lane.is_large() && matches!(it.admission, Admission::Free));
        let emptied = (1..asked.all / sources.len()).contains(&count) && plain;
        Ok(if emptied { Next::Idle(next_due.min(SECOND_PEEK)) } else { Next::Turn })
    }

    /// Whether work is likely to come from where no sibling can tell of it: from a client, or from another host.
    fn polls_eagerly(&self) -> bool {
        let eager = |it: &Settings| it.polls && (self.role == Role::Journal || !it.roles.contains(&Role::Journal));
        self.worker.supervisor.borrow().as_ref().is_none_or(eager)
    }

    /// Whether the worker could take a suspect, a command, and a large message.
    fn means(&self) -> [bool; 3] {
        let (worker, role) = (self.worker, self.role);
        [
            !worker.hands.has_suspect(),
            role == Role::Journal || worker.has_slot_for_command(),
            worker.budget.large_room(role) > 0,
        ]
    }

    /// Returns whether there was word of work. `had` is the means with which the lanes were last looked at.
    async fn idle(&self, next_due: Duration, bell: &mut Option<Box<dyn Bell>>, had: [bool; 3]) -> bool {
        let (worker, full) = (self.worker, is_full(self.worker, self.role));
        if !full {
            worker.tell(Up::Idle);
        }
        let poll = match bell {
            Some(_) if !full => worker.interval(LONGEST_POLL, |settings| settings.polls),
            None if self.polls_eagerly() => (self.last_took.elapsed() / 8).clamp(SHORTEST_POLL, LONGEST_POLL_UNAIDED),
            _ => LONGEST_POLL_UNAIDED,
        };
        tokio::select! {
            () = sleep(next_due.min(poll)) => false,
            () = worker.wakes.woken(self.role) => true,
            Some(()) = OptionFuture::from(bell.as_mut().map(|bell| bell.wait())) => true,
            () = worker.until(|| worker.draining.get().is_some() || self.means() != had) => true,
        }
    }
}
