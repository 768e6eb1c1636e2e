//! Creating runs. An id that exists creates nothing, so starting again after a lost reply is safe.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    time::Duration,
};

use super::{
    Result, Store, Tx,
    edit::Edit,
    head::{Head, Parent},
    journal::events_at,
    message::{Body, Lane, NewMessage},
    notices::Notice,
    schema::{RUN_BY_ID, RUNS, TYPE_BY_NAME},
    sql::{Batch, Kind::Name, Sql, row},
};
use crate::{
    error::Error,
    journal::{
        Child, Compensation, Event, FORMAT, Failure, Json, Priority, RunKey, Seq, Status, Step, Timestamp, kind,
    },
};

#[derive(Clone, Debug)]
pub(crate) struct NewRun {
    pub key: RunKey,
    pub id: String,
    pub workflow: String,
    pub input: Json,
    pub delay: Duration,
    /// Counted from when it is due to begin.
    pub deadline: Option<Duration>,
    pub trace: String,
    pub priority: Priority,
    pub parent: Option<Parent>,
    pub format: i64,
}

impl NewRun {
    /// Its id is its key, and it has no options.
    pub fn new(key: RunKey, workflow: &str, input: Json) -> Self {
        let (delay, deadline, trace, priority, parent) = Default::default();
        Self {
            key,
            id: key.to_string(),
            workflow: workflow.into(),
            input,
            delay,
            deadline,
            trace,
            priority,
            parent,
            format: FORMAT,
        }
    }

    pub(super) fn child(child: &Child, parent: &Head) -> Self {
        Self {
            id: child.id.clone(),
            trace: parent.trace.clone(),
            priority: parent.priority,
            format: parent.format,
            parent: Some(Parent { key: parent.key, step: child.step, on_close: child.on_parent_close }),
            ..Self::new(child.key, &child.name, child.input.clone())
        }
    }

    /// Whether somebody chose its id, so that another transaction may have it.
    pub(super) fn is_named(&self) -> bool {
        self.id != self.key.to_string()
    }

    /// Its row, before it has an event or a message.
    pub(super) fn head(&self, now: Timestamp) -> Head {
        Head {
            key: self.key,
            status: Status::Running,
            last: Seq::FIRST,
            consumed: Seq::default(),
            began: Seq::FIRST,
            bytes: 0,
            resume: None,
            has_children: false,
            awaited: Vec::new(),
            stalled: BTreeSet::new(),
            error: None,
            first_timer: self.deadline.map_or(Timestamp::NEVER, |deadline| now.after(self.delay).after(deadline)),
            compensation: Compensation::default(),
            updated: now,
            id: (*self.id).into(),
            workflow: (*self.workflow).into(),
            format: self.format,
            trace: self.trace.clone(),
            priority: self.priority,
            parent: self.parent,
            created: now,
        }
    }
}

/// Starts each run whose id is free. A run whose id is taken by different work gets an error of its own.
pub(super) async fn start_runs(tx: &mut Tx<'_>, runs: &[NewRun]) -> Result<Vec<Result<()>>> {
    let priorities: BTreeSet<_> = runs.iter().map(|run| run.priority).filter(|&it| it != Priority::default()).collect();
    for priority in priorities {
        Notice::Priority(priority).post(tx).await?;
    }
    start_posted(tx, runs).await
}

/// The same, once their priorities have their notices.
async fn start_posted(tx: &mut Tx<'_>, runs: &[NewRun]) -> Result<Vec<Result<()>>> {
    let mut edit = Edit::new(tx.now, []);
    let existing = create_runs(tx, &mut edit, runs).await?;
    edit.write(tx).await?;
    compare(tx, runs.iter().map(|run| (&*run.workflow, &run.input)).zip(existing).collect()).await
}

/// For each workflow and input, whether the run that has its id, if any, is the same work.
async fn compare(tx: &mut Tx<'_>, pairs: Vec<((&str, &Json), Option<Head>)>) -> Result<Vec<Result<()>>> {
    let firsts: Vec<_> = pairs.iter().filter_map(|(_, head)| Some((head.as_ref()?.key, Seq::FIRST))).collect();
    let firsts = events_at(tx, firsts).await?;
    let compare = |((wanted, wanted_input), existing): ((&str, &Json), Option<Head>)| {
        let Some(Head { key, workflow, id, .. }) = existing else { return Ok(()) };
        let differs = match firsts.get(&(key, Seq::FIRST)) {
            _ if *workflow != *wanted => format!("as a run of {workflow:?}"),
            Some(Ok(entry)) if matches!(&entry.event, Event::ExecutionStarted { input } if input.means_the_same(wanted_input)) =>
            {
                return Ok(());
            }
            _ => "with a different input".into(),
        };
        Err(Error::Conflict(format!("run {id:?} exists already, {differs}: use another id")))
    };
    Ok(pairs.into_iter().map(compare).collect())
}

/// Inserts the runs' rows, and adds their first events and messages to `edit`. For each whose id is taken, it
/// returns the run that has it.
pub(super) async fn create_runs(tx: &mut Tx<'_>, edit: &mut Edit, runs: &[NewRun]) -> Result<Vec<Option<Head>>> {
    if runs.is_empty() {
        return Ok(Vec::new());
    }
    let (dialect, now) = (tx.dialect, edit.now);
    let known = registered(tx, runs.iter().map(|run| &*run.workflow).collect()).await?;
    let draft = |run: &NewRun| {
        let started = Event::ExecutionStarted { input: run.input.clone() }.encode();
        let mut head = Head { bytes: started.1.len() as i64, ..run.head(now) };
        let mut resume =
            NewMessage::new(&head, Step::RUN, &run.workflow, now.after(run.delay), Body::Resume { seq: Seq::FIRST });
        if !known.contains(&run.workflow) {
            resume.lane = Lane::new(Lane::UNKNOWN);
        }
        head.resume = Some(resume.id.id);
        (head, started, resume)
    };
    let drafts: Vec<_> = runs.iter().map(draft).collect();

    // In the order of their ids, so that two transactions that start the same ones cannot deadlock.
    let mut heads: Vec<_> = drafts.iter().map(|(head, ..)| head).collect();
    heads.sort_by_key(|head| &head.id);
    let mut inserted = 0;
    for insert in dialect.inserts_of_new(&RUNS, Head::inserts(heads)) {
        inserted += tx.execute(insert).await?;
    }
    let mut stored = HashMap::new();
    if inserted < runs.len() as u64 {
        stored = heads_by_id(tx, runs.iter().map(|run| &*run.id).collect()).await?;
    }

    let mut existing = Vec::with_capacity(runs.len());
    for (run, (head, started, resume)) in runs.iter().zip(drafts) {
        let other = stored.get(&run.id).filter(|stored| stored.resume != head.resume);
        if other.is_none() && inserted < runs.len() as u64 && !stored.contains_key(&run.id) {
            return Err(Error::Unavailable(format!("run {:?} was neither started nor found: try again", run.id)));
        }
        if other.is_none() {
            if let Some(deadline) = run.deadline {
                let passed = format!("the run passed its deadline of {}", humantime::format_duration(deadline));
                let cancel = Event::CancelRequested { error: Failure::new(kind::DEADLINE, passed) };
                edit.enqueue(NewMessage::append(&head, Step::RUN, head.first_timer, cancel));
            }
            edit.record_start(run.key, started);
            edit.enqueue(resume);
        }
        existing.push(other.cloned());
    }
    Ok(existing)
}

pub(super) async fn heads_by_id(tx: &mut Tx<'_>, ids: BTreeSet<&str>) -> Result<HashMap<String, Head>> {
    let latest = if tx.is_lent() { tx.dialect.latest() } else { "" };
    let ids = Batch::new(&[("id", Name)], ids.into_iter().map(|id| row![id]));
    let select = tx.dialect.select(&Head::select("t"), ids, &RUN_BY_ID).text(latest);
    Ok(tx.map(select, Head::read).await?.into_iter().map(|head| (head.id.to_string(), head)).collect())
}

async fn registered(tx: &mut Tx<'_>, workflows: BTreeSet<&str>) -> Result<HashSet<String>> {
    let names = Batch::new(&[("name", Name)], workflows.into_iter().map(|name| row![name]));
    let select = tx.dialect.select("t.name", names, &TYPE_BY_NAME);
    Ok(tx.map(select, |row| row.get()).await?.into_iter().collect())
}

impl Store {
    /// Starts a run in the application's transaction.
    pub async fn start_within(&self, tx: &mut Tx<'_>, run: NewRun) -> Result<()> {
        if run.priority == Priority::default() || !self.backend.is_server() {
            return start_runs(tx, &[run]).await?.remove(0);
        }
        // Every other start of this priority would wait for a notice that was left uncommitted.
        let mut own = self.write().await?;
        Notice::Priority(run.priority).post(&mut own).await?;
        own.commit().await?;
        start_posted(tx, &[run]).await?.remove(0)
    }

    /// For each id and input, the error that starting it would give because of a run that exists.
    pub async fn conflicts(&self, workflow: &str, runs: &[(&str, &Json)]) -> Result<Vec<Result<()>>> {
        let mut tx = self.read().await?;
        let existing = heads_by_id(&mut tx, runs.iter().map(|(id, _)| *id).collect()).await?;
        let pairs = runs.iter().map(|&(id, input)| ((workflow, input), existing.get(id).cloned())).collect();
        let compared = compare(&mut tx, pairs).await?;
        tx.done(compared).await
    }

    /// The workflows that workers have ever registered in this database, or a thousand of them.
    pub async fn workflows(&self) -> Result<Vec<String>> {
        let mut tx = self.read().await?;
        let names =
            tx.map(Sql::new("SELECT name FROM durable_types ORDER BY name LIMIT 1000"), |row| row.get()).await?;
        tx.done(names).await
    }

    /// Those of the workflows that some worker has ever registered in this database.
    pub async fn registered(&self, workflows: BTreeSet<&str>) -> Result<HashSet<String>> {
        let mut tx = self.read().await?;
        let known = registered(&mut tx, workflows).await?;
        tx.done(known).await
    }
}
