//! An app's interpreters of one kind. It keeps enough of them warm, and replaces those that die or wear out.
//!
//! All of them run the build that the worker began with. If that can no longer be started, the worker has to be replaced.

use std::{
    io,
    os::unix::net::UnixStream,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use durable_protocol::Role;
use tokio::{sync::Notify, time::timeout};

use super::{
    PoolBounds, Purpose, Spec,
    crew::{Crew, lock},
    hello::Hello,
    process::Process,
};
use crate::{error::Error, registry::Sources};

/// How long a pool makes do with the interpreters that it has, after one could not start.
const AFTER_FAILED_START: Duration = Duration::from_secs(30);
/// An interpreter above the minimum goes once it has had nothing to do for this long.
const LONGEST_IDLE: Duration = Duration::from_secs(60);

/// An attempt that has waited this long for a seat has another interpreter started. Quick ones just take turns.
const STARVED: Duration = Duration::from_millis(50);
/// How many are kept warm by default, of interpreters that can be full.
const USUALLY_WARM: usize = 4;

/// The engine's end of an interpreter's socket.
pub(super) trait Link: Send + Sync + Sized + 'static {
    const ROLE: Role;

    fn new(socket: UnixStream, process: Arc<Process>, crew: &Arc<Crew>) -> io::Result<Self>;
}

pub(super) struct Pool<L> {
    pub crew: Arc<Crew>,
    spec: Arc<Spec>,
    bounds: PoolBounds,
    state: Mutex<State<L>>,
    has_room: Notify,
}

struct State<L> {
    /// Those that can be given work.
    members: Vec<Arc<Member<L>>>,
    starting: usize,
    starved: usize,
    /// Whether its interpreters take only so many attempts at once.
    can_be_full: bool,
    build: u32,
    sources: Sources,
    /// Whether any interpreter is to be kept.
    wanted: bool,
    /// When and why one last failed to start.
    failed: Option<(Instant, String)>,
    /// The worker has been told that there is none.
    cold: bool,
}

/// Dropping the last reference asks the interpreter to exit.
pub(super) struct Member<L> {
    pub link: L,
    pub process: Arc<Process>,
    slots: usize,
    load: AtomicUsize,
    /// How many seats it has given, and when it last did.
    used: Mutex<(u32, Instant)>,
    /// It serves until its successor is warm.
    worn: AtomicBool,
}

/// Room in an interpreter for one attempt, or one copy of a workflow.
pub(super) struct Seat<L: Link> {
    pub member: Arc<Member<L>>,
    pool: Arc<Pool<L>>,
}

impl<L: Link> Pool<L> {
    pub fn new(crew: &Arc<Crew>, spec: &Arc<Spec>, bounds: PoolBounds) -> Arc<Self> {
        let state = State {
            members: Vec::new(),
            starting: 0,
            starved: 0,
            can_be_full: false,
            build: 0,
            sources: Sources::default(),
            wanted: false,
            failed: None,
            cold: false,
        };
        Arc::new(Self { crew: crew.clone(), spec: spec.clone(), bounds, state: state.into(), has_room: Notify::new() })
    }

    /// Starts the first interpreter.
    pub async fn open(self: &Arc<Self>) -> Result<Hello, Error> {
        let (member, hello) = self.start().await?;
        let state = &mut *lock(&self.state);
        state.can_be_full = member.slots < usize::MAX;
        state.members.push(member);
        Ok(hello)
    }

    /// Says which build the worker runs, and whether that has anything for this pool to do.
    pub fn keep(self: &Arc<Self>, hello: &Hello, is_needed: bool) {
        self.change(|state| {
            state.members.retain(|_| is_needed);
            (state.build, state.sources) = (hello.build, hello.loaded.clone());
            state.wanted = is_needed && self.is_essential();
        });
    }

    /// A pool that is not only takes short cuts, and starts its interpreter when one is first asked for.
    fn is_essential(&self) -> bool {
        let Purpose { workflows, activities, .. } = &self.crew.purpose;
        if L::ROLE == Role::Journal { *workflows } else { activities.is_some() }
    }

    pub async fn seat(self: Arc<Self>) -> Seat<L> {
        struct Starving<'a, L: Link>(&'a Arc<Pool<L>>);
        impl<L: Link> Drop for Starving<'_, L> {
            fn drop(&mut self) {
                lock(&self.0.state).starved -= 1;
            }
        }
        let mut seat = std::pin::pin!(self.free_seat());
        if let Ok(seat) = timeout(STARVED, &mut seat).await {
            return seat;
        }
        self.change(|state| state.starved += 1);
        let _starving = Starving(&self);
        seat.await
    }

    async fn free_seat(self: &Arc<Self>) -> Seat<L> {
        loop {
            let has_room = self.has_room.notified();
            match self.try_seat() {
                Some(seat) => return seat,
                None => has_room.await,
            }
        }
    }

    /// This blocks, if the purpose is one that waits.
    pub fn seat_for_pass(self: &Arc<Self>) -> Option<Seat<L>> {
        let (&Purpose { waits_for_interpreters, hang_timeout, .. }, this) = (&self.crew.purpose, self.clone());
        let wait = || self.crew.wait_for(async move { timeout(hang_timeout, this.seat()).await.ok() })?;
        self.try_seat().or_else(|| waits_for_interpreters.then(wait)?)
    }

    fn try_seat(self: &Arc<Self>) -> Option<Seat<L>> {
        let member = self.change(|state| {
            state.wanted = true;
            // Of equals this is the oldest, so those that are not needed fall idle.
            let member = state.members.iter().filter(|it| it.has_room()).min_by_key(|it| it.load.load(Relaxed))?;
            member.load.fetch_add(1, Relaxed);
            let used = &mut *lock(&member.used);
            *used = (used.0.saturating_add(1), Instant::now());
            member.worn.fetch_or(self.bounds.attempts.is_some_and(|most| used.0 >= most), Relaxed);
            Some(member.clone())
        });
        member.map(|member| Seat { member, pool: self.clone() })
    }

    /// Makes a change, and then starts and lets go of interpreters until the pool is as it should be.
    fn change<T>(self: &Arc<Self>, change: impl FnOnce(&mut State<L>) -> T) -> T {
        let state = &mut *lock(&self.state);
        state.members.retain(|member| member.process.is_alive());
        let outcome = change(state);
        if !state.wanted || self.crew.is_dismissed() {
            return outcome;
        }
        let max = self.bounds.max.filter(|_| state.can_be_full).unwrap_or(1) as usize;
        let min = self.bounds.min.map_or(max.min(USUALLY_WARM), |min| min as usize);
        if state.members.len() > min
            && let Some(idle) = state.members.iter().rposition(|member| member.is_idle())
        {
            state.members.remove(idle);
        }
        let is_full = state.members.iter().all(|member| !member.has_room());
        let wanted = (state.members.len() + if is_full { state.starved } else { 0 }).min(max).max(min);
        let fresh = state.members.iter().filter(|member| !member.worn.load(Relaxed)).count();
        state.failed.take_if(|(when, _)| when.elapsed() > AFTER_FAILED_START);
        while fresh + state.starting < wanted && state.failed.is_none() {
            state.starting += 1;
            self.crew.runtime.spawn(self.clone().add());
        }
        if self.is_essential() {
            self.report(state);
        }
        outcome
    }

    fn report(&self, state: &mut State<L>) {
        let is_cold = state.members.is_empty();
        let (was_cold, failed) =
            (std::mem::replace(&mut state.cold, is_cold), state.failed.as_ref().filter(|_| is_cold));
        if is_cold != was_cold || failed.is_some() {
            self.crew.readiness.send_modify(|readiness| {
                let cold = &mut readiness.cold[L::ROLE as usize];
                *cold = *cold + usize::from(is_cold) - usize::from(was_cold);
                readiness.spent = readiness.spent.take().or(failed.map(|(_, why)| why.clone()));
            });
        }
    }

    async fn add(self: Arc<Self>) {
        let started = self.start_same_build().await;
        self.change(|state| {
            state.starting -= 1;
            let why = match started {
                Ok(member) => {
                    let worn = state.members.iter().position(|member| member.worn.load(Relaxed));
                    drop(worn.map(|worn| state.members.remove(worn)));
                    return state.members.push(member);
                }
                Err(error) => error.to_string(),
            };
            if !state.members.is_empty() || !self.is_essential() {
                tracing::warn!("{why}; this worker goes on with the interpreters that it has");
            }
            state.failed = Some((Instant::now(), why));
        });
        self.has_room.notify_waiters();
    }

    async fn start_same_build(self: &Arc<Self>) -> Result<Arc<Member<L>>, Error> {
        let changed = || Error::Conflict(format!("the app {:?} has changed since this worker started", self.spec.name));
        let (build, sources) = {
            let state = lock(&self.state);
            (state.build, state.sources.clone())
        };
        // Merely starting other code would run its hooks, so the files are looked at first.
        let is_barred = self.crew.readiness.borrow().barred;
        if is_barred || sources.have_changed() {
            return Err(changed());
        }
        let (member, hello) = match self.start().await {
            // It was killed, or the system was short of something.
            Err(Error::Internal(_)) => self.start().await,
            started => started,
        }?;
        if hello.build == build { Ok(member) } else { Err(changed()) }
    }

    async fn start(self: &Arc<Self>) -> Result<(Arc<Member<L>>, Hello), Error> {
        let (process, socket, hello) = Process::start(&self.spec, L::ROLE, &self.crew.purpose).await?;
        self.crew.enrol(&process);
        let link = L::new(socket, process.clone(), &self.crew).map_err(|error| {
            process.close();
            Error::Internal(format!("cannot talk to the app {:?}: {error}", self.spec.name))
        })?;
        let slots = hello.slots.filter(|_| L::ROLE == Role::Activity).map_or(usize::MAX, usize::from);
        let (load, used, worn) = (0.into(), (0, Instant::now()).into(), false.into());
        let member = Arc::new(Member { link, process: process.clone(), slots, load, used, worn });
        let pool = self.clone();
        self.crew.runtime.spawn(async move {
            let ending = loop {
                let ended = timeout(LONGEST_IDLE, process.ended()).await;
                pool.change(|_| ());
                if let Ok(ending) = ended {
                    break ending;
                }
            };
            if ending.blamed && !ending.orderly {
                tracing::warn!(app = pool.spec.name, "an interpreter {}", ending.how);
            }
        });
        Ok((member, hello))
    }
}

impl<L> Member<L> {
    fn has_room(&self) -> bool {
        self.load.load(Relaxed) < self.slots
    }

    fn is_idle(&self) -> bool {
        self.load.load(Relaxed) == 0 && lock(&self.used).1.elapsed() > LONGEST_IDLE
    }
}

impl<L> Drop for Member<L> {
    fn drop(&mut self) {
        self.process.close();
    }
}

impl<L: Link> Seat<L> {
    pub fn crew(&self) -> &Crew {
        &self.pool.crew
    }

    /// Its interpreter gets no more work.
    pub fn retire(&self) {
        self.pool.change(|state| state.members.retain(|member| !Arc::ptr_eq(member, &self.member)));
    }
}

impl<L: Link> Drop for Seat<L> {
    fn drop(&mut self) {
        let Self { member, pool } = self;
        let is_large = pool.bounds.resident_bytes.is_some_and(|most| member.process.resident_bytes() > most);
        pool.change(|_| {
            if is_large && !member.worn.swap(true, Relaxed) {
                tracing::info!(app = pool.spec.name, "an interpreter has passed max_memory, and is being replaced");
            }
            member.load.fetch_sub(1, Relaxed);
        });
        pool.has_room.notify_one();
    }
}
