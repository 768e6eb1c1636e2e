//! An interpreter's first frame. It lists the app's workflows, activities and schedules, and the files that they came
//! from.

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

use durable_core::{
    journal::Invalid,
    limit::{Allowance, Bounds},
    registry::Sources,
    schedule::{CatchUp, Overlap, Schedule},
};
use serde::Deserialize;

use super::{
    frames::{ActivityOptions, Text, VERSION},
    spec::Debuggers,
};

#[derive(Deserialize)]
pub(super) struct Hello {
    /// The oldest and the newest version of the frames that the interpreter speaks.
    versions: [u32; 2],
    /// How many attempts the interpreter can run at once. `None` means any number.
    pub slots: Option<std::num::NonZero<usize>>,
    #[serde(default)]
    pub workflows: Vec<String>,
    #[serde(default)]
    pub activities: Vec<Activity>,
    #[serde(default)]
    pub schedules: Vec<Scheduled>,
    #[serde(default)]
    sources: BTreeSet<PathBuf>,
    /// A text that changes with the version of the app's language, and with the versions of the installed packages.
    #[serde(default)]
    packages: String,
    /// A checksum of the names of the workflows and activities, of the files in `sources`, and of `packages`.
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
    /// Whether the activity's callers work out a key for its limit.
    #[serde(default)]
    pub keyed: bool,
    #[serde(default)]
    pub requires: Vec<String>,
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
    #[serde(default)]
    is_job: bool,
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
    /// Checks that the interpreter speaks this engine's version, and computes `build`. Returns the `welcome` frame.
    pub fn accept(&mut self, debuggers: Option<&Debuggers>) -> Result<serde_json::Value, String> {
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
        let (debuggers, terminal) = (debuggers.is_some(), debuggers.and_then(|it| it.terminal.as_ref()));
        Ok(serde_json::json!({"type": "welcome", "version": VERSION, "debuggers": debuggers, "terminal": terminal}))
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
    pub fn schedule(&self) -> Result<Schedule, Invalid> {
        let schedule = Schedule::either(&self.name, self.cron.as_deref(), self.every_ms.map(Duration::from_millis))?;
        let schedule = schedule.starting(&self.workflow, self.is_job, self.input.value("input")?);
        let mut schedule = schedule.overlap(self.overlap).catch_up(self.catch_up).priority(self.priority);
        schedule.timetable.timezone.clone_from(&self.timezone);
        Ok(schedule)
    }
}
