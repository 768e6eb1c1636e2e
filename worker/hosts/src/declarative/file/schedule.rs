//! Reads a `[schedules.NAME]` table of `durable.toml`.

use durable_core::{
    journal::{Json, Priority},
    schedule::{CatchUp, Overlap, Schedule, cron, timezone},
};

use super::node::{Node, Read, Table};

const KEYS: &[&str] = &["start", "input", "cron", "every", "timezone", "overlap", "catch_up", "priority"];

pub(super) fn read(name: &str, table: Table<'_>, workflows: &[&str]) -> Read<Schedule> {
    let table = table.with_keys(KEYS)?;
    let workflow = table.required("start", r#""reindex""#)?.one_of("workflow", workflows)?;
    let (when, mut schedule) = match (table.get("cron"), table.get("every")) {
        (Some(_), Some(every)) => return every.mistake("a schedule cannot have both cron and every: remove one"),
        (None, None) => {
            return table.mistake(r#"this schedule has no times: add cron = "30 2 * * *", or every = "10m""#);
        }
        (Some(line), None) => (line, Schedule::cron(name, checked(line, cron)?)),
        (None, Some(every)) => (every, Schedule::every(name, every.period()?)),
    };
    let timetable = &mut schedule.timetable;
    timetable.workflow = workflow.into();
    timetable.timezone = table.optional("timezone", |node| checked(node, timezone).map(String::from))?;
    if let Some(node) = table.get("input") {
        timetable.input = Json::encode("input", &node.json()?).or_else(|invalid| node.mistake(invalid))?;
    }
    if let Some(node) = table.get("priority") {
        timetable.priority = node.json()?.to_string().parse::<Priority>().or_else(|why| node.mistake(why))?.into();
    }
    if table.optional("overlap", |node| node.one_of("choice", &["skip", "allow"]))? == Some("allow") {
        timetable.overlap = Overlap::Allow;
    }
    timetable.catch_up = match table.optional("catch_up", |node| node.one_of("choice", &["latest", "none", "all"]))? {
        Some("none") => CatchUp::None,
        Some("all") => CatchUp::All,
        _ => CatchUp::Latest,
    };
    schedule.check().or_else(|why| when.mistake(why)).map(|()| schedule)
}

fn checked<'a, T>(node: Node<'a>, check: fn(&str) -> Result<T, String>) -> Read<&'a str> {
    check(node.text()?).or_else(|why| node.mistake(why)).and(node.text())
}
