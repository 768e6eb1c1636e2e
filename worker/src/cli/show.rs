//! `durable show`. Events are read and printed a page at a time, so a journal of any length fits in memory.

use super::output::{json, line, plain, print};
use crate::{
    client::{Client, Description, Wait, event_json},
    error::Error,
    journal::Seq,
};

const PAGE: i64 = 500;
const WIDTH: usize = 200;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The run's id
    id: String,
    /// Print one JSON object, with nothing cut
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(args: Args, url: &str) -> Result<(), Error> {
    let client = Client::connect(url).await?;
    let run = client.describe(&args.id).await?;
    match args.json {
        true => print(format_args!(r#"{},"events":["#, json(&run).strip_suffix('}').unwrap_or_default()))?,
        false => summarise(&run)?,
    }
    let mut separator = "";
    for first in (1..=run.head.last.0).step_by(PAGE as usize) {
        for event in client.store.stored_events(run.head.key, Seq(first), PAGE.min(run.head.last.0 - first + 1)).await?
        {
            match args.json {
                true => print(format_args!("{}{}", std::mem::replace(&mut separator, ","), event_json(&event)))?,
                false => line(format_args!(
                    "{:>5}  {}  {:<19}  {}",
                    event.seq.0,
                    event.at,
                    plain(&event.name, WIDTH),
                    plain(&event.fields, WIDTH)
                ))?,
            }
        }
    }
    if args.json { line("]}") } else { Ok(()) }
}

fn summarise(run: &Description) -> Result<(), Error> {
    let fields = [
        ("run", Some(run.id.clone())),
        ("workflow", Some(run.workflow.clone())),
        ("status", Some(run.status.to_string())),
        ("parent", run.parent.clone()),
        ("input", Some(plain(run.input.as_str(), WIDTH))),
        ("result", run.result.as_ref().map(|result| plain(result.as_str(), WIDTH))),
        ("error", run.error.as_ref().map(ToString::to_string)),
    ];
    for (name, value) in
        fields.into_iter().chain(run.waiting_on.iter().map(|wait| ("waiting on", Some(in_words(wait)))))
    {
        value.map_or(Ok(()), |value| line(format_args!("{name:<10}  {}", plain(&value, usize::MAX))))?;
    }
    line("")
}

fn in_words(wait: &Wait) -> String {
    let when = |held: &bool, due_at: &str| if *held { "under way".into() } else { format!("due at {due_at}") };
    match wait {
        Wait::Pass { due_at, held } => format!("a pass, {}", when(held, due_at)),
        Wait::Timer { step, due_at } => format!("step {step}: a timer, due at {due_at}"),
        Wait::Child { step, name, id } => format!("step {step}: the child {name}, run {id}"),
        Wait::Signal { name } => format!("the signal {name}"),
        Wait::Activity { step, name, attempt, due_at, held, last_error } => {
            let error =
                last_error.as_ref().map(|error| format!("; the last one failed with {error}")).unwrap_or_default();
            format!("step {step}: attempt {attempt} of {name}, {}{error}", when(held, due_at))
        }
    }
}
