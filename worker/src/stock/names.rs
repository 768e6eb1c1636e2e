//! Names that are probably misspelt, and what was probably meant.

use super::Plan;
use crate::{
    client::Client,
    error::Error,
    journal::{Seq, is_misspelling},
    rules::Head,
};

/// Suggests the nearest name if one is near, and otherwise lists a few.
pub(super) fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    let (shown, mut distinct): (String, _) = (name.chars().take(80).collect(), Vec::new());
    for known in known.iter().map(AsRef::as_ref) {
        distinct.extend((!distinct.contains(&known)).then_some(known));
    }
    let nearest = distinct.iter().map(|it| (strsim::osa_distance(&it.to_lowercase(), &shown.to_lowercase()), it)).min();
    match nearest {
        None => format!("there is no {what} {shown:?} here"),
        Some((distance, nearest)) if distance <= nearest.len().div_ceil(3).max(2) => {
            format!("there is no {what} {shown:?} here: did you mean {nearest:?}?")
        }
        Some(_) => {
            format!("there is no {what} {shown:?} here: use one of {}", distinct[..distinct.len().min(16)].join(", "))
        }
    }
}

/// These only advise, so they say nothing if the database cannot be read.
impl Client {
    /// A warning for the name of a workflow that no worker has ever had, unless none has had any.
    pub(crate) async fn doubt_workflow(&self, name: &str) -> Option<String> {
        self.doubt_workflow_beside(name, Vec::new()).await
    }

    /// The same for a program that has the `known` workflows itself, whether or not it has run as a worker.
    pub(crate) async fn doubt_workflow_beside(&self, name: &str, mut known: Vec<String>) -> Option<String> {
        self.store.registered([name].into()).await.ok().filter(|registered| registered.is_empty())?;
        known.extend(self.store.workflows().await.ok()?);
        let is_doubtful = !known.is_empty() && !known.iter().any(|known| known == name);
        is_doubtful.then(|| format!("no worker has had this workflow yet; {}", unknown("workflow", name, &known)))
    }

    /// A warning for a signal that no step of a run from `durable.toml` waits for, or that is nearly one that code waits for.
    pub(crate) async fn doubt_signal(&self, id: &str, name: &str) -> Option<String> {
        let run = self.outcome(id).await.ok()?.head;
        let is_near = |awaited: &String| is_misspelling(name, awaited);
        let (known, doubt) = match self.signals_of(&run).await.ok()? {
            Some(known) => (known, "no step of the run waits for this signal"),
            None if run.awaited.iter().any(is_near) => (run.awaited, "the run is not waiting for this signal"),
            None => return None,
        };
        (!known.iter().any(|known| known == name)).then(|| format!("{doubt}; {}", unknown("signal", name, &known)))
    }

    /// `None` for a workflow in code, which could wait for any.
    async fn signals_of(&self, run: &Head) -> Result<Option<Vec<String>>, Error> {
        let recorded = Plan::recorded(self.store.first_recorded(run).await?.as_slice());
        if recorded.is_some() || run.consumed != Seq::default() {
            return Ok(recorded.map(|plan| plan.signals()));
        }
        let declared =
            self.store.workers().await?.into_iter().filter_map(|mut it| it.declares.signals.remove(&*run.workflow));
        Ok(declared.reduce(|all, more| [all, more].concat()))
    }
}
