//! An interpreter's first frame: what its app has, and which files that came from.

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

use durable_core::{
    limit::{Allowance, Bounds},
    registry::Sources,
    schedule::{CatchUp, Overlap, Schedule},
};
use serde::Deserialize;

use super::frames::{ActivityOptions, Text, VERSION};

#[derive(Deserialize)]
pub(super) struct Hello {
    /// The oldest and the newest that it speaks.
    versions: [u32; 2],
    /// How many attempts it can run at once, if not any number.
    pub slots: Option<std::num::NonZero<usize>>,
    #[serde(default)]
    pub workflows: Vec<String>,
    #[serde(default)]
    pub activities: Vec<Activity>,
    #[serde(default)]
    pub schedules: Vec<Scheduled>,
    #[serde(default)]
    sources: BTreeSet<PathBuf>,
    /// Changes with the versions of its language and of the packages that are installed.
    #[serde(default)]
    packages: String,
    /// A checksum of its types' names, of those files and of that.
    #[serde(skip)]
    pub build: u32,
    #[serde(skip)]
    pub loaded: Sources,
}

#[derive(Deserialize)]
pub(super) struct Activity {
    pub name: String,
    #[serde(default)]
    pub options: ActivityOptions,
    pub limit: Option<Limit>,
    /// Its callers work out a key for that limit.
    #[serde(default)]
    pub keyed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Limit {
    pub name: String,
    concurrency: Option<u32>,
    rate: Option<String>,
    concurrency_per_key: Option<u32>,
    rate_per_key: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scheduled {
    pub name: String,
    workflow: String,
    input: Text,
    cron: Option<String>,
    every_ms: Option<u64>,
    timezone: Option<String>,
    #[serde(default)]
    overlap: Overlap,
    #[serde(default)]
    catch_up: CatchUp,
    #[serde(default)]
    priority: i32,
}

impl Hello {
    /// Checks its versions, and works out its build. Gives the frame that answers it.
    pub fn accept(&mut self) -> Result<serde_json::Value, String> {
        let [oldest, newest] = self.versions;
        if !(oldest..=newest).contains(&VERSION) {
            return Err(format!(
                "it speaks versions {oldest} to {newest} of the frames, and this engine speaks {VERSION}: upgrade the older one"
            ));
        }
        let mut checksum = crc32fast::Hasher::new();
        self.workflows
            .iter()
            .chain(self.activities.iter().map(|it| &it.name))
            .for_each(|it| checksum.update(it.as_bytes()));
        self.loaded = Sources::read(self.sources.iter().cloned());
        checksum.update(&self.loaded.checksum.to_be_bytes());
        checksum.update(self.packages.as_bytes());
        self.build = checksum.finalize();
        Ok(serde_json::json!({"type": "welcome", "version": VERSION}))
    }
}

impl Limit {
    pub fn bounds(&self) -> Result<Bounds, String> {
        let allowance = |concurrency, rate: &Option<String>| {
            Ok::<_, String>(Allowance { concurrency, rate: rate.as_deref().map(str::parse).transpose()? })
        };
        let overall = allowance(self.concurrency, &self.rate)?;
        Ok(Bounds { overall, per_key: allowance(self.concurrency_per_key, &self.rate_per_key)? })
    }
}

impl Scheduled {
    pub fn schedule(&self) -> Result<Schedule, String> {
        let schedule = match (&self.cron, self.every_ms) {
            (Some(line), None) => Schedule::cron(&self.name, line),
            (None, Some(ms)) => Schedule::every(&self.name, Duration::from_millis(ms)),
            _ => return Err("give it just one of cron and every".into()),
        };
        let mut schedule = schedule.overlap(self.overlap).catch_up(self.catch_up).priority(self.priority);
        let timetable = &mut schedule.timetable;
        (timetable.workflow, timetable.timezone) = (self.workflow.clone(), self.timezone.clone());
        timetable.input = self.input.value("input").map_err(|invalid| invalid.to_string())?;
        timetable.hints = timetable.input.hints().cloned();
        Ok(schedule)
    }
}
