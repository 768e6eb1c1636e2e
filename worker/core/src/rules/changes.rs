//! Works out what appending an event causes. No other code decides that: the store writes the result to its tables, and
//! the test kit applies it in memory.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    time::Duration,
};

use super::{
    head::{Head, Parent},
    message::{Body, Delivery, Lane, MessageId, NewMessage, Queue, Token},
    new_run::{Draft, NewRun},
    writes::{NewEvent, Uncounted, Writes},
};
use crate::journal::{
    Entry, Event, Failure, Json, ParentClose, RetryFrom, RunKey, SAFE_UNDOS, STRICT_FORMAT, Seq, Step, Timestamp,
    UniqueTag,
};

/// The current state of some locked runs, and the writes that the rules have made to them so far.
#[derive(Clone)]
pub struct Changes {
    pub now: Timestamp,
    pub heads: BTreeMap<RunKey, Head>,
    /// The stored messages that could be affected and are not yet deleted, with their tokens.
    pub messages: BTreeMap<MessageId, (Token, Queue)>,
    /// The tags of the once-only events that the journals already hold. Only those that could be affected are loaded.
    pub journalled: HashSet<(RunKey, UniqueTag)>,
    /// The runs with an event that may be marked as unattempted when it is stored. Their cached workflows must read
    /// that event back.
    pub marked: BTreeSet<RunKey>,
    pub writes: Writes,
}

impl Changes {
    pub fn new(now: Timestamp, heads: impl IntoIterator<Item = Head>) -> Self {
        let (messages, journalled, marked, writes) = Default::default();
        Self {
            now,
            heads: heads.into_iter().map(|head| (head.key, head)).collect(),
            messages,
            journalled,
            marked,
            writes,
        }
    }

    /// Adds the first event and the messages of a run whose row has just been stored.
    pub fn start(&mut self, Draft { head, started: encoded, messages, labels }: Draft) {
        self.writes.started += 1;
        self.writes.labels.extend(labels.into_iter().map(|(name, value)| ((head.key, name), value)));
        self.writes.events.push(NewEvent { run: head.key, seq: Seq::FIRST, at: self.now, once: None, encoded });
        for message in messages {
            self.enqueue(message);
        }
    }

    /// Takes over the writes of changes that have only started runs.
    pub fn add_starts(&mut self, Self { writes, .. }: Self) {
        self.writes.started += writes.started;
        self.writes.labels.extend(writes.labels);
        self.writes.events.extend(writes.events);
        self.writes.enqueued.extend(writes.enqueued);
    }

    /// Whether `event` can occur only once, and the run's journal already holds it.
    pub fn holds(&self, run: RunKey, event: &Event) -> bool {
        event.once(self.heads[&run].began).is_some_and(|once| self.journalled.contains(&(run, once)))
    }

    /// Returns a locked run's head, and records that it has changed.
    pub fn head(&mut self, run: RunKey) -> &mut Head {
        let head = self.heads.get_mut(&run).expect("only locked runs are edited");
        self.writes.changed.entry(run).or_insert(head.status);
        // This transaction may have begun before the last one that had the lock.
        head.updated = head.updated.max(self.now);
        head
    }

    /// Appends an event from outside the workflow, and makes sure that a pass will follow.
    pub fn deliver(&mut self, run: RunKey, event: Event) {
        // A run whose start is delayed must not sleep through a request to cancel.
        let urgent = matches!(event, Event::CancelRequested { .. }) && self.heads[&run].consumed == Seq::default();
        if self.append(run, event) {
            if urgent {
                self.head(run).debouncing.wait = None;
                self.drop_resume(run);
            }
            self.resume(run);
        }
    }

    /// Appends an event with all that it causes. Returns false if the run has ended, or its journal already holds the
    /// event.
    pub fn append(&mut self, run: RunKey, mut event: Event) -> bool {
        let once = event.once(self.heads[&run].began);
        if self.heads[&run].status.has_ended()
            || once.as_ref().is_some_and(|it| !self.journalled.insert((run, it.clone())))
        {
            return false;
        }
        self.mark_if_unattempted(run, &mut event);
        let (now, head) = (self.now, self.head(run));
        let encoded = event.encode_to_store(head.format);
        head.last = head.last.next();
        if let Event::ExecutionContinued { .. } = event {
            (head.began, head.consumed, head.bytes) = (head.last, head.last.previous(), 0);
        }
        head.bytes += encoded.replayed_bytes as i64;
        let (seq, at, is_apart) = (head.last, head.updated, encoded.whole.is_some());
        self.writes.events.push(NewEvent { run, seq, at, once, encoded });
        self.open(run, &event, now, Some(seq));
        if let Some(step) = event.closes() {
            self.clear(run, step, step);
            if matches!(event, Event::StepCancelled { .. }) && self.heads[&run].has_children {
                self.writes.orphaning.steps.insert((run, step));
            }
        } else if let Event::ExecutionContinued { .. } = event {
            self.clear(run, Step::FIRST, Step::LAST);
        } else if let Some((status, outcome)) = event.ending() {
            self.clear(run, Step::RUN, Step::LAST);
            let head = self.head(run);
            (head.status, head.error, head.resume) = (status, outcome.clone().err(), None);
            (head.failure_info.failed_step, head.debouncing.wait) = (None, None);
            let hints = outcome.as_ref().ok().and_then(Json::hints);
            head.hint_chars = if is_apart { -1 } else { hints.map_or(0, |hints| hints.text().chars().count() as i64) };
            head.failure_info.afresh = matches!(event, Event::ExecutionFailed { retry: RetryFrom::Start, .. });
            let (parent, has_children) = (head.parent, head.has_children);
            let uncounted = Uncounted { after: head.consumed.max(head.unread.through), leftovers: Vec::new() };
            self.writes.uncounted.insert(run, uncounted);
            if has_children {
                self.writes.orphaning.runs.insert(run);
            }
            if let Some(Parent { key, step, .. }) = parent {
                let ended = NewMessage::append(&self.heads[&run], step, now, Event::child_ended(step, outcome));
                self.enqueue(ended.with_value_of(run, seq).to(key));
            }
        }
        true
    }

    /// Marks an event that ends an activity from outside as unattempted, if no attempt can have begun. If the message
    /// is already stored, the store decides that later, under the message's lock.
    fn mark_if_unattempted(&mut self, run: RunKey, event: &mut Event) {
        let Some(step) = event.closes().filter(|_| event.unattempted().is_some()) else { return };
        if self.heads[&run].format < SAFE_UNDOS {
            return;
        }
        let range = MessageId::range(run, step, step);
        let queued =
            self.writes.enqueued.range(range.clone()).any(|(_, it)| it.body.queue() == Queue::Activity && !it.again);
        let stored = self.messages.range(range).find(|(_, (_, queue))| *queue == Queue::Activity).map(|(id, _)| *id);
        self.writes.cut_short_by.extend(stored.map(|message| (message, self.writes.events.len(), event.clone())));
        if let Some(mark) = event.unattempted() {
            *mark |= queued;
        }
        if queued || stored.is_some() {
            self.marked.insert(run);
        }
    }

    /// Queues a timer that appends `event` at `due`.
    fn set_timer(&mut self, run: RunKey, step: Step, due: Timestamp, event: Event) {
        let head = self.head(run);
        head.first_timer = head.first_timer.min(due);
        self.enqueue(NewMessage::append(&self.heads[&run], step, due, event));
    }

    /// Queues a step's messages again, after its earlier messages have gone.
    pub fn reopen(&mut self, run: RunKey, step: Step, entry: &Entry) {
        self.clear(run, step, step);
        self.open(run, &entry.event, entry.at, Some(entry.seq));
        for (_, message) in self.writes.enqueued.range_mut(MessageId::range(run, step, step)) {
            message.again = true;
        }
    }

    /// Queues the messages or the child run for the step that `event` scheduled at `at`. `seq` is the event's place
    /// in the journal, if it has one.
    pub fn open(&mut self, run: RunKey, event: &Event, at: Timestamp, seq: Option<Seq>) {
        let after = |start: Timestamp, ms: i64| start.after(Duration::from_millis(ms.max(0) as u64));
        match event {
            &Event::TimerScheduled { step, settles_from: Some(from), undone, .. } => {
                self.enqueue(NewMessage::new(&self.heads[&run], step, "", self.now, Body::Settle { from, undone }));
            }
            &Event::TimerScheduled { step, delay_ms, .. } => {
                self.set_timer(run, step, after(at, delay_ms), Event::TimerCompleted { step });
            }
            Event::ActivityScheduled(activity) => {
                let (step, policy) = (activity.step, activity.policy);
                let (origin, deadline) =
                    (activity.succeeds.unwrap_or(step), policy.deadline_ms.map(|ms| after(self.now, ms)));
                let retry_until = policy.retry_for_ms.map(|ms| after(self.now, ms));
                let since = (self.heads[&run].format >= STRICT_FORMAT).then_some(self.now);
                let body =
                    Body::Attempt { input: activity.input.clone(), policy, origin, deadline, retry_until, since };
                let mut attempt = NewMessage::new(&self.heads[&run], step, &activity.name, self.now, body);
                attempt.limit_key.clone_from(&activity.limit_key);
                self.enqueue(if let Some(seq) = seq { attempt.with_value_of(run, seq) } else { attempt });
                if let Some(deadline) = deadline.filter(|_| step != Step::ALERT) {
                    let failed = Event::activity_failed(step, Failure::past_deadline(&activity.name));
                    self.set_timer(run, step, deadline, failed);
                }
            }
            Event::ChildScheduled(child) => {
                self.head(run).has_children = true;
                self.writes.children.push(NewRun::child(child, &self.heads[&run]));
            }
            _ => {}
        }
    }

    /// Deletes the messages of a range of steps, even those that are claimed. That is how an attempt learns that its
    /// step is over.
    pub fn clear(&mut self, run: RunKey, first: Step, last: Step) {
        let range = MessageId::range(run, first, last);
        for (id, queue) in Vec::from_iter(self.messages.range(range.clone()).map(|(id, (_, queue))| (*id, *queue))) {
            if queue == Queue::Activity && !self.writes.returned.contains_key(&id) {
                self.writes.cut_short.insert(id);
            }
            self.ack(id);
        }
        self.writes.enqueued.extract_if(range, |_, _| true).for_each(drop);
        if !self.heads[&run].stalled.is_empty() {
            self.head(run).unstall(|step| (first..=last).contains(&step));
        }
    }

    /// Enqueues a resume, unless the run already has one or has ended.
    pub fn resume(&mut self, run: RunKey) {
        let head = &self.heads[&run];
        if head.resume.is_some() || head.status.has_ended() {
            return;
        }
        let mut resume = NewMessage::new(head, Step::RUN, &head.workflow, self.now, Body::Resume { seq: head.last });
        if head.consumed == Seq::default() {
            resume.lane = Lane::new(Lane::UNKNOWN);
        }
        self.head(run).resume = Some(resume.id.id);
        self.enqueue(resume);
    }

    pub fn drop_resume(&mut self, run: RunKey) {
        if let Some(id) = self.heads[&run].resume {
            self.ack(MessageId { run, step: Step::RUN, id });
        }
    }

    pub fn enqueue(&mut self, message: NewMessage) {
        self.writes.enqueued.insert(message.id, message);
    }

    pub fn ack(&mut self, message: MessageId) {
        if let Some((_, Queue::Timer)) = self.messages.remove(&message) {
            self.writes.timers -= 1;
        }
        self.writes.returned.remove(&message);
        if self.writes.enqueued.remove(&message).is_none() {
            self.writes.deleted.insert(message);
        }
        if self.heads.get(&message.run).is_some_and(|head| head.resume == Some(message.id)) {
            self.head(message.run).resume = None;
        }
    }

    pub fn give_back(&mut self, message: MessageId, delivery: Delivery) {
        self.writes.returned.insert(message, delivery);
    }

    /// Tells the parent that its child could not be created, because the child's id is taken.
    pub fn id_is_taken(&mut self, child: &NewRun) {
        if let Some(Parent { key, step, .. }) = child.parent {
            self.deliver(key, child.id_is_taken(step));
        }
    }

    /// Applies the parent-close policy to a live child that its parent has stopped waiting for.
    pub fn close_child(&mut self, child: &Head) {
        if let Some(event) = child.parent.and_then(|parent| parent.on_close.event()) {
            self.enqueue(NewMessage::append(child, Step::RUN, self.now, event));
        }
    }
}

#[deny(missing_docs)]
impl ParentClose {
    /// Returns the event that a child gets when its parent ends or stops waiting for it.
    #[doc(hidden)]
    pub fn event(self) -> Option<Event> {
        match self {
            Self::Cancel => Some(Event::CancelRequested { error: Failure::cancelled() }),
            Self::Terminate => Some(Event::ExecutionTerminated { reason: "its parent let go of it".into() }),
            Self::Abandon => None,
        }
    }
}
