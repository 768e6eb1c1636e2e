//! The checks that the demo and the benchmark make on the runs in the database.

use std::collections::BTreeMap;

use durable_core::{
    error::Error,
    journal::{Event, Seq},
};

use crate::Operator;

/// The counts that an audit finds in one run's journal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Audit {
    /// Whether the journal ends with a result.
    pub completed: bool,
    /// The number of steps that were scheduled.
    pub steps: usize,
    /// The number of steps with no outcome.
    pub open_steps: usize,
    /// The number of steps with more than one outcome.
    pub doubled_steps: usize,
    /// The number of attempts that were repeated because their worker was lost.
    pub repeats: u32,
}

impl Operator {
    /// Returns the id of some run that does not begin with `prefix`, if there is such a run.
    pub async fn real_run(&self, prefix: &str) -> Result<Option<String>, Error> {
        Ok(self.store.first_and_last_id().await?.into_iter().find(|id| !id.starts_with(prefix)))
    }

    /// Reads a run's journal, which must be short enough to hold in memory.
    pub async fn audit(&self, id: &str) -> Result<Audit, Error> {
        let head = self.client.outcome(id).await?.head;
        let (mut audit, mut outcomes) = (Audit::default(), BTreeMap::new());
        for stored in self.store.stored_events(head.key, Seq::FIRST, i64::MAX).await? {
            let event = Event::decode(&stored.name, &stored.fields).map_err(|error| {
                Error::Internal(format!("event {} of run {id:?} cannot be read: {error}", stored.seq.0))
            })?;
            if let Some(step) = event.opens().or(event.closes()) {
                *outcomes.entry(step).or_insert(0) += usize::from(event.closes().is_some());
            }
            if let Event::ActivityCompleted { interruptions, .. } = event {
                audit.repeats += interruptions;
            }
            audit.completed = matches!(event, Event::ExecutionCompleted { .. });
        }
        let open_steps = outcomes.values().filter(|&&count| count == 0).count();
        let doubled_steps = outcomes.values().filter(|&&count| count > 1).count();
        Ok(Audit { steps: outcomes.len(), open_steps, doubled_steps, ..audit })
    }
}
