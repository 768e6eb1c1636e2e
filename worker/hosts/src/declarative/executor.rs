//! The one Rust workflow that executes every workflow of `durable.toml`. Live runs replay this code, so the steps that
//! it makes for a recorded plan can never change within a format.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use durable_core::{
    journal::{Event, Failure, Invalid, Json, Policy, STRICT_FORMAT, STRICT_PLANS, Step, kind},
    registry::key_at,
    workflow::{Call, Context, Result},
};

use super::{
    condition::Condition,
    document::{Document, Known, MAX_ERRORS, ROOM_FOR_ERROR, encode},
    plan::{Action, Plan, Planned},
    pointer::{is_true, require},
    undo::{Undo, Undos},
};

/// The most items of one `each`. With its undo an item takes four events, and a run can have a million events.
const MAX_ITEMS: usize = 200_000;
/// The most bytes that an `each` may journal in a run of format 1, where each item is stored with the whole document.
const MAX_EACH_BYTES: usize = 256 * 1024 * 1024;

/// The `limit_key` pointer of each command that has one, by the command's name.
pub(super) type LimitKeys = Arc<BTreeMap<String, String>>;

/// Calls the activities of a run.
pub(super) struct Caller {
    pub cx: Context,
    limit_keys: LimitKeys,
}

/// A document that is stored once, for many calls of one activity.
pub(super) struct Shared {
    step: Step,
    /// The calls' key for their limit. It is empty if the key comes from each call's own half of the document.
    limit_key: String,
}

struct Progress {
    caller: Caller,
    known: Known,
    undos: Undos,
    /// See [`Plan::required_keys`].
    required_keys: BTreeMap<String, String>,
}

/// One activity of a step.
struct Work<'a> {
    activity: &'a str,
    item: Option<Json>,
    /// The only input that the activity gets, if its step has `input`.
    part: Option<Result<Json>>,
    /// Why the activity has no key for its limit, if it needs a key and has none.
    unkeyed: Option<Failure>,
}

/// A step's result, and the errors that did not fail the run.
#[derive(Default)]
struct Ended {
    result: Json,
    /// The errors, by the name of the activity or the number of the item.
    errors: BTreeMap<String, Failure>,
}

pub(super) async fn execute(cx: Context, current: Plan, limit_keys: LimitKeys, input: Json) -> Result<Json> {
    let plan: Plan = cx.record(Plan::RECORD, || current)?;
    cx.raise_format(plan.format());
    let (caller, known) = (Caller { cx: cx.clone(), limit_keys }, Known { input, ..Known::default() });
    let required_keys = if cx.format() >= STRICT_FORMAT { plan.required_keys } else { BTreeMap::new() };
    let mut progress = Progress { undos: Undos::new(&cx, plan.on_failure), caller, known, required_keys };
    let outcome = progress.forward(&plan.steps).await;
    let Progress { caller, known, undos, .. } = progress;
    match outcome {
        Ok(result) => {
            undos.discharge();
            Ok(result)
        }
        Err(cause) => cx.shield(undos.run(&caller, &known, &cause)).await.and(Err(cause)),
    }
}

impl Caller {
    pub fn is_strict(&self) -> bool {
        self.cx.format() >= STRICT_PLANS
    }

    pub fn shared(&self, activity: &str, document: &Json, step: Step) -> Shared {
        let limit_key = self.limit_keys.get(activity).map(|pointer| key_at(document, pointer));
        Shared { step, limit_key: limit_key.unwrap_or_default() }
    }

    pub fn call(&self, activity: &str, policy: Policy, shared: Option<&Shared>, own: Document<'_>) -> Call<Json> {
        let policy = Policy { document: true, shared: shared.map(|shared| shared.step), ..policy };
        self.cx.call_by_name(activity, policy, shared.map(|it| it.limit_key.clone()).unwrap_or_default(), &own)
    }
}

impl Progress {
    async fn forward(&mut self, steps: &[Planned]) -> Result<Json> {
        let (mut last, mut document) = (Json::default(), self.encode()?);
        for (index, step) in steps.iter().enumerate() {
            if self.skips(step, &document)? {
                last = Json::default();
                continue;
            }
            let ended = self.step(step, &document).await?;
            if index + 1 < steps.len() {
                document = self.keep(step, &ended)?;
            }
            last = ended.result;
        }
        Ok(last)
    }

    fn skips(&self, step: &Planned, document: &Json) -> Result<bool> {
        let Some(when) = &step.when else { return Ok(false) };
        if !self.caller.is_strict() {
            return Ok(!document.pointer(when).is_some_and(|value| is_true(&value)));
        }
        let condition = match self.caller.cx.format() {
            STRICT_FORMAT.. => Condition::exactly(document, when, step.on_missing),
            _ => Condition::leniently(document, when),
        };
        let condition = condition.map_err(|why| self.needing_restart(unworkable(step, "when", when, &why)))?;
        let Condition::Fails(found) = condition else { return Ok(false) };
        self.caller.cx.record_as(Event::SKIPPED, || format!("{}, since {when} {found}", step.name())).map(|_| true)
    }

    async fn step(&mut self, step: &Planned, document: &Json) -> Result<Ended> {
        let cx = self.caller.cx.clone();
        let work = match &step.does {
            Action::Sleep { delay_ms } => return cx.sleep(span(*delay_ms)).await.map(|()| Ended::default()),
            Action::Signal { name, expect, timeout_ms, continues } => {
                let result = self.signal(name, expect.as_ref(), timeout_ms.map(span), *continues).await?;
                return Ok(Ended { result, ..Ended::default() });
            }
            _ => self.work(step, document).map_err(|failure| self.needing_restart(failure))?,
        };
        let calls = self.begin(step, document, &work)?;
        let waits = calls.into_iter().map(|call| async {
            match async { call?.await }.await {
                Err(failure) if !step.continues || failure.is_cancelled() => Err(failure),
                outcome => Ok(outcome),
            }
        });
        let outcomes = cx.all(waits).await;
        self.undos.cut_short = outcomes.as_ref().is_err_and(|failure| failure.is_cancelled() || work.len() > 1);
        let (mut results, mut errors) = (Vec::new(), BTreeMap::new());
        for (index, (work, outcome)) in work.iter().zip(outcomes?).enumerate() {
            let name = || if work.item.is_some() { index.to_string() } else { work.activity.into() };
            errors.extend(outcome.clone().err().filter(|_| errors.len() < MAX_ERRORS).map(|error| (name(), error)));
            results.push(outcome.unwrap_or_default());
        }
        let result = match &step.does {
            Action::Each { .. } => encode(&results),
            Action::All(names) => encode(&names.iter().zip(results).collect::<BTreeMap<_, _>>()),
            _ => Ok(results.remove(0)),
        };
        Ok(Ended { result: result.map_err(|failure| self.needing_restart(failure))?, errors })
    }

    /// Lists the activities that a step runs. If one lacks its input or its limit key, and the step cannot go on after
    /// an error, this fails before any has begun.
    fn work<'a>(&self, step: &'a Planned, document: &Json) -> Result<Vec<Work<'a>>> {
        let part = |within: &Json, which: &str| {
            let pointer = step.input.as_ref()?;
            Some(require(within, pointer).map_err(|why| unworkable(step, "input", pointer, &format!("{which}{why}"))))
        };
        let mut work: Vec<_> = if let Action::Each { activity, over } = &step.does {
            let work = |(index, item): (usize, Json)| {
                let within = encode(&Document { item: Some(&item), ..Document::default() })?;
                Ok(Work {
                    activity,
                    part: part(&within, &format!("for item {index}, ")),
                    item: Some(item),
                    unkeyed: None,
                })
            };
            self.items(document, over)?.into_iter().enumerate().map(work).collect::<Result<_>>()?
        } else {
            let part = part(document, "");
            step.does
                .activities()
                .iter()
                .map(|activity| Work { activity, item: None, part: part.clone(), unkeyed: None })
                .collect()
        };
        self.look_for_keys(step, document, &mut work)?;
        let missing = work.iter().find_map(|work| work.part.clone().and_then(Result::err).or(work.unkeyed.clone()));
        missing.filter(|_| !step.continues).map_or(Ok(work), Err)
    }

    /// Marks each activity that lacks a key which its limit requires. An attempt with no key would be counted apart
    /// from the attempts that it belongs with, and so would break their limit.
    fn look_for_keys(&self, step: &Planned, document: &Json, work: &mut [Work<'_>]) -> Result<()> {
        // The items of an `each` share a document that may be large, so the document is searched only once.
        let mut in_document = BTreeMap::new();
        for (index, work) in work.iter_mut().enumerate() {
            let Some(pointer) = self.required_keys.get(work.activity) else { continue };
            let found = match (&work.part, &work.item) {
                (Some(Err(_)), _) => continue,
                (Some(Ok(part)), _) => require(&encode(&Known { input: part.clone(), ..Known::default() })?, pointer),
                (None, Some(item)) if pointer.starts_with("/item") => {
                    require(&encode(&Document { item: Some(item), ..Document::default() })?, pointer)
                }
                (None, _) => in_document.entry(pointer).or_insert_with(|| require(document, pointer)).clone(),
            };
            if let Err(why) = found {
                let which = if work.item.is_some() { format!("for item {index}, ") } else { String::new() };
                let remedy = format!("if it is optional, give the activity {} on_missing = \"share\"", work.activity);
                work.unkeyed = Some(unworkable(step, "limit_key", pointer, &format!("{which}{why} ({remedy})")));
            }
        }
        Ok(())
    }

    fn items(&self, document: &Json, over: &str) -> Result<Vec<Json>> {
        let refuse = |why: &str| Failure::new(kind::PAYLOAD, format_args!("each cannot go over {over}: {why}"));
        let list = require(document, over).map_err(|why| refuse(&why))?;
        let items: Vec<Json> = list.decode("list").map_err(|_| refuse("that is not a list"))?;
        let (count, bytes) = (items.len(), document.as_str().len());
        let largest = items.iter().map(|item| item.as_str().len()).max().unwrap_or(0);
        let too_large = bytes * count > MAX_EACH_BYTES || bytes + largest + ROOM_FOR_ERROR > Json::ROW_BYTES;
        let excess = match self.caller.is_strict() {
            true if count > MAX_ITEMS => format!("{count} items are over the limit of {MAX_ITEMS}"),
            false if too_large => format!("a document of {bytes} bytes for each of {count} items is over the limit"),
            _ => return Ok(items),
        };
        Err(refuse(&format!("{excess}: split them between runs")))
    }

    fn begin(&mut self, step: &Planned, document: &Json, work: &[Work<'_>]) -> Result<Vec<Result<Call<Json>>>> {
        let Self { caller, known, undos, .. } = self;
        let shared = match work.first() {
            Some(Work { activity, item: Some(_), part: None, .. }) if caller.is_strict() => {
                Some(caller.shared(activity, document, caller.cx.share(document)?))
            }
            _ => None,
        };
        let call = |Work { activity, item, part, unkeyed }: &Work<'_>| match (part.clone().transpose()?, unkeyed) {
            (_, Some(failure)) => Err(failure.clone()),
            (Some(part), None) => {
                Ok(caller.cx.call_by_name(activity, Policy { part: true, ..Policy::DEFAULT }, String::new(), &part))
            }
            (None, None) => {
                let own =
                    Document { known: shared.is_none().then_some(known), item: item.as_ref(), ..Document::default() };
                Ok(caller.call(activity, Policy::DEFAULT, shared.as_ref(), own))
            }
        };
        let calls: Vec<Result<Call<Json>>> = work.iter().map(call).collect();
        if let Some(activity) = &step.undo {
            let (together, by_name) = if let Action::All(_) = step.does { (work.len(), true) } else { (1, false) };
            for (work, calls) in work.chunks(together).zip(calls.chunks(together)) {
                let made = |(work, call): (&Work<'_>, &Result<Call<Json>>)| {
                    Some((by_name.then(|| work.activity.into()), call.as_ref().ok()?.step()?))
                };
                let (item, part) = (work[0].item.clone(), work[0].part.clone().and_then(Result::ok));
                let of = work.iter().zip(calls).filter_map(made).collect();
                undos.owe(Undo { activity: activity.clone(), item, part, of });
            }
        }
        Ok(calls)
    }

    async fn signal(
        &self,
        name: &str,
        expect: Option<&Json>,
        timeout: Option<Duration>,
        continues: bool,
    ) -> Result<Json> {
        let (cx, receive) = (&self.caller.cx, self.caller.cx.receive_by_name(name));
        let (payload, key) = match timeout {
            None => receive.await?,
            Some(limit) => match cx.timeout(limit, receive).await? {
                Some(received) => received,
                None if continues => return Ok(Json::default()),
                None => {
                    let late = format!("the signal {name:?} did not come within {}", humantime::format_duration(limit));
                    return Err(self.needing_restart(Failure::new(kind::TIMEOUT, late)));
                }
            },
        };
        let Some(expected) = expect.filter(|expected| !expected.means_the_same(&payload)) else { return Ok(payload) };
        let failure =
            Failure::new(kind::UNEXPECTED, format_args!("the signal {name:?} should be {expected}, but is {payload}"));
        if !self.caller.is_strict() || self.undos.has_work() {
            return Err(self.needing_restart(failure));
        }
        // No step follows this failure, so a retry of the run can go on from here, and wait for the next signal.
        cx.reject_signal(key, failure.clone());
        Err(failure)
    }

    /// Adds a step's result and errors to the document. If the document would then be too large to give to the undos,
    /// this fails and leaves it unchanged.
    fn keep(&mut self, step: &Planned, Ended { result, errors }: &Ended) -> Result<Json> {
        let before = (self.known.results.clone(), self.known.errors.clone());
        let mut add = || {
            match (&step.id, &step.does) {
                (Some(id), _) => drop(self.known.results.insert(id.clone(), result.clone())),
                (None, Action::All(_)) => {
                    self.known.results.append(&mut result.decode("result").map_err(Failure::invalid)?)
                }
                (None, _) => {}
            }
            match (&step.id, &step.does) {
                _ if errors.is_empty() => {}
                (Some(id), Action::All(_) | Action::Each { .. }) => {
                    self.known.errors.insert(id.clone(), encode(errors)?);
                }
                (id, _) => {
                    for (name, error) in errors {
                        self.known.errors.insert(id.as_ref().unwrap_or(name).clone(), encode(error)?);
                    }
                }
            }
            self.encode()
        };
        add().inspect_err(|_| (self.known.results, self.known.errors) = before)
    }

    fn encode(&self) -> Result<Json> {
        let document = encode(&self.known).map_err(|failure| self.needing_restart(failure))?;
        let beside = if self.caller.is_strict() { 0 } else { self.undos.largest_item() };
        let most = if self.caller.cx.format() >= STRICT_FORMAT { Json::MAX_BYTES } else { Json::ROW_BYTES };
        if document.as_str().len() + beside + ROOM_FOR_ERROR > most {
            let most = most >> 20;
            let message =
                format!("the input and the results together near the limit of {most} MiB: pass references instead");
            return Err(self.needing_restart(Failure::invalid(Invalid::TooLarge(message))));
        }
        Ok(document)
    }

    fn needing_restart(&self, failure: Failure) -> Failure {
        self.caller.cx.needing_restart(failure)
    }
}

fn unworkable(step: &Planned, key: &str, pointer: &str, why: &str) -> Failure {
    Failure::new(kind::PAYLOAD, format_args!("{key} = {pointer:?} cannot be worked out for {}: {why}", step.name()))
}

fn span(ms: i64) -> Duration {
    Duration::from_millis(ms.max(0) as u64)
}
