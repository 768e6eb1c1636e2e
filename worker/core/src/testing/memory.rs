//! Holds one run in memory, and applies the engine's own rules to it with no database.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    journal::{Encoded, Entry, Event, Failure, Json, RunKey, Seq, Step, Timestamp},
    rules::{
        Body, Changes, Claim, Completion, Delivery, Head, KnownType, MessageId, NewEvent, NewRun, Places, Queue, Token,
    },
    workflow::{Code, Journal, Pass, Replay},
};

const RUN: RunKey = RunKey(uuid::Uuid::nil());
/// The token with which every message is treated as claimed.
const TOKEN: Token = Token(1);

#[derive(Clone)]
pub(super) struct Memory {
    code: Code,
    changes: Changes,
    pub entries: Vec<Entry>,
    /// The queued timers and attempts. If a step's timer and its attempt are due at the same time, the timer comes first.
    queue: BTreeMap<(Timestamp, Step, Queue, MessageId), Queued>,
    due: BTreeMap<MessageId, (Timestamp, Queue)>,
    /// The children that the run waits for, and that have not been started.
    pub children: BTreeMap<Step, NewRun>,
    /// The children that the run has made, until `Family` takes them. `let_go` likewise says which children the run has
    /// let go of.
    pub made: Vec<NewRun>,
    pub let_go: Vec<Places>,
    /// The seed of the run's random values, which makes them differ from another run's.
    seed: u64,
}

#[derive(Clone)]
pub(super) struct Queued {
    pub claim: Claim,
    pub name: String,
    pub body: Body,
    pub delivery: Delivery,
}

impl Memory {
    /// Unless a test says otherwise, the clock starts at the first moment of 2025.
    pub const START: Timestamp = Timestamp(1_735_689_600_000);

    pub fn new(code: Code, workflow: &str, input: Json) -> Self {
        Self::of(code, NewRun { id: "test".into(), ..NewRun::new(RUN, workflow, input) }, Self::START, 0)
    }

    /// Returns the same run, started at another time. No pass may have run.
    pub fn started_at(&self, now: Timestamp) -> Self {
        let [Entry { event: Event::ExecutionStarted { input }, .. }] = &self.entries[..] else {
            panic!("the run has begun: set its clock first")
        };
        let run = NewRun { id: self.head().id.to_string(), ..NewRun::new(RUN, &self.head().workflow, input.clone()) };
        Self::of(self.code.clone(), run, now, self.seed)
    }

    /// Starts a run in memory. The run is not told of its parent, if it has one.
    pub fn of(code: Code, run: NewRun, now: Timestamp, seed: u64) -> Self {
        let mut draft = NewRun { key: RUN, parent: None, ..run }.draft(now, KnownType::WORKFLOW);
        draft.head.seed = seed.to_string().into();
        let (changes, (entries, queue, due, children, made, let_go)) =
            (Changes::new(now, [draft.head.clone()]), Default::default());
        let mut memory = Self { code, changes, entries, queue, due, children, made, let_go, seed };
        memory.change(|changes| changes.start(draft));
        memory
    }

    pub fn head(&self) -> &Head {
        &self.changes.heads[&RUN]
    }

    #[cfg(test)]
    pub fn head_mut(&mut self) -> &mut Head {
        self.changes.head(RUN)
    }

    pub fn now(&self) -> Timestamp {
        self.changes.now
    }

    pub fn set_clock(&mut self, now: Timestamp) {
        self.changes.now = now;
    }

    pub fn last(&self) -> Seq {
        Seq(self.entries.len() as i64)
    }

    pub fn ending(&self) -> Option<Result<Json, Failure>> {
        self.entries.last()?.event.ending().map(|(_, outcome)| outcome)
    }

    /// Appends an event from outside the workflow.
    pub fn append(&mut self, event: Event) {
        self.change(|changes| changes.deliver(RUN, event));
    }

    /// Records a pass that has read up to `read`. Returns the last event that the pass's copy of the workflow already knows.
    pub fn record(&mut self, pass: Pass, read: Seq) -> Seq {
        self.change(|changes| changes.record(RUN, pass, read))
    }

    pub fn complete(&mut self, claim: Claim, completion: Completion) {
        self.change(|changes| changes.complete(claim, completion, &BTreeSet::new()));
    }

    /// The queued messages with their due times, earliest first.
    pub fn messages(&self) -> impl Iterator<Item = (Timestamp, &Queued)> {
        self.queue.iter().map(|((due, ..), queued)| (*due, queued))
    }

    /// Removes and returns the first child that is yet to be run, if its step comes before `step`.
    pub fn take_child_before(&mut self, step: Step) -> Option<(Step, NewRun)> {
        self.children.first_entry().filter(|first| *first.key() < step).map(|first| first.remove_entry())
    }

    /// Applies a rule, and then applies its writes in memory as the store would in the database.
    fn change<T>(&mut self, change: impl FnOnce(&mut Changes) -> T) -> T {
        let outcome = change(&mut self.changes);
        self.changes.marked.clear();
        let mut writes = std::mem::take(&mut self.changes.writes);
        let unattempted = |id: &MessageId| self.remove(*id).is_some_and(|it| !it.delivery.attempted());
        writes.never_began(&writes.deleted.iter().copied().filter(unattempted).collect());
        for (id, delivery) in writes.returned {
            if let Some(queued) = self.remove(id) {
                self.add(Queued { delivery: delivery.clone(), ..queued });
            }
        }
        // A pass is run whenever there is a new event, so resumes are left out.
        for message in writes.enqueued.into_values().filter(|message| message.body.queue() != Queue::Resume) {
            let (claim, delivery) = (Claim { message: message.id, token: TOKEN }, Delivery::first(&message));
            self.add(Queued { claim, delivery, name: message.name, body: message.body });
        }
        self.made.extend(writes.children.iter().cloned());
        self.children.extend(writes.children.into_iter().filter_map(|child| Some((child.parent?.step, child))));
        let Places { steps, runs } = &writes.orphaning;
        if !steps.is_empty() || !runs.is_empty() {
            self.let_go.push(writes.orphaning.clone());
        }
        for (_, step) in steps {
            self.children.remove(step);
        }
        if !runs.is_empty() {
            self.children.clear();
        }
        for NewEvent { seq, at, encoded: Encoded { name, body, whole, .. }, .. } in writes.events {
            let body = whole.unwrap_or(body);
            self.entries.push(Entry { seq, at, event: Event::decode(&name, &body).expect("it was just encoded") });
        }
        outcome
    }

    fn add(&mut self, queued: Queued) {
        // The rules add a millisecond, which a reading of a real clock may have lost. This clock is exact, so that is
        // taken off.
        let (id, queue, due) =
            (queued.claim.message, queued.body.queue(), self.now().max(Timestamp(queued.delivery.due.0 - 1)));
        self.changes.messages.insert(id, (TOKEN, queue));
        self.due.insert(id, (due, queue));
        self.queue.insert((due, id.step, queue, id), queued);
    }

    fn remove(&mut self, id: MessageId) -> Option<Queued> {
        self.due.remove(&id).and_then(|(due, queue)| self.queue.remove(&(due, id.step, queue, id)))
    }

    /// A copy of the workflow that has been fed no events.
    pub fn fresh(&self) -> Replay {
        let mut random = fastrand::Rng::with_seed(self.head().began.0 as u64 ^ self.seed << 32);
        Replay::new(self.code.clone().or_build("test"), self.head().identity(), move || random.u128(..))
    }

    /// The events from `first` to `last`.
    pub fn journal(&self, first: Seq, last: Seq) -> Journal {
        let entries = self.entries[first.0 as usize - 1..last.0 as usize].to_vec();
        let carried = match entries.first().map(|entry| &entry.event) {
            Some(Event::ExecutionContinued { unreceived, .. }) => {
                unreceived.iter().map(|seq| self.entries[seq.0 as usize - 1].clone()).collect()
            }
            _ => Vec::new(),
        };
        Journal { entries, carried, consumed: self.head().consumed, bytes: 0 }
    }
}
