//! Schedules as an operator sees them. The serialised form of everything here is a released format.

use durable_core::{
    error::Error,
    journal::{Status, Timestamp},
    rules::Queue,
    schedule::{CatchUp, Overlap},
};
use durable_store::{Pause, Statistics};
use serde::Serialize;

use crate::Operator;

#[derive(Serialize)]
pub struct ScheduleState {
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
    /// The time of `next_at`, in the schedule's time zone.
    pub next_local: String,
    pub outlook: ScheduleStatus,
    pub paused: bool,
    /// Whether a live worker has the schedule.
    pub served: bool,
}

/// What the next tick will do, if nothing changes by then.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleStatus {
    Starts,
    Paused,
    Unserved,
    Skips,
    WorkflowPaused,
}

impl ScheduleState {
    /// Says why the schedule's next tick will get nothing done, if that is so.
    pub fn blocked_reason(&self) -> Option<String> {
        let (run, status) = (self.last_run.as_deref().unwrap_or_default(), self.last_status.unwrap_or(Status::Running));
        Some(match self.outlook {
            ScheduleStatus::Starts => return None,
            ScheduleStatus::Paused => "paused".into(),
            ScheduleStatus::Unserved => "no live worker has it".into(),
            ScheduleStatus::Skips => format!("starts nothing while {run} is {status}"),
            ScheduleStatus::WorkflowPaused => format!("its run will wait, since {} is paused", self.workflow),
        })
    }
}

impl Operator {
    pub async fn schedules(&self, statistics: &Statistics) -> Result<Vec<ScheduleState>, Error> {
        let rows = self.store.schedules().await?.into_iter();
        let states = rows.filter_map(|(row, last)| {
            let timetable = row.timetable?;
            let paused = statistics.queue_settings.pauses.contains_key(&Pause::Schedule(row.name.clone()));
            let served = statistics.workers.iter().any(|worker| worker.has("schedule", &row.name));
            let overlaps =
                timetable.overlap == Overlap::Skip && last.as_ref().is_some_and(|run| !run.status.has_ended());
            Some(ScheduleState {
                outlook: match () {
                    () if paused => ScheduleStatus::Paused,
                    () if !served => ScheduleStatus::Unserved,
                    () if overlaps => ScheduleStatus::Skips,
                    () if statistics.queue_settings.is_paused(Queue::Resume, &timetable.workflow) => {
                        ScheduleStatus::WorkflowPaused
                    }
                    () => ScheduleStatus::Starts,
                },
                next_local: timetable.local(row.next).unwrap_or_default(),
                when: timetable.to_string(),
                workflow: timetable.workflow,
                overlap: timetable.overlap,
                catch_up: timetable.catch_up,
                last_at: row.last,
                last_run: last.as_ref().map(|run| run.id.to_string()),
                last_status: last.map(|run| run.status),
                next_at: row.next,
                paused,
                served,
                name: row.name,
            })
        });
        Ok(states.collect())
    }
}
