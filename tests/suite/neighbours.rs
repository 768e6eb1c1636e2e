//! One run's code harms no other run, and no undo comes before what it undoes.

use std::time::Duration;

use durable_tests::{
    Api, Finished, Language, MISBEHAVIOURS, Process, World, binary, in_each_language, install_payments, is_alive, kill,
    on, order, signal, until,
};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::{findings, supervising::Endpoints, with_file};

in_each_language!(sqlite:
    a_refund_waits_for_all_that_its_charge_started,
    a_process_that_has_left_its_session_dies_with_its_interpreter,
    a_workflow_that_loops_holds_up_no_other,
    many_workflows_that_loop_hold_up_no_other,
    an_activity_that_crashes_interrupts_no_payment,
    what_a_frozen_interpreter_never_began_runs_elsewhere,
    a_healthy_attempt_is_never_killed_for_its_neighbour,
    each_bad_run_is_named,
);
in_each_language!(postgres: an_attempt_that_wakes_past_its_lease_does_not_hold);
on!(sqlite: a_rust_workflow_that_loops_holds_up_no_other, a_commands_escaped_process_dies_with_it, a_command_whose_keeper_is_killed_spends_no_attempt,
    a_killed_keeper_leaves_no_escaped_process);
on!(with_apps: an_attempt_that_blocks_the_loop_does_not_wait_for_those_that_it_holds_up, an_app_can_be_slow_to_start, an_app_runs_with_no_shell);

fn worker(world: &World, language: Language, args: &[&str]) -> Process {
    install_payments(world, &[language]);
    world.serving(world.command(binary("durable"), &["worker"]).args(args))
}

fn a_refund_waits_for_all_that_its_charge_started(world: &World, language: Language) {
    let (_worker, ways) = (worker(world, language, &[]), ["thread", "process", "orphan"]);
    for how in ways {
        let (late, mut hasty) = (format!("late-{how}"), order(&format!("late-{how}"), how, 1500));
        hasty["hasty"] = true.into();
        language.start(world, "order", &late, hasty);
        language.start(world, "order", how, order(how, how, 1500));
        world.mark("charging", how, 1);
        world.durable(&["cancel", how]);
    }
    world.has(0, "durable_runs WHERE status = 'running'");
    // A later charge has landed, so the earlier ones have too, if they ever will.
    language.start(world, "order", "last", order("last", "process", 1500));
    world.result("last");
    for refund in world.marks("refunded", "") {
        assert!(world.marks("charged", &refund.label).iter().all(|it| it.at < refund.at), "{refund:?}");
    }
    assert!(ways.iter().all(|how| world.marks("refunded", &format!("late-{how}")).len() == 1));
}

fn a_process_that_has_left_its_session_dies_with_its_interpreter(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    language.start(world, "order", "run", order("run", "orphan", 600_000));
    let orphan = world.mark("spawned", "run", 1).pid;
    kill(world.mark("charging", "run", 1).pid);
    world.mark("refunded", "run", 1);
    assert!(!is_alive(orphan));
}

fn a_commands_escaped_process_dies_with_it(world: &World) {
    let run = "setsid --fork env -i sh -c 'echo $$; exec sleep 600 >&- 2>&-'";
    let _worker = with_file(world, &format!("activities.escape.run = {run:?}"), &[]);
    let escaped = world.durable(&["start", "escape", "--wait"]).json();
    assert!(!is_alive(escaped.as_str().unwrap().parse().unwrap()));
}

fn a_command_whose_keeper_is_killed_spends_no_attempt(world: &World) {
    let run = "mkdir once && kill -9 $PPID && sleep 600; echo done";
    let _worker = with_file(world, &format!("activities.task = {{ run = {run:?}, attempts = 1 }}"), &[]);
    assert_eq!(world.durable(&["start", "task", "--wait"]).json(), "done");
}

fn a_killed_keeper_leaves_no_escaped_process(world: &World) {
    let escape = "setsid --fork sh -c 'echo $$ > pid; exec sleep 600' >&- 2>&-; until [ -s pid ]; do sleep 0.01; done";
    let run = format!("if [ -s pid ]; then cat pid; else {escape}; kill -9 $PPID; sleep 600; fi");
    let _worker = with_file(world, &format!("activities.task.run = {run:?}"), &[]);
    let escaped = world.durable(&["start", "task", "--wait"]).json();
    assert!(!is_alive(escaped.as_str().unwrap().parse().unwrap()));
}

fn a_workflow_that_loops_holds_up_no_other(world: &World, language: Language) {
    let _worker = worker(world, language, &["--hang-timeout=1h"]);
    language.start(world, "plain", "cached", json!({"id": "cached", "ms": 3000}));
    world.mark("start", "cached", 1);
    language.start(world, "bad", "bad", json!("loops"));
    until("it is named", || findings(world, "bad_run").iter().any(|it| it.contains("run bad ")));
    language.start(world, "plain", "later", json!({"id": "later", "ms": 0}));
    assert_eq!([world.result("cached"), world.result("later")], [json!(null), json!(null)]);
    assert_eq!((&world.show("bad")["status"], world.marks("start", "cached").len()), (&json!("running"), 1));
}

fn many_workflows_that_loop_hold_up_no_other(world: &World, language: Language) {
    let _worker = worker(world, language, &["--hang-timeout=1h"]);
    (0..7).for_each(|number| language.start(world, "bad", &format!("bad-{number}"), json!("loops")));
    language.start(world, "plain", "later", json!({"id": "later", "ms": 0}));
    assert_eq!(world.result("later"), json!(null));
    assert_eq!(world.count("durable_runs WHERE status = 'running'"), 7);
}

fn an_attempt_that_blocks_the_loop_does_not_wait_for_those_that_it_holds_up(world: &World) {
    let (python, _worker) = (Language::Python, worker(world, Language::Python, &[]));
    python.start(world, "bad", "held", json!("waits"));
    world.mark("waits", "held", 1);
    python.start(world, "bad", "bad", json!("blocks"));
    assert_eq!(world.reaches("bad", "failed")["error"]["kind"], "timeout");
    world.mark("waits", "held", 2);
    assert!(findings(world, "bad_run").iter().all(|it| it.contains("run bad ")));
}

fn a_rust_workflow_that_loops_holds_up_no_other(world: &World) {
    let _worker = world.worker(&["--hang-timeout=1h"]);
    world.start("cached", crate::hold("job"));
    world.mark("start", "job", 1);
    world.start("bad", json!("spin"));
    until("it is named", || findings(world, "bad_run").iter().any(|it| it.contains("run bad ")));
    world.open("job");
    world.start("later", crate::call("later"));
    assert_eq!([world.result("cached"), world.result("later")], ["job", "later"]);
}

fn an_activity_that_crashes_interrupts_no_payment(world: &World, language: Language) {
    let _worker = worker(world, language, &["--max-deaths=4"]);
    language.start(world, "order", "payment", order("payment", "careful", 600_000));
    let paying = world.mark("charging", "payment", 1).pid;
    language.start(world, "plain", "plain", json!({"id": "plain", "ms": 600_000}));
    world.mark("start", "plain", 1);
    language.start(world, "bad", "bad", json!("crashes"));
    assert_eq!(world.reaches("bad", "failed")["error"]["kind"], "deaths");
    assert!(is_alive(paying) && world.marks("refunded", "").is_empty());
    // From its second death, each of the two runs alone.
    assert!(world.marks("start", "plain").len() <= 3);
}

fn what_a_frozen_interpreter_never_began_runs_elsewhere(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    language.start(world, "order", "first", order("first", "careful", 0));
    world.result("first");
    let frozen = world.mark("charging", "first", 1).pid;
    signal(frozen, Signal::SIGSTOP);
    let ids = ["a", "b", "c"];
    ids.iter().for_each(|id| language.start(world, "order", id, order(id, "careful", 0)));
    ids.iter().for_each(|id| drop(world.result(id)));
    signal(frozen, Signal::SIGCONT);
    language.start(world, "order", "last", order("last", "careful", 500));
    world.result("last");
    assert_eq!((world.marks("charging", "").len(), world.marks("refunded", "").len()), (5, 0));
}

fn a_healthy_attempt_is_never_killed_for_its_neighbour(world: &World, language: Language) {
    let _worker = worker(world, language, &[]);
    // It goes on for long after the other has had its time to stop.
    language.start(world, "plain", "model", json!({"id": "model", "ms": 17_500}));
    world.mark("start", "model", 1);
    language.start(world, "bad", "bad", json!("lingers"));
    let stubborn = world.mark("lingers", "bad", 1).pid;
    assert_eq!(world.reaches("bad", "failed")["error"]["kind"], "timeout");
    world.result("model");
    assert!(!is_alive(stubborn) && world.marks("start", "model").len() == 1);
}

fn each_bad_run_is_named(world: &World, language: Language) {
    install_payments(world, &[language]);
    let args = ["--activity=1", "--listen=0", "--ui=0", "--max-deaths=3"];
    let supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &args));
    let (endpoints, api) = (Endpoints::of(&supervisor), Api::of(&supervisor));
    supervisor.logs("serving");
    for how in MISBEHAVIOURS.into_iter().rev() {
        let id = format!("it-{how}");
        language.start(world, "bad", &id, json!(how));
        // PHP has an interpreter for each attempt, so blocking is no fault until it is told to stop.
        let problem = if (how, language) == ("blocks", Language::Php) { "will_not_stop" } else { how };
        let metric = format!(r#"durable_bad_run{{run="{id}",problem="{problem}"}} 1"#);
        until(&metric, || endpoints.get("/metrics").1.contains(&metric));
        until("status names it", || findings(world, "bad_run").iter().any(|it| it.contains(&id)));
        assert!(api.get("/").body.contains(&format!("In run {id} on")));
    }
}

fn an_attempt_that_wakes_past_its_lease_does_not_hold(world: &World, language: Language) {
    let frozen = worker(world, language, &["--lease=3s"]);
    language.start(world, "order", "run", order("run", "careful", 4000));
    let interpreter = world.mark("charging", "run", 1).pid;
    frozen.freeze_all();
    let _other = world.serving(&mut world.command(binary("durable"), &["worker", "--lease=3s"]));
    world.mark("refunded", "run", 1);
    // Nothing else wakes, so nothing can tell it to stop.
    signal(interpreter, Signal::SIGCONT);
    until("it has decided", || !world.marks("held back", "run").is_empty() || !world.marks("charged", "").is_empty());
    assert!(world.marks("charged", "").is_empty());
}

fn an_app_can_be_slow_to_start(world: &World) {
    install_payments(world, &[Language::Python]);
    let (app, pause) = (Language::Python.command("payments").0, Duration::from_secs(6));
    world.write("durable.toml", format!("apps.slow.run = 'sleep {} && {app}'", pause.as_secs()));
    let _supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &["--hang-timeout=4s"]));
    Language::Python.start(world, "plain", "run", json!({"id": "run", "ms": 0}));
    assert_eq!(world.result("run"), json!(null));
}

fn an_app_runs_with_no_shell(world: &World) {
    install_payments(world, &[Language::Python]);
    Language::Python.start(world, "plain", "run", json!({"id": "run", "ms": 0}));
    std::fs::remove_file(world.folder().join("durable.toml")).unwrap();
    let script = r#"mount --bind /dev/null "$(realpath /bin/sh)"; ! /bin/sh -c true 2>/dev/null; exec "$@""#;
    let mut command = world.command("unshare", &["--map-root-user", "--mount", "bash", "-ec", script, "bash"]);
    command.arg(binary("durable-supervisor")).args([
        "--stop-when-done",
        "--app",
        &Language::Python.command("payments").0,
    ]);
    Finished::of(&mut command).ok();
    assert_eq!(world.marks("end", "run").len(), 1);
}
