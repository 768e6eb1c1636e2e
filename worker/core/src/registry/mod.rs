//! The workflows and activities that a program can run, by name, and the rules that they run under.

mod bad_runs;
mod debugger;
mod function;
mod interpreters;
mod job;
mod sources;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use durable_protocol::Role;

use crate::{
    error::Error,
    journal::{Event, Json, Policy, ScheduledActivity, check_name},
    limit::{Bounds, storable_key},
    schedule::Schedule,
    workflow::{Code, is_built_in},
};

pub use self::{
    bad_runs::{BadRuns, Problem},
    debugger::Debugger,
    function::{Function, Launch, MakeState, Risk, Runs, State},
    interpreters::{Interpreters, Readiness},
    sources::Sources,
};

#[derive(Default)]
pub struct Registry {
    pub workflows: BTreeMap<String, Code>,
    pub activities: BTreeMap<String, Function>,
    /// The workflow that the engine supplies for each activity, for when it is started by itself.
    pub jobs: BTreeMap<String, Code>,
    pub limits: BTreeMap<String, Bounds>,
    pub schedules: Vec<Schedule>,
    /// The signals that each workflow of `durable.toml` waits for.
    pub signals: BTreeMap<String, Vec<String>>,
    /// A checksum of `durable.toml`.
    pub file: u32,
    /// The commands of `durable.toml` that are also workflows, each with that command as its only step.
    pub command_workflows: BTreeSet<String>,
    /// A checksum of each app's code.
    pub app_builds: Vec<u32>,
    pub app_sources: Vec<Sources>,
    pub app_workflows: BTreeSet<String>,
    pub interpreters: Option<Box<dyn Interpreters>>,
    pub bad_runs: Arc<BadRuns>,
    pub debugger: Arc<Debugger>,
    rules: BTreeMap<String, Rules>,
    /// The first mistake found in what was registered.
    mistake: Option<String>,
}

/// The policy and the limit that an activity was registered with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub policy: Policy,
    pub limit: Option<String>,
    pub limit_key: Option<LimitKey>,
    /// The tags that a worker needs in order to attempt the activity.
    pub requires: Vec<String>,
}

/// Where an activity's limit key comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum LimitKey {
    /// The workflow that calls the activity works out the key.
    Caller,
    /// The key is at this JSON pointer in the document that a command reads.
    Pointer(String),
}

impl Registry {
    pub fn add_workflow(&mut self, name: &str, code: Code) {
        let twice = self.workflows.insert(name.into(), code).is_some();
        self.check("workflow", name, twice);
    }

    pub fn add_activity(&mut self, name: &str, rules: Rules, function: Function) {
        if !is_built_in(name) {
            self.jobs.insert(name.into(), job::code(name, &rules, &function));
        }
        let is_unwritable = |tag: &&String| tag.is_empty() || tag.contains(|it: char| it == ',' || it.is_whitespace());
        if let Some(tag) = rules.requires.iter().find(is_unwritable) {
            let why = format!("it requires the tag {tag:?}: write each tag by itself, with no comma or space");
            self.refuse("activity", name, Err(why));
        }
        self.rules.insert(name.into(), rules);
        let twice = self.activities.insert(name.into(), function).is_some();
        self.check("activity", name, twice);
    }

    /// Adds a limit. Each activity that shares the limit adds it again, and must give the same bounds.
    pub fn add_limit(&mut self, name: &str, bounds: Bounds) {
        if bounds != Bounds::default() {
            let differs = self.limits.insert(name.into(), bounds).is_some_and(|earlier| earlier != bounds);
            self.check("limit", name, differs);
            self.refuse("limit", name, bounds.check());
        }
    }

    pub fn add_schedule(&mut self, schedule: Schedule) {
        self.check("schedule", &schedule.name, self.schedules.iter().any(|other| other.name == schedule.name));
        self.refuse("schedule", &schedule.name, schedule.check());
        self.schedules.push(schedule);
    }

    /// Returns the code that a run's passes execute, if this program has it.
    pub fn code(&self, name: &str, is_job: bool) -> Option<&Code> {
        if is_job { &self.jobs } else { &self.workflows }.get(name)
    }

    /// Returns the policy that a job's step has, unless that step needs a limit key, which takes code to work out.
    pub fn policy_of_job(&self, activity: &str) -> Option<Policy> {
        self.rules.get(activity).filter(|rules| rules.limit_key.is_none()).map(|rules| rules.policy)
    }

    pub fn tags_for(&self, activity: &str) -> &[String] {
        self.rules.get(activity).map_or(&[], |rules| &rules.requires)
    }

    pub fn is_command(&self, activity: &str) -> bool {
        self.activities.get(activity).is_some_and(Function::is_command)
    }

    /// Whether an app is waiting for an interpreter. The app's work is then better left to another worker.
    pub fn is_cold(&self, role: Role) -> bool {
        self.interpreters.as_ref().is_some_and(|it| it.readiness().borrow().cold[role as usize] > 0)
    }

    pub fn limit_of(&self, activity: &str) -> Option<(&str, Bounds)> {
        let name = self.rules.get(activity)?.limit.as_ref()?;
        Some((name, *self.limits.get(name)?))
    }

    /// Adds an activity's registered rules to the decision that schedules it, if the workflow knows the activity only
    /// by name.
    pub fn apply_rules(&self, workflow: &str, decision: &mut Event) {
        if let Event::ActivityScheduled(ScheduledActivity { name, input, policy, limit_key, .. }) = decision
            && (policy.document
                || policy.part
                || self.app_workflows.contains(workflow)
                || self.activities.get(name).is_some_and(|it| it.is_command() || it.runs_in_app()))
            && let Some(rules) = self.rules.get(name)
        {
            *policy = policy.or(rules.policy);
            if let Some(LimitKey::Pointer(pointer)) = rules.limit_key.as_ref().filter(|_| limit_key.is_empty()) {
                let pointer = if policy.document { Some(&**pointer) } else { pointer.strip_prefix("/input") };
                *limit_key = pointer.map(|pointer| key_at(input, pointer)).unwrap_or_default();
            }
        }
    }

    pub fn warn_of_schedules(&self) {
        for Schedule { name, timetable } in &self.schedules {
            for warning in timetable.warnings().iter() {
                tracing::warn!("in the schedule {name}, {warning}");
            }
        }
    }

    pub fn validate(&self) -> Result<(), Error> {
        let unlimited = |(activity, rules): (&String, &Rules)| {
            let why = match (rules.limit.as_ref(), self.limit_of(activity), &rules.limit_key) {
                (Some(name), None, _) => {
                    format!("has the limit {name:?}, which bounds nothing: give that a concurrency or a rate")
                }
                (_, Some((name, bounds)), None) if bounds.is_keyed() => {
                    format!("has no limit_key, which the limit {name:?} needs: add one")
                }
                (None, _, Some(_)) => "has a limit_key and no limit: add one".into(),
                _ => return None,
            };
            Some(format!("the activity {activity:?} {why}"))
        };
        self.mistake
            .clone()
            .or_else(|| self.rules.iter().find_map(unlimited))
            .map_or(Ok(()), |it| Err(Error::Config(it)))
    }

    /// Records the error in `checked`, if there is one, for [`validate`](Self::validate) to report.
    pub fn refuse(&mut self, what: &str, name: &str, checked: Result<(), String>) {
        self.mistake =
            self.mistake.take().or(checked.err().map(|why| format!("the {what} {name:?} cannot be used: {why}")));
    }

    fn check(&mut self, what: &str, name: &str, twice: bool) {
        let invalid = check_name(&format!("{what}'s name"), name).err().map(|invalid| invalid.to_string());
        let twice = twice.then(|| format!("the {what} {name:?} is registered twice: give each its own name"));
        self.mistake = self.mistake.take().or(invalid).or(twice);
    }
}

/// Returns the limit key at a JSON pointer in a document.
pub fn key_at(document: &Json, pointer: &str) -> String {
    let text = |key: Json| key.decode("key").unwrap_or_else(|_| key.to_string());
    storable_key(document.pointer(pointer).map(text).unwrap_or_default())
}
