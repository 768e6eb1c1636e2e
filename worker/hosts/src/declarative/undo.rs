//! Runs the undos and the `on_failure` of a failed workflow of `durable.toml`. As in the executor, the steps that this
//! code makes are a released format.

use std::{collections::BTreeMap, time::Duration};

use durable_core::{
    journal::{Failure, Json, Policy, Step, kind},
    workflow::{Context, Result},
};
use serde::Serialize;

use super::{
    document::{Document, Known, encode},
    executor::Caller,
};

/// In a run of format 1, how long undos wait for the commands that were cut short.
const LET_COMMANDS_DIE: Duration = Duration::from_secs(4);

pub(super) struct Undos {
    cx: Context,
    owed: Vec<Undo>,
    on_failure: Option<String>,
    /// Whether commands were still running when the run failed.
    pub cut_short: bool,
}

pub(super) struct Undo {
    pub activity: String,
    pub item: Option<Json>,
    /// The part of the document that the undone step picked with `input`.
    pub part: Option<Json>,
    /// The steps that this undo reverses. The steps of an `all` each have their activity's name.
    pub of: Vec<(Option<String>, Step)>,
}

impl Undos {
    pub fn new(cx: &Context, on_failure: Option<String>) -> Self {
        cx.set_on_failure(on_failure.as_deref());
        Self { cx: cx.clone(), owed: Vec::new(), on_failure, cut_short: false }
    }

    pub fn owe(&mut self, undo: Undo) {
        self.cx.owe_undo(&undo.activity, undo.last_step());
        for (_, step) in &undo.of {
            self.cx.keep_result(*step);
        }
        self.owed.push(undo);
    }

    /// Whether any undo or `on_failure` would run if the run failed at this point.
    pub fn has_work(&self) -> bool {
        !self.owed.is_empty() || self.on_failure.is_some()
    }

    pub fn largest_item(&self) -> usize {
        self.owed.iter().filter_map(|undo| Some(undo.item.as_ref()?.as_str().len())).max().unwrap_or(0)
    }

    pub fn discharge(self) {
        for undo in &self.owed {
            self.cx.discharge_undo(&undo.activity, undo.last_step());
        }
    }

    /// Runs the undos, latest first, and then `on_failure`. Any failure of an undo stalls the run, so this returns an
    /// error only if the run is over anyway.
    pub async fn run(self, caller: &Caller, known: &Known, cause: &Failure) -> Result<()> {
        let Self { cx, mut owed, on_failure, cut_short } = self;
        cx.begin_to_compensate();
        let from = owed.iter().flat_map(|undo| &undo.of).map(|(_, step)| *step).min();
        if cx.has_safe_undos() && !owed.is_empty() {
            cx.settled_for_undos(from).await?;
            let needless = |undo: &mut Undo| !undo.of.iter().any(|(_, step)| cx.may_have_attempted(*step));
            owed.extract_if(.., needless).for_each(|undo| cx.discharge_undo(&undo.activity, undo.last_step()));
        } else if cut_short && !owed.is_empty() {
            cx.sleep(LET_COMMANDS_DIE).await?;
        }
        let (whole, mut shares) = (Document { error: Some(cause), ..known.document() }, BTreeMap::new());
        let is_shared = |undo: &Undo| caller.is_strict() && undo.item.is_some() && undo.part.is_none();
        if owed.iter().any(is_shared) {
            let document = encode(&whole)?;
            let step = cx.share(&document)?;
            for Undo { activity, .. } in owed.iter().filter(|undo| is_shared(undo)) {
                shares.entry(activity).or_insert_with(|| caller.shared(activity, &document, step));
            }
        }
        for undo in owed.iter().rev() {
            let narrow = undo.part.clone().map(|input| Known { input, ..Known::default() });
            let shared = shares.get(&undo.activity).filter(|_| is_shared(undo));
            let base = if shared.is_some() {
                Document::default()
            } else {
                Document { known: narrow.as_ref().or(whole.known), ..whole }
            };
            let (result, key) =
                (undo.gather(|step| cx.result_of(step)), undo.gather(|step| Some(cx.idempotency_key(step))));
            let item = undo.item.as_ref().filter(|_| narrow.is_none());
            let own = Document { item, result: result.as_ref(), key: key.as_ref(), ..base };
            // If the result makes the document too large, an undo without the result is better than no undo.
            let own = if encode(&own).is_ok() { own } else { Document { result: None, ..own } };
            cx.begin_undo(from);
            caller.call(&undo.activity, Policy { stall_on_failure: true, ..Policy::DEFAULT }, shared, own).await?;
            cx.discharge_undo(&undo.activity, undo.last_step());
        }
        cx.set_on_failure(None);
        if let Some(activity) = on_failure.filter(|_| cause.kind() != kind::CANCELLED) {
            // A failure of `on_failure` is in the journal, and must not replace the run's own failure.
            caller.call(&activity, Policy::DEFAULT, None, whole).await.ok();
        }
        Ok(())
    }
}

impl Undo {
    fn last_step(&self) -> Step {
        self.of.iter().map(|(_, step)| *step).max().unwrap_or(Step::RUN)
    }

    /// Applies `of` to the undone step. For an `all`, returns an object with a value under each activity's name.
    fn gather<T: Serialize>(&self, of: impl Fn(Step) -> Option<T>) -> Option<Json> {
        if let [(None, step)] = self.of[..] {
            return encode(&of(step)?).ok();
        }
        let named = self.of.iter().filter_map(|(name, step)| Some((name.as_ref()?, of(*step)?)));
        encode(&named.collect::<BTreeMap<_, _>>()).ok()
    }
}
