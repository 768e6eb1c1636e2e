//! Feeds a journal to a workflow, one event at a time, and collects what it decides.
//!
//! The decisions are the same whether the events are fed in one pass or in many, and to a cached copy of the workflow
//! or to a fresh one.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use futures_util::{FutureExt, future::LocalBoxFuture};
use serde::{Serialize, de::DeserializeOwned};
use tracing::{Dispatch, subscriber::NoSubscriber};

use super::{
    Context, Result,
    state::{Cancel, Identity, QueuedSignal, Shared, State},
    task::{End, Task},
};
use crate::journal::{
    Compensation, Entry, Event, FailedStep, Failure, Invalid, Json, ProgressUpdate, RetryFrom, Rewinds, Seq, Timestamp,
    Unread, kind,
};

/// A subscriber that discards all logs. It is registered once and kept, so that a log line that is first reached during
/// a replay is not switched off for good.
static MUTED: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::new()));

type Erased = dyn Fn(Context, Json) -> LocalBoxFuture<'static, Result<Json>> + Send + Sync;

/// A workflow's function, with its input and result converted to JSON.
#[derive(Clone)]
pub struct Code {
    function: Arc<Erased>,
    /// The build of the code. An app's workflow has its own, and a workflow in Rust gets its program's.
    build: Option<Arc<str>>,
}

impl Code {
    pub fn new<I, O, F>(function: impl Fn(Context, I) -> F + Send + Sync + 'static) -> Self
    where
        I: Serialize + DeserializeOwned,
        O: Serialize + DeserializeOwned,
        F: Future<Output = Result<O>> + 'static,
    {
        let function = Arc::new(function);
        Self::of_json(move |cx, input| {
            let function = function.clone();
            async move {
                let format = cx.format();
                let running =
                    function(cx.clone(), input.receive("workflow's input", format).map_err(Failure::invalid)?);
                match Json::send("workflow's result", &running.await?, format) {
                    Err(invalid @ Invalid::TooLarge(_)) => cx.stall(Failure::invalid(invalid)).await,
                    sent => sent.map_err(Failure::invalid),
                }
            }
            .boxed_local()
        })
    }

    pub fn of_json(
        function: impl Fn(Context, Json) -> LocalBoxFuture<'static, Result<Json>> + Send + Sync + 'static,
    ) -> Self {
        Self { function: Arc::new(function), build: None }
    }

    /// Sets the code's build, unless it already has one.
    pub fn or_build(mut self, build: &str) -> Self {
        self.build.get_or_insert_with(|| build.into());
        self
    }
}

/// The part of a journal that a replay has not seen.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// The events to feed. For a fresh replay they start where the run last began.
    pub entries: Vec<Entry>,
    /// The events that the first entry names as unreceived, if it continues the run.
    pub carried: Vec<Entry>,
    /// The last event that any pass has consumed.
    pub consumed: Seq,
    /// The size of these events, which serves as an estimate of the memory that the workflow may keep.
    pub bytes: usize,
}

/// What one pass decided.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The events to append. If the workflow has ended or continues as new, the last one says so.
    pub decisions: Vec<Event>,
    pub consumed: Seq,
    /// The names of the signals that the workflow now waits for.
    pub awaited: Vec<String>,
    /// The signals that the pass has read and the workflow has not received.
    pub unread: Unread,
    /// The numbers of the events of those unreceived signals, if the workflow has completed.
    pub leftovers: Vec<Seq>,
    pub compensation: Compensation,
    pub progress_update: ProgressUpdate,
    /// The step whose failure made the workflow fail, if there is one.
    pub failed_step: Option<FailedStep>,
    /// The run's format, which the pass may have raised.
    pub format: i64,
}

impl Pass {
    pub fn payload_bytes(&self) -> usize {
        self.decisions.iter().map(Event::payload_bytes).sum::<usize>()
            + self.progress_update.bytes()
            + self.progress_update.log.bytes()
    }
}

pub struct Replay {
    code: Code,
    state: Shared,
    task: Option<Task>,
    /// Counts the events that are fed.
    fed: Option<Arc<AtomicU64>>,
}

/// How the workflow stopped, and what had happened just before.
struct Stop {
    end: End,
    /// The index of the entry on which the workflow stopped.
    index: usize,
    /// How many decisions earlier entries had led to.
    decided_before: usize,
}

impl Replay {
    pub fn new(code: Code, identity: Identity, entropy: impl FnMut() -> u128 + 'static) -> Self {
        let mut state = State::new(identity, Box::new(entropy));
        if state.is_strict() {
            state.build = code.build.clone();
        }
        Self { code, state: Rc::new(RefCell::new(state)), task: None, fed: None }
    }

    /// Sets a budget: a pass is refused if the steps that it makes hold more than this many bytes.
    pub fn within(self, budget: usize) -> Self {
        self.state.borrow_mut().budget = budget;
        self
    }

    /// Has `fed` count the events that are fed, by which another thread can tell a long replay from a loop.
    pub fn counting(mut self, fed: Arc<AtomicU64>) -> Self {
        self.fed = Some(fed);
        self
    }

    /// Whether this copy of the workflow can run another pass.
    pub fn is_live(&self) -> bool {
        self.task.is_some()
    }

    /// Runs one pass. An error is a reason to stall the run, and this copy of the workflow is then of no further use.
    pub fn advance(&mut self, mut journal: Journal, now: Timestamp) -> Result<Pass> {
        self.state.borrow_mut().now = now;
        self.state.borrow_mut().decided_bytes = 0;
        self.leave_out_replaced(&mut journal);
        let count = journal.entries.len();
        let stop = self.feed_all(&mut journal, count)?;
        if let Some(stop) = stop.as_ref().filter(|_| self.state.borrow().replaying) {
            self.ended_early(stop);
        }
        let compensation = self.state.borrow().undos.compensation();
        let (unfed, decided_before) =
            stop.as_ref().map_or((&[][..], 0), |stop| (&journal.entries[stop.index + 1..], stop.decided_before));
        let consumed = match stop {
            Some(Stop { end: End::Panicked(panic), .. }) if !compensation.undos.is_empty() => {
                self.state.borrow().fault.clone().map_or(Ok(()), Err)?;
                return Err(panic.before_undoing(&compensation.undos));
            }
            Some(stop) => self.finish(stop, &journal.entries),
            None => journal.entries.last().map_or(journal.consumed, |entry| entry.seq),
        };
        self.check_all_matched()?;
        let state = &mut *self.state.borrow_mut();
        let awaited = state.mailboxes.iter().filter(|(_, mailbox)| !mailbox.receivers.is_empty());
        let awaited = awaited.map(|(name, _)| name.clone()).collect();
        let (mut decisions, format) = (std::mem::take(&mut state.decisions), state.identity.format);
        let (unread, leftovers) = unread(state, unfed, decisions.last());
        // A retry feeds the event that the run failed on again. That event then gets a new time, unless a recorded
        // decision depends on the old one.
        let timed = if decisions.len() > decided_before + 1 { state.clock.event } else { consumed };
        decisions.splice(..0, state.clock.end_pass(timed));
        let failed_step = match decisions.last() {
            Some(Event::ExecutionFailed { error, retry: RetryFrom::Step(step), .. }) => {
                state.failed_steps.of(error, Some(*step))
            }
            Some(Event::ExecutionFailed { error, .. }) => state.failed_steps.of(error, None),
            _ => None,
        };
        Ok(Pass {
            decisions,
            consumed,
            awaited,
            unread,
            leftovers,
            compensation,
            progress_update: std::mem::take(&mut state.progress_update),
            failed_step,
            format,
        })
    }

    /// Replays only what earlier passes consumed, so that no value is recorded, and checks that the code agrees.
    pub fn inspect(&mut self, mut journal: Journal) -> Result<()> {
        self.leave_out_replaced(&mut journal);
        let consumed = journal.entries.partition_point(|entry| entry.seq <= journal.consumed);
        let stop = self.feed_all(&mut journal, consumed)?;
        let later = || journal.entries[consumed..].iter().map(|entry| &entry.event);
        let returned = later().any(|e| matches!(e, Event::ExecutionCompleted { .. } | Event::ExecutionCancelled {}));
        let completed = later().any(|event| matches!(event, Event::ExecutionCompleted { .. }));
        match stop {
            Some(Stop { end: End::Returned(outcome), .. }) if returned && outcome.is_ok() == completed => {
                self.drop_steps();
            }
            Some(stop) => self.ended_early(&stop),
            None if returned => self.state.borrow_mut().diverge("the journal ends here, but the code goes on"),
            // The event that a run fails on counts as not consumed, so what was decided on it is still unmatched.
            None if later().any(|event| matches!(event, Event::ExecutionFailed { .. })) => return Ok(()),
            None => {}
        }
        self.check_all_matched()
    }

    /// A description of the first step to which this build gives a different input than an earlier build did.
    pub fn changed_input(&self) -> Option<String> {
        self.state.borrow().inputs.first_change().map(String::from)
    }

    pub fn query(&self, name: &str, argument: &Json) -> Result<Json> {
        let handler = self.state.borrow().queries.get(name).cloned().ok_or_else(|| {
            let mut known: Vec<_> = self.state.borrow().queries.keys().cloned().collect();
            known.sort_unstable();
            Failure::new(kind::UNKNOWN_TYPE, format_args!("the run answers no query {name:?}; it answers {known:?}"))
        })?;
        catch_unwind(AssertUnwindSafe(|| handler(argument))).unwrap_or_else(|panic| Err(Failure::panicked(&*panic)))
    }

    /// Only a fresh copy of the workflow may be fed a journal that has gone back to a step.
    fn leave_out_replaced(&self, journal: &mut Journal) {
        let (Rewinds { replaced, changes, last }, state) =
            (Rewinds::apply(&mut journal.entries), &mut *self.state.borrow_mut());
        state.history.replaced.extend(replaced);
        state.history.earlier_changes.extend(changes);
        state.rewind = last.filter(|(seq, _)| *seq > journal.consumed);
    }

    /// Notes all of the journal's decisions, and feeds its first `count` entries to the workflow. Each entry's value is
    /// freed once it is fed, so that the run is in memory only once.
    fn feed_all(&mut self, journal: &mut Journal, count: usize) -> Result<Option<Stop>> {
        {
            let State { history, inputs, clock, next_step, steps, .. } = &mut *self.state.borrow_mut();
            inputs.learn(&journal.entries, *next_step);
            clock.learn(&journal.entries);
            // This copy may hold a failure that the workflow has not yet seen, and that a retry has since replaced.
            for retried in journal.entries.iter().filter_map(|entry| entry.event.succeeds()) {
                steps.entry(retried).and_modify(|slot| slot.outcome = None);
            }
            history.learn(&journal.entries, *next_step, |step| {
                steps.get(&step).is_some_and(|slot| slot.outcome.is_none())
            });
        }
        for (index, entry) in journal.entries[..count].iter_mut().enumerate() {
            if let Event::ExecutionContinued { first_step, .. } = entry.event {
                let state = &mut *self.state.borrow_mut();
                (state.first_step, state.next_step) = (first_step, first_step);
            }
            let rewound = self.state.borrow().passed_rewind();
            let replaying = entry.seq <= journal.consumed && rewound.is_none();
            let _muted = replaying.then(|| tracing::dispatcher::set_default(&MUTED));
            {
                let state = &mut *self.state.borrow_mut();
                (state.replaying, state.last_failure) = (replaying, None);
                state.dropped.clear();
                state.clock.feed(entry, replaying, state.now, rewound);
            }
            self.deliver(entry, &std::mem::take(&mut journal.carried));
            entry.event.drop_payload();
            if let Some(fed) = &self.fed {
                fed.fetch_add(1, Relaxed);
            }
            let decided_before = self.state.borrow().decisions.len();
            let Some(task) = &mut self.task else {
                return Err(Failure::new(kind::UNREADABLE, "the journal does not begin with the run's start"));
            };
            if let Some(end) = task.run(&self.state)? {
                return Ok(Some(Stop { end, index, decided_before }));
            }
        }
        Ok(None)
    }

    /// Makes an event available to the workflow.
    fn deliver(&mut self, entry: &Entry, carried: &[Entry]) {
        let (seq, mut state) = (entry.seq, self.state.borrow_mut());
        if let Event::StepCancelled { step, unattempted: true } | Event::ActivityFailed { step, unattempted: true, .. } =
            entry.event
            && state.history.known_as(step) == Some(step)
        {
            state.undos.unattempted.insert(step);
        }
        match &entry.event {
            Event::ExecutionStarted { input } | Event::ExecutionContinued { input, .. } => {
                if let Event::ExecutionContinued { changes, .. } = &entry.event {
                    state.history.earlier_changes.extend(changes.iter().cloned());
                }
                drop(state);
                self.task = Some(Task::new((self.code.function)(Context { state: self.state.clone() }, input.clone())));
                for entry in carried.iter().filter(|entry| is_carried(&entry.event)) {
                    self.deliver(entry, &[]);
                }
            }
            Event::ActivityCompleted { step, result, .. } | Event::ChildCompleted { step, result } => {
                state.deliver_outcome(seq, *step, Ok(result.clone()));
            }
            Event::TimerCompleted { step } => {
                state.deliver_outcome(seq, *step, Ok(Json::default()));
            }
            Event::ActivityFailed { step, error, .. } | Event::ChildFailed { step, error } => {
                let attempts = if let Event::ActivityFailed { attempt, .. } = entry.event { attempt } else { None };
                if let Some(known_as) = state.history.known_as(*step) {
                    state.failed_steps.failed(known_as, *step, attempts, error);
                }
                state.deliver_outcome(seq, *step, Err(error.clone()));
            }
            Event::SignalReceived { name, key, payload, .. } => {
                state.deliver_signal(name.clone(), QueuedSignal { seq, key: key.clone(), payload: payload.clone() });
            }
            Event::CancelRequested { error } => {
                state.cancel.get_or_insert(Cancel { seq, error: error.clone(), delivered: false });
            }
            _ => {}
        }
    }

    /// Decides how the run ends, and returns the last event consumed.
    fn finish(&mut self, stop: Stop, entries: &[Entry]) -> Seq {
        self.drop_steps();
        let state = &mut *self.state.borrow_mut();
        let cancelled = state.cancel.as_ref().is_some_and(|cancel| cancel.delivered);
        let acted = state.first_failure.is_some_and(|next_step| state.next_step > next_step);
        let unanswered =
            state.last_failure.filter(|(_, next_step)| *next_step == state.next_step).map(|(step, _)| step);
        let ending = match stop.end {
            End::Returned(Ok(result)) => Event::ExecutionCompleted { result },
            End::Returned(Err(error)) if cancelled && error.kind() == kind::CANCELLED => Event::ExecutionCancelled {},
            End::Returned(Err(error)) => {
                let otherwise =
                    if acted || cancelled || state.needs_restart { RetryFrom::Start } else { RetryFrom::Pass };
                let unseen = if unanswered.is_some() { std::mem::take(&mut state.dropped) } else { Vec::new() };
                Event::ExecutionFailed { error, retry: unanswered.map_or(otherwise, RetryFrom::Step), unseen }
            }
            End::Panicked(error) => Event::failed(error),
            End::Continued(input) => {
                let buffered = state.mailboxes.values().flat_map(|mailbox| &mailbox.signals).map(|signal| signal.seq);
                let shielded = state.cancel.iter().filter(|cancel| !cancel.delivered).map(|cancel| cancel.seq);
                let unfed = entries[stop.index + 1..].iter().filter(|e| is_carried(&e.event)).map(|entry| entry.seq);
                let mut unreceived: Vec<_> =
                    buffered.chain(shielded).chain(unfed).chain(state.unanswered.values().copied()).collect();
                unreceived.sort_unstable();
                let changes = state.history.changes.union(&state.history.earlier_changes).cloned().collect();
                let first_step = state.next_free_step();
                Event::ExecutionContinued { input, first_step, unreceived, changes }
            }
        };
        let mut consumed = entries[stop.index].seq;
        if let Event::ExecutionFailed { .. } = ending {
            // A retry goes back to just before this event, so the steps that the workflow dropped as it failed stay open.
            let last = state.decisions.split_off(stop.decided_before);
            state.decisions.extend(last.into_iter().filter(|event| !matches!(event, Event::StepCancelled { .. })));
            consumed = consumed.previous();
        }
        state.decisions.push(ending);
        consumed
    }

    fn ended_early(&self, stop: &Stop) {
        let how = match &stop.end {
            End::Returned(Ok(_)) => "returns".into(),
            End::Continued(_) => "continues as new".into(),
            End::Returned(Err(error)) | End::Panicked(error) => format!("fails ({error})"),
        };
        let mut state = self.state.borrow_mut();
        let how = match state.history.steps.pop_first() {
            Some((step, (shape, _))) => format!("step {step} is {shape} in the journal, but the code {how} before it"),
            None => format!("the run went on from here in the journal, but the code {how}"),
        };
        match &stop.end {
            // A `changed` guard does not help with a bug, or with a stored value that no longer fits its type.
            End::Panicked(_) => drop(state.fault.get_or_insert_with(|| {
                Failure::new(kind::DIVERGED, format_args!("{how}: roll the code back, or mend that"))
            })),
            _ => state.diverge(how),
        }
    }

    fn check_all_matched(&self) -> Result<()> {
        let mut state = self.state.borrow_mut();
        if let Some((step, (shape, _))) = state.history.steps.pop_first() {
            state.diverge(format_args!("step {step} is {shape} in the journal, but the code does not ask for it"));
        }
        if let Some(step) = state.history.cancelled.pop_first() {
            state.diverge(format_args!("step {step} is cancelled in the journal, but the code still waits for it"));
        }
        state.fault.clone().map_or(Ok(()), Err)
    }

    /// Drops the workflow, and with it every step that is still open.
    fn drop_steps(&mut self) {
        let task = self.task.take();
        // The panic has been reported by its hook, and the workflow is over either way.
        catch_unwind(AssertUnwindSafe(|| drop(task))).ok();
        let handlers = std::mem::take(&mut self.state.borrow_mut().handling.new);
        catch_unwind(AssertUnwindSafe(|| drop(handlers))).ok();
        let detached = std::mem::take(&mut self.state.borrow_mut().undos.detached);
        catch_unwind(AssertUnwindSafe(|| drop(detached))).ok();
        let mut state = self.state.borrow_mut();
        while let Some(&step) = state.steps.keys().next() {
            state.release_step(step);
        }
    }
}

impl Drop for Replay {
    fn drop(&mut self) {
        let _muted = tracing::dispatcher::set_default(&MUTED);
        self.drop_steps();
        // A handler may hold the context, which would keep the state alive for ever.
        let queries = std::mem::take(&mut self.state.borrow_mut().queries);
        catch_unwind(AssertUnwindSafe(|| drop(queries))).ok();
    }
}

pub fn muted<T>(work: impl FnOnce() -> T) -> T {
    tracing::dispatcher::with_default(&MUTED, work)
}

/// Counts the signals in the mailboxes and among the `unfed` events. If the `last` decision completes the run, this
/// also returns the numbers of their events.
fn unread(state: &State, unfed: &[Entry], last: Option<&Event>) -> (Unread, Vec<Seq>) {
    if let Some(Event::ExecutionContinued { .. }) = last {
        return Default::default();
    }
    let (rejected, may_be_late) = (state.rejected.clone(), state.may_be_late.clone());
    let (mut unread, mut leftovers) = (Unread { rejected, may_be_late, ..Unread::default() }, Vec::new());
    let has_completed = matches!(last, Some(Event::ExecutionCompleted { .. }));
    for (name, mailbox) in state.mailboxes.iter().filter(|(_, mailbox)| !mailbox.signals.is_empty()) {
        Unread::count(&mut unread.waiting, name, mailbox.signals.len() as u64);
        if has_completed {
            leftovers.extend(mailbox.signals.iter().map(|signal| signal.seq));
        }
    }
    for entry in unfed {
        if let Event::SignalReceived { name, .. } = &entry.event {
            Unread::count(&mut unread.waiting, name, 1);
            if has_completed {
                leftovers.push(entry.seq);
            }
        }
    }
    (unread, leftovers)
}

fn is_carried(event: &Event) -> bool {
    matches!(event, Event::SignalReceived { .. } | Event::CancelRequested { .. })
}
