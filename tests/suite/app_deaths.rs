//! What follows when an interpreter dies, hangs or will not stop, and when its worker does.

use durable_tests::{Finished, Language, World, binary, block_on, eventually, in_each_language, is_alive, kill, until};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{
    apps::{act, mark, marks, worker},
    read,
};

in_each_language!(sqlite:
    a_killed_interpreters_attempts_run_again_at_no_cost,
    a_poison_attempt_takes_no_neighbour_with_it,
    a_workflow_that_loops_costs_only_its_own_run,
    an_attempt_that_will_not_stop_has_its_interpreter_killed,
    nothing_outlives_its_worker,
    runs_end_rightly_under_kills_of_workers_and_interpreters,
    chaos_names_an_activity_that_is_not_idempotent,
);
in_each_language!(postgres: no_interpreter_outlives_its_frozen_workers_lease, a_blocked_interpreter_keeps_its_claim);

fn with(mut job: Value, options: &str) -> Value {
    job["act"]["as"] = options.into();
    job
}

fn outcome(world: &World, id: &str) -> Value {
    world.show(id)["events"][2].clone()
}

fn a_killed_interpreters_attempts_run_again_at_no_cost(world: &World, language: Language) {
    let mut worker = worker(world, language, &[]);
    world.start("ordinary", act("a", "hold"));
    world.start("payment", with(act("b", "hold"), "at_most_once"));
    ["a", "b"].map(|label| mark(world, "start", label, 1)).into_iter().for_each(kill);
    mark(world, "start", "a", 2);
    world.open("a");
    assert_eq!(world.result("ordinary"), "a");
    assert_eq!(
        (&outcome(world, "ordinary")["attempt"], &outcome(world, "ordinary")["interruptions"]),
        (&json!(1), &json!(1))
    );
    assert_eq!(world.reaches("payment", "failed")["error"]["kind"], "interrupted");
    assert!(marks(world, "start", "b").len() == 1 && worker.is_running());
    worker.logs("an interpreter was killed by SIGKILL");
}

fn a_poison_attempt_takes_no_neighbour_with_it(world: &World, language: Language) {
    let _worker = worker(world, language, &["--max-deaths=4"]);
    world.start("neighbour", json!({"act": {"label": "a", "do": "nap", "ms": 1500}}));
    mark(world, "start", "a", 1);
    world.start("poison", act("b", "die"));
    let error = world.reaches("poison", "failed")["error"].clone();
    assert!(
        error["kind"] == "deaths" && error["message"].as_str().unwrap().contains("code 3, after printing: last words"),
        "{error}"
    );
    assert_eq!((world.result("neighbour"), marks(world, "start", "b").len()), (json!("a"), 4));
}

fn a_workflow_that_loops_costs_only_its_own_run(world: &World, language: Language) {
    let mut worker = worker(world, language, &["--hang-timeout=10s", "--max-deaths=1"]);
    world.start("cached", json!({"seq": [{"echo": 1}, {"receive": null}]}));
    world.start("busy", act("a", "hold"));
    mark(world, "start", "a", 1);
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%a%'");
    world.start("spinning", json!({"spin": null}));
    assert!(
        world.reaches("spinning", "failed")["error"]["message"].as_str().unwrap().contains("looped or blocked for 5s")
    );
    world.durable(&["signal", "cached", "a", "2"]).ok();
    world.open("a");
    assert_eq!((world.result("cached"), world.result("busy")), (json!([1, 2]), json!("a")));
    assert!(worker.is_running() && marks(world, "start", "a").len() == 1);
}

fn an_attempt_that_will_not_stop_has_its_interpreter_killed(world: &World, language: Language) {
    let worker = worker(world, language, &[]);
    world.start("payment", with(act("a", "hold"), "at_most_once"));
    let paying = mark(world, "start", "a", 1);
    world.start("stubborn", with(act("b", "stubborn"), "hasty"));
    let interpreter = mark(world, "start", "b", 1);
    worker.logs("was told to stop, and it or something that began with it is still running");
    world.start("later", act("c", ""));
    assert!(mark(world, "start", "c", 1) != interpreter && is_alive(paying));
    world.open("a");
    assert_eq!(world.result("payment"), "a");
    assert_eq!(world.reaches("stubborn", "failed")["error"]["kind"], "timeout");
    assert!(!is_alive(interpreter) && marks(world, "end", "b").is_empty());
}

fn nothing_outlives_its_worker(world: &World, language: Language) {
    let worker = worker(world, language, &[]);
    world.start("run", act("a", "spawn"));
    let spawned = |line: &str| line.strip_prefix("spawned ")?.split(' ').next()?.parse::<i32>().ok();
    let spawned = eventually("it has spawned", || read(world, "marks").lines().find_map(spawned));
    let family = [worker.children(), vec![spawned, mark(world, "start", "a", 1)]].concat();
    kill(worker.pid());
    until("all are gone", || !family.iter().any(|&pid| is_alive(pid)));
}

fn no_interpreter_outlives_its_frozen_workers_lease(world: &World, language: Language) {
    let frozen = worker(world, language, &["--lease=3s"]);
    world.start("run", act("a", "stubborn"));
    let first = mark(world, "start", "a", 1);
    let _other = worker(world, language, &["--lease=3s"]);
    frozen.signal(Signal::SIGSTOP);
    mark(world, "start", "a", 2);
    assert!(!is_alive(first));
    frozen.signal(Signal::SIGCONT);
    world.open("a");
    assert_eq!(world.result("run"), "a");
}

fn a_blocked_interpreter_keeps_its_claim(world: &World, language: Language) {
    let _worker = worker(world, language, &["--lease=4s"]);
    world.start("run", json!({"act": {"label": "a", "do": "nap", "ms": 6000}}));
    mark(world, "start", "a", 1);
    world.start("beside", json!({"sleep": 1}));
    world.result("beside");
    assert_eq!((world.result("run"), &outcome(world, "run")["interruptions"]), (json!("a"), &json!(0)));
}

fn chaos_test(world: &World, language: Language, args: &[&str]) -> Finished {
    let app = language.install(world, "conformance");
    Finished::of(
        world.command(binary("durable-supervisor"), &["--stop-when-done", "--timeout=5m", "--app", &app]).args(args),
    )
}

fn runs_end_rightly_under_kills_of_workers_and_interpreters(world: &World, language: Language) {
    let client = world.client();
    let script = |number| json!({"seq": [{"echo": number}, {"sleep": number * 20}, {"all": [{"echo": "a"}, {"try": {"fail": 1}}]}]});
    let runs =
        Vec::from_iter((0..300).map(|number| block_on(client.start_by_name("script", &script(number))).unwrap()));
    let report =
        chaos_test(world, language, &["--chaos=300ms", "--chaos-seed=1", "--report=json", "--max-deaths=1"]).json();
    assert!(report["kills"].as_u64() > Some(0) && report["interpreter_kills"].as_u64() > Some(0), "{report}");
    for (number, run) in runs.iter().enumerate() {
        assert_eq!(block_on(run.result()).unwrap().as_str(), format!(r#"[{number},null,["a","error"]]"#));
    }
    world.all_complete(300);
}

fn chaos_names_an_activity_that_is_not_idempotent(world: &World, language: Language) {
    world.setup();
    let args = ["--activity=1", "--chaos-at=before-commit", "--same-results"];
    world.start("keyed", act("a", "key"));
    assert!(chaos_test(world, language, &args).ok().contains("repeated   act, in 1 step(s)"));
    world.start("random", act("b", "dice"));
    let ended = chaos_test(world, language, &args);
    assert!(ended.code == Some(1) && ended.stderr.contains(r#"not idempotent: "act""#), "{ended:?}");
}
