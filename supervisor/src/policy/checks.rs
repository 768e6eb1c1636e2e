//! Replays the live runs before a restart. A *check* replays them with the new code, and a *survey* with the accepted
//! code. A run that fails under both is no fault of the change, and is *excused*.
//!
//! A survey is made at the start, since an edit in place leaves nothing to survey later, and again when a check
//! objects.

use std::collections::BTreeSet;

use durable_protocol::{BadDeploy, Down, Fingerprint, Up};

use super::{Action, Cause, Check, ChildId, Code, Policy, Report};

/// The most excused runs that are remembered. Any further run that the accepted code cannot replay counts against a
/// deploy.
const MAX_EXCUSED: usize = 250_000;

/// The child that is replaying the live runs, for a check or a survey.
pub(super) struct Checker {
    id: ChildId,
    task: Task,
}

enum Task {
    FirstSurvey {
        check_waits: bool,
    },
    Check(Findings),
    /// A survey that decides whether a check's objection stands. It holds the findings of that check.
    Survey(Findings),
}

/// What a check has found so far.
#[derive(Default)]
struct Findings {
    code: Option<Fingerprint>,
    excused: BTreeSet<String>,
    /// The first run that was not excused.
    blamed: Option<String>,
    objection: Option<BadDeploy>,
    follows_survey: bool,
}

impl Policy {
    pub(super) fn survey_at_start(&mut self) {
        if self.spec.check == Check::Refuse && self.excused.is_none() {
            self.excused = Some(BTreeSet::new());
            self.start_checker(Task::FirstSurvey { check_waits: false });
        }
    }

    pub(super) fn begin_check(&mut self) {
        self.actions.push(Action::Report(Report::CheckBegan));
        if let Some(Checker { task: Task::FirstSurvey { check_waits }, .. }) = &mut self.checker {
            *check_waits = true;
            return;
        }
        if let Some(Checker { id, .. }) = self.checker.take() {
            self.kill(id, Cause::Roll, None);
        }
        self.start_checker(Task::Check(Findings::default()));
    }

    fn start_checker(&mut self, task: Task) {
        let slot = self.slots.len() - 1;
        let id = match task {
            Task::Check(_) if self.spec.check == Check::Refuse => self.spawn_on(slot, Code::Candidate),
            _ => self.spawn(slot),
        };
        self.checker = Some(Checker { id, task });
    }

    pub(super) fn heard_from_checker(&mut self, id: ChildId, frame: Up) {
        let Some(checker) = self.checker.as_mut().filter(|checker| checker.id == id) else { return };
        let excused = self.excused.get_or_insert_default();
        match (&mut checker.task, frame) {
            (Task::Check(findings), Up::Loaded(code)) => findings.code = Some(code),
            (Task::Check(findings), Up::WouldStall(bad)) => findings.objection = Some(bad),
            (Task::Check(findings), Up::CannotReplay { run }) => {
                self.actions.push(Action::Send(id, Down::Excused(excused.contains(&run))));
                if excused.contains(&run) {
                    findings.excused.insert(run);
                } else {
                    findings.blamed.get_or_insert(run);
                }
            }
            (_, Up::Loaded(code)) => self.loaded_code(id, code),
            // Frames can still come from a survey that was killed for loading other code, and they excuse no run.
            (_, Up::CannotReplay { run }) if self.children.get(&id).is_some_and(|child| child.cause.is_none()) => {
                if excused.len() < MAX_EXCUSED {
                    excused.insert(run);
                }
                self.actions.push(Action::Send(id, Down::Excused(true)));
            }
            _ => {}
        }
    }

    /// Handles the exit of the child that ran a check or a survey. A check has a `failure` unless the code agrees with
    /// every run.
    pub(super) fn checked(&mut self, id: ChildId, failure: Option<String>) {
        let Some(Checker { task, .. }) = self.checker.take_if(|checker| checker.id == id) else { return };
        match task {
            Task::FirstSurvey { check_waits: false } => {}
            Task::FirstSurvey { check_waits: true } => self.start_checker(Task::Check(Findings::default())),
            // A failure to check is ignored, since the restart itself will report why the code cannot start.
            Task::Check(findings) if self.spec.check == Check::Warn => {
                self.judge(findings.objection);
                self.begin_roll();
            }
            Task::Check(findings) if self.needs_survey(&findings) => self.start_checker(Task::Survey(findings)),
            // The check gave up soon after the run that the survey has excused, so the check has to begin again.
            Task::Survey(findings) if self.is_excused(findings.blamed.as_ref()) => {
                self.start_checker(Task::Check(Findings { follows_survey: true, ..Findings::default() }));
            }
            Task::Check(findings) | Task::Survey(findings) => self.conclude(findings, failure),
        }
    }

    /// Whether a check's objection calls for a survey. If the checked code has the accepted fingerprint, a survey would
    /// load the very files that were checked, and excuse everything.
    fn needs_survey(&self, findings: &Findings) -> bool {
        let is_other_code = findings.code.is_some_and(|code| !self.admission.is_accepted(code));
        findings.objection.is_some() && is_other_code && !findings.follows_survey
    }

    fn is_excused(&self, run: Option<&String>) -> bool {
        self.excused.as_ref().zip(run).is_some_and(|(excused, run)| excused.contains(run))
    }

    fn conclude(&mut self, findings: Findings, failure: Option<String>) {
        let (run, why) = match (findings.objection, failure) {
            (Some(BadDeploy { run, message }), _) => {
                self.refuse(findings.code);
                (run, message)
            }
            (None, Some(why)) => (None, format!("the new code could not be checked, since {why}")),
            (None, None) => {
                self.excused = Some(findings.excused);
                self.accept(findings.code);
                self.judge(None);
                return self.begin_roll();
            }
        };
        let message = format!("the restart was refused, so workers run only the accepted code: {why}");
        self.judge(Some(BadDeploy { run, message }));
    }
}
