//! Tests the policy with tables: at each time an event goes in, and the listed actions must come out. No process is
//! involved.

use durable_protocol::{Admit, Heartbeat, Offer};

use super::*;

const SECOND: Duration = Duration::from_secs(1);

fn spec(journal: usize, activity: usize) -> FleetSpec {
    FleetSpec {
        ui: false,
        journal,
        activity,
        most_activity: activity,
        check: Check::Off,
        grace: 25 * SECOND,
        hang_timeout: 16 * SECOND,
        max_memory: Some(100),
        chaos_test: ChaosTestSpec::default(),
        measure_queues: false,
    }
}

/// Runs the policy through the rows. Each row is a time in milliseconds, an event, and the actions that must follow,
/// with `; ` between them.
#[track_caller]
fn check(spec: FleetSpec, rows: &[&[(u64, &str, &str)]]) {
    let start = Instant::now();
    let mut policy = Policy::new(spec, start, SystemTime::UNIX_EPOCH);
    for (ms, event, expected) in rows.concat() {
        let actions = policy.handle(parse(event), start + Duration::from_millis(ms));
        assert_eq!(
            actions.iter().filter_map(show).collect::<Vec<_>>().join("; "),
            expected,
            "after {event:?} at {ms} ms"
        );
    }
}

fn parse(event: &str) -> Event {
    let words: Vec<_> = event.splitn(3, ' ').collect();
    let Ok(number) = words[0].parse() else { return words[0].parse().map_or(Event::Tick, Event::Signal) };
    let (id, rest) = (ChildId(number), words.get(2).copied().unwrap_or_default());
    match words[1] {
        "greets" => Event::Greeted(id),
        "ready" => Event::Heard(id, Up::Ready { session: number as i64 * 10 }),
        "waiting" => Event::Heard(id, Up::Waiting),
        "beats" => Event::Heard(id, Up::Heartbeat(Heartbeat::default())),
        "idle" => Event::Heard(id, Up::Idle),
        "drains" => Event::Heard(id, Up::Draining),
        "enqueues" => Event::Heard(id, Up::Enqueued(if rest == "journal" { Role::Journal } else { Role::Activity })),
        "fails" => Event::Heard(id, Up::Failed { message: rest.into() }),
        "garbles" => Event::Garbled(id, "noise".into()),
        "missing" => Event::NotSpawned(id, "no such file".into()),
        "uses" => Event::Measured(id, rest.parse().unwrap()),
        "exits" => Event::Exited(id, Exit::Code(rest.parse().unwrap())),
        "killed" => Event::Exited(id, Exit::Signal(9)),
        "is" => {
            let (percent, lacking) = rest.split_once("% busy, lacking ").unwrap();
            Event::Heard(id, Up::Load { percent: percent.parse().unwrap(), lacking: lacking.parse().unwrap() })
        }
        "objects" => Event::Heard(id, Up::WouldStall(BadDeploy { run: Some(rest.into()), message: rest.into() })),
        "loads" => Event::Heard(id, Up::Loaded(Fingerprint { program: 0, files: rest.parse().unwrap() })),
        "finds" => Event::Heard(id, Up::Held(Fingerprint { program: 0, files: rest.parse().unwrap() })),
        "misreplays" => Event::Heard(id, Up::CannotReplay { run: rest.into() }),
        "gone" => Event::Gone(id),
        "listens" => Event::Heard(id, Up::Listening),
        "offers" => Event::Heard(id, Up::Offer(Offer { number: 1, expires: SECOND, runs: Vec::new() })),
        "accepts" => {
            let reply = OfferReply { number: 1, stored: vec![true] };
            Event::Heard(id, Up::Accepted { reply, is_busy: rest == "busily" })
        }
        "finishes" => Event::Heard(id, Up::Finished(vec![7])),
        other => panic!("no event is called {other}"),
    }
}

fn show(action: &Action) -> Option<String> {
    Some(match action {
        Action::Spawn(id, ChildKind::Check, Code::Accepted(_)) => format!("spawn {} survey", id.0),
        Action::Spawn(id, role, Code::Accepted(Admit::Only(code))) => {
            format!("spawn {} {role} on {}", id.0, code.files)
        }
        Action::Spawn(id, role, Code::Accepted(Admit::Nothing)) => format!("spawn {} {role} on nothing", id.0),
        Action::Accept => "accept".into(),
        Action::Send(id, Down::Excused(excused)) => format!("{} {}", if *excused { "excuse" } else { "blame" }, id.0),
        Action::Send(id, Down::BarInterpreters) => format!("bar {}", id.0),
        Action::Report(Report::Held(..)) => "held".into(),
        Action::Spawn(id, role, _) => format!("spawn {} {role}", id.0),
        Action::Send(id, Down::Wake) => format!("wake {}", id.0),
        Action::Send(id, Down::Offer(_)) => format!("offer to {}", id.0),
        Action::Send(id, Down::Accepted(reply)) => format!("tell {} of {} stored", id.0, reply.stored.len()),
        Action::Send(id, Down::Finished(_)) => format!("tell {} of an ending", id.0),
        Action::Send(id, Down::Drain) => format!("drain {}", id.0),
        Action::Send(ChildId(id), Down::Exited(ExitReport { session, announced, gone, stand_by })) => {
            let hold = if *stand_by { format!("hold {id}; ") } else { String::new() };
            match gone {
                true => format!("{hold}tell {id} that {session} is gone"),
                false => format!("{hold}tell {id} of {session}{}", if *announced { " announced" } else { "" }),
            }
        }
        Action::Send(id, Down::Deploy(Some(BadDeploy { run: Some(run), .. }))) => format!("tell {} of {run}", id.0),
        Action::Report(Report::Scaled { to, .. }) => format!("scale to {to}"),
        Action::Send(..)
        | Action::Report(Report::Stopping | Report::CheckBegan | Report::RollBegan | Report::GraceOver(_)) => {
            return None;
        }
        Action::Report(Report::Picked(..) | Report::Harmed { .. }) => return None,
        Action::Signal(id, signal) => format!("{signal} {}", id.0),
        Action::Kill(id) => format!("kill {}", id.0),
        Action::Report(Report::Replaced { cause, delay, .. }) => format!("{} {}ms", cause.as_str(), delay.as_millis()),
        Action::Report(Report::RollEnded) => "rolled".into(),
        Action::Report(Report::BadDeploy(message)) => {
            format!(
                "abandoned: {}",
                ["serving: ", "accepted code: "]
                    .iter()
                    .find_map(|it| message.split_once(it))
                    .map_or(&**message, |it| it.1)
            )
        }
        Action::Finish(Ok(())) => "exit 0".into(),
        Action::Finish(Err(failure)) => format!("exit {}: {}", failure.code, failure.message.split(':').next()?),
    })
}

const ONE: &[(u64, &str, &str)] = &[(0, "tick", "spawn 1 journal")];
const ONE_READY: &[(u64, &str, &str)] = &[ONE[0], (0, "1 greets", ""), (0, "1 ready", "")];
const TWO_READY: &[(u64, &str, &str)] = &[
    (0, "tick", "spawn 1 journal; spawn 2 activity"),
    (0, "1 greets", ""),
    (0, "2 greets", ""),
    (0, "1 ready", ""),
    (0, "2 ready", ""),
];

#[test]
fn a_killed_child_is_replaced_at_once_however_often_and_the_survivors_are_told() {
    check(
        spec(1, 1),
        &[
            TWO_READY,
            &[
                (10, "2 killed", "tell 1 of 20; signalled 0ms; spawn 3 activity; tell 3 of 20"),
                (20, "3 ready", ""),
                (30, "3 killed", "tell 1 of 30; signalled 0ms; spawn 4 activity; tell 4 of 20; tell 4 of 30"),
            ],
        ],
    );
}

#[test]
fn an_idle_survivor_reaps_while_the_others_and_the_replacement_stand_by() {
    check(
        spec(1, 2),
        &[&[
            (0, "tick", "spawn 1 journal; spawn 2 activity; spawn 3 activity"),
            (0, "1 ready", ""),
            (0, "2 ready", ""),
            (0, "3 ready", ""),
            (0, "2 idle", ""),
            (0, "1 idle", ""),
            (10, "3 killed", "hold 1; tell 1 of 30; tell 2 of 30; signalled 0ms"),
            (34, "tick", ""),
            (35, "tick", "spawn 4 activity; tell 4 of 30"),
        ]],
    );
}

#[test]
fn a_crash_loop_backs_off_up_to_a_cap_and_a_healthy_child_ends_it() {
    check(
        spec(1, 0),
        &[
            ONE,
            &[
                (0, "1 exits 1", "exited 0ms; spawn 2 journal"),
                (0, "2 exits 1", "exited 100ms"),
                (99, "tick", ""),
                (100, "tick", "spawn 3 journal"),
                (100, "3 exits 1", "exited 200ms"),
                (300, "tick", "spawn 4 journal"),
                (300, "4 exits 1", "exited 400ms"),
                (700, "tick", "spawn 5 journal"),
                (700, "5 exits 1", "exited 800ms"),
                (1500, "tick", "spawn 6 journal"),
                (1500, "6 exits 1", "exited 1600ms"),
                (3100, "tick", "spawn 7 journal"),
                (3100, "7 exits 1", "exited 3200ms"),
                (6300, "tick", "spawn 8 journal"),
                (6300, "8 exits 1", "exited 5000ms"),
                (11_300, "tick", "spawn 9 journal"),
                (11_300, "9 ready", ""),
                (17_000, "9 exits 1", "exited 0ms; spawn 10 journal; tell 10 of 90"),
            ],
        ],
    );
}

#[test]
fn a_configuration_error_ends_the_supervisor_only_before_the_role_has_served() {
    check(
        spec(1, 1),
        &[&[
            TWO_READY[0],
            (5, "1 fails bad URL", ""),
            (5, "1 exits 78", "SIGTERM 2"),
            (6, "2 exits 78", "exit 78: bad URL"),
        ]],
    );
    check(
        spec(1, 0),
        &[
            ONE_READY,
            &[(5, "1 exits 78", "exited 0ms; spawn 2 journal; tell 2 of 10"), (6, "2 exits 78", "exited 100ms")],
        ],
    );
}

#[test]
fn a_program_that_is_no_worker_is_refused() {
    check(spec(1, 0), &[ONE, &[(0, "1 missing", "exit 78: no such file")]]);
    check(spec(1, 0), &[ONE, &[(0, "1 exits 0", "exit 78: PROGRAM exited without speaking the protocol")]]);
    check(
        spec(1, 0),
        &[ONE, &[(0, "1 garbles", "kill 1"), (0, "1 killed", "exit 78: PROGRAM does not speak the protocol")]],
    );
    check(
        spec(1, 0),
        &[
            ONE,
            &[
                (8000, "tick", ""),
                (16_000, "tick", "kill 1"),
                (16_000, "1 killed", "hung 0ms; spawn 2 journal"),
                (24_000, "tick", ""),
                (32_000, "tick", "kill 2"),
                (32_000, "2 killed", "exit 78: PROGRAM never speaks the protocol"),
            ],
        ],
    );
}

#[test]
fn a_silent_child_is_killed_and_one_that_waits_for_the_database_is_not() {
    check(
        spec(1, 1),
        &[
            TWO_READY,
            &[(8000, "1 waiting", ""), (15_999, "1 beats", ""), (16_000, "tick", "kill 2"), (24_000, "1 beats", "")],
        ],
    );
}

#[test]
fn heartbeats_do_not_excuse_a_child_that_never_starts() {
    check(spec(1, 0), &[ONE, &[(8000, "1 beats", ""), (16_000, "1 beats", "kill 1")]]);
}

#[test]
fn children_are_not_blamed_for_the_time_that_the_supervisor_stood_still() {
    check(spec(1, 1), &[TWO_READY, &[(60_000, "tick", "")]]);
}

#[test]
fn a_stop_signal_is_forwarded_and_the_grace_ends_in_an_announced_kill() {
    check(
        FleetSpec { grace: SECOND, ..spec(1, 1) },
        &[
            TWO_READY,
            &[
                (0, "SIGINT", "SIGINT 1; SIGINT 2"),
                (5, "SIGHUP", ""),
                (10, "1 exits 0", "tell 2 of 10"),
                (999, "tick", ""),
                (1000, "tick", "kill 2"),
                (1001, "2 killed", "exit 0"),
            ],
        ],
    );
}

#[test]
fn a_second_stop_signal_or_sigquit_kills() {
    check(
        spec(1, 0),
        &[ONE_READY, &[(0, "SIGTERM", "SIGTERM 1"), (1, "SIGTERM", "kill 1"), (2, "1 killed", "exit 0")]],
    );
    check(spec(1, 0), &[ONE_READY, &[(0, "SIGQUIT", "kill 1"), (1, "1 killed", "exit 0")]]);
}

#[test]
fn user_signals_go_only_to_children_that_can_handle_them() {
    check(
        spec(1, 1),
        &[&TWO_READY[..4], &[(0, "SIGUSR1", "SIGUSR1 1"), (0, "2 ready", ""), (0, "SIGUSR2", "SIGUSR2 1; SIGUSR2 2")]],
    );
}

#[test]
fn in_a_rolling_restart_each_new_child_is_ready_before_an_old_one_drains() {
    check(
        spec(1, 1),
        &[
            TWO_READY,
            &[
                (0, "SIGHUP", "spawn 3 journal"),
                (1, "3 waiting", ""),
                (2, "3 ready", "drain 1; spawn 4 activity"),
                (3, "4 ready", "drain 2; rolled"),
                (4, "1 exits 0", "tell 2 of 10; tell 3 of 10; tell 4 of 10; rolling_restart 0ms"),
            ],
        ],
    );
}

#[test]
fn a_new_child_that_cannot_start_leaves_the_old_ones_serving() {
    check(
        spec(1, 1),
        &[
            TWO_READY,
            &[
                (0, "SIGHUP", "spawn 3 journal"),
                (1, "3 fails bad file", ""),
                (1, "3 exits 78", "abandoned: it exited with code 78: bad file"),
                (5000, "tick", ""),
            ],
        ],
    );
}

#[test]
fn a_recycled_child_is_replaced_and_drains_for_as_long_as_it_needs() {
    check(
        FleetSpec { grace: SECOND, ..spec(1, 1) },
        &[
            TWO_READY,
            &[
                (0, "1 drains", "spawn 3 journal"),
                (0, "2 uses 100", ""),
                (0, "2 uses 101", "spawn 4 activity"),
                (1, "4 ready", "drain 2"),
                (5000, "tick", ""),
                (5000, "2 exits 0", "tell 1 of 20; tell 3 of 20; tell 4 of 20; memory 0ms"),
            ],
        ],
    );
}

#[test]
fn work_wakes_one_idle_child_or_the_next_that_falls_idle() {
    check(
        spec(1, 2),
        &[&[
            (0, "tick", "spawn 1 journal; spawn 2 activity; spawn 3 activity"),
            (0, "2 ready", ""),
            (0, "3 ready", ""),
            (0, "3 idle", ""),
            (0, "2 idle", ""),
            (1, "1 enqueues activity", "wake 3"),
            (1, "1 enqueues activity", "wake 2"),
            (1, "1 enqueues activity", ""),
            (2, "3 idle", "wake 3"),
            (2, "2 idle", ""),
        ]],
    );
}

fn under_chaos(fault: Fault) -> FleetSpec {
    let chaos = Chaos { every: SECOND, seed: 1, faults: vec![fault], freeze: SECOND * 3600, cut: SECOND };
    FleetSpec { chaos_test: ChaosTestSpec { chaos: Some(chaos), ..ChaosTestSpec::default() }, ..spec(1, 1) }
}

#[test]
fn a_frozen_child_is_thawed_to_drain() {
    check(
        under_chaos(Fault::Freeze),
        &[TWO_READY, &[(1000, "tick", "SIGSTOP 2"), (1001, "SIGTERM", "SIGTERM 1; SIGTERM 2; SIGCONT 2")]],
    );
}

#[test]
fn chaos_announces_its_kill_first_and_spares_a_child_that_is_starting() {
    let spec = under_chaos(Fault::Kill);
    check(
        spec.clone(),
        &[
            TWO_READY,
            &[
                (999, "tick", ""),
                (1000, "tick", "tell 1 of 20 announced; kill 2"),
                (
                    1001,
                    "2 killed",
                    "tell 1 of 20 announced; chaos 0ms; spawn 3 activity; tell 3 of 20 announced; tell 3 of 20 announced",
                ),
            ],
        ],
    );
    check(spec, &[&TWO_READY[..4], &[(1000, "tick", "")]]);
}

#[test]
fn a_death_is_told_as_known_only_once_its_commands_are_gone() {
    check(
        spec(1, 1),
        &[&[
            (0, "tick", "spawn 1 journal; spawn 2 activity"),
            (1, "1 ready", ""),
            (1, "2 ready", ""),
            (2, "2 killed", "tell 1 of 20; signalled 0ms; spawn 3 activity; tell 3 of 20"),
            (3, "2 gone", "tell 1 that 20 is gone; tell 3 that 20 is gone"),
            (4, "2 gone", ""),
            (5, "1 gone", "tell 3 that 10 is gone"),
        ]],
    );
}

/// Returns the spec of a fleet that scales. Its hang timeout is so long that its children need send no heartbeats.
fn scaling(most: usize) -> FleetSpec {
    FleetSpec { most_activity: most, hang_timeout: 10_000 * SECOND, ..spec(0, 1) }
}

const SMALLEST: &[(u64, &str, &str)] = &[(0, "tick", "spawn 1 activity"), (0, "1 ready", "")];

#[test]
fn the_fleet_grows_by_what_is_lacking_counting_those_that_start_and_up_to_its_most() {
    check(
        scaling(4),
        &[
            SMALLEST,
            &[
                (100, "1 is 100% busy, lacking 0", ""),
                (200, "1 is 100% busy, lacking 1", "scale to 2; spawn 2 activity"),
                (400, "1 is 100% busy, lacking 1", ""),
                (500, "2 ready", ""),
                (550, "1 is 100% busy, lacking 1", ""),
                (600, "1 is 100% busy, lacking 90", "scale to 4; spawn 3 activity; spawn 4 activity"),
                (800, "1 is 100% busy, lacking 90", ""),
            ],
        ],
    );
}

#[test]
fn the_fleet_shrinks_after_a_calm_to_what_its_peak_needed_and_never_cuts_a_drain_short() {
    check(
        scaling(3),
        &[
            SMALLEST,
            &[
                (0, "1 is 100% busy, lacking 2", "scale to 3; spawn 2 activity; spawn 3 activity"),
                (0, "2 ready", ""),
                (0, "3 ready", ""),
                (1_000, "2 is 100% busy, lacking 0", ""),
                (2_000, "2 is 0% busy, lacking 0", ""),
                (10_000, "tick", ""),
                (19_999, "tick", ""),
                (20_000, "tick", "scale to 2; drain 3"),
                (30_000, "tick", ""),
                (31_000, "1 is 50% busy, lacking 0", ""),
                (40_000, "tick", ""),
                (50_000, "tick", "scale to 1; drain 2"),
                (900_000, "tick", ""),
                (900_000, "3 exits 0", "tell 1 of 30; tell 2 of 30"),
                (900_000, "SIGHUP", "spawn 4 activity; tell 4 of 30"),
                (900_000, "4 ready", "drain 1; rolled"),
            ],
        ],
    );
}

#[test]
fn a_shrink_that_was_too_early_doubles_the_next_calm() {
    check(
        scaling(2),
        &[
            SMALLEST,
            &[
                (0, "1 is 50% busy, lacking 1", "scale to 2; spawn 2 activity"),
                (10_000, "tick", "scale to 1; drain 2"),
                (15_000, "1 is 50% busy, lacking 1", "scale to 2; spawn 3 activity"),
                (34_999, "tick", ""),
                (35_000, "tick", "scale to 1; drain 3"),
            ],
        ],
    );
}

fn refusing() -> FleetSpec {
    FleetSpec { check: Check::Refuse, ..spec(1, 0) }
}

const ACCEPTED: &[(u64, &str, &str)] = &[
    (0, "tick", "spawn 1 journal; spawn 2 survey"),
    (0, "1 loads 41", ""),
    (0, "1 ready", ""),
    (0, "2 loads 41", ""),
    (0, "2 exits 0", ""),
];

#[test]
fn a_deploy_rolls_only_once_its_latest_check_has_passed() {
    check(
        refusing(),
        &[
            ACCEPTED,
            &[
                (0, "SIGHUP", "spawn 3 check"),
                (0, "3 loads 42", ""),
                (0, "3 misreplays a", "blame 3"),
                (0, "3 objects order-1", ""),
                (0, "3 exits 1", "spawn 4 survey"),
                (0, "4 exits 0", "abandoned: order-1; tell 1 of order-1"),
                (0, "1 killed", "signalled 0ms; spawn 5 journal on 41; tell 5 of order-1; tell 5 of 10"),
                (0, "5 ready", ""),
                (0, "SIGHUP", "spawn 6 check; tell 6 of 10"),
                (0, "SIGHUP", "kill 6; spawn 7 check; tell 7 of 10"),
                (0, "6 exits 0", ""),
                (
                    0,
                    "7 exits 101",
                    "abandoned: the new code could not be checked, since it exited with code 101 before speaking the protocol",
                ),
                (0, "SIGHUP", "spawn 8 check; tell 8 of 10"),
                (0, "8 loads 43", ""),
                (0, "8 exits 0", "accept; spawn 9 journal on 43; tell 9 of 10"),
                (0, "9 ready", "drain 5; rolled"),
            ],
        ],
    );
}

#[test]
fn a_check_waits_for_the_first_survey_and_excuses_what_that_found() {
    let rows = [
        (0, "2 misreplays a", "excuse 2"),
        (0, "SIGHUP", ""),
        (0, "2 exits 0", "spawn 3 check"),
        (0, "3 misreplays a", "excuse 3"),
        (0, "3 misreplays b", "blame 3"),
    ];
    check(refusing(), &[&ACCEPTED[..4], &rows]);
}

#[test]
fn code_that_a_replacement_finds_is_checked_once() {
    let rows = [
        (0, "1 killed", "signalled 0ms; spawn 3 journal on 41; tell 3 of 10"),
        (0, "3 finds 42", "held; spawn 4 check; tell 4 of 10"),
        (0, "4 loads 42", ""),
        (0, "4 objects order-1", ""),
        (0, "4 exits 1", "spawn 5 survey; tell 5 of 10"),
        (0, "5 exits 1", "abandoned: order-1; tell 3 of order-1"),
        (7_000, "3 waiting", ""),
    ];
    check(refusing(), &[ACCEPTED, &rows]);
}

#[test]
fn a_refusal_of_code_that_looks_like_the_accepted_code_admits_nothing() {
    let rows = [
        (0, "SIGHUP", "spawn 3 check"),
        (0, "3 loads 41", ""),
        (0, "3 objects order-1", ""),
        (0, "3 exits 1", "bar 1; abandoned: order-1; tell 1 of order-1"),
        (0, "1 killed", "signalled 0ms; spawn 4 journal on nothing; tell 4 of order-1; tell 4 of 10"),
        (0, "4 finds 41", "held"),
        (0, "SIGHUP", "spawn 5 check; tell 5 of 10"),
        (0, "5 loads 41", ""),
        (0, "5 exits 0", "accept; drain 4; spawn 6 journal on 41; tell 6 of 10; rolled"),
    ];
    check(refusing(), &[ACCEPTED, &rows]);
}

#[test]
fn a_check_that_only_warns_rolls_all_the_same() {
    let rows = [
        (0, "SIGHUP", "spawn 2 check"),
        (0, "2 objects order-1", ""),
        (0, "2 exits 1", "abandoned: order-1; tell 1 of order-1; spawn 3 journal; tell 3 of order-1"),
    ];
    check(FleetSpec { check: Check::Warn, ..spec(1, 0) }, &[ONE_READY, &rows]);
}

#[test]
fn the_fleet_grows_on_the_accepted_code_during_a_check_unless_that_is_gone() {
    let rows = [
        (0, "tick", "spawn 1 activity; spawn 2 survey"),
        (0, "1 loads 41", ""),
        (0, "1 ready", ""),
        (0, "2 exits 0", ""),
        (0, "SIGHUP", "spawn 3 check"),
        (0, "1 is 100% busy, lacking 1", "scale to 2; spawn 4 activity on 41"),
        (0, "4 finds 42", "held"),
        (0, "1 is 100% busy, lacking 2", ""),
    ];
    check(FleetSpec { check: Check::Refuse, ..scaling(3) }, &[&rows]);
}

#[test]
fn offers_stay_with_a_worker_until_it_is_busy_and_each_has_a_reply() {
    let rows = [
        (0, "tick", "spawn 1 activity; spawn 2 activity; spawn 3 ui"),
        (0, "3 listens", ""),
        (0, "3 offers", "tell 3 of 0 stored"),
        (0, "1 ready", ""),
        (0, "2 ready", ""),
        (1, "3 offers", "offer to 1"),
        (1, "1 accepts", "tell 3 of 1 stored"),
        (2, "3 offers", "offer to 1"),
        (2, "1 accepts busily", "tell 3 of 1 stored"),
        (3, "3 offers", "offer to 2"),
        (4, "3 offers", "offer to 1"),
        (5, "3 offers", "tell 3 of 0 stored"),
        (6, "1 finishes", "tell 3 of an ending"),
        (
            7,
            "2 killed",
            "tell 3 of 0 stored; tell 1 of 20; tell 3 of 20; signalled 0ms; spawn 4 activity; tell 4 of 20",
        ),
    ];
    check(FleetSpec { ui: true, ..spec(0, 2) }, &[&rows]);
}
