//! Schedules and limits as an operator sees them. The serialised form of everything here is a released format.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    client::Client,
    error::Error,
    journal::{Status, Timestamp},
    limit::{Allowance, Bounds},
    rules::Queue,
    schedule::{CatchUp, Overlap},
    store::{Census, Pause, versions},
};

#[derive(Serialize)]
pub(crate) struct ScheduleState {
    pub name: String,
    pub workflow: String,
    pub when: String,
    pub overlap: Overlap,
    pub catch_up: CatchUp,
    #[serde(serialize_with = "Timestamp::serialize_optional_text")]
    pub last_at: Option<Timestamp>,
    pub last_run: Option<String>,
    pub last_status: Option<Status>,
    #[serde(serialize_with = "Timestamp::serialize_text")]
    pub next_at: Timestamp,
    pub paused: bool,
    /// A live worker has it.
    pub served: bool,
}

#[derive(Serialize)]
pub(crate) struct LimitState {
    pub name: String,
    pub overall: Allowance,
    pub per_key: Allowance,
    pub activities: BTreeSet<String>,
    /// Not known where only a rate is bounded.
    pub running: Option<i64>,
    pub waiting: i64,
}

impl Client {
    /// A warning for a pause whose name is probably misspelt.
    pub(crate) async fn doubt_pause(&self, pause: &Pause) -> Result<Option<String>, Error> {
        let (workers, (kind, name)) = (self.store.workers().await?, pause.parts());
        let is_known = *pause == Pause::Everything || workers.is_empty() || workers.iter().any(|it| it.has(kind, name));
        Ok((!is_known).then(|| format!("No live worker has {pause}: check the name.")))
    }

    pub(crate) async fn schedules(&self, census: &Census) -> Result<Vec<ScheduleState>, Error> {
        let rows = self.store.schedules().await?.into_iter();
        let states = rows.filter_map(|(row, last)| {
            let timetable = row.timetable?;
            Some(ScheduleState {
                when: timetable.to_string(),
                workflow: timetable.workflow,
                overlap: timetable.overlap,
                catch_up: timetable.catch_up,
                last_at: row.last,
                last_run: last.as_ref().map(|run| run.id.to_string()),
                last_status: last.map(|run| run.status),
                next_at: row.next,
                paused: census.notices.pauses.contains_key(&Pause::Schedule(row.name.clone())),
                served: census.workers.iter().any(|worker| worker.has("schedule", &row.name)),
                name: row.name,
            })
        });
        Ok(states.collect())
    }

    pub(crate) async fn limits(&self, census: &Census) -> Result<Vec<LimitState>, Error> {
        let (limits, running) = (self.store.limits().await?, self.store.running_under_limits().await?);
        let states = limits.into_iter().map(|(name, limit)| {
            let live = versions(&census.workers, |worker| worker.declares.limits.get(&name));
            let Bounds { overall, per_key } = live.first().map_or(limit.bounds, |(bounds, _)| **bounds);
            let lanes =
                census.lanes.iter().filter(|it| it.queue == Queue::Activity && limit.activities.contains(&it.name));
            LimitState {
                running: overall.concurrency.or(per_key.concurrency).map(|_| running.get(&name).copied().unwrap_or(0)),
                waiting: lanes.map(|lane| lane.due).sum(),
                name,
                overall,
                per_key,
                activities: limit.activities,
            }
        });
        Ok(states.collect())
    }
}
