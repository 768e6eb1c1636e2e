//! Works out when a schedule ticks, and which ticks start runs. This module is pure: its callers give it the time.

mod dialects;

use std::{fmt, iter::successors, time::Duration};

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule, Year},
};
use jiff::tz::TimeZone;
use serde::{
    Deserialize, Serialize,
    de::{
        DeserializeOwned,
        value::{self, StrDeserializer},
    },
};

use crate::journal::{Hints, Invalid, Json, Priority, Timestamp, check_name, millis};

/// A schedule's name must leave room for a tick, since the two together make a run's id.
const MAX_NAME_BYTES: usize = 170;
/// The inputs of schedules that are made at run time are small, since many of those tick in one transaction.
const INPUT_BYTES_OVER_LIMIT: usize = 64 * 1024 + 1;
const SHORTEST_INTERVAL_MS: i64 = 100;
/// A tick counts as missed once half the time to the next tick has passed. These are the bounds on that grace period.
const GRACE_MS: [i64; 2] = [1_000, 60_000];
/// The most runs that one transaction starts.
const MAX_STARTS: usize = 100;

/// The times at which to start runs. Each tick starts one run, however many workers have the schedule.
///
/// ```
/// # use std::time::Duration;
/// # use durable_core::{CatchUp, Overlap, Schedule};
/// let nightly = Schedule::cron("nightly", "30 2 * * *").timezone("Europe/Paris");
/// let feed = Schedule::every("feed", Duration::from_secs(600)).overlap(Overlap::Allow).catch_up(CatchUp::None);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[deny(missing_docs)]
pub struct Schedule {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub timetable: Timetable,
}

/// What a tick does while the run of an earlier one is live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum Overlap {
    /// The tick starts no run.
    #[default]
    Skip,
    /// The tick starts its run anyway.
    Allow,
}

/// What becomes of ticks that passed while no worker could act on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[deny(missing_docs)]
pub enum CatchUp {
    /// Missed ticks start no runs.
    None,
    /// Only the latest missed tick starts its run.
    #[default]
    Latest,
    /// Each missed tick starts its run. Under [`Overlap::Skip`], the runs go one after another.
    All,
}

/// Parses the name of an [`Overlap`] or a [`CatchUp`].
pub fn policy<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    T::deserialize(StrDeserializer::<value::Error>::new(name))
        .map_err(|error| error.to_string().replace("variant", "choice"))
}

/// A schedule as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timetable {
    pub workflow: String,
    /// Whether `workflow` is certain to name an activity.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_job: bool,
    pub input: Json,
    /// The hints of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hints: Option<Hints>,
    pub when: When,
    pub timezone: Option<String>,
    pub overlap: Overlap,
    pub catch_up: CatchUp,
    pub priority: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Cron(String),
    EveryMs(i64),
}

#[deny(missing_docs)]
impl Schedule {
    /// Makes a schedule from a cron line. The line has five fields, or six with the seconds first, or is a word such as
    /// `@daily`.
    pub fn cron(name: impl Into<String>, line: impl Into<String>) -> Self {
        Self::new(name.into(), When::Cron(line.into()))
    }

    /// Makes a schedule that ticks at each multiple of `interval` since 1970, so an hourly schedule ticks on the hour.
    pub fn every(name: impl Into<String>, interval: Duration) -> Self {
        Self::new(name.into(), When::EveryMs(millis(interval)))
    }

    fn new(name: String, when: When) -> Self {
        let (workflow, is_job, input, hints, timezone, overlap, catch_up, priority) = Default::default();
        let timetable = Timetable { workflow, is_job, input, hints, when, timezone, overlap, catch_up, priority };
        Self { name, timetable }
    }

    /// Makes a schedule from whichever of a cron line and an interval its user has given.
    #[doc(hidden)]
    pub fn either(name: &str, cron: Option<&str>, every: Option<Duration>) -> Result<Self, Invalid> {
        match (cron, every) {
            (Some(line), None) => Ok(Self::cron(name, line)),
            (None, Some(interval)) => Ok(Self::every(name, interval)),
            _ => Err(Invalid::Malformed("a schedule needs just one of cron and every".into())),
        }
    }

    /// Sets what each tick starts.
    #[doc(hidden)]
    pub fn starting(mut self, workflow: &str, is_job: bool, input: Json) -> Self {
        let timetable = &mut self.timetable;
        (timetable.workflow, timetable.is_job) = (workflow.into(), is_job);
        (timetable.hints, timetable.input) = (input.hints().cloned(), input);
        self
    }

    /// Checks a schedule that is made at run time.
    #[doc(hidden)]
    pub fn check_for_run_time(&self) -> Result<(), Invalid> {
        check_name("workflow's name", &self.timetable.workflow)?;
        if let bytes @ INPUT_BYTES_OVER_LIMIT.. = self.timetable.input.bytes() {
            let remedy = "pass an id, and have the run read the rest";
            return Err(Invalid::TooLarge(format!(
                "the schedule's input is {bytes} bytes, over the limit of 64 KiB: {remedy}"
            )));
        }
        self.check()
            .map_err(|why| Invalid::Malformed(format!("the schedule {:.200?} cannot be used: {why}", self.name)))
    }

    /// Sets the time zone of a cron line, such as `Europe/Paris`. The default is UTC.
    pub fn timezone(mut self, zone: impl Into<String>) -> Self {
        self.timetable.timezone = Some(zone.into());
        self
    }

    /// Sets what a tick does while an earlier tick's run is live. The default is [`Overlap::Skip`].
    pub fn overlap(mut self, policy: Overlap) -> Self {
        self.timetable.overlap = policy;
        self
    }

    /// Sets what becomes of missed ticks. The default is [`CatchUp::Latest`].
    pub fn catch_up(mut self, policy: CatchUp) -> Self {
        self.timetable.catch_up = policy;
        self
    }

    /// Sets the priority of the schedule's runs.
    pub fn priority(mut self, priority: i32) -> Self {
        self.timetable.priority = priority;
        self
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), String> {
        check_name("name", &self.name).map_err(|invalid| invalid.to_string())?;
        if self.name.len() > MAX_NAME_BYTES {
            return Err(format!("a schedule's name has at most {MAX_NAME_BYTES} bytes: shorten it"));
        }
        Priority::new(self.timetable.priority).map_err(|invalid| invalid.to_string())?;
        self.timetable.input.clone().for_row("input").map_err(|invalid| invalid.to_string())?;
        self.timetable.calendar().map(drop)
    }
}

/// The run that a schedule started last, if it has not ended.
#[derive(Clone, Copy, Debug)]
pub struct Live {
    pub created: Timestamp,
}

impl Timetable {
    pub fn calendar(&self) -> Result<Calendar, String> {
        match (&self.when, &self.timezone) {
            (When::EveryMs(_), Some(_)) => Err("an interval has no time zone: remove it, or use a cron line".into()),
            (When::EveryMs(..SHORTEST_INTERVAL_MS), _) => {
                Err(format!("an interval is at least {SHORTEST_INTERVAL_MS}ms"))
            }
            (When::EveryMs(interval), _) => Ok(Calendar::Every(*interval)),
            (When::Cron(line), zone) => {
                Ok(Calendar::Cron(Box::new(cron(line)?), zone.as_deref().map_or(Ok(TimeZone::UTC), timezone)?))
            }
        }
    }

    /// Returns a warning for each way in which the cron line may not mean what its writer intended.
    pub fn warnings(&self) -> Vec<String> {
        if let When::Cron(line) = &self.when { dialects::warnings(line) } else { Vec::new() }
    }

    /// Returns the first `count` ticks after a time, formatted in the schedule's time zone.
    pub fn upcoming(&self, after: Timestamp, count: usize) -> Result<Vec<String>, String> {
        let calendar = self.calendar()?;
        let ticks = successors(Some(calendar.after(after)), |&tick| Some(calendar.after(tick))).take(count);
        Ok(ticks.map_while(|tick| self.local(tick)).collect())
    }

    /// Formats a time in the schedule's time zone.
    pub fn local(&self, time: Timestamp) -> Option<String> {
        let zone = self.timezone.as_deref().map_or(Ok(TimeZone::UTC), timezone).ok()?;
        Some(
            jiff::Timestamp::from_millisecond(time.0)
                .ok()?
                .to_zoned_datetime(zone)
                .strftime("%a %F %T%.f %Z")
                .to_string(),
        )
    }

    /// Returns the ticks that start runs now, and the first tick that is left for later. `next` is the first tick not
    /// yet dealt with.
    pub fn plan(&self, calendar: &Calendar, next: Timestamp, now: Timestamp, live: Option<Live>) -> Ticks {
        let passed = |first| successors(Some(first), |&tick| Some(calendar.after(tick))).take_while(|&it| it <= now);
        let at_once = if self.overlap == Overlap::Skip { 1 } else { MAX_STARTS };
        let start = match (live.filter(|_| self.overlap == Overlap::Skip), self.catch_up) {
            _ if next > now => return Ticks { start: Vec::new(), next },
            // The live run is catching up on a missed tick, and began after this tick was due. So this tick waits, and
            // is not skipped.
            (Some(live), CatchUp::All) if next < live.created => return Ticks { start: Vec::new(), next },
            (Some(_), _) => Vec::new(),
            (None, CatchUp::All) => {
                let start: Vec<_> = passed(next).take(at_once).collect();
                return Ticks { next: calendar.after(start[start.len() - 1]), start };
            }
            (None, policy) => {
                let grace = |tick: Timestamp| ((calendar.after(tick).0 - tick.0) / 2).clamp(GRACE_MS[0], GRACE_MS[1]);
                let recent = passed(next.max(calendar.after(Timestamp(now.0 - GRACE_MS[1] - 1))));
                let mut start: Vec<_> = recent.filter(|&tick| now.0 - tick.0 <= grace(tick)).collect();
                if start.is_empty() && policy == CatchUp::Latest {
                    start.push(calendar.until(now).max(next));
                }
                start.split_off(start.len().saturating_sub(at_once))
            }
        };
        Ticks { start, next: calendar.after(now) }
    }
}

impl fmt::Display for Timetable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.when {
            When::Cron(line) => write!(f, "{line} ({})", self.timezone.as_deref().unwrap_or("UTC")),
            When::EveryMs(ms) => write!(f, "every {}", humantime::format_duration(Duration::from_millis(*ms as u64))),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Ticks {
    pub start: Vec<Timestamp>,
    pub next: Timestamp,
}

pub enum Calendar {
    Cron(Box<Cron>, TimeZone),
    Every(i64),
}

impl Calendar {
    const NEVER: Timestamp = Timestamp(i64::MAX / 2);

    /// The first tick after a time.
    pub fn after(&self, time: Timestamp) -> Timestamp {
        match self {
            Self::Every(interval) => Timestamp(self.until(time).0 + interval),
            Self::Cron(cron, zone) => {
                search(time, zone, |from| cron.find_next_occurrence(from, false).ok()).unwrap_or(Self::NEVER)
            }
        }
    }

    /// The last tick that is not after a time.
    fn until(&self, time: Timestamp) -> Timestamp {
        match self {
            Self::Every(interval) => time.floor(*interval),
            Self::Cron(cron, zone) => {
                search(time, zone, |from| cron.find_previous_occurrence(from, true).ok()).unwrap_or_default()
            }
        }
    }
}

fn search(
    from: Timestamp,
    zone: &TimeZone,
    find: impl Fn(&jiff::ZonedDateTime) -> Option<jiff::ZonedDateTime>,
) -> Option<Timestamp> {
    let from = jiff::Timestamp::from_second(from.0.div_euclid(1000)).ok()?.to_zoned_datetime(zone.clone());
    find(&from).map(|found| Timestamp(found.timestamp().as_millisecond()))
}

/// Parses a cron line. When the clocks change, a line that names its times of day fires once at each of them. Any other
/// line follows the clock.
pub fn cron(line: &str) -> Result<Cron, String> {
    let parser = CronParser::builder().year(Year::Disallowed).fixed_time_rule(FixedTimeRule::NoWildcard);
    let parser = parser.sloppy_ranges(true).build();
    let remedy = r#"write minute, hour, day, month and weekday, such as "30 2 * * *""#;
    let cron = parser.parse(line).map_err(|error| {
        format!("{line:?} is not a cron line ({}): {remedy}", error.to_string().trim_end_matches('.'))
    })?;
    let fires = search(Timestamp(0), &TimeZone::UTC, |from| cron.find_next_occurrence(from, false).ok()).is_some();
    if fires { Ok(cron) } else { Err(format!("{line:?} names a day that never comes: {remedy}")) }
}

pub fn timezone(name: &str) -> Result<TimeZone, String> {
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| format!("there is no time zone {name:?}: use an IANA name, such as Europe/Paris"))
}

#[cfg(test)]
mod tests;
