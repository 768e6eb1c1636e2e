//! What a worker's loops share. They run on one thread, so plain cells do; whoever changes one calls `notify`.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
    fmt::Display,
    io::Read,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use durable_protocol::{Counters, Settings, Trial, Up};
use tokio::{
    sync::{Notify, Semaphore},
    time::Instant,
};

use super::{
    Process, Reason, Runtimes, Setup, budget::Budget, cache::Cache, documents::Documents, hands::Hands,
    options::Options, permits::Permits, pipe::Pipe, replayer::Replayer, settle::Outbox, sweep::News, trouble::Trouble,
    wake::Wakes,
};
use crate::{
    activity::Lease,
    error::Error,
    journal::Timestamp,
    registry::{MakeState, Registry, State},
    rules::Queue,
    store::{SessionId, Store, User},
};

/// How often an error that keeps happening is logged.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(10);

const BACKUP_INTERVAL: Duration = Duration::from_secs(3);
/// How quickly a worker that could not start a command goes back to running as many as before.
const ONE_MORE_COMMAND: Duration = Duration::from_secs(2);

pub(super) struct Worker {
    pub options: Options,
    pub registry: Registry,
    pub store: Store,
    /// Sixteen hex digits.
    pub build: String,
    pub runtimes: Runtimes,
    pub state: OnceCell<State>,
    pub pipe: Option<Arc<Pipe>>,
    pub process: Option<Process>,
    pub supervisor: RefCell<Option<Settings>>,
    /// The session, while its lock is held.
    pub session: Cell<Option<SessionId>>,
    /// The session, even while its lock is being taken again.
    pub last_session: Cell<Option<SessionId>>,
    /// When its first session began, by the database's clock.
    pub started: Cell<Option<Timestamp>>,
    /// A session whose row was found to be gone.
    pub swept: Cell<Option<SessionId>>,
    pub lease: RefCell<Lease>,
    /// Until then, others may be reconnecting after a restart of the server, and are not to be swept.
    pub truce: Cell<Instant>,
    /// A reply may have been lost, so the database may hold claims that are not in hand.
    pub in_doubt: Cell<bool>,
    pub draining: Cell<Option<Reason>>,
    /// Why it must end without finishing what it holds.
    pub fatal: OnceCell<Error>,
    /// It is ending, and begins nothing more.
    pub halted: Cell<bool>,
    /// Chaos is about to kill it, so it takes no more.
    pub doomed: Cell<bool>,
    /// How many attempts wait for that kill.
    pub at_point: Cell<usize>,
    /// Chaos has asked for its session's connection to be down for this long.
    pub cut: Cell<Option<Duration>>,
    pub hands: Hands,
    /// A permit for each attempt that can run at once.
    pub slots: Semaphore,
    /// How many attempts to take at once, if they have lately been so quick that this is more than there are slots.
    pub appetite: Cell<usize>,
    /// How many commands it could bear when one last failed to start, and when that was.
    bearable_commands: Cell<Option<(usize, Instant)>>,
    pub budget: Rc<Budget>,
    pub trouble: Trouble,
    pub permits: Rc<Permits>,
    pub outbox: Outbox,
    pub wakes: Wakes,
    pub news: News,
    pub cache: Cache,
    pub replayer: Replayer,
    pub documents: Documents,
    pub taken: Cell<u64>,
    pub processed: Cell<u64>,
    outcomes: RefCell<BTreeMap<(Queue, &'static str), u64>>,
    counters: RefCell<Counters>,
    last_complaint: Cell<Option<Instant>>,
    changed: Rc<Notify>,
}

impl Worker {
    pub fn new(setup: Setup, runtimes: Runtimes) -> Result<(Self, MakeState), Error> {
        let Setup { options, registry, make_state, pipe, process } = setup;
        options.validate()?;
        registry.validate()?;
        registry.warn_of_schedules();
        if let Some(name) =
            options.only.iter().chain(&options.except).find(|name| !registry.activities.contains_key(*name))
        {
            let known = registry.activities.keys().take(16).map(String::as_str).collect::<Vec<_>>().join(", ");
            return Err(Error::Config(format!(
                "--only or --except names {name:?}, and this program has no such activity: it has {known}"
            )));
        }
        let changed = Rc::new(Notify::new());
        let budget = Budget::new(options.memory_budget.try_into().unwrap_or(usize::MAX), changed.clone());
        let worker = Self {
            store: Store::new(
                &options.database,
                options.session_database.as_deref(),
                User::Worker { lease: options.lease },
            )?,
            build: build(options.build.as_deref())?,
            slots: Semaphore::new(options.concurrency),
            appetite: 0.into(),
            bearable_commands: Cell::default(),
            lease: Lease::new(options.lease).into(),
            cache: Cache::new(budget.for_cache()),
            budget,
            trouble: Trouble::default(),
            options,
            registry,
            runtimes,
            process,
            fatal: OnceCell::new(),
            halted: false.into(),
            state: OnceCell::new(),
            pipe,
            supervisor: RefCell::default(),
            session: Cell::default(),
            last_session: Cell::default(),
            started: Cell::default(),
            swept: Cell::default(),
            truce: Instant::now().into(),
            in_doubt: false.into(),
            draining: Cell::default(),
            doomed: false.into(),
            at_point: 0.into(),
            cut: Cell::default(),
            hands: Hands::new(changed.clone()),
            permits: Rc::default(),
            outbox: Outbox::default(),
            wakes: Wakes::default(),
            news: News::default(),
            replayer: Replayer::default(),
            documents: Documents::default(),
            taken: 0.into(),
            processed: 0.into(),
            outcomes: RefCell::default(),
            counters: RefCell::default(),
            last_complaint: Cell::default(),
            changed,
        };
        Ok((worker, make_state))
    }

    /// Those that `--only` and `--except` leave.
    pub fn served_activities(&self) -> impl Iterator<Item = &String> {
        let Options { only, except, .. } = &self.options;
        self.registry
            .activities
            .keys()
            .filter(|name| (only.is_empty() || only.contains(name)) && !except.contains(name))
    }

    pub fn notify(&self) {
        self.changed.notify_waiters();
    }

    pub async fn when<T>(&self, ready: impl Fn() -> Option<T>) -> T {
        loop {
            if let Some(value) = ready() {
                return value;
            }
            self.changed.notified().await;
        }
    }

    pub async fn until(&self, ready: impl Fn() -> bool) {
        self.when(|| ready().then_some(())).await;
    }

    pub fn drain(&self, reason: Reason) {
        if self.draining.get().is_none() {
            self.draining.set(Some(reason));
            // One that stops before it has ever served is for the supervisor to back off from.
            if self.last_session.get().is_some() {
                self.tell(Up::Draining);
            }
        }
        self.notify();
    }

    pub fn fail(&self, error: Error) {
        self.fatal.get_or_init(|| error);
        self.notify();
    }

    pub fn lease_holds(&self) -> bool {
        self.lease.borrow().holds()
    }

    pub async fn time_limit(&self) {
        tokio::time::sleep(self.options.time_limit.unwrap_or(Duration::MAX)).await;
    }

    /// Notes that a take or a commit found the session's row gone.
    pub fn fenced_out(&self, session: SessionId) {
        if self.last_session.get() == Some(session) {
            self.swept.set(Some(session));
            self.notify();
        }
    }

    /// Has the session's claims and stragglers checked against what is in hand.
    pub fn doubt(&self) {
        self.in_doubt.set(true);
        self.notify();
    }

    /// Notes an error from the database, and logs it unless one was logged a moment ago.
    pub fn complain(&self, doing: &str, error: impl Display) {
        self.doubt();
        if self.last_complaint.get().is_none_or(|last| last.elapsed() > COMPLAINT_INTERVAL) {
            self.last_complaint.set(Some(Instant::now()));
            tracing::warn!("cannot {doing}, and will try again: {error}");
        }
    }

    /// `usual`, or longer if the supervisor has given the job to a sibling. This keeps an idle fleet cheap.
    pub fn interval(&self, usual: Duration, has_the_job: fn(&Settings) -> bool) -> Duration {
        if self.supervisor.borrow().as_ref().is_none_or(has_the_job) { usual } else { BACKUP_INTERVAL }
    }

    /// A claim in doubt starts nothing; the check of claims releases it if it turns out to stand.
    pub fn may_begin(&self, claimant: SessionId) -> bool {
        self.session.get() == Some(claimant) && self.lease_holds() && !self.halted.get()
    }

    pub fn trial(&self) -> Option<Trial> {
        self.supervisor.borrow().as_ref()?.trial
    }

    pub fn slots_for_commands(&self) -> usize {
        let recovered = |(bearable, since): (usize, Instant)| {
            bearable + since.elapsed().div_duration_f64(ONE_MORE_COMMAND) as usize
        };
        let most = self.bearable_commands.get().map_or(usize::MAX, recovered).min(self.options.command_concurrency);
        most.saturating_sub(self.hands.running_commands())
    }

    /// For when the system has refused a command. It leaves some of whatever ran out for the worker's own connections.
    pub fn take_fewer_commands(&self) {
        self.bearable_commands.set(Some((self.hands.running_commands() / 2, Instant::now())));
    }

    pub fn has_slot_for_command(&self) -> bool {
        self.slots_for_commands() > 0
    }

    pub fn tell(&self, frame: Up) {
        if let Some(pipe) = &self.pipe {
            pipe.send(&frame);
        }
    }

    pub fn count_message(&self, queue: Queue, outcome: &'static str) {
        *self.outcomes.borrow_mut().entry((queue, outcome)).or_default() += 1;
    }

    pub fn count_attempt(&self, took: Duration) {
        let bucket = Counters::ATTEMPT_BOUNDS_MS.partition_point(|&bound| Duration::from_millis(bound) < took);
        let mut counters = self.counters.borrow_mut();
        counters.attempts[bucket] += 1;
        counters.attempt_time += took;
    }

    /// What has been counted since this was last called.
    pub fn take_counters(&self) -> Counters {
        let outcomes = self.outcomes.take().into_iter();
        let messages = outcomes.map(|((queue, outcome), count)| (queue.to_string(), outcome.into(), count)).collect();
        Counters { messages, ..self.counters.take() }
    }
}

/// The checksum and length of the build's name, or else of the executable.
fn build(name: Option<&str>) -> Result<String, Error> {
    fn digest(mut source: impl Read) -> std::io::Result<String> {
        let (mut checksum, mut length, mut buffer) = (crc32fast::Hasher::new(), 0u32, [0; 32 * 1024]);
        while let read @ 1.. = source.read(&mut buffer)? {
            checksum.update(&buffer[..read]);
            length = length.wrapping_add(read as u32);
        }
        Ok(format!("{:08x}{length:08x}", checksum.finalize()))
    }
    // The path may lead to a newer file by now; on Linux the link in /proc never does.
    let executable =
        || std::fs::File::open("/proc/self/exe").or_else(|_| std::env::current_exe().and_then(std::fs::File::open));
    let digest = name.map_or_else(|| executable().and_then(digest), |name| digest(name.as_bytes()));
    digest.map_err(|error| {
        Error::Config(format!("cannot read this executable to identify its build: {error}: pass --build"))
    })
}
