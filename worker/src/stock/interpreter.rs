//! The one workflow behind every workflow of `durable.toml`. Live runs replay it, so what it does for a plan that has
//! been recorded can never change.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;

use super::plan::{Action, Plan, Planned};
use crate::{
    journal::{Failure, Invalid, Json, Policy, Step, kind},
    workflow::{Call, Context, Result},
};

/// Kept free in the document, so that an undo can always be given the error.
const ROOM_FOR_ERROR: usize = 128 * 1024;
/// Each item of an `each` is journalled with the whole document.
const MAX_EACH_BYTES: usize = 256 * 1024 * 1024;
/// In a run of format 1, how long undos wait for the commands that were cut short.
const LET_COMMANDS_DIE: Duration = Duration::from_secs(4);

/// What a command reads.
#[derive(Clone, Copy, Serialize)]
struct Document<'a> {
    input: &'a Json,
    results: &'a BTreeMap<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<&'a Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Failure>,
}

struct Progress {
    cx: Context,
    input: Json,
    results: BTreeMap<String, Json>,
    undos: Vec<Undo>,
    /// Commands were still running when the run failed.
    cut_short: bool,
}

struct Undo {
    activity: String,
    item: Option<Json>,
    /// The steps that it undoes.
    of: Vec<Step>,
}

pub(super) async fn interpret(cx: Context, current: Plan, input: Json) -> Result<Json> {
    let plan: Plan = cx.record(Plan::RECORD, || current)?;
    let mut progress =
        Progress { cx: cx.clone(), input, results: BTreeMap::new(), undos: Vec::new(), cut_short: false };
    cx.set_on_failure(plan.on_failure.as_deref());
    match progress.forward(&plan.steps).await {
        Ok(result) => {
            progress.undos.iter().for_each(|undo| cx.discharge_undo(&undo.activity));
            Ok(result)
        }
        Err(cause) => cx.shield(progress.back(&cause, plan.on_failure.as_deref())).await.and(Err(cause)),
    }
}

impl Progress {
    async fn forward(&mut self, steps: &[Planned]) -> Result<Json> {
        let (mut last, mut document) = (Json::default(), self.encode()?);
        for (index, step) in steps.iter().enumerate() {
            if step.when.as_ref().is_some_and(|when| !document.pointer(when).is_some_and(|value| is_true(&value))) {
                last = Json::default();
                continue;
            }
            last = self.step(step, &document).await?;
            if index + 1 < steps.len() {
                document = self.keep(step, &last)?;
            }
        }
        Ok(last)
    }

    async fn step(&mut self, step: &Planned, document: &Json) -> Result<Json> {
        let calls: Vec<(&String, Option<Json>)> = match &step.does {
            Action::Sleep { delay_ms } => return self.cx.sleep(span(*delay_ms)).await.map(|()| Json::default()),
            Action::Signal { name, expect, timeout_ms, continues } => {
                return self.signal(name, expect.as_ref(), timeout_ms.map(span), *continues).await;
            }
            Action::Each { activity, over } => {
                items(document, over)?.into_iter().map(|item| (activity, Some(item))).collect()
            }
            Action::Activity(_) | Action::All(_) => step.does.activities().iter().map(|name| (name, None)).collect(),
        };
        let made: Vec<_> = calls.iter().map(|(name, item)| self.call(name, item.as_ref(), None, false)).collect();
        if let Some(activity) = &step.undo {
            let together = if let Action::Each { .. } = step.does { 1 } else { calls.len().max(1) };
            for (made, calls) in made.chunks(together).zip(calls.chunks(together)) {
                let (item, of) = (calls[0].1.clone(), made.iter().filter_map(Call::step).collect());
                self.cx.owe_undo(activity);
                self.undos.push(Undo { activity: activity.clone(), item, of });
            }
        }
        let outcome = self.cx.all(made).await;
        self.cut_short = outcome.as_ref().is_err_and(|failure| failure.is_cancelled() || calls.len() > 1);
        let mut results = outcome?;
        match &step.does {
            Action::Each { .. } => encode(&results),
            Action::All(names) => encode(&names.iter().zip(results).collect::<BTreeMap<_, _>>()),
            _ => Ok(results.remove(0)),
        }
    }

    async fn signal(
        &self,
        name: &str,
        expect: Option<&Json>,
        timeout: Option<Duration>,
        continues: bool,
    ) -> Result<Json> {
        let receive = self.cx.receive_by_name(name);
        let payload = match timeout {
            None => receive.await?,
            Some(limit) => match self.cx.timeout(limit, receive).await? {
                Some(payload) => payload,
                None if continues => return Ok(Json::default()),
                None => {
                    let limit = humantime::format_duration(limit);
                    return Err(Failure::new(
                        kind::TIMEOUT,
                        format_args!("the signal {name:?} did not come within {limit}"),
                    ));
                }
            },
        };
        match expect.filter(|expected| !expected.means_the_same(&payload)) {
            Some(expected) => Err(Failure::new(
                kind::UNEXPECTED,
                format_args!("the signal {name:?} should be {expected}, but is {payload}"),
            )),
            None => Ok(payload),
        }
    }

    /// Adds a step's result to the document, if the undos could still be given that.
    fn keep(&mut self, step: &Planned, result: &Json) -> Result<Json> {
        let added: BTreeMap<String, Json> = match (&step.id, &step.does) {
            (Some(id), _) => [(id.clone(), result.clone())].into(),
            (None, Action::All(_)) => result.decode("result").map_err(Failure::invalid)?,
            (None, _) => BTreeMap::new(),
        };
        self.results.extend(added.clone());
        self.encode().inspect_err(|_| self.results.retain(|id, _| !added.contains_key(id)))
    }

    /// Any failure of an undo stalls the run, so this fails only if the run is over anyway.
    async fn back(&mut self, cause: &Failure, on_failure: Option<&str>) -> Result<()> {
        self.cx.begin_to_compensate();
        if self.cx.has_safe_undos() && !self.undos.is_empty() {
            self.cx.settled().await?;
            let needless = |undo: &mut Undo| !undo.of.iter().any(|&step| self.cx.may_have_attempted(step));
            self.undos.extract_if(.., needless).for_each(|undo| self.cx.discharge_undo(&undo.activity));
        } else if self.cut_short && !self.undos.is_empty() {
            self.cx.sleep(LET_COMMANDS_DIE).await?;
        }
        for Undo { activity, item, .. } in self.undos.iter().rev() {
            self.call(activity, item.as_ref(), Some(cause), true).await?;
            self.cx.discharge_undo(activity);
        }
        self.cx.set_on_failure(None);
        if let Some(activity) = on_failure.filter(|_| cause.kind() != kind::CANCELLED) {
            // The run's own failure matters more than this one's, which the journal has.
            self.call(activity, None, Some(cause), false).await.ok();
        }
        Ok(())
    }

    fn call(&self, activity: &str, item: Option<&Json>, error: Option<&Failure>, is_undo: bool) -> Call<Json> {
        let document = Document { input: &self.input, results: &self.results, item, error };
        self.cx.call_by_name(
            activity,
            Policy { document: true, stall_on_failure: is_undo, ..Policy::DEFAULT },
            String::new(),
            &document,
        )
    }

    fn encode(&self) -> Result<Json> {
        let document = encode(&Document { input: &self.input, results: &self.results, item: None, error: None })?;
        let largest_item = self.undos.iter().filter_map(|undo| Some(undo.item.as_ref()?.as_str().len())).max();
        if document.as_str().len() + largest_item.unwrap_or(0) + ROOM_FOR_ERROR > Json::MAX_BYTES {
            let message = "the input and the results together near the limit of 4 MiB: pass references instead";
            return Err(Failure::invalid(Invalid::TooLarge(message.into())));
        }
        Ok(document)
    }
}

fn items(document: &Json, over: &str) -> Result<Vec<Json>> {
    let refuse = |why: &str| Failure::new(kind::PAYLOAD, format_args!("each cannot go over {over}: {why}"));
    let list = document.pointer(over).ok_or_else(|| refuse("there is nothing there"))?;
    let items: Vec<Json> = list.decode("list").map_err(|_| refuse("that is not a list"))?;
    let (bytes, largest) = (document.as_str().len(), items.iter().map(|item| item.as_str().len()).max().unwrap_or(0));
    if bytes * items.len() > MAX_EACH_BYTES || bytes + largest + ROOM_FOR_ERROR > Json::MAX_BYTES {
        return Err(refuse(&format!(
            "a document of {bytes} bytes for each of {} items is over the limit: split them between runs",
            items.len()
        )));
    }
    Ok(items)
}

fn is_true(value: &Json) -> bool {
    let bare: String = value.as_str().chars().filter(|it| !it.is_whitespace()).take(3).collect();
    !(["null", "false", r#""""#].contains(&value.as_str())
        || ["[]", "{}"].contains(&&*bare)
        || value.as_str().parse() == Ok(0f64))
}

fn encode(value: &impl Serialize) -> Result<Json> {
    Json::encode("document of the input and the results", value).map_err(Failure::invalid)
}

fn span(ms: i64) -> Duration {
    Duration::from_millis(ms.max(0) as u64)
}
