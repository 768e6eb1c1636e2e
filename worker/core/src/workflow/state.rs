//! The state that a running workflow shares with its executor. User code is never called while the state is borrowed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    fmt,
    rc::Rc,
    sync::Arc,
};

use super::{
    Result,
    clock::Clock,
    failed_steps::FailedSteps,
    handlers::Handling,
    history::{History, StepKind},
    inputs::{Input, Inputs},
    turns::{Turns, WaitId},
    unawaited::Unawaited,
    undos::Undos,
};
use crate::journal::{
    Event, Failure, INLINE_BYTES, Json, ProgressUpdate, RunKey, STRICT_FORMAT, Seq, Step, Timestamp, Unread, kind,
};

pub(super) type Shared = Rc<RefCell<State>>;
pub(super) type QueryHandler = Rc<dyn Fn(&Json) -> Result<Json>>;

/// The identity of the run that a workflow executes.
#[derive(Clone, Debug)]
pub struct Identity {
    pub key: RunKey,
    pub id: Arc<str>,
    pub workflow: Arc<str>,
    pub format: i64,
    /// The secret from which the run's random numbers are derived.
    pub seed: Arc<str>,
    /// See [`FailureInfo::disputed`](crate::journal::FailureInfo::disputed).
    pub disputed: Option<Step>,
}

pub(super) struct State {
    pub identity: Identity,
    /// The build of the code. If there is none, steps are recorded without a build, and their inputs are never compared.
    pub build: Option<Arc<str>>,
    /// When the current pass began.
    pub now: Timestamp,
    pub entropy: Box<dyn FnMut() -> u128>,
    /// Whether an earlier pass has already consumed the event being fed.
    pub replaying: bool,
    /// The event at which the run went back and the first step that it replaced, unless a pass has consumed that event.
    pub rewind: Option<(Seq, Step)>,
    pub history: History,
    pub inputs: Inputs,
    pub clock: Clock,
    pub unawaited: Unawaited,
    pub turns: Turns,
    /// The number of the first step since the run last began.
    pub first_step: Step,
    pub next_step: Step,
    /// The steps whose futures the workflow still holds.
    pub steps: BTreeMap<Step, Slot>,
    pub mailboxes: BTreeMap<String, Mailbox>,
    /// How many signals of each name were skipped because their payloads had the wrong type.
    pub rejected: BTreeMap<String, u64>,
    /// See [`Unread::may_be_late`].
    pub may_be_late: BTreeSet<String>,
    pub conditions: BTreeSet<WaitId>,
    /// Whether a condition has just come true. The code that then runs may make another one true.
    pub progressed: bool,
    pub queries: HashMap<String, QueryHandler>,
    /// The names of the `changed` guards whose places this run passed before the code had them.
    pub missed_changes: BTreeSet<String>,
    /// The number that the next step had when the workflow first saw a step fail.
    pub first_failure: Option<Step>,
    /// The last step that the workflow saw fail during the current event, and the number that the next step had then.
    pub last_failure: Option<(Step, Step)>,
    pub failed_steps: FailedSteps,
    /// Whether the workflow is about to fail in a way that a retry would only repeat.
    pub needs_restart: bool,
    /// The steps that the workflow dropped during the current event, without having seen them end.
    pub dropped: Vec<Step>,
    pub cancel: Option<Cancel>,
    /// How many shields are up. While any is, a request to cancel is held back.
    pub shields: usize,
    /// The input to continue as new with.
    pub continuation: Option<Json>,
    pub has_continued: bool,
    /// The updates that the workflow has received and not answered, by their keys.
    pub unanswered: BTreeMap<String, Seq>,
    pub handling: Handling,
    pub undos: Undos,
    pub progress_update: ProgressUpdate,
    /// The names of the labels that the workflow has set since the run last began.
    pub label_names: BTreeSet<String>,
    pub decisions: Vec<Event>,
    /// The size of the values that this pass has decided on. The run stalls if this exceeds `budget`.
    pub decided_bytes: usize,
    pub budget: usize,
    /// Why the run must stall. Once this is set, nothing that the workflow does is recorded.
    pub fault: Option<Failure>,
}

pub(super) struct Slot {
    pub wait: WaitId,
    pub outcome: Option<(Seq, Result<Json>)>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub signals: VecDeque<QueuedSignal>,
    pub receivers: BTreeSet<WaitId>,
}

pub(super) struct QueuedSignal {
    pub seq: Seq,
    pub key: String,
    pub payload: Json,
}

pub(super) struct Cancel {
    pub seq: Seq,
    pub error: Failure,
    pub delivered: bool,
}

/// How a step that the workflow has just made relates to the journal.
pub(super) enum Made {
    /// The step is not in the journal, and the caller must record it.
    New,
    /// The journal has the step, with this value if the step recorded one.
    Again(Option<Json>),
    Diverged,
}

impl State {
    pub fn new(identity: Identity, entropy: Box<dyn FnMut() -> u128>) -> Self {
        let mut inputs = Inputs::default();
        inputs.disputed = identity.disputed;
        Self {
            identity,
            build: None,
            inputs,
            clock: Clock::default(),
            unawaited: Unawaited::default(),
            rejected: BTreeMap::new(),
            may_be_late: BTreeSet::new(),
            now: Timestamp::default(),
            entropy,
            replaying: false,
            rewind: None,
            history: History::default(),
            turns: Turns::default(),
            first_step: Step::FIRST,
            next_step: Step::FIRST,
            steps: BTreeMap::new(),
            mailboxes: BTreeMap::new(),
            conditions: BTreeSet::new(),
            progressed: false,
            queries: HashMap::new(),
            missed_changes: BTreeSet::new(),
            first_failure: None,
            last_failure: None,
            failed_steps: FailedSteps::default(),
            needs_restart: false,
            dropped: Vec::new(),
            cancel: None,
            shields: 0,
            continuation: None,
            has_continued: false,
            unanswered: BTreeMap::new(),
            handling: Handling::default(),
            undos: Undos::default(),
            progress_update: ProgressUpdate::default(),
            label_names: BTreeSet::new(),
            decisions: Vec::new(),
            decided_bytes: 0,
            budget: usize::MAX,
            fault: None,
        }
    }

    pub fn next_free_step(&self) -> Step {
        self.history.free_from(self.next_step)
    }

    /// Numbers a step, and matches it against the journal.
    pub fn make_step(&mut self, shape: &StepKind) -> (Step, Made) {
        let step = self.next_free_step();
        self.next_step = step.next();
        if let StepKind::Activity(name) | StepKind::Child(name) = shape {
            self.failed_steps.names.insert(step, name.clone());
        }
        let was_replaying = self.replaying;
        self.replaying &= self.passed_rewind().is_none();
        match self.history.steps.remove(&step) {
            _ if self.fault.is_some() => {}
            Some((recorded, value)) if recorded == *shape => return (step, Made::Again(value)),
            None if !was_replaying => return (step, Made::New),
            Some((recorded, _)) => {
                self.diverge(format_args!("step {step} is {recorded} in the journal, but the code asks for {shape}"));
            }
            None => self.diverge(format_args!("the journal has no step {step} here, but the code asks for {shape}")),
        }
        (step, Made::Diverged)
    }

    /// Returns the event at which the run went back, once the workflow has made all the steps that were kept. From there
    /// on it is not replaying, although earlier passes have consumed the events.
    pub fn passed_rewind(&self) -> Option<Seq> {
        self.rewind.filter(|(_, from)| self.next_free_step() >= *from).map(|(seq, _)| seq)
    }

    /// Like `make_step`, but also checks the step's input against the journal.
    pub fn make_step_with(&mut self, shape: &StepKind, input: &Input) -> (Step, Made) {
        let (step, made) = self.make_step(shape);
        let compared = match made {
            Made::Again(_) => self.inputs.compare(step, shape, input, self.build.as_deref()),
            Made::New => self.inputs.check_new(shape, input),
            Made::Diverged => Ok(()),
        };
        match compared {
            Ok(()) => (step, made),
            Err(cause) => {
                self.fault.get_or_insert(cause);
                (step, Made::Diverged)
            }
        }
    }

    pub fn is_strict(&self) -> bool {
        self.identity.format >= STRICT_FORMAT
    }

    /// Records a new step.
    pub fn decide(&mut self, mut step: Event) {
        if step.payload_bytes() > INLINE_BYTES {
            // The stub needs this, and the commit would work it out while it holds its locks.
            step.digest_input();
        }
        self.count_decided(step.payload_bytes());
        self.decisions.push(step);
    }

    pub fn count_decided(&mut self, bytes: usize) {
        self.decided_bytes += bytes;
        if self.decided_bytes > self.budget {
            self.fault
                .get_or_insert(Failure::over_budget("the inputs of the steps that it makes at once are", self.budget));
        }
    }

    pub fn diverge(&mut self, how: impl fmt::Display) {
        let remedy = "roll the code back, or guard the change with the context's changed(name)";
        self.fault.get_or_insert_with(|| Failure::new(kind::DIVERGED, format_args!("{how}: {remedy}")));
    }

    /// Forgets a step whose future is done or dropped, and cancels it if it is still open.
    pub fn release_step(&mut self, step: Step) {
        if self.steps.contains_key(&step) {
            self.dropped.push(self.history.in_journal(step));
        }
        self.forget_step(step);
    }

    fn forget_step(&mut self, step: Step) {
        self.failed_steps.names.remove(&step);
        if let Some(slot) = self.steps.remove(&step) {
            self.turns.end(slot.wait);
            self.close(step, slot.outcome.is_none());
        }
    }

    fn close(&mut self, step: Step, open: bool) {
        self.history.cancelled.remove(&step);
        if !self.history.closed.remove(&step) && open {
            self.decisions.push(Event::step_cancelled(self.history.in_journal(step)));
        }
    }

    /// Notes that the workflow has seen a step end, with the outcome from the event at `seq`.
    pub fn observe(&mut self, step: Step, seq: Seq, failed: bool) {
        if failed && self.cancel.as_ref().is_none_or(|cancel| cancel.seq != seq) {
            self.first_failure.get_or_insert(self.next_step);
            self.last_failure = Some((self.history.in_journal(step), self.next_step));
        }
        self.forget_step(step);
    }

    /// Hands an outcome to the step that waits for it, if one does.
    pub fn deliver_outcome(&mut self, seq: Seq, step: Step, outcome: Result<Json>) {
        let Some(step) = self.history.known_as(step) else { return };
        if let Some((recorded, _)) = self.history.steps.get(&step).cloned() {
            self.diverge(format_args!("step {step} is {recorded} in the journal, but the code has not asked for it"));
        }
        if let Some((kept, Ok(result))) = self.undos.results.get_mut(&step).zip(Some(&outcome)) {
            *kept = Some(result.clone());
        }
        let Some(slot) = self.steps.get_mut(&step).filter(|slot| slot.outcome.is_none()) else { return };
        slot.outcome = Some((seq, outcome));
        self.turns.ask(slot.wait, seq);
    }

    pub fn deliver_signal(&mut self, name: String, signal: QueuedSignal) {
        let mailbox = self.mailboxes.entry(name).or_default();
        if mailbox.signals.is_empty() {
            for &receiver in &mailbox.receivers {
                self.turns.ask(receiver, signal.seq);
            }
        }
        mailbox.signals.push_back(signal);
    }

    /// Ends every open step and every wait with the request to cancel, if one is pending and no shield is up. Returns
    /// whether it did so.
    pub fn deliver_cancel(&mut self) -> bool {
        let Some(cancel) = self.cancel.as_mut().filter(|cancel| !cancel.delivered && self.shields == 0) else {
            return false;
        };
        cancel.delivered = true;
        let (seq, error) = (cancel.seq, cancel.error.clone());
        self.turns.interrupt_all(seq);
        let mut cancelled = Vec::new();
        for (step, slot) in self.steps.iter_mut().filter(|(_, slot)| slot.outcome.is_none()) {
            slot.outcome = Some((seq, Err(error.clone())));
            cancelled.push(*step);
        }
        for step in cancelled {
            self.close(step, true);
        }
        true
    }

    /// The failure that an interrupted wait ends with.
    pub fn cancel_error(&self) -> Failure {
        self.cancel.as_ref().map_or_else(Failure::cancelled, |cancel| cancel.error.clone())
    }

    /// Records the answer to a signal, unless the journal already has one.
    pub fn answer(&mut self, key: String, answer: Result<Json>) {
        self.unanswered.remove(&key);
        if self.history.answered.insert(key.clone()) {
            self.decisions.push(match answer {
                Ok(answer) => Event::SignalAnswered { key, answer },
                Err(error) => Event::SignalRejected { key, error, mistyped: false },
            });
        }
    }

    /// Whether an earlier pass skipped this signal for having the wrong type. The signal stays skipped even if the code
    /// now expects another type.
    pub fn is_mistyped(&self, key: &str) -> bool {
        self.history.rejected.get(key) == Some(&true)
    }

    /// Skips a signal or an update whose payload has the wrong type. The sender of an update is told, but the sender of
    /// a signal is not.
    pub fn reject(&mut self, name: &str, key: String, error: Failure, is_update: bool) {
        self.unanswered.remove(&key);
        if !is_update {
            Unread::count(&mut self.rejected, name, 1);
        }
        if self.history.rejected.contains_key(&key) {
            return;
        }
        if self.replaying || !self.history.answered.insert(key.clone()) {
            let remedy = "roll the code back, or give the new fields defaults";
            let message = format!(
                "the run has taken a signal {name:?} that the code now rejects ({}): {remedy}",
                error.message()
            );
            self.fault.get_or_insert(Failure::new(kind::DIVERGED, message));
            return;
        }
        self.decisions.push(Event::SignalRejected { key, error, mistyped: true });
    }
}

/// A guard that unregisters a wait when its future is done or dropped.
pub(super) struct Waiting<'a> {
    pub id: WaitId,
    state: &'a Shared,
    signal: Option<&'a str>,
}

impl<'a> Waiting<'a> {
    pub fn for_signal(state: &'a Shared, name: &'a str) -> Self {
        let id = state.borrow_mut().turns.new_id();
        state.borrow_mut().mailboxes.entry(name.to_owned()).or_default().receivers.insert(id);
        Self { id, state, signal: Some(name) }
    }

    pub fn for_condition(state: &'a Shared) -> Self {
        let id = state.borrow_mut().turns.new_id();
        state.borrow_mut().conditions.insert(id);
        Self { id, state, signal: None }
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let mut state = self.state.borrow_mut();
        state.turns.end(self.id);
        match self.signal.and_then(|name| state.mailboxes.get_mut(name)) {
            Some(mailbox) => mailbox.receivers.remove(&self.id),
            None => state.conditions.remove(&self.id),
        };
    }
}
