//! The shell around the policy. It turns signals, frames and exits into the policy's events, and the policy's actions
//! into system calls. The shell decides nothing.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    future::poll_fn,
    io::ErrorKind,
    net::SocketAddr,
    process::Command,
    rc::Rc,
    task::Poll,
    time::{Duration, Instant, SystemTime},
};

use durable_protocol::Admit;
use nix::sys::signal::Signal;
use sd_notify::NotifyState;
use tokio::{
    signal::unix::{self, SignalKind},
    sync::{mpsc, watch},
    task::LocalSet,
};

use crate::{
    child::{Child, Program, reap},
    findings::Findings,
    listen,
    metrics::Metrics,
    pinned::Pinned,
    policy::{
        Action, Cause, ChildId, ChildKind, Code, Event, Failure, Fault, FleetSpec, MAX_LINGERING, Policy, Report,
    },
};

const SIGNALS: [Signal; 7] = [
    Signal::SIGCHLD,
    Signal::SIGTERM,
    Signal::SIGINT,
    Signal::SIGQUIT,
    Signal::SIGHUP,
    Signal::SIGUSR1,
    Signal::SIGUSR2,
];
const MEASURE_INTERVAL: Duration = Duration::from_secs(1);

/// All that a supervisor starts with.
#[derive(Clone, Debug)]
pub struct Config {
    /// The fleet to keep.
    pub spec: FleetSpec,
    /// The program that the children run.
    pub program: Program,
    /// Where to serve `/healthz`, `/readyz` and `/metrics`.
    pub listen: Option<SocketAddr>,
    /// Whether to leave routine and deliberate events, such as the kills of a chaos test, out of the log.
    pub quiet: bool,
}

/// The state of the fleet at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// How many children are serving.
    pub ready: usize,
    /// How many children chaos has killed.
    pub chaos_kills: u64,
}

/// An order from a program that runs a supervisor inside itself.
pub(crate) enum Order {
    Stop,
    Calm,
    Reload,
    /// Kills the process with this pid with SIGKILL, if it is one of the children.
    Kill(i32),
}

struct Shell<'f> {
    findings: &'f mut Findings,
    config: Config,
    policy: Policy,
    /// The accepted release. Only a supervisor that can refuse a deploy has this, or a `candidate` to check.
    accepted: Option<Pinned>,
    candidate: Option<Pinned>,
    children: BTreeMap<ChildId, Child>,
    /// The children that have ended. Each is kept until the policy has handled its exit and its commands are gone.
    ended: BTreeMap<ChildId, Child>,
    events: VecDeque<Event>,
    metrics: Rc<RefCell<Metrics>>,
    measured: Instant,
}

/// Keeps the fleet running until a signal or the end of a chaos test stops it, or it turns out to be misconfigured.
pub fn supervise(config: Config) -> (Findings, Result<(), Failure>) {
    run(config, mpsc::channel(1).1, watch::Sender::default())
}

pub(crate) fn run(
    config: Config,
    orders: mpsc::Receiver<Order>,
    snapshots: watch::Sender<Snapshot>,
) -> (Findings, Result<(), Failure>) {
    let mut findings = Findings::new(config.spec.chaos_test.clone());
    let outcome = keep(config, orders, snapshots, &mut findings);
    (findings, outcome)
}

fn keep(
    config: Config,
    orders: mpsc::Receiver<Order>,
    snapshots: watch::Sender<Snapshot>,
    findings: &mut Findings,
) -> Result<(), Failure> {
    let cannot_start = |error| Failure { code: 1, message: format!("cannot start: {error}") };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
    // As a subreaper, the supervisor adopts and reaps any process that a child leaves behind, as process 1 would.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true).ok();
    LocalSet::new().block_on(&runtime, async {
        let signals =
            SIGNALS.into_iter().map(|signal| Ok((signal, unix::signal(SignalKind::from_raw(signal as i32))?)));
        let signals = signals.collect::<std::io::Result<_>>().map_err(cannot_start)?;
        let metrics = Rc::new(RefCell::new(Metrics::new(&config.spec)));
        if let Some(address) = config.listen {
            tokio::task::spawn_local(listen::serve(listen::bind(address).await?, metrics.clone()));
        }
        let (policy, measured) = (Policy::new(config.spec.clone(), Instant::now(), SystemTime::now()), Instant::now());
        let (children, ended, events) = (BTreeMap::new(), BTreeMap::new(), [Event::Tick].into());
        Shell { findings, config, policy, accepted: None, candidate: None, children, ended, events, metrics, measured }
            .run(signals, orders, snapshots)
            .await
    })
}

impl Shell<'_> {
    async fn run(
        mut self,
        mut signals: Vec<(Signal, unix::Signal)>,
        mut orders: mpsc::Receiver<Order>,
        snapshots: watch::Sender<Snapshot>,
    ) -> Result<(), Failure> {
        loop {
            while let Some(event) = self.events.pop_front() {
                if let Event::Heard(_, frame) = &event {
                    self.metrics.borrow_mut().heard(frame);
                    self.findings.heard(frame);
                }
                for action in self.policy.handle(event, Instant::now()) {
                    if let Some(outcome) = self.perform(action) {
                        return outcome;
                    }
                }
            }
            self.ended.retain(|_, child| !child.hung_up);
            while self.ended.len() > MAX_LINGERING {
                self.ended.pop_first();
            }
            self.publish(&snapshots);
            // Yielding lets the runtime poll signals and sockets, however many frames a child sends.
            tokio::task::yield_now().await;
            let tick = self.policy.next_tick();
            let gathering = poll_fn(|context| self.gather(context, &mut signals, &mut orders));
            if tokio::time::timeout_at(tick.into(), gathering).await.is_err() {
                self.events.push_back(Event::Tick);
            }
            self.measure();
        }
    }

    fn gather(
        &mut self,
        context: &mut std::task::Context<'_>,
        signals: &mut [(Signal, unix::Signal)],
        orders: &mut mpsc::Receiver<Order>,
    ) -> Poll<()> {
        self.children.values_mut().for_each(|child| child.poll_events(context, &mut self.events));
        for (&id, child) in &mut self.ended {
            child.poll_events(context, &mut self.events);
            if child.hung_up {
                self.events.push_back(Event::Gone(id));
            }
        }
        for (signal, stream) in signals {
            while let Poll::Ready(Some(())) = stream.poll_recv(context) {
                match signal {
                    Signal::SIGCHLD => self.reap_all(),
                    _ => self.events.push_back(Event::Signal(*signal)),
                }
            }
        }
        while let Poll::Ready(Some(order)) = orders.poll_recv(context) {
            match order {
                Order::Stop => self.events.push_back(Event::Signal(Signal::SIGTERM)),
                Order::Reload => self.events.push_back(Event::Signal(Signal::SIGHUP)),
                Order::Calm => self.events.push_back(Event::Calm),
                Order::Kill(pid) => {
                    self.children.values().filter(|child| child.pid.as_raw() == pid).for_each(Child::kill)
                }
            }
        }
        if self.events.is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    fn reap_all(&mut self) {
        while let Some((pid, exit)) = reap() {
            for (id, mut child) in self.children.extract_if(.., |_, child| child.pid == pid) {
                child.kill_group();
                child.last_events(&mut self.events);
                if child.hung_up {
                    self.events.push_back(Event::Gone(id));
                }
                self.events.push_back(Event::Exited(id, exit));
                self.ended.insert(id, child);
            }
        }
    }

    fn measure(&mut self) {
        if self.config.spec.max_memory.is_some() && self.measured.elapsed() >= MEASURE_INTERVAL {
            self.measured = Instant::now();
            self.events.extend(
                self.children.iter().filter_map(|(&id, child)| Some(Event::Measured(id, child.resident_bytes()?))),
            );
        }
    }

    fn perform(&mut self, action: Action) -> Option<Result<(), Failure>> {
        match action {
            Action::Spawn(id, child_kind, code) => match self.spawn(id, child_kind, code) {
                Ok(child) => drop(self.children.insert(id, child)),
                Err(why) => self.events.push_back(Event::NotSpawned(id, why)),
            },
            Action::Accept => {
                let candidate = self.candidate.take()?;
                self.accept(candidate);
            }
            Action::Send(id, frame) => self.children.get_mut(&id)?.send(&frame),
            Action::Signal(id, signal) => self.children.get(&id)?.signal(signal),
            Action::Kill(id) => self.children.get(&id)?.kill(),
            Action::Report(report) => self.report(report),
            Action::Finish(outcome) => return Some(outcome),
        }
        None
    }

    fn accept(&mut self, release: Pinned) {
        self.config.program.release.adopt(release.has_config);
        self.accepted = Some(release);
    }

    fn spawn(&mut self, id: ChildId, child_kind: ChildKind, code: Code) -> Result<Child, String> {
        let command = self.command(child_kind, code)?;
        let path = command.get_program().display().to_string();
        Child::spawn(id, child_kind, &self.config.program, command).map_err(|error| {
            let remedy = match error.kind() {
                ErrorKind::NotFound | ErrorKind::PermissionDenied => "check its path, and that it is executable",
                _ => "check that it is a program, and the limits on open files, processes and memory",
            };
            format!("cannot run {path}: {error}: {remedy}")
        })
    }

    fn command(&mut self, child_kind: ChildKind, code: Code) -> Result<Command, String> {
        let program = &mut self.config.program;
        match (code, &self.accepted) {
            (Code::OnDisk, _) => {
                if child_kind != ChildKind::Ui {
                    program.release.adopt(program.release.check()?);
                }
                Ok(program.command())
            }
            (Code::Candidate, _) => self.candidate.insert(Pinned::now(program)?).command(program, Admit::Any),
            (Code::Accepted(admit), Some(accepted)) => accepted.command(program, admit),
            // The release that the supervisor starts on needs no check.
            (Code::Accepted(_), None) => {
                let first = Pinned::now(program)?;
                self.accept(first);
                self.command(child_kind, code)
            }
        }
    }

    fn report(&mut self, report: Report) {
        let pid = |id| self.children.get(&id).or(self.ended.get(&id)).map(|child| child.pid.as_raw());
        match report {
            Report::Replaced { child, role, cause, detail, delay } => {
                self.metrics.borrow_mut().count_restart(role, cause);
                let (pid, role, name) = (pid(child), role.as_str(), cause.as_str());
                match cause {
                    Cause::Recycled | Cause::Roll => {
                        tracing::debug!(role, pid, cause = name, "replaced a child: {detail}")
                    }
                    Cause::Chaos | Cause::Spare => {}
                    Cause::Signalled if self.config.quiet => {}
                    Cause::Memory => {
                        tracing::info!(role, pid, cause = name, "replaced a child that passed --max-memory")
                    }
                    _ if delay.is_zero() => tracing::warn!(role, pid, cause = name, "restarting a child: {detail}"),
                    _ => tracing::warn!(role, pid, cause = name, "restarting a child in {delay:?}: {detail}"),
                }
            }
            Report::Picked(slot, fault) => tracing::debug!("chaos picked slot {slot} and {fault:?}"),
            Report::Harmed { child, fault, session, lasts } => {
                self.findings.harmed(fault, session);
                let harmed = match fault {
                    Fault::Kill => "killed",
                    Fault::Interpreter => "killed an interpreter of",
                    Fault::Freeze => "froze",
                    Fault::Cut => "cut the session of",
                };
                if !self.config.quiet {
                    let ms = lasts.map(|lasts| lasts.as_millis() as u64);
                    tracing::info!(pid = pid(child), ms, "chaos {harmed} a child");
                }
            }
            Report::Stopping => {
                sd_notify::notify(false, &[NotifyState::Stopping]).ok();
                if !self.config.quiet {
                    let grace = humantime::format_duration(self.config.spec.grace);
                    tracing::info!("draining for up to {grace}; a second signal kills the children now");
                }
            }
            Report::GraceOver(child) => {
                tracing::warn!(pid = pid(child), "the grace is over, so a child is being killed")
            }
            Report::RollBegan => tracing::info!("a rolling restart has begun"),
            Report::RollEnded => tracing::info!("the rolling restart is complete"),
            Report::BadDeploy(message) => tracing::error!("{message}"),
            Report::Held(child, role) => tracing::error!(
                role = role.as_str(),
                pid = pid(child),
                "a new worker is held back, since the accepted release was edited in place and has not passed the check: \
                 put the old files back or mend the new ones, and send SIGHUP"
            ),
            Report::CheckBegan => tracing::info!("checking the new code against the live runs"),
            Report::Scaled { from, to } if to > from => {
                tracing::info!(from, to, "adding activity children, since work waits")
            }
            Report::Scaled { from, to } => tracing::info!(from, to, "draining activity children that are not needed"),
        }
    }

    fn publish(&self, snapshots: &watch::Sender<Snapshot>) {
        let (spec, mut metrics) = (&self.config.spec, self.metrics.borrow_mut());
        for (role, wanted, ready) in &mut metrics.children {
            (*wanted, *ready) = (self.policy.wanted(*role), self.policy.ready(*role));
        }
        metrics.bad_deploy = self.policy.bad_deploy().cloned();
        metrics.troubles = self.policy.troubles();
        let now = Snapshot {
            ready: metrics.children.iter().map(|(.., ready)| ready).sum(),
            chaos_kills: self.findings.count(Fault::Kill),
        };
        snapshots.send_if_modified(|last| std::mem::replace(last, now) != now);
        if metrics.is_ready() && !metrics.was_ready {
            metrics.was_ready = true;
            sd_notify::notify(false, &[NotifyState::Ready]).ok();
            if !self.config.quiet {
                tracing::info!(journal = spec.journal, activity = spec.activity, "serving");
            }
        }
    }
}
