//! Holds the soak's ledger against what its runs should have done.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::{Mark, scenario::Expected};

/// What was counted on the way. All that was checked has held.
#[derive(Default)]
pub struct Judged {
    /// Attempts beyond the one that each job needed.
    pub repeats: usize,
    /// The undos that had an effect to follow.
    pub undos: usize,
}

pub fn judge_ledger(marks: Vec<Mark>, expected: Vec<Expected>) -> Judged {
    let mut jobs = HashMap::<String, Vec<Mark>>::new();
    marks.into_iter().for_each(|mark| jobs.entry(mark.label.clone()).or_default().push(mark));
    let mut keys = BTreeMap::new();
    for (label, mark) in jobs.iter().flat_map(|(label, marks)| marks.iter().map(move |mark| (label, mark))) {
        assert!(
            *keys.entry(&mark.key).or_insert(label) == label && mark.key == jobs[label][0].key,
            "{label} has no one key of its own"
        );
    }
    let mut judged = Judged::default();
    for Expected { done, at_most_once, apart, undone } in expected {
        let marks_of = |label: &String| jobs.get(label).map_or(&[][..], Vec::as_slice);
        let once = at_most_once.as_ref().map(marks_of);
        assert!(once.is_none_or(|marks| starts(marks) <= 1), "an at-most-once job ran twice: {once:?}");
        if let Some(marks) = apart.as_ref().map(marks_of) {
            assert!(effects(marks).is_sorted_by(|a, b| a.1 <= b.0), "a job overlapped itself: {marks:?}");
        }
        let mut earlier_undo_ended = 0.0;
        for (job, undo) in undone.iter().map(|(job, undo)| (marks_of(job), marks_of(undo))) {
            let Some(job_ended) = effects(job).into_iter().map(|(_, end)| end).reduce(f64::max) else { continue };
            let undo_began = undo.first().unwrap_or_else(|| panic!("a job was not undone: {job:?}")).at;
            assert!(job_ended < undo_began, "an undo began while its job was running: {job:?} {undo:?}");
            assert!(earlier_undo_ended < undo_began, "an undo began before the one before it had ended: {undo:?}");
            earlier_undo_ended = end(undo);
            judged.undos += 1;
        }
        let mut earlier_ended = 0.0;
        for label in done {
            let marks = jobs.remove(&label).unwrap_or_else(|| panic!("{label} never ran"));
            assert!(marks[0].at >= earlier_ended, "{label} began before the job before it had ended");
            earlier_ended = end(&marks);
            judged.repeats +=
                starts(&marks).saturating_sub(marks.iter().map(|mark| mark.attempt as usize).max().unwrap_or(0));
        }
        for label in undone.into_iter().flat_map(<[_; 2]>::from).chain(at_most_once) {
            jobs.remove(&label);
        }
    }
    jobs.retain(|label, _| !label.ends_with("/aside") && !label.starts_with('{'));
    assert!(jobs.is_empty(), "jobs ran that should not have: {:?}", jobs.keys().take(5).collect::<Vec<_>>());
    judged
}

fn starts(marks: &[Mark]) -> usize {
    marks.iter().filter(|mark| mark.what == "start" || mark.what == "resume").count()
}

fn end(marks: &[Mark]) -> f64 {
    marks.iter().find(|mark| mark.what == "end").unwrap_or_else(|| panic!("a job never ended: {marks:?}")).at
}

/// When each of a job's effects began and ended, in order. One whose worker was killed is known only to have begun.
fn effects(marks: &[Mark]) -> Vec<(f64, f64)> {
    let (mut effects, mut open) = (Vec::new(), HashMap::<_, VecDeque<_>>::new());
    for mark in marks {
        let open = open.entry(mark.pid).or_default();
        match &*mark.what {
            "effect begins" => open.push_back(mark.at),
            "effect ends" => effects.extend(open.pop_front().map(|began| (began, mark.at))),
            _ => {}
        }
    }
    effects.extend(open.into_values().flatten().map(|began| (began, began)));
    effects.sort_by(|a, b| a.0.total_cmp(&b.0));
    effects
}
