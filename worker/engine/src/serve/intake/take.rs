//! One role's loop: find what is due, take as much as there is room for, and dispatch it.

use std::{cell::RefMut, pin::pin, time::Duration};

use durable_core::{
    error::Error,
    rules::{Lane, Token},
};
use durable_protocol::{Role, Settings, Up};
use durable_store::{Admission, Bell, Notices, SessionId, Source, Stamp, Take};
use futures_util::future::OptionFuture;
use tokio::time::{Instant, sleep, timeout};

use super::{
    Intake, Takeable,
    lanes::{Lanes, Seen},
    pacer::{Bound, Hearing, LONGEST_POLL, Pacer, SHORTEST_POLL, Took},
};
use crate::serve::common::{Reason, Worker};

struct Taker<'a> {
    intake: &'a Intake,
    role: Role,
    lanes: Lanes,
}

enum Next {
    Again,
    /// Until there is word of work, or for as long as it takes something to fall due.
    Idle(Duration),
}

/// Returns when the worker is draining.
pub(super) async fn run(intake: &Intake, role: Role) {
    let Intake { worker, session, .. } = intake;
    let mut taker = Taker { intake, role, lanes: Lanes::new(worker, role, Notices::default()) };
    let (mut bell, mut expected) = (None, false);
    loop {
        let able = || session.id().filter(|_| session.lease_holds() && intake.room(role).all > 0);
        let ready = worker.watch.until(|| worker.life.is_draining() || able().is_some());
        relaying(worker, role, &mut bell, ready).await;
        let Some(id) = able().filter(|_| !worker.life.is_draining()) else { return };
        if bell.is_none() && (!worker.store.bell_is_scarce() || worker.supervisor.has_job(|settings| settings.polls)) {
            bell = worker.store.listen(role);
        }
        taker.pacer().has_room(Instant::now());
        let could_take = intake.can_take(role);
        expected = match relaying(worker, role, &mut bell, taker.look_and_take(id, expected)).await {
            Ok(Next::Again) => true,
            Ok(Next::Idle(next_due)) => taker.idle(next_due, &mut bell, could_take).await,
            Err(error) => {
                session.complain("take messages", &error);
                worker.trouble.failed("take messages", &error);
                timeout(LONGEST_POLL, worker.watch.until(|| worker.life.is_draining())).await.ok();
                false
            }
        };
    }
}

/// A worker that listens for its siblings tells them of a ring that comes while it is `busy`.
async fn relaying<T>(
    worker: &Worker,
    role: Role,
    bell: &mut Option<Box<dyn Bell>>,
    busy: impl Future<Output = T>,
) -> T {
    let for_siblings = worker.store.bell_is_scarce() && worker.supervisor.channel().is_some();
    let Some(bell) = bell.as_mut().filter(|_| for_siblings) else { return busy.await };
    let mut busy = pin!(busy);
    loop {
        tokio::select! {
            biased;
            done = &mut busy => return done,
            () = bell.wait() => {
                worker.hints.wake(role);
                worker.supervisor.tell(Up::Enqueued(role));
            }
        }
    }
}

impl<'a> Taker<'a> {
    fn pacer(&self) -> RefMut<'a, Pacer> {
        self.intake.pacers[self.role as usize].borrow_mut()
    }

    async fn look_and_take(&mut self, id: SessionId, expected: bool) -> Result<Next, Error> {
        let (worker, backlog) = (&self.intake.worker, self.pacer().backlog(Instant::now()));
        let Seen { due, next_due, left_some } = match backlog {
            Some(due) => Seen { due, next_due: Some(Duration::ZERO), left_some: false },
            None => self.lanes.peek(self.intake, expected).await?,
        };
        if left_some && self.pacer().passes_on(Instant::now()) {
            worker.supervisor.tell(Up::Enqueued(self.role));
        }
        let next_due = next_due.unwrap_or(Duration::MAX);
        if due.is_empty() || worker.life.is_draining() {
            return Ok(Next::Idle(next_due));
        }
        self.take(id, due, next_due).await
    }

    async fn take(&mut self, id: SessionId, mut due: Vec<usize>, next_due: Duration) -> Result<Next, Error> {
        let (intake, role) = (self.intake, self.role);
        let Intake { worker, session, handlers, .. } = intake;
        let (token, sources, mut asked) = (Token::random(), self.lanes.by_priority(&mut due), 0);
        let bound = sources.iter().map(bound_of).max().unwrap_or(Bound::Nothing);
        let take = worker.store.take(Stamp { session: id, token }, self.lanes.notices.revision, &sources, || {
            let room = intake.room(role);
            asked = room.all;
            room
        });
        let (taken, permits, yields) = match session.claims.taking(token, bound == Bound::Suspect, take).await? {
            Take::Done { taken, permits, yields, vanished } => {
                if vanished {
                    session.doubt();
                }
                (taken, permits, yields)
            }
            Take::Outdated => return Ok(Next::Again),
            Take::Swept => {
                session.fenced_out(id);
                return Ok(Next::Idle(SHORTEST_POLL));
            }
        };
        let (count, open) = (taken.len(), self.lanes.took(due, yields));
        let rest = self.pacer().took(Took { count, asked, lanes: sources.len(), open, bound }, Instant::now());
        intake.taken.update(|taken| taken + count as u64);

        let passes = handlers.dispatch(session.hold(id, taken, permits), &self.lanes.notices);
        if intake.is_full(role) {
            intake.wake_one(role);
        }
        passes.await;
        if intake.room(role).all == 0 {
            self.pacer().filled(count, Instant::now());
        }
        if worker.options.max_tasks.is_some_and(|most| intake.taken.get() >= most) {
            worker.drain(Reason::MaxTasks);
        }
        Ok(rest.map_or(Next::Again, |rest| Next::Idle(next_due.min(rest))))
    }

    /// Returns whether there was word of work. The lanes were last looked at for what the worker `could_take`.
    async fn idle(&self, next_due: Duration, bell: &mut Option<Box<dyn Bell>>, could_take: Takeable) -> bool {
        let (intake, worker, role) = (self.intake, &self.intake.worker, self.role);
        let full = intake.is_full(role);
        if !full {
            worker.supervisor.tell(Up::Idle);
        }
        // Work from a client or another host comes with no word from a sibling, and most of it is the journal's.
        let polls_first = |it: &Settings| it.polls && (role == Role::Journal || !it.roles.contains(&Role::Journal));
        let rings = bell.is_some() || worker.store.bell_is_scarce();
        let hearing = match rings {
            true if full => Hearing::Spare,
            true if worker.supervisor.has_job(|settings| settings.polls) => Hearing::Bell,
            true => Hearing::BellAndSibling,
            false if worker.supervisor.has_job(polls_first) => Hearing::PollOnly,
            false if worker.supervisor.has_job(|settings| settings.polls) => Hearing::Spare,
            false => Hearing::PollAndSibling,
        };
        let poll = self.pacer().poll_interval(hearing, Instant::now());
        tokio::select! {
            biased;
            () = worker.hints.woken(role) => true,
            Some(()) = OptionFuture::from(bell.as_mut().map(|bell| bell.wait())) => true,
            () = worker.watch.until(|| worker.life.is_draining() || intake.can_take(role) != could_take) => true,
            () = sleep(next_due.min(poll)) => false,
        }
    }
}

fn bound_of(source: &Source) -> Bound {
    match source.admission {
        _ if source.lane.is(Lane::SUSPECT) => Bound::Suspect,
        Admission::Free if !source.commands && !source.lane.is_large() => Bound::Nothing,
        _ => Bound::Scarcity,
    }
}
