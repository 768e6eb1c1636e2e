//! Puts what going back to a step would do into words.

use durable_core::rules::{ReplacedStep, RetryPlan};

/// How many steps are listed one by one.
const FEW: usize = 20;

/// Returns the lines that say what a plan does. With `by_hand`, its step is given a result.
pub fn plan_in_words(RetryPlan { from_step, steps, signals, .. }: &RetryPlan, by_hand: bool) -> Vec<String> {
    let (earlier, later) = steps.split_at(steps.partition_point(|step| step.is_earlier));
    let mut lines = vec![format!("The steps before step {from_step} keep their outcomes.")];
    let (given, later) = later.split_at(usize::from(by_hand).min(later.len()));
    let groups = [
        ("This step gets your result, and is not run again:", given),
        (
            "These steps are replaced. Whatever the workflow asks for again is done again, with new idempotency keys:",
            later,
        ),
        ("These earlier steps were still under way then, and begin again:", earlier),
    ];
    for (heading, steps) in groups.into_iter().filter(|(_, steps)| !steps.is_empty()) {
        lines.push(heading.into());
        lines.extend(steps.iter().take(FEW).map(step_in_words));
        if steps.len() > FEW {
            lines.push(format!("  and {} more", steps.len() - FEW));
        }
    }
    if !signals.is_empty() {
        lines.push(format!("These signals came after that step, and are delivered again: {}.", signals.join(", ")));
    }
    lines
}

fn step_in_words(ReplacedStep { step, kind, name, status, .. }: &ReplacedStep) -> String {
    let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let status = if *status == "open" { "not ended, and is stopped" } else { status };
    format!("  step {step}: the {kind}{name} ({status})")
}
