//! The seeds that CI plays, and the entry point of `tests/simulate`.

use std::{
    num::NonZero,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use durable_core::journal::duration;
use durable_store::{Retry, simulated::Kind};
use tokio::time::Instant;
use tracing::Level;

use super::{
    check,
    faults::Fault,
    judge::Totals,
    plan::{self, Shape},
    program::Build,
    scenario::Scenario,
    simulate,
    users::Act,
};

const FIXED_SEEDS: &str = "0..60";

/// Plays seeds on every core, until the seeds or the time run out, or `most_failures` have failed. Returns how many
/// passed, their totals, and a report for each failure.
fn play(seeds: std::ops::Range<u64>, time: Duration, most_failures: usize) -> (u64, Totals, Vec<String>) {
    let (next, began, found) =
        (AtomicU64::new(seeds.start), Instant::now(), Mutex::new((0, Totals::default(), vec![])));
    let goes_on = || began.elapsed() < time && found.lock().unwrap().2.len() < most_failures;
    thread::scope(|threads| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            let player = || {
                while let Some(seed) = Some(next.fetch_add(1, Relaxed)).filter(|seed| seeds.contains(seed) && goes_on())
                {
                    let outcome = check(seed, |_| {});
                    let (passed, all, failures) = &mut *found.lock().unwrap();
                    match outcome {
                        Ok(Totals { runs, effects, undos, reaps, eager_starts, told, rewinds }) => {
                            all.rewinds += rewinds;
                            *passed += 1;
                            (all.runs, all.effects) = (all.runs + runs, all.effects + effects);
                            (all.undos, all.reaps) = (all.undos + undos, all.reaps + reaps);
                            (all.eager_starts, all.told) = (all.eager_starts + eager_starts, all.told + told);
                        }
                        Err(report) => failures.push(report),
                    }
                }
            };
            threads.spawn(player);
        }
    });
    found.into_inner().unwrap()
}

/// `tests/simulate` asks for other seeds through the environment.
#[test]
fn seeds_keep_every_promise() {
    let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let asked = setting("DURABLE_SIMULATE");
    let level = setting("DURABLE_LOG").filter(|_| asked.is_some());
    let level = level.map(|level| level.parse().expect("set DURABLE_LOG to info, debug or trace"));
    let most_failures = setting("DURABLE_SIMULATE_FAILURES")
        .map_or(1, |most| most.parse::<NonZero<_>>().expect("set DURABLE_SIMULATE_FAILURES to 1 or more").get());
    let Some((first, end)) = asked.as_deref().unwrap_or(FIXED_SEEDS).split_once("..") else {
        let (outcome, trace) = simulate(asked.unwrap().parse().unwrap(), |_| {}, level.or(Some(Level::INFO)));
        println!("{trace}");
        return println!("It passed: {:?}", outcome.unwrap_or_else(|broken| panic!("It failed: {}", broken.what)));
    };
    let seeds = first.parse().unwrap()..if end.is_empty() { u64::MAX / 2 } else { end.parse().unwrap() };
    let time = setting("DURABLE_SIMULATE_FOR").map_or(Duration::MAX, |time| duration(&time).unwrap());
    let (passed, totals, failures) = play(seeds, time, most_failures);
    failures.iter().for_each(|report| println!("{report}\n"));
    println!("{passed} seeds passed, and {} failed: {totals:?}", failures.len());
    assert!(failures.is_empty());
    assert!(passed > 0, "no seed was played: END must be above FIRST, and TIME above 0");
    // Low totals would mean that the fixed seeds no longer exercise the engine.
    let Totals { runs, effects, undos, reaps, eager_starts, told, rewinds } = totals;
    assert!(
        asked.is_some()
            || [runs / 20, effects / 20, undos, reaps, eager_starts, told * 2, rewinds]
                .iter()
                .all(|&count| count > passed)
    );
}

#[test]
fn a_seed_gives_the_same_trace_twice() {
    for seed in 1..4 {
        // At this level the trace includes every SQL statement.
        let trace = |seed| simulate(seed, |_| {}, Some(Level::TRACE)).1;
        let (first, second) = (trace(seed), trace(seed));
        assert!(first.contains("COMMIT") && first.contains("effect of step"));
        assert_eq!(first.lines().zip(second.lines()).find(|(first, second)| first != second), None);
        assert_eq!(first.len(), second.len());
    }
}

#[test]
fn a_broken_promise_is_reported_with_its_seed_and_its_story() {
    let careless =
        |it: &mut Scenario| (it.kind, it.never_syncs, it.faults) = (Kind::Server, true, vec![Fault::DatabaseCrashes]);
    let (seed, report) = (0..20).find_map(|seed| Some((seed, check(seed, careless).err()?))).unwrap();
    for part in ["FAULT: the database crashes", "BROKEN", "a crash lost", &format!("tests/simulate {seed}")] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
}

#[test]
fn signals_that_come_as_runs_end_are_received_or_passed_on_or_reported() {
    for seed in 0..6 {
        let acts = |it: &mut Scenario| it.acts = vec![Act::SignalWithStart, Act::SignalWithStart, Act::Signal];
        check(seed, acts).unwrap_or_else(|report| panic!("{report}"));
    }
}

#[test]
fn runs_go_back_to_their_steps_amid_children_timers_signals_and_sagas() {
    let acts = |it: &mut Scenario| {
        it.acts = vec![Act::GoBack, Act::GoBack, Act::GoBack, Act::Signal, Act::Cancel, Act::Retry(Retry::FromFailure)];
        let shapes = &[Shape::Seq, Shape::All, Shape::Child, Shape::Timeout, Shape::Wait, Shape::Saga, Shape::Race];
        it.focus = Some((shapes, &[plan::Kind::Plain, plan::Kind::Plain, plan::Kind::AtMostOnce]));
    };
    let rewinds = (0..6).map(|seed| check(seed, acts).unwrap_or_else(|report| panic!("{report}")).rewinds);
    assert!(rewinds.sum::<u64>() > 30);
}

/// Seeds that have found a bug. Each test narrows its scenario to what matters, so that it is likely to meet the same
/// order of events after the engine has changed.
mod found {
    use super::*;

    fn keep(seeds: [u64; 3], narrow: fn(&mut Scenario)) {
        for seed in seeds {
            if let Err(report) = check(seed, narrow) {
                panic!("{report}")
            }
        }
    }

    #[test]
    fn a_loss_of_power_skips_no_undo() {
        keep([11, 23, 49], |it| {
            (it.kind, it.faults, it.fault_rates.breaks, it.runs) = (Kind::File, vec![Fault::DatabaseCrashes], 0.0, 30);
            it.focus = Some((&[Shape::Saga], &[plan::Kind::Hurried]));
        });
    }

    #[test]
    fn a_timer_whose_commit_fails_is_not_overtaken() {
        keep([4, 22, 32], |it| {
            (it.kind, it.faults, it.fault_rates.breaks, it.acts) =
                (Kind::Server, vec![Fault::Kill], 0.008, vec![Act::Signal]);
            it.focus = Some((&[Shape::Sleep], &[plan::Kind::Plain]));
        });
    }

    #[test]
    fn a_signal_does_not_hurry_the_failure_of_a_straggler() {
        keep([6, 25, 82], |it| {
            it.acts = vec![Act::Signal, Act::Retry(Retry::FromFailure)];
            it.focus = Some((&[Shape::All, Shape::Child], &[plan::Kind::CommandAtMostOnce]));
        });
    }

    #[test]
    fn a_lock_that_drops_as_a_worker_starts_is_not_blamed_on_its_url() {
        keep([123, 154, 258], |it| {
            (it.kind, it.faults, it.runs) =
                (Kind::Server, vec![Fault::Kill, Fault::Freeze, Fault::ConnectionBreaks], 10)
        });
    }

    #[test]
    fn a_mark_from_before_a_run_began_afresh_does_not_strand_it() {
        keep([53, 76, 181], |it| {
            (it.builds, it.faults) = (vec![Build::Old, Build::New], vec![Fault::Deploy]);
            it.acts = vec![Act::Terminate, Act::Retry(Retry::FromStart)];
            it.focus = Some((&[Shape::Changed, Shape::Seq], &[plan::Kind::Plain]));
        });
    }

    #[test]
    fn a_stalled_step_keeps_its_cause_through_a_rollback() {
        keep([1, 2, 6], |it| {
            (it.builds, it.faults, it.acts) = (vec![Build::Old, Build::New], vec![Fault::Deploy], vec![Act::Query]);
            it.focus = Some((&[Shape::Changed, Shape::All], &[plan::Kind::Stalling]));
        });
    }

    #[test]
    fn a_fleet_is_not_at_rest_while_a_dead_hosts_lock_lingers() {
        keep([416, 1202, 1997], |it| {
            (it.kind, it.faults, it.runs) = (Kind::ServerWithoutNotify, vec![Fault::HostDies, Fault::ChosenCut], 10);
            (it.lease, it.fault_rates.breaks) = (Duration::from_secs(6), 0.0);
        });
    }
}
