//! Parses an inbox row into a request. A value in a column that the row's action does not use is an error.

use std::time::Duration;

use durable_core::{
    ambient,
    journal::{Event, Failure, Hints, Invalid, Json, Priority, RunKey, check_id, check_name, duration, labels_in},
    rules::{Debounce, NewRun},
    schedule::{Schedule, policy},
};

use super::rows::{MAX_FIELD_BYTES, NewRow};

/// How long a signal waits for its run to exist: the default, and the maximum.
const WAIT: [Duration; 2] = [Duration::from_secs(600), Duration::from_secs(86_400)];

#[derive(Debug)]
pub(super) enum Request {
    Start(Box<NewRun>),
    SignalWithStart(Box<NewRun>, Box<Event>),
    /// A signal or a request to cancel. Only a signal has a time to `wait` for its run.
    Send {
        run: String,
        event: Box<Event>,
        wait: Option<Duration>,
    },
    Schedule(Box<Schedule>),
    Unschedule(String),
}

struct Fields<'a>(Vec<(&'static str, &'a str)>);

impl Request {
    pub fn of(row: &NewRow) -> Result<Self, Invalid> {
        let mut fields = Fields::of(row)?;
        let action = fields.required("action")?;
        let request = match &*action.trim().to_ascii_lowercase() {
            "start" => Self::Start(start(&mut fields)?.into()),
            "signal" => signal(&mut fields)?,
            "signal_with_start" => {
                if fields.0.iter().all(|(name, _)| *name != "run_id") {
                    fields.required("run_id")?;
                }
                let signal = fields.signal(["signal_name", "signal_payload", "signal_hints"])?;
                let run = start(&mut fields)?;
                run.check_for_signal()?;
                Self::SignalWithStart(run.into(), signal.into())
            }
            "cancel" => Self::Send {
                run: fields.required("run_id")?.into(),
                event: Event::CancelRequested { error: Failure::cancelled() }.into(),
                wait: None,
            },
            "schedule" => Self::Schedule(schedule(&mut fields)?.into()),
            "unschedule" => Self::Unschedule(fields.required("run_id")?.into()),
            _ => {
                return Err(Invalid::Malformed(format!(
                    "there is no action {action:.40?}: write start, signal, signal_with_start, cancel, schedule or unschedule"
                )));
            }
        };
        check_id("run_id", request.run())?;
        match fields.0.first() {
            Some((name, _)) => Err(Invalid::Malformed(format!("a {action} has no use for {name}: leave that null"))),
            None => Ok(request),
        }
    }

    /// Returns the id of the run, or the name of the schedule. Requests that share it keep their order.
    pub fn run(&self) -> &str {
        match self {
            Self::Start(run) | Self::SignalWithStart(run, _) => &run.id,
            Self::Send { run, .. } | Self::Unschedule(run) => run,
            Self::Schedule(schedule) => &schedule.name,
        }
    }
}

fn start(fields: &mut Fields<'_>) -> Result<NewRun, Invalid> {
    let (name, is_job) = fields.workflow_or_activity()?;
    let mut run = NewRun { is_job, ..NewRun::new(RunKey::generate(), name, fields.payload("payload", "hints")?) };
    if let Some(id) = fields.take("run_id") {
        run.id = id.into();
    }
    run.labels = fields.take("labels").map(labels_in).transpose()?.unwrap_or_default();
    run.delay = fields.parse("delay", span)?.unwrap_or_default();
    run.debounce = Debounce::of(fields.parse("debounce", span)?, fields.parse("debounce_max", span)?)?;
    run.deadline = fields.parse("deadline", span)?;
    run.priority = fields.parse("priority", str::parse)?.unwrap_or_default();
    run.trace = fields.take("trace").unwrap_or_default().into();
    let flag = |text: &str| ["0", "1"].iter().position(|it| *it == text).ok_or("write 1 or 0");
    run.reuses_id = fields.parse("reuse_id", flag)? == Some(1);
    run.uses_existing = fields.parse("use_existing", flag)? == Some(1);
    run.check().map(|()| run)
}

fn schedule(fields: &mut Fields<'_>) -> Result<Schedule, Invalid> {
    let schedule = Schedule::either(fields.required("run_id")?, fields.take("cron"), fields.parse("every", span)?)?;
    let (name, is_job) = fields.workflow_or_activity()?;
    let mut schedule = schedule
        .starting(name, is_job, fields.payload("payload", "hints")?)
        .overlap(fields.parse("overlap", policy)?.unwrap_or_default())
        .catch_up(fields.parse("catch_up", policy)?.unwrap_or_default())
        .priority(fields.parse("priority", str::parse::<Priority>)?.unwrap_or_default().into());
    schedule.timetable.timezone = fields.take("timezone").map(String::from);
    schedule.check_for_run_time().map(|()| schedule)
}

/// Parses a duration. Refuses 10^9 seconds or more, since such a number is surely a time since 1970.
fn span(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(1e9..) => Err("write how long from now, such as 90s, and not a time".into()),
        _ => duration(text),
    }
}

fn signal(fields: &mut Fields<'_>) -> Result<Request, Invalid> {
    let (run, event) = (fields.required("run_id")?.into(), fields.signal(["name", "payload", "hints"])?.into());
    let wait = fields.parse("wait_for", duration)?.unwrap_or(WAIT[0]);
    if wait > WAIT[1] {
        return Err(Invalid::TooLarge("wait_for is over the limit of 24h: shorten it".into()));
    }
    Ok(Request::Send { run, event, wait: Some(wait) })
}

impl<'a> Fields<'a> {
    fn of(row: &'a NewRow) -> Result<Self, Invalid> {
        if row.payload_bytes > Json::ROW_BYTES {
            let (bytes, remedy) = (row.payload_bytes, Json::IF_TOO_LARGE);
            return Err(Invalid::TooLarge(format!("the payload is {bytes} bytes, over the limit of 4 MiB: {remedy}")));
        }
        if let Some((name, _)) = row.fields.iter().find(|(_, value)| value.len() > MAX_FIELD_BYTES) {
            return Err(Invalid::TooLarge(format!("the {name} is far over its limit: shorten it")));
        }
        let payload = row.payloads.iter().filter(|(_, it)| !it.trim_ascii().is_empty()).map(|(name, it)| (*name, it));
        let text = |(name, bytes): (&'static str, &'a Vec<u8>)| match str::from_utf8(bytes) {
            Ok(text) => Ok((name, text)),
            Err(_) => Err(Invalid::Malformed(format!("the {name} is not UTF-8: write it as text"))),
        };
        row.fields
            .iter()
            .map(|(name, value)| (*name, value))
            .chain(payload)
            .map(text)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    fn take(&mut self, name: &str) -> Option<&'a str> {
        self.0.extract_if(.., |(other, _)| *other == name).next().map(|(_, value)| value)
    }

    fn required(&mut self, name: &str) -> Result<&'a str, Invalid> {
        self.take(name).ok_or_else(|| Invalid::Malformed(format!("the {name} is null or empty: give it one")))
    }

    /// Returns what is to be started, and whether it is certain to be an activity.
    fn workflow_or_activity(&mut self) -> Result<(&'a str, bool), Invalid> {
        match self.take("activity") {
            Some(activity) => Ok((activity, true)),
            None => Ok((self.required("name")?, false)),
        }
    }

    fn parse<T, E: ToString>(
        &mut self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Invalid> {
        let parse = |text: &str| {
            let (said, refused) =
                (format!("the {name} cannot be {}: ", text.trim()), format!("the {name} cannot be {text:.40?}"));
            parse(text.trim()).map_err(|why| format!("{refused}: {}", why.to_string().trim_start_matches(&said)))
        };
        self.take(name).map(parse).transpose().map_err(Invalid::Malformed)
    }

    fn payload(&mut self, column: &str, hints: &str) -> Result<Json, Invalid> {
        let text = self.take(column).unwrap_or("null").trim_start_matches('\u{feff}');
        let remedy = r#"write one value, such as {"id": 1} or "text""#;
        let payload: Json =
            text.parse().map_err(|error| Invalid::Malformed(format!("the {column} is not JSON: {error}: {remedy}")))?;
        payload.with_hints(self.take(hints).map(|text| Hints::parse(column, text)).transpose()?).checked(column)
    }

    fn signal(&mut self, [name, payload, hints]: [&str; 3]) -> Result<Event, Invalid> {
        let name = self.required(name)?;
        let key = self.take("signal_key").map_or_else(|| ambient::ordered_uuid().to_string(), String::from);
        check_name("signal's name", name).and(check_id("signal_key", &key))?;
        Ok(Event::signal(name, key, self.payload(payload, hints)?))
    }
}
