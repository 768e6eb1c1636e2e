//! `durable retry ID --from-step N`

use durable_tests::{Browser, World, block_on, kill, on};
use serde_json::{Value, json};

use crate::{HOUR_MS, call, dashboard::ui, hold, served};

on!(all:
    a_completed_run_goes_back_and_repeats_only_the_later_steps, a_live_run_goes_back_under_a_worker_that_has_it_in_memory,
    children_that_are_replaced_give_up_their_ids, a_reader_ends_with_what_the_run_would_have_streamed,
);
on!(dialects: a_cancelled_run_goes_back_and_can_be_cancelled_again, a_run_goes_back_to_before_it_continued_as_new);
on!(sqlite:
    a_step_is_given_its_result_by_hand, a_timeout_around_the_step_begins_again, later_steps_come_from_todays_code,
    it_is_refused_where_an_undo_would_make_it_wrong, mistakes_change_nothing, a_job_goes_back_to_its_step,
    in_chromium_a_run_goes_back,
);

fn three() -> Value {
    json!({"seq": [call("one"), call("two"), call("three")]})
}

#[track_caller]
fn go_back(world: &World, step: u32, more: &[&str]) -> String {
    world.durable(&[&["retry", "run", "--from-step", &step.to_string()], more].concat()).ok()
}

fn a_completed_run_goes_back_and_repeats_only_the_later_steps(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [call("one"), call("two"), {"receive": "a"}, call("three")]}));
    world.mark("end", "two", 1);
    world.durable(&["signal", "run", "a", "7"]).ok();
    let result = world.result("run");
    let plan = go_back(world, 2, &["--dry-run"]);
    assert!(plan.contains("step 2: the activity job (completed)\n  step 3:") && plan.contains("again: a."), "{plan}");
    assert_eq!(world.show("run")["status"], "completed");

    assert_eq!(go_back(world, 2, &[]), plan);
    assert_eq!((world.result("run"), &*world.started()), (result.clone(), "one two three two three"));
    assert_ne!(world.mark("start", "two", 1).key, world.mark("start", "two", 2).key);
    world.durable(&["retry", "run", "--from-step=3"]).fails(1, "replaced already");
    go_back(world, 5, &[]);
    assert_eq!((world.result("run"), &*world.started()), (result, "one two three two three three"));
    assert_eq!(world.journal("run").matches("ExecutionCompleted").count(), 3, "what was replaced can be seen");
    world.all_complete(1);
    let mut replay = world.command(durable_tests::binary("fixture"), &["replay", "run"]);
    durable_tests::Finished::of(&mut replay).ok();
}

fn a_live_run_goes_back_under_a_worker_that_has_it_in_memory(world: &World) {
    let (_journal, activity) =
        (world.worker(&["--role=journal"]), world.worker(&["--role=activity", "--strict-roles"]));
    world.start("run", json!({"early": [hold("early")["call"], {"seq": [call("two"), hold("three")]}]}));
    world.mark("start", "three", 1);
    let plan = block_on(world.client().run::<Value>("run").retry_from_step(2)).unwrap();
    assert_eq!(Vec::from_iter(plan.steps.iter().map(|it| (it.step, it.status))), [(2, "completed"), (3, "open")]);
    world.mark("stopped", "three", 1);
    world.mark("start", "three", 2);
    assert_eq!(world.marks("start", "early").len(), 1);
    kill(activity.pid());
    let _activity = world.worker(&["--role=activity"]);
    ["early", "three"].into_iter().for_each(|label| world.open(label));
    assert_eq!((world.result("run"), world.marks("start", "two").len()), (json!("early"), 2));
    world.all_complete(1);
}

fn children_that_are_replaced_give_up_their_ids(world: &World) {
    let _worker = world.worker(&[]);
    let child = |id: &str, runs: Value| json!({"child": {"id": id, "runs": runs}});
    world.start("run", json!({"seq": [child("kept", call("one")), child("outer", child("inner", call("two")))]}));
    let result = world.result("run");
    go_back(world, 2, &[]);
    assert_eq!((world.result("run"), &*world.started()), (result, "one two two"));
    assert_eq!(world.count("durable_labels WHERE name = 'former_id'"), 2);
    world.durable(&["retry", "inner", "--from-step=1"]).fails(1, "retry the parent");
    world.all_complete(6);
}

fn a_cancelled_run_goes_back_and_can_be_cancelled_again(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"all": [hold("beside"), {"seq": [call("two"), hold("three")]}]}));
    for round in 1..=2 {
        world.mark("start", "three", round);
        world.mark("start", "beside", round);
        assert_eq!(world.show("run")["cancelling"], false);
        world.durable(&["cancel", "run"]).ok();
        world.reaches("run", "cancelled");
        let last = world.show("run")["events"].as_array().unwrap().iter().filter_map(|it| it["step"].as_u64()).max();
        assert!(go_back(world, last.unwrap() as u32, &[]).contains("begin again"));
    }
    ["beside", "three"].into_iter().for_each(|label| world.open(label));
    assert_eq!(world.result("run"), json!(["beside", ["two", "three"]]));
    assert_eq!(world.mark("start", "beside", 1).key, world.mark("start", "beside", 3).key);
    world.all_complete(1);
}

fn a_run_goes_back_to_before_it_continued_as_new(world: &World) {
    let _worker = world.worker(&[]);
    world.durable(&["start", "talk", r#"{"turns": 6, "bytes": 10, "continues_every": 2}"#, "--id=run"]).ok();
    let result = world.result("run");
    go_back(world, 2, &["--result", r#""mended""#]);
    let again = world.result("run");
    assert_eq!((&again[0], &again[1], again.as_array().unwrap().len()), (&result[0], &json!("mended"), 6));
    world.all_complete(1);
    world.durable(&["pause", "--all"]).ok();
    go_back(world, 9, &[]);
    world.durable(&["prune", "--trim-continued"]).ok();
    world.durable(&["retry", "run", "--from-step=1"]).fails(1, "trimmed");
}

fn a_reader_ends_with_what_the_run_would_have_streamed(world: &World) {
    let _worker = world.worker(&[]);
    let shown = || {
        world.result("run");
        let mut shown = Vec::<Value>::new();
        for event in world.durable(&["stream", "run"]).ok().lines().map(|line| line.parse::<Value>().unwrap()) {
            match event["event"].as_str().unwrap() {
                "restart" => shown.retain(|item| item["step"] != event["step"]),
                "item" => shown.push(event),
                _ => {}
            }
        }
        Vec::from_iter(shown.iter().map(|item| item["value"].as_str().unwrap())).join(" ")
    };
    world.durable(&["start", "talk", r#"{"turns": 4, "streams": true, "continues_every": 2}"#, "--id=run"]).ok();
    let whole = "ask0 step0 after0 ask1 step1 after1 ask2 step2 after2 ask3 step3 after3";
    assert_eq!(shown(), whole);
    for step in [4, 3, 2] {
        go_back(world, step, &[]);
        assert_eq!(shown(), whole, "from step {step}");
    }
    go_back(world, 1, &["--result", r#""mended""#]);
    assert_eq!(shown(), whole.replace("step0 after0", "mended"));
    go_back(world, 1, &[]);
    assert_eq!(shown(), whole);
}

fn a_step_is_given_its_result_by_hand(world: &World) {
    let (_worker, (_ui, api)) = (world.worker(&[]), served(world, &[]));
    world.start("run", json!({"seq": [call("one"), {"call": {"label": "two", "does": "fatal"}}, call("three")]}));
    world.reaches("run", "failed");
    assert!(go_back(world, 2, &["--result", r#"{"by": "hand"}"#]).contains("gets your result"));
    assert_eq!(world.result("run"), json!(["one", {"by": "hand"}, "three"]));
    let plan = api.post("/api/runs/run/retry", json!({"from_step": 2, "result": null})).json(200);
    assert_eq!(plan["steps"][1], json!({"step": 3, "kind": "activity", "name": "job", "status": "completed"}));
    assert_eq!((world.result("run"), &*world.started()), (json!(["one", null, "three"]), "one two three three"));
    api.post("/api/runs/run/retry", json!({"result": 1})).problem(400, "invalid");
    world.all_complete(1);
}

fn a_timeout_around_the_step_begins_again(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"race": [{"sleep": HOUR_MS}, call("two")]}));
    world.result("run");
    assert!(go_back(world, 2, &[]).ends_with("begin again:\n  step 1: the timer (cancelled)"));
    assert_eq!((world.result("run"), world.count("durable_events WHERE type = 'TimerScheduled'")), (json!("two"), 2));

    world.start("late", json!({"race": [{"sleep": 0}, hold("slow")]}));
    assert_eq!(world.result("late"), json!(null));
    world.durable(&["retry", "late", "--from-step=2", "--result=1"]).ok();
    assert_eq!(world.result("late"), 1);
    world.all_complete(2);
}

fn later_steps_come_from_todays_code(world: &World) {
    let mut old = world.worker(&[]);
    world.start("run", json!({"seq": [call("one"), {"deploy": [call("old"), {"seq": [{"sleep": 0}, call("new")]}]}]}));
    world.result("run");
    old.stop();
    go_back(world, 2, &[]);
    let _new = world.serving(world.worker_command(&["--build=new"]).env("FIXTURE_NEW", "1"));
    assert_eq!((world.result("run"), &*world.started()), (json!(["one", [null, "new"]]), "one old new"));
}

fn it_is_refused_where_an_undo_would_make_it_wrong(world: &World) {
    let _worker = world.worker(&[]);
    let ship = json!({"call": {"label": "ship", "does": "fail_until_open", "attempts": 1, "holds": true}});
    let saga = json!({"saga": [[call("charge"), {"label": "refund"}], [ship, {"label": "recall"}]]});
    world.start("run", json!({"seq": [call("before"), saga, call("after")]}));
    world.reaches("run", "failed");
    let undone = "a saga has since undone what it did from step 2 on";
    world.durable(&["retry", "run", "--from-step=3"]).fails(1, undone);
    world.durable(&["retry", "run", "--from-step=3", "--result=1"]).fails(1, undone);
    world.durable(&["retry", "run", "--from-step=2", "--result=1"]).fails(1, undone);
    for undoing in ["--from-step=4", "--from-step=5", "--from-step=6"] {
        world.durable(&["retry", "run", undoing]).fails(1, "would be done twice");
    }
    world.open("ship");
    go_back(world, 2, &[]);
    world.result("run");
    assert_eq!(world.started(), "before charge ship recall refund charge ship after");

    world.start("owing", json!({"saga": [[call("reserve"), {"label": "release"}], [hold("pay"), {"label": "back"}]]}));
    world.mark("start", "pay", 1);
    world.durable(&["retry", "owing", "--from-step=1"]).fails(1, "would be replaced without its undo");
    world.durable(&["retry", "owing", "--from-step=2", "--result=1"]).ok();
    assert_eq!(world.result("owing"), "done");
    world.all_complete(2);
}

fn mistakes_change_nothing(world: &World) {
    let _worker = world.worker(&[]);
    let once = json!({"label": "once", "holds": true, "at_most_once": true});
    world.start(
        "run",
        json!({"seq": [{"sleep": 0}, {"race": [{"call": once}, {"seq": [call("three"), {"receive": "a"}]}]}]}),
    );
    world.mark("start", "once", 1);
    world.durable(&["signal", "run", "a"]).ok();
    world.result("run");
    let journal = world.journal("run");
    for (args, code, text) in [
        (&["--from-step=9"][..], 1, "no such step"),
        (&["--from-step=0"], 1, "no such step"),
        (&["--from-step=1", "--result=1"], 1, "only an activity or a child"),
        (&["--from-step=3"], 1, "the at-most-once step 2 was cut short"),
        (&["--from-step=2", "--result={"], 2, "is not JSON"),
        (&["--dry-run"], 2, "--dry-run cannot"),
        (&[], 1, "pass --from-step"),
    ] {
        world.durable(&[&["retry", "run"], args].concat()).fails(code, text);
    }
    for args in [["--from-step=2", "--now"], ["--result=1", "--yes"]] {
        assert_eq!(world.durable(&[&["retry", "run"][..], &args].concat()).code, Some(2));
    }
    assert_eq!(world.journal("run"), journal);
}

fn a_job_goes_back_to_its_step(world: &World) {
    let _worker = world.worker(&[]);
    world.durable(&["start", "job", r#"{"label": "alone"}"#, "--id=run", "--wait"]).ok();
    go_back(world, 1, &[]);
    assert_eq!((world.result("run"), &*world.started()), (json!("alone"), "alone alone"));
    go_back(world, 2, &["--result=-1"]);
    assert_eq!(world.result("run"), -1);
    world.all_complete(1);
}

fn in_chromium_a_run_goes_back(world: &World) {
    let (_worker, (_ui, _, url), mut browser) = (world.worker(&[]), ui(world, &[]), Browser::new(world));
    world.start("run", three());
    world.result("run");
    browser.open(&format!("{url}/run?id=run"));
    browser.click("go back to it…");
    browser.shows("step 3: the activity job (completed)");
    browser.eval("document.querySelector('textarea').value = '{oops'");
    browser.click("Go back");
    browser.shows("Nothing was done: the result is not JSON");
    browser.screenshot("go-back");
    browser.eval("document.querySelector('textarea').value = '\"mended\"'");
    browser.click("Go back");
    browser.shows("went back to step 1");
    assert_eq!(
        (world.result("run"), &*world.started()),
        (json!(["mended", "two", "three"]), "one two three two three")
    );
    browser.screenshot("gone-back");
}
