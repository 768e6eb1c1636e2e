//! The rows of `durable_schedules`. A tick's run is created in the transaction that moves its row past that tick.

use std::{collections::BTreeSet, time::Duration};

use durable_core::{
    error::Error,
    journal::{Priority, RunKey, Timestamp},
    rules::{Head, NewRun},
    schedule::{Calendar, Live, Schedule, Ticks, Timetable},
};

use super::{declarations::versions, settings::Pause};
use crate::{
    Result,
    db::{
        Batch, Columns, IfLocked,
        Kind::{Int, Name, Text},
        Row, SCHEDULE_BY_NAME, SCHEDULES, Sql, Store, Tx, row,
    },
    runs::{QueueSetting, heads_by_id, start_runs, to_json},
};

const COLUMNS: Columns = &[("name", Name), ("next_at", Int), ("last_at", Int), ("definition", Text)];
const SELECT: &str = "SELECT name, next_at, last_at, definition FROM";

pub struct ScheduleRow {
    pub name: String,
    /// The first tick that has not been dealt with.
    pub next: Timestamp,
    /// The last tick that started a run.
    pub last: Option<Timestamp>,
    /// The schedule's definition, or `None` if this release cannot read it.
    pub timetable: Option<Timetable>,
}

impl ScheduleRow {
    fn read(row: &mut Row) -> Result<Self> {
        let (name, next, last) = (row.get()?, row.get()?, Some(row.get()?).filter(|&at| at != Timestamp::default()));
        Ok(Self { name, next, last, timetable: serde_json::from_str(&row.text()?).ok() })
    }

    fn batch(&self, timetable: Option<&Timetable>) -> Batch {
        let mut row = row![&*self.name, self.next, self.last.unwrap_or_default()];
        row.extend(timetable.map(|timetable| to_json(timetable).into()));
        Batch::new(&COLUMNS[..row.len()], [row])
    }

    fn run_id(&self, tick: Timestamp) -> String {
        format!("{}@{}", self.name, tick.to_string().replace(".000", ""))
    }
}

impl Store {
    /// Stores the schedules that are not stored yet. A new schedule does not make up for ticks in the past.
    pub async fn declare_schedules(&self, schedules: &[Schedule]) -> Result<()> {
        let stored = if schedules.is_empty() { Vec::new() } else { self.schedules().await? };
        for Schedule { name, timetable } in schedules {
            if !stored.iter().any(|(row, _)| row.name == *name) {
                let mut tx = self.write().await?;
                let next = calendar(name, timetable)?.after(tx.now);
                let row = ScheduleRow { name: name.clone(), next, last: None, timetable: None };
                let inserts = tx.dialect.inserts_of_new(&SCHEDULES, row.batch(Some(timetable)));
                tx.execute_all(inserts).await?;
                tx.commit().await?;
            }
        }
        Ok(())
    }

    /// Replaces a schedule's `stored` timetable, if the given one is the newest that live workers declare, and returns
    /// whether it is the newest. A schedule whose times change does not make up for ticks in the past.
    pub async fn redeclare(&self, Schedule { name, timetable }: &Schedule, stored: &Timetable) -> Result<bool> {
        let workers = self.workers().await?;
        let said = versions(&workers, |it| it.declares.schedules.get(name));
        let served = said.into_iter().find(|(_, holders)| holders.iter().any(|it| it.has("schedule", name)));
        if served.is_none_or(|(newest, _)| newest != timetable) {
            return Ok(false);
        }
        let mut tx = self.write().await?;
        if let Some(row) = lock(&mut tx, name, IfLocked::Wait).await?.filter(|it| it.timetable.as_ref() == Some(stored))
        {
            let same_times = (&stored.when, &stored.timezone) == (&timetable.when, &timetable.timezone);
            let next = if same_times { row.next } else { calendar(name, timetable)?.after(tx.now) };
            let updates = tx.dialect.updates(&SCHEDULE_BY_NAME, ScheduleRow { next, ..row }.batch(Some(timetable)));
            tx.execute_all(updates).await?;
        }
        tx.done(true).await
    }

    /// Returns each schedule, with the last run that it started if that run is still stored.
    pub async fn schedules(&self) -> Result<Vec<(ScheduleRow, Option<Head>)>> {
        let mut tx = self.read().await?;
        let rows = tx.map(Sql::new(format!("{SELECT} durable_schedules ORDER BY name")), ScheduleRow::read).await?;
        let ids: Vec<_> = rows.iter().map(|row| row.run_id(row.last.unwrap_or_default())).collect();
        let mut runs = heads_by_id(&mut tx, ids.iter().map(|id| &**id).collect()).await?;
        tx.done(rows.into_iter().zip(ids.iter().map(|id| runs.remove(id))).collect()).await
    }

    /// Returns each schedule, with the time until its next tick.
    pub async fn until_ticks(&self) -> Result<Vec<(ScheduleRow, Duration)>> {
        let mut tx = self.read().await?;
        let select = format!("SELECT name, next_at, last_at, definition, {} FROM durable_schedules", tx.dialect.now());
        let read = |row: &mut Row| {
            let schedule = ScheduleRow::read(row)?;
            let wait = schedule.next.since(row.get()?);
            Ok((schedule, wait))
        };
        let waits = tx.map(Sql::new(select), read).await?;
        tx.done(waits).await
    }

    /// Deals with a schedule's ticks that have passed. Returns false if the schedule cannot move on yet.
    pub async fn tick(&self, name: &str) -> Result<bool> {
        let mut tx = self.write().await?;
        let moved = tick(&mut tx, name).await?;
        tx.commit_and_notify().await.map(|()| moved)
    }

    /// Deletes a schedule. Returns false if there is no such schedule.
    pub async fn forget_schedule(&self, name: &str) -> Result<bool> {
        let mut tx = self.write().await?;
        let deleted = tx.execute(Sql::new("DELETE FROM durable_schedules WHERE name = ?").bind(name)).await?;
        tx.done(deleted > 0).await
    }
}

pub(super) async fn tick(tx: &mut Tx<'_>, name: &str) -> Result<bool> {
    let Some(row) = lock(tx, name, IfLocked::Skip).await? else { return Ok(false) };
    let Some(timetable) = row.timetable.clone() else {
        return Err(Error::Config(format!(
            "the schedule {name:?} was written by a later release: upgrade this program, or see durable schedules --forget"
        )));
    };
    let calendar = calendar(name, &timetable)?;
    let Ticks { start, next } = if QueueSetting::paused(&Pause::Schedule(name.into())).is_posted(tx).await? {
        Ticks { start: Vec::new(), next: row.next.max(calendar.after(tx.now)) }
    } else {
        let last = row.run_id(row.last.unwrap_or_default());
        let last = heads_by_id(tx, BTreeSet::from([&*last])).await?.into_values().next();
        // The last run may have ended since this transaction began, and the next must not seem to have overlapped it.
        tx.now = tx.clock().await?;
        let live = last.filter(|run| !run.status.has_ended()).map(|run| Live { created: run.created });
        timetable.plan(&calendar, row.next, tx.now, live)
    };
    if next == row.next {
        return Ok(next > tx.now);
    }
    let priority = Priority::new(timetable.priority)?;
    let run = |&tick: &Timestamp| NewRun {
        id: row.run_id(tick),
        priority,
        ..NewRun::new(
            RunKey::generate(),
            &timetable.workflow,
            timetable.input.clone().with_hints(timetable.hints.clone()),
        )
    };
    for conflict in
        start_runs(tx, &start.iter().map(run).collect::<Vec<_>>()).await?.into_iter().filter_map(Result::err)
    {
        tracing::warn!("a tick of the schedule {name:?} started nothing: {conflict}");
    }
    let moved = ScheduleRow { next, last: start.last().copied().or(row.last), ..row };
    let writes = tx.dialect.updates(&SCHEDULE_BY_NAME, moved.batch(None));
    tx.execute_all(writes).await.map(|()| true)
}

async fn lock(tx: &mut Tx<'_>, name: &str, locked: IfLocked) -> Result<Option<ScheduleRow>> {
    let (from, lock) = (tx.dialect.through(&SCHEDULE_BY_NAME, "t"), tx.dialect.lock(locked));
    Ok(tx.map(Sql::new(format!("{SELECT} {from} WHERE name = ? {lock}")).bind(name), ScheduleRow::read).await?.pop())
}

fn calendar(name: &str, timetable: &Timetable) -> Result<Calendar> {
    timetable.calendar().map_err(|why| Error::Config(format!("the schedule {name:?} cannot be used: {why}")))
}
