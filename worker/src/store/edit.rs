//! Changes to locked runs: the one place that says what appending an event does. It locks, looks, works out the
//! changes in memory, and writes them in a few set-based statements however many runs there are.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    time::Duration,
};

use super::{
    Result, Tx,
    dialect::IfLocked,
    head::{Head, Parent},
    journal::tags_past_snapshot,
    message::{Body, Lane, MessageId, NewMessage, Queue, Standing, Token},
    schema::{EVENT_BY_ONCE, EVENTS, MESSAGE_BY_KEY, QUEUE, RUN_BY_KEY, RUNS_BY_PARENT},
    sql::{
        Batch, Columns,
        Kind::{Int, Key, Name, Tag, Text},
        Sql, Value, row,
    },
    start::{NewRun, create_runs},
    stragglers,
    tally::Tally,
};
use crate::journal::{Event, Failure, Once, ParentClose, RunKey, SAFE_UNDOS, Seq, Status, Step, Timestamp, kind};

const EVENT_COLUMNS: Columns =
    &[("run_key", Key), ("seq", Int), ("type", Name), ("once", Tag), ("recorded_at", Int), ("body", Text)];

pub(super) struct Edit {
    pub now: Timestamp,
    pub heads: BTreeMap<RunKey, Head>,
    /// The runs whose rows are to be written, with the status that each had.
    changed: BTreeMap<RunKey, Status>,
    /// The messages that were looked at and are not yet deleted, with their tokens.
    pub messages: BTreeMap<MessageId, (Token, Queue)>,
    pub journalled: HashSet<(RunKey, Once)>,
    events: Vec<Vec<Value>>,
    /// The stored messages of attempts whose steps were ended under them.
    cut_short: BTreeSet<MessageId>,
    /// The events that ended such steps, each with its place in `events`.
    cut_short_by: Vec<(MessageId, usize, Event)>,
    /// The runs with an event that may turn out to be marked as unattempted, which their copies in memory must read.
    pub marked: BTreeSet<RunKey>,
    enqueued: BTreeMap<MessageId, NewMessage>,
    deleted: BTreeSet<MessageId>,
    returned: BTreeMap<MessageId, Standing>,
    children: Vec<NewRun>,
    /// Where a parent has stopped waiting for whatever children it has there.
    orphaning: Places,
    pub tally: Tally,
    pub other_writes: Vec<Sql>,
}

/// Single steps of runs, and whole runs. They are kept apart because MySQL cannot join on a range.
#[derive(Default)]
pub(super) struct Places {
    pub steps: BTreeSet<(RunKey, Step)>,
    pub runs: BTreeSet<RunKey>,
}

impl Edit {
    pub fn new(now: Timestamp, heads: impl IntoIterator<Item = Head>) -> Self {
        Self {
            now,
            heads: heads.into_iter().map(|head| (head.key, head)).collect(),
            changed: BTreeMap::new(),
            tally: Tally::default(),
            messages: BTreeMap::new(),
            journalled: HashSet::new(),
            events: Vec::new(),
            cut_short: BTreeSet::new(),
            cut_short_by: Vec::new(),
            marked: BTreeSet::new(),
            enqueued: BTreeMap::new(),
            deleted: BTreeSet::new(),
            returned: BTreeMap::new(),
            children: Vec::new(),
            orphaning: Places::default(),
            other_writes: Vec::new(),
        }
    }

    /// Locks those of the runs that nobody else has locked.
    pub async fn lock(tx: &mut Tx<'_>, runs: &BTreeSet<RunKey>) -> Result<Self> {
        let keys = Batch::new(&[("run_key", Key)], runs.iter().map(|&run| row![run]));
        let select = tx.dialect.select(&Head::select("t"), keys, &RUN_BY_KEY).text(tx.dialect.lock(IfLocked::Skip));
        Ok(Self::new(tx.now, tx.map(select, Head::read).await?))
    }

    /// Reads the messages at `places`, and what is needed to append `events`. While a run is locked, none of its
    /// messages is deleted or taken from a live session, so this needs no lock of its own.
    pub async fn look(&mut self, tx: &mut Tx<'_>, mut places: Places, events: &[(RunKey, &Event)]) -> Result<()> {
        let mut tags = Vec::new();
        for &(run, event) in events {
            let Some(head) = self.heads.get(&run) else { continue };
            tags.extend(event.once(head.began).map(|once| row![run, once.0]));
            places.steps.extend(event.closes().map(|step| (run, step)));
            match event {
                Event::CancelRequested { .. } => drop(places.steps.insert((run, Step::RUN))),
                Event::ExecutionContinued { .. } => drop(places.runs.insert(run)),
                _ => places.runs.extend(event.ending().map(|_| run)),
            }
        }
        let (dialect, message) = (tx.dialect, "t.run_key, t.step, t.id, t.token, t.queue_name");
        let [steps, runs] = places.batches(&[("run_key", Key), ("step", Int)]);
        let tags = Batch::new(&[("run_key", Key), ("once", Name)], tags);
        let latest = if tx.is_lent() { dialect.latest() } else { "" };
        let looks = [
            (message, steps, &MESSAGE_BY_KEY, latest),
            (message, runs, &MESSAGE_BY_KEY, latest),
            ("t.run_key, t.seq, t.seq - t.seq, t.seq, t.once", tags, &EVENT_BY_ONCE, ""),
        ];
        let looks = looks.into_iter().filter(|(_, batch, ..)| !batch.rows.is_empty());
        let looks: Vec<_> =
            looks.map(|(columns, batch, index, lock)| dialect.select(columns, batch, index).text(lock)).collect();
        let statements = if tx.is_lent() { looks } else { Sql::join(looks, dialect.union()).into_iter().collect() };
        if !latest.is_empty() {
            for head in self.heads.values() {
                self.journalled.extend(tags_past_snapshot(tx, head).await?.into_iter().map(|tag| (head.key, tag)));
            }
        }
        for statement in statements {
            for mut row in tx.fetch(statement).await? {
                // No message has the id 0, which marks the rows that are events.
                match (MessageId::read(&mut row)?, Token(row.get()?)) {
                    (MessageId { run, id: 0, .. }, _) => drop(self.journalled.insert((run, Once(row.get()?)))),
                    (message, token) => drop(self.messages.insert(message, (token, Queue::read(&mut row)?))),
                }
            }
        }
        Ok(())
    }

    /// Whether the journal holds an event that it can hold only once.
    pub fn holds(&self, run: RunKey, event: &Event) -> bool {
        event.once(self.heads[&run].began).is_some_and(|once| self.journalled.contains(&(run, once)))
    }

    /// A locked run's head, to be changed.
    pub fn head(&mut self, run: RunKey) -> &mut Head {
        let head = self.heads.get_mut(&run).expect("only locked runs are edited");
        self.changed.entry(run).or_insert(head.status);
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
                self.drop_resume(run);
            }
            self.resume(run);
        }
    }

    /// Appends an event with all that it causes. Returns false if the run has ended, or its journal holds it already.
    pub fn append(&mut self, run: RunKey, mut event: Event) -> bool {
        let once = event.once(self.heads[&run].began);
        if self.heads[&run].status.has_ended()
            || once.as_ref().is_some_and(|it| !self.journalled.insert((run, it.clone())))
        {
            return false;
        }
        self.mark_if_unattempted(run, &mut event);
        let ((name, body), now, head) = (event.encode(), self.now, self.head(run));
        head.last = head.last.next();
        if let Event::ExecutionContinued { .. } = event {
            (head.began, head.consumed, head.bytes) = (head.last, head.last.previous(), 0);
        }
        head.bytes += body.len() as i64;
        let (seq, at) = (head.last, head.updated);
        self.events.push(row![run, seq, name, once.map(|once| once.0), at, body]);
        self.open(run, &event, now);
        if let Some(step) = event.closes() {
            self.clear(run, step, step);
            if matches!(event, Event::StepCancelled { .. }) && self.heads[&run].has_children {
                self.orphaning.steps.insert((run, step));
            }
        } else if let Event::ExecutionContinued { .. } = event {
            self.clear(run, Step::FIRST, Step::LAST);
        } else if let Some((status, outcome)) = event.ending() {
            self.clear(run, Step::RUN, Step::LAST);
            let head = self.head(run);
            (head.status, head.error, head.resume) = (status, outcome.clone().err(), None);
            let (parent, has_children) = (head.parent, head.has_children);
            self.orphaning.runs.extend(has_children.then_some(run));
            if let Some(Parent { key, step, .. }) = parent {
                self.enqueue(
                    NewMessage::append(&self.heads[&run], step, now, Event::child_ended(step, outcome)).to(key),
                );
            }
        }
        true
    }

    /// For an event that ends an activity from outside its attempt. Of a stored message, only its lock can tell.
    fn mark_if_unattempted(&mut self, run: RunKey, event: &mut Event) {
        let Some(step) = event.closes().filter(|_| event.unattempted().is_some()) else { return };
        if self.heads[&run].format < SAFE_UNDOS {
            return;
        }
        let range = MessageId::range(run, step, step);
        let queued = self.enqueued.range(range.clone()).any(|(_, it)| it.body.queue() == Queue::Activity && !it.again);
        let stored = self.messages.range(range).find(|(_, (_, queue))| *queue == Queue::Activity).map(|(id, _)| *id);
        self.cut_short_by.extend(stored.map(|message| (message, self.events.len(), event.clone())));
        event.unattempted().into_iter().for_each(|mark| *mark |= queued);
        self.marked.extend((queued || stored.is_some()).then_some(run));
    }

    /// Has an event appended when its time comes.
    fn set_timer(&mut self, run: RunKey, step: Step, due: Timestamp, event: Event) {
        let head = self.head(run);
        head.first_timer = head.first_timer.min(due);
        self.enqueue(NewMessage::append(&self.heads[&run], step, due, event));
    }

    /// Sets a step going again, whose earlier messages are gone.
    pub fn reopen(&mut self, run: RunKey, step: Step, event: &Event, at: Timestamp) {
        self.clear(run, step, step);
        self.open(run, event, at);
        for (_, message) in self.enqueued.range_mut(MessageId::range(run, step, step)) {
            message.again = true;
        }
    }

    /// Sets a step going that was scheduled at `at`.
    pub fn open(&mut self, run: RunKey, event: &Event, at: Timestamp) {
        let after = |start: Timestamp, ms: i64| start.after(Duration::from_millis(ms.max(0) as u64));
        match event {
            &Event::TimerScheduled { step, settles_from: Some(from), .. } => {
                self.enqueue(NewMessage::new(&self.heads[&run], step, "", self.now, Body::Settle { from }));
            }
            &Event::TimerScheduled { step, delay_ms, .. } => {
                self.set_timer(run, step, after(at, delay_ms), Event::TimerCompleted { step });
            }
            Event::ActivityScheduled(activity) => {
                let (step, policy) = (activity.step, activity.policy);
                let (origin, deadline) =
                    (activity.succeeds.unwrap_or(step), policy.deadline_ms.map(|ms| after(self.now, ms)));
                let retry_until = policy.retry_for_ms.map(|ms| after(self.now, ms));
                let body = Body::Attempt { input: activity.input.clone(), policy, origin, deadline, retry_until };
                let mut attempt = NewMessage::new(&self.heads[&run], step, &activity.name, self.now, body);
                attempt.limit_key.clone_from(&activity.limit_key);
                self.enqueue(attempt);
                if let Some(deadline) = deadline.filter(|_| step != Step::ALERT) {
                    let failed = Event::activity_failed(step, Failure::past_deadline(&activity.name));
                    self.set_timer(run, step, deadline, failed);
                }
            }
            Event::ChildScheduled(child) => {
                self.head(run).has_children = true;
                self.children.push(NewRun::child(child, &self.heads[&run]));
            }
            _ => {}
        }
    }

    /// Deletes the messages of some steps, held or not. That is how an attempt learns that its step is over.
    pub fn clear(&mut self, run: RunKey, first: Step, last: Step) {
        let range = MessageId::range(run, first, last);
        for (id, queue) in Vec::from_iter(self.messages.range(range.clone()).map(|(id, (_, queue))| (*id, *queue))) {
            self.cut_short.extend((queue == Queue::Activity && !self.returned.contains_key(&id)).then_some(id));
            self.ack(id);
        }
        self.enqueued.extract_if(range, |_, _| true).for_each(drop);
        if !self.heads[&run].stalled.is_empty() {
            self.head(run).unstall(|step| (first..=last).contains(&step));
        }
    }

    /// Enqueues the run's one resume, unless it has it or has ended.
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
        self.enqueued.insert(message.id, message);
    }

    pub fn ack(&mut self, message: MessageId) {
        if let Some((_, Queue::Timer)) = self.messages.remove(&message) {
            self.tally.timers -= 1;
        }
        self.returned.remove(&message);
        if self.enqueued.remove(&message).is_none() {
            self.deleted.insert(message);
        }
        if self.heads.get(&message.run).is_some_and(|head| head.resume == Some(message.id)) {
            self.head(message.run).resume = None;
        }
    }

    pub fn give_back(&mut self, message: MessageId, standing: Standing) {
        self.returned.insert(message, standing);
    }

    /// Adds the first event of a run whose row has just been inserted.
    pub fn record_start(&mut self, run: RunKey, (name, body): (String, String)) {
        self.tally.count(Status::Running, 1);
        self.events.push(row![run, Seq::FIRST, name, None::<String>, self.now, body]);
    }

    pub async fn write(mut self, tx: &mut Tx<'_>) -> Result<()> {
        self.start_children(tx).await?;
        self.close_children(tx).await?;
        self.note_cut_short(tx).await?;
        for message in self.returned.keys() {
            self.messages.get(message).into_iter().for_each(|(_, queue)| tx.wake(queue.role()));
        }
        for message in self.enqueued.values() {
            tx.wake(message.body.queue().role());
            self.tally.timers += i64::from(message.body.queue() == Queue::Timer);
        }
        // The status is indexed, and so is written only where it has changed.
        let (mut moved, mut same) = (Vec::new(), Vec::new());
        for (run, &before) in &self.changed {
            let head = &self.heads[run];
            self.tally.change(before, head.status);
            if head.status == before { same.push(head) } else { moved.push(head) }
        }
        let dialect = tx.dialect;
        let writes = [
            dialect.updates(&RUN_BY_KEY, Head::updates(same, false)),
            dialect.updates(&RUN_BY_KEY, Head::updates(moved, true)),
            dialect.inserts(&EVENTS, Batch::new(EVENT_COLUMNS, self.events)),
            dialect.deletes(&MESSAGE_BY_KEY, Batch::new(MessageId::COLUMNS, self.deleted.iter().map(|id| id.row([])))),
            dialect.updates(&MESSAGE_BY_KEY, Standing::returning(self.returned)),
            dialect.inserts(&QUEUE, NewMessage::batch(self.enqueued.into_values())),
            self.tally.writes(tx),
            self.other_writes,
        ];
        tx.execute_all(writes.into_iter().flatten().collect()).await
    }

    /// An attempt that is under way as its message goes becomes a straggler, and one that never began is marked so.
    async fn note_cut_short(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        if self.cut_short.is_empty() {
            return Ok(());
        }
        // All of them, so that they are still locked in the order of their keys.
        let messages: BTreeSet<_> = self.deleted.iter().chain(self.returned.keys()).copied().collect();
        let (unattempted, inserts) = stragglers::from_messages(tx, messages, &self.cut_short).await?;
        self.other_writes.extend(inserts);
        for (_, index, mut event) in self.cut_short_by.drain(..).filter(|(it, ..)| unattempted.contains(it)) {
            event.unattempted().into_iter().for_each(|mark| *mark = true);
            *self.events[index].last_mut().expect("the body is last") = event.encode().1.into();
        }
        Ok(())
    }

    /// A new run has no lock to wait for, so a child is created in its parent's commit, and never half exists.
    async fn start_children(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let children = std::mem::take(&mut self.children);
        for (child, existing) in children.iter().zip(create_runs(tx, self, &children).await?) {
            if let (Some(_), Some(Parent { key, step, .. })) = (existing, child.parent) {
                let error =
                    Failure::new(kind::CONFLICT, format_args!("a run with the id {:?} exists already", child.id));
                self.deliver(key, Event::ChildFailed { step, error });
            }
        }
        Ok(())
    }

    async fn close_children(&mut self, tx: &mut Tx<'_>) -> Result<()> {
        let batches = std::mem::take(&mut self.orphaning).batches(&[("parent_key", Key), ("parent_step", Int)]);
        for batch in batches.into_iter().filter(|batch| !batch.rows.is_empty()) {
            let children = tx.dialect.select(&Head::select("t"), batch, &RUNS_BY_PARENT);
            for child in tx.map(children.text(Head::IS_LIVE), Head::read).await? {
                let event = match child.parent.map(|parent| parent.on_close) {
                    Some(ParentClose::Cancel) => Event::CancelRequested { error: Failure::cancelled() },
                    Some(ParentClose::Terminate) => {
                        Event::ExecutionTerminated { reason: "its parent let go of it".into() }
                    }
                    _ => continue,
                };
                self.enqueue(NewMessage::append(&child, Step::RUN, self.now, event));
            }
        }
        Ok(())
    }
}

impl Places {
    /// The steps that no whole run covers, and the whole runs.
    fn batches(self, columns: Columns) -> [Batch; 2] {
        let steps = self.steps.iter().filter(|(run, _)| !self.runs.contains(run));
        [
            Batch::new(columns, steps.map(|&(run, step)| row![run, step])),
            Batch::new(&columns[..1], self.runs.iter().map(|&run| row![run])),
        ]
    }
}
