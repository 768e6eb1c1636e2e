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
    message::{Body, Lane, MessageId, NewMessage, Queue, Standing, Token},
    schema::{EVENT_BY_ONCE, EVENTS, MESSAGE_BY_KEY, QUEUE, RUN_BY_KEY, RUNS_BY_PARENT},
    sql::{
        Batch, Columns,
        Kind::{Int, Key, Name, Tag, Text},
        Sql, Value, row,
    },
    start::{NewRun, create_runs},
    tally::Tally,
};
use crate::journal::{Event, Failure, Once, ParentClose, RunKey, Seq, Status, Step, Timestamp, kind};

const EVENT_COLUMNS: Columns =
    &[("run_key", Key), ("seq", Int), ("type", Name), ("once", Tag), ("recorded_at", Int), ("body", Text)];

pub(super) struct Edit {
    pub now: Timestamp,
    pub heads: BTreeMap<RunKey, Head>,
    /// The runs whose rows are to be written, with the status that each had.
    changed: BTreeMap<RunKey, Status>,
    /// The messages that were looked at and are not yet deleted, with their tokens.
    pub messages: BTreeMap<MessageId, (Token, Queue)>,
    journalled: HashSet<(RunKey, Once)>,
    events: Vec<Vec<Value>>,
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
        let looks = [
            (message, steps, &MESSAGE_BY_KEY),
            (message, runs, &MESSAGE_BY_KEY),
            ("t.run_key, t.seq, t.seq - t.seq, t.seq, t.once", tags, &EVENT_BY_ONCE),
        ];
        let looks = looks.into_iter().filter(|(_, batch, ..)| !batch.rows.is_empty());
        let looks: Vec<_> = looks.map(|(columns, batch, index)| dialect.select(columns, batch, index)).collect();
        let statements: Vec<_> = match tx.is_lent() {
            true => looks.into_iter().map(|look| look.text(dialect.latest())).collect(),
            false => Sql::join(looks, dialect.union()).into_iter().collect(),
        };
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
        head.updated = self.now;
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
    pub fn append(&mut self, run: RunKey, event: Event) -> bool {
        let once = event.once(self.heads[&run].began);
        if self.heads[&run].status.has_ended()
            || once.as_ref().is_some_and(|it| !self.journalled.insert((run, it.clone())))
        {
            return false;
        }
        let ((name, body), now, head) = (event.encode(), self.now, self.head(run));
        head.last = head.last.next();
        if let Event::ExecutionContinued { .. } = event {
            (head.began, head.consumed, head.bytes) = (head.last, head.last.previous(), 0);
        }
        head.bytes += body.len() as i64;
        let seq = head.last;
        self.events.push(row![run, seq, name, once.map(|once| once.0), now, body]);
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
                self.enqueue(NewMessage::append(key, step, now, Event::child_ended(step, outcome)));
            }
        }
        true
    }

    /// Sets a step going that was scheduled at `at`.
    pub fn open(&mut self, run: RunKey, event: &Event, at: Timestamp) {
        let after = |start: Timestamp, ms: i64| start.after(Duration::from_millis(ms.max(0) as u64));
        match event {
            Event::TimerScheduled { step, delay_ms } => {
                self.enqueue(NewMessage::append(
                    run,
                    *step,
                    after(at, *delay_ms),
                    Event::TimerCompleted { step: *step },
                ));
            }
            Event::ActivityScheduled(activity) => {
                let (step, policy) = (activity.step, activity.policy);
                let (origin, deadline) =
                    (activity.succeeds.unwrap_or(step), policy.deadline_ms.map(|ms| after(self.now, ms)));
                let retry_until = policy.retry_for_ms.map(|ms| after(self.now, ms));
                let body = Body::Attempt { input: activity.input.clone(), policy, origin, deadline, retry_until };
                let attempt = NewMessage::new(&self.heads[&run], step, &activity.name, self.now, body);
                self.enqueue(NewMessage { limit_key: activity.limit_key.clone(), ..attempt });
                if let Some(deadline) = deadline {
                    let failed = Event::activity_failed(step, Failure::past_deadline(&activity.name));
                    self.enqueue(NewMessage::append(run, step, deadline, failed));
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
        let range = MessageId { run, step: first, id: i64::MIN }..=MessageId { run, step: last, id: i64::MAX };
        let stored: Vec<_> = self.messages.range(range.clone()).map(|(id, _)| *id).collect();
        stored.into_iter().for_each(|id| self.ack(id));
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
                self.enqueue(NewMessage::append(child.key, Step::RUN, self.now, event));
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
