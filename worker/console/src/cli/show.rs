//! `durable show` prints a run's state and journal. Events are read and printed a few at a time, so a journal of any
//! length fits in memory.

use std::time::Duration;

use durable_core::{
    error::Error,
    journal::{Seq, Stub},
    rules::Head,
};
use durable_operator::{Acted, Description, EventText, Narrator, Operator, Stored, Wait, event_json};

use super::output::{json, line, plain, print};

const WIDTH: usize = 200;
const FOLLOW_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Print one JSON object, with nothing cut; with --follow, one for each event
    #[arg(long)]
    json: bool,
    /// Go on printing what happens, until the run ends
    #[arg(long, short)]
    follow: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    let (mut run, mut narrator) = (operator.describe(&args.id).await?, Narrator::default());
    if args.json && !args.follow {
        let mut separator = "";
        print(format_args!(r#"{},"events":["#, json(&run).strip_suffix('}').unwrap_or_default()))?;
        let each =
            |event: &Stored| print(format_args!("{}{}", std::mem::replace(&mut separator, ","), event_json(event)));
        return events(&operator, &run.head, Seq::default(), true, each).await.and_then(|()| line("]}"));
    }
    if !args.json {
        summarise(&run)?;
    }
    let mut tell = |event: &Stored| {
        if args.json {
            // A payload may have line breaks, but only between its values.
            return line(event_json(event).replace(['\n', '\r'], " "));
        }
        let (EventText { words, detail }, _) = narrator.tell_stored(event);
        let detail = detail.map(|detail| format!(": {}", plain(&detail, WIDTH))).unwrap_or_default();
        line(format_args!("{:>5}  {}  {}{detail}", event.seq.0, event.at, plain(&words, usize::MAX)))
    };
    events(&operator, &run.head, Seq::default(), args.json, &mut tell).await?;
    while args.follow && !run.status.has_ended() {
        tokio::time::sleep(FOLLOW_INTERVAL).await;
        let later = match operator.describe(&args.id).await {
            Err(Error::Unavailable(_)) => continue,
            described => described?,
        };
        if later.head.key != run.head.key {
            return Err(Error::Conflict(format!(
                "another run has the id now: see durable show {}",
                run.head.key.id_once_replaced()
            )));
        }
        events(&operator, &later.head, run.head.last, args.json, &mut tell).await?;
        let known = troubles(&run);
        for trouble in troubles(&later).iter().filter(|it| !args.json && !known.contains(it)) {
            line(format_args!("{:33}{}", "", plain(trouble, usize::MAX)))?;
        }
        run = later;
    }
    Ok(())
}

async fn events(
    operator: &Operator,
    run: &Head,
    mut after: Seq,
    is_whole: bool,
    mut each: impl FnMut(&Stored) -> Result<(), Error>,
) -> Result<(), Error> {
    while after < run.last {
        let events;
        (events, after) = operator.some_events(run, after, run.last).await?;
        for event in events {
            let is_wanted = is_whole && Stub::of(&event.fields).is_some();
            each(&if is_wanted { operator.whole_event(event).await? } else { event })?;
        }
    }
    Ok(())
}

/// Describes the troubles that leave no event in the journal: failed attempts that will be retried, and a stall.
fn troubles(run: &Description) -> Vec<String> {
    let failed = run.waiting_on.iter().filter_map(|wait| match wait {
        Wait::Activity { step, name, attempt, last_error: Some(error), .. } => {
            Some(format!("step {step}: attempt {} of {name} failed: {error}", attempt - 1))
        }
        _ => None,
    });
    failed
        .chain(run.error.iter().filter(|_| !run.status.has_ended()).map(|cause| format!("stalled: {cause}")))
        .collect()
}

fn summarise(run: &Description) -> Result<(), Error> {
    let fields = [
        ("run", Some(run.id.clone())),
        (if run.is_job { "job" } else { "workflow" }, Some(run.workflow.clone())),
        ("status", Some(format!("{}{}", run.status, if run.cancelling { ", and asked to cancel" } else { "" }))),
        ("priority", (run.priority != 0).then(|| run.priority.to_string())),
        ("parent", run.parent.clone()),
        ("next run", run.next_run.clone()),
        ("signals", durable_operator::unread_in_words(&run.head)),
        (
            "labels",
            Some(Vec::from_iter(run.labels.iter().map(|(name, value)| format!("{name}={value}"))).join(", "))
                .filter(|it| !it.is_empty()),
        ),
        ("progress", run.progress.as_ref().map(|progress| plain(progress.as_str(), WIDTH))),
        (
            "trimmed",
            run.trimmed_before.map(|seq| format!("before event {}, most events and signals' payloads are gone", seq.0)),
        ),
        ("input", Some(plain(run.input.as_str(), WIDTH))),
        ("result", run.result.as_ref().map(|result| plain(result.as_str(), WIDTH))),
        (
            "failed at",
            run.failed_step.as_ref().map(|it| format!("{}, with {}", it.in_words(), plain(it.input.as_str(), WIDTH))),
        ),
        ("error", run.error.as_ref().map(ToString::to_string)),
        ("not undone", (!run.not_undone.is_empty()).then(|| run.not_undone.join(", "))),
    ];
    let waits = run.waiting_on.iter().flat_map(|wait| {
        [
            ("waiting on", Some(wait.in_words(|time| format!("at {time}")))),
            ("last error", wait.last_error().map(ToString::to_string)),
        ]
    });
    let action = |Acted { at, action, by }: &Acted| format!("{at}  {action}, by {}, from {}", by.who, by.from);
    let actions = run.actions.iter().map(|it| ("action", Some(action(it))));
    for (name, value) in fields.into_iter().chain(waits).chain(actions) {
        value.map_or(Ok(()), |value| line(format_args!("{name:<10}  {}", plain(&value, usize::MAX))))?;
    }
    let attempts = run
        .waiting_on
        .iter()
        .filter_map(|it| if let Wait::Activity { last_error, .. } = it { last_error.as_ref() } else { None });
    if let Some(stack) = run.error.iter().chain(attempts).find_map(|error| error.stack()) {
        line("raised at")?;
        stack.lines().try_for_each(|text| line(format_args!("  {}", plain(text, usize::MAX))))?;
    }
    line("")
}
