//! Checks going back to a step: earlier steps keep their outcomes, no replaced result is seen, and no undo is forgotten or
//! passed over.

use std::collections::BTreeSet;

use durable_core::journal::{Event, Json, RunKey, Step};

use super::{Judge, Records, ensure};
use crate::{
    plan::Label,
    program::{job_in, number_in},
};

/// A step of any kind.
pub(super) struct Made {
    /// The number by which the workflow knows the step.
    pub origin: Step,
    pub family: super::Family,
    /// The numbers that the step's result gave the workflow.
    pub gave: Vec<u64>,
}

impl Judge {
    /// Returns the steps of the latest run with this id.
    pub fn steps_of(&self, id: &str) -> Vec<Step> {
        let records = self.records();
        records
            .runs
            .values()
            .rfind(|run| run.id == id)
            .map(|run| run.made.keys().copied().collect())
            .unwrap_or_default()
    }
}

impl Records {
    /// Checks that an event neither repeats a step that has been kept, nor keeps a saga of which a step has been undone.
    pub(super) fn check_against_kept(&self, key: RunKey, event: &Event, saga: Option<Label>) -> Result<(), String> {
        let run = &self.runs[&key];
        let mut current = run.steps.iter().filter(|(_, it)| it.family == run.family);
        let found = match event {
            Event::ActivityScheduled(it) if it.succeeds.is_none() && run.has_gone_back => {
                let label = job_in(&it.input).label;
                current.find(|(_, it)| it.job.label == label)
            }
            _ => current.find(|(_, it)| saga.is_some() && it.job.saga == saga && it.was_undone),
        };
        found.map_or(Ok(()), |(step, _)| Err(format!("it went back past step {step}, and ignores what became of it")))
    }

    /// Gives the run a new family, to which the steps that are kept move.
    pub(super) fn go_back(&mut self, key: RunKey, to: Step, result: Option<&Json>) -> Result<(), String> {
        self.totals.rewinds += 1;
        let (new, run) = (self.new_family(), self.runs.get_mut(&key).unwrap());
        let (old, current, name) = (run.made[&to].family, run.family, run.name.clone());
        let from = if result.is_some() { to.next() } else { to };
        (run.family, run.has_gone_back) = (new, true);
        let mut kept = BTreeSet::new();
        for (&step, made) in &mut run.made {
            if made.origin >= to {
                run.given.retain(|number| !made.gave.contains(number));
                ensure(made.family != current || !self.around.shows_items_of(key, step), || {
                    format!("{name}: readers are not told to discard what step {step} streamed")
                })?;
            }
            if made.origin < from && made.family == old {
                made.family = new;
                kept.insert(step);
            }
        }
        if let Some(result) = result {
            let gave = result.decode("result").unwrap_or_else(|_| vec![number_in(result)]);
            run.given.extend(&gave);
            run.made.get_mut(&to).unwrap().gave = gave;
        }

        let mut undone_by_replaced = BTreeSet::<Label>::new();
        for (step, activity) in &mut run.steps {
            let (job, has_effects) = (&activity.job, !activity.effects.is_empty());
            if kept.contains(step) {
                activity.family = new;
                activity.effects.iter().for_each(|&index| self.effects[index].family = new);
                for &label in &job.undoes {
                    self.undoing.extend(self.undoing.contains(&(old, label)).then_some((new, label)));
                    let is_done = self.undone.contains(&(old, label)) || activity.origin == to;
                    self.undone.extend(is_done.then_some((new, label)));
                }
            } else if activity.family == current {
                let is_owed = job.saga.is_some_and(|saga| run.kept.values().all(|kept| *kept != saga))
                    && !self.undone.contains(&(current, job.label))
                    && !activity.was_undone;
                ensure(!has_effects || !is_owed, || format!("{name}: step {step} was replaced, and never undone"))?;
                undone_by_replaced.extend(job.undoes.iter().filter(|_| has_effects));
            }
        }
        for (_, activity) in run.steps.iter_mut().filter(|(step, _)| kept.contains(step)) {
            activity.was_undone |= undone_by_replaced.contains(&activity.job.label);
        }
        let stays = Vec::from_iter(kept.iter().map(|step| format!("{name}/{step}/")));
        for run in self.runs.values_mut().filter(|run| stays.iter().any(|it| format!("{}/", run.name).starts_with(it)))
        {
            run.ancestry.iter_mut().filter(|family| **family == old).for_each(|family| *family = new);
        }
        self.signals.deliver_again(key);
        Ok(())
    }
}
