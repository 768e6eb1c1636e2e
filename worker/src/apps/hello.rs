//! An interpreter's first frame: what its app has, and which files that came from.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc, time::Duration};

use serde::Deserialize;

use super::{
    attempts::{self, Switchboard},
    frames::{ActivityOptions, Text, VERSION},
    line::Line,
    pool::Pool,
    proxy,
};
use crate::{
    journal::Failure,
    limit::{Allowance, Bounds},
    registry::{LimitKey, Registry, Rules, Sources},
    schedule::{CatchUp, Overlap, Schedule},
};

#[derive(Deserialize)]
pub(super) struct Hello {
    /// The oldest and the newest that it speaks.
    versions: [u32; 2],
    /// The process that runs the app's code, which may be below a wrapper.
    pub pid: u32,
    /// How many attempts it can run at once, if not any number.
    pub slots: Option<std::num::NonZero<usize>>,
    #[serde(default)]
    pub workflows: Vec<String>,
    #[serde(default)]
    activities: Vec<Activity>,
    #[serde(default)]
    schedules: Vec<Scheduled>,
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
struct Activity {
    name: String,
    #[serde(default)]
    options: ActivityOptions,
    limit: Option<Limit>,
    /// Its callers work out a key for that limit.
    #[serde(default)]
    keyed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    name: String,
    concurrency: Option<u32>,
    rate: Option<String>,
    concurrency_per_key: Option<u32>,
    rate_per_key: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scheduled {
    name: String,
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

    pub fn has_workflows(&self) -> bool {
        !self.workflows.is_empty()
    }

    pub fn has_activities(&self) -> bool {
        !self.activities.is_empty()
    }

    /// What is wrong with any of it is left for [`Registry::validate`] to say.
    pub fn add_to(self, registry: &mut Registry, workflows: &Arc<Pool<Line>>, activities: &Arc<Pool<Switchboard>>) {
        registry.app_builds.push(self.build);
        registry.app_sources.push(self.loaded);
        for name in self.workflows {
            let pool = workflows.clone();
            let code = proxy::code(move || Some(Box::new(pool.seat_for_pass()?)));
            registry.add_workflow(&name, code.or_build(&format!("{:08x}", self.build)));
            registry.app_workflows.insert(name);
        }
        for Activity { name, options, limit, keyed } in self.activities {
            if let Some(limit) = &limit {
                match limit.bounds() {
                    Ok(bounds) => registry.add_limit(&limit.name, bounds),
                    Err(why) => registry.refuse("limit", &limit.name, Err(why)),
                }
            }
            let (limit, limit_key) = (limit.map(|limit| limit.name), keyed.then_some(LimitKey::Caller));
            let rules = Rules { policy: options.into(), limit, limit_key };
            let (pool, activity) = (workflows.clone(), name.clone());
            let function = attempts::function(&name, activities.clone()).checking_inputs(move |input, format| {
                let host = pool.seat_for_pass().ok_or_else(Failure::no_interpreter)?;
                proxy::check_input(Box::new(host), &activity, input, format)
            });
            registry.add_activity(&name, rules, function);
        }
        for scheduled in self.schedules {
            match scheduled.schedule() {
                Ok(schedule) => registry.add_schedule(schedule),
                Err(why) => registry.refuse("schedule", &scheduled.name, Err(why)),
            }
        }
    }
}

impl Limit {
    fn bounds(&self) -> Result<Bounds, String> {
        let allowance = |concurrency, rate: &Option<String>| {
            Ok::<_, String>(Allowance { concurrency, rate: rate.as_deref().map(str::parse).transpose()? })
        };
        let overall = allowance(self.concurrency, &self.rate)?;
        Ok(Bounds { overall, per_key: allowance(self.concurrency_per_key, &self.rate_per_key)? })
    }
}

impl Scheduled {
    fn schedule(&self) -> Result<Schedule, String> {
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
