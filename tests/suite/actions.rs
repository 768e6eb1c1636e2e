//! Who did what.

use durable_tests::{World, block_on, on};
use serde_json::{Value, json};

use crate::served;

on!(all: each_action_is_recorded_once_with_who_did_it);
on!(sqlite: a_token_gives_its_name_to_what_is_done_with_it);

fn actions(world: &World, field: &str) -> Vec<String> {
    let shown = world.show("run");
    shown["actions"].as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().into()).collect()
}

fn each_action_is_recorded_once_with_who_did_it(world: &World) {
    let _worker = world.worker(&[]);
    world.start("run", json!({"seq": [{"sleep": 0}, {"receive": "b"}]}));
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%b%'");
    block_on(world.client().run::<Value>("run").signal_by_name("a", &0)).unwrap();
    for args in [
        &["signal", "run", "a", "--key=1"][..],
        &["signal", "run", "a", "--key=1"],
        &["pause", "--workflow=other"],
        &["pause", "--workflow=script"],
        &["cancel", "run"],
        &["cancel", "run"],
        &["resume", "--workflow=script"],
    ] {
        world.durable(args).ok();
    }
    world.reaches("run", "cancelled");
    world.durable(&["retry", "run"]).fails(1, "--from-start");
    world.durable(&["retry", "run", "--from-step=1"]).ok();
    world.durable(&["terminate", "run"]).ok();
    world.durable(&["retry", "run", "--from-start"]).ok();
    let (pause, resume) = ("pause the workflow script", "resume the workflow script");
    let expected = ["signal a", pause, "cancel", resume, "retry from step 1", "terminate", "retry from the start"];
    assert_eq!(actions(world, "action"), expected);
    let (user, host) = ["id -un", "uname -n"].map(|it| durable_tests::Finished::of(&mut world.shell(it)).ok()).into();
    assert!(actions(world, "who").iter().all(|who| *who == user));
    let shown = world.durable(&["show", "run"]).ok();
    assert!(shown.contains(&format!("cancel, by {user}, from a command on {host}")), "{shown}");

    world.durable(&["delete", "run", "--terminate", "--yes"]).ok();
    let left = world.sql().run("SELECT action FROM durable_actions ORDER BY id");
    assert_eq!(left, ["pause the workflow other", pause, resume, "delete 1 run(s)"]);
}

fn a_token_gives_its_name_to_what_is_done_with_it(world: &World) {
    let [app, alice, bob] = ["a", "b", "c"].map(|letter| letter.repeat(16));
    world.write("tokens", format!("{app}\n{alice} name=<alice>\n{bob} name=bob read-only\n"));
    let (_ui, api) = served(world, &["--token-file=tokens"]);
    let [app, alice, bob] = [app, alice, bob].map(|token| api.with("Authorization", &format!("Bearer {token}")));
    app.post("/api/runs", json!({"workflow": "script", "id": "run"})).json(201);
    assert_eq!(app.post("/api/runs/run/signals/a", 1).status, 204);
    assert_eq!(alice.with("X-Forwarded-For", "192.0.2.7").post("/api/runs/run/signals/b", 1).status, 204);
    bob.post("/api/runs/run/terminate", "").problem(403, "read_only");
    assert_eq!(app.post("/api/runs/run/cancel", "").status, 204);
    assert_eq!(alice.post("/run", "id=run&action=terminate").status, 303);

    assert_eq!(actions(world, "action"), ["signal b", "cancel", "terminate"]);
    assert_eq!(actions(world, "who"), ["<alice>", "a token with no name", "<alice>"]);
    let from =
        ["the API, at 127.0.0.1, forwarded for 192.0.2.7", "the API, at 127.0.0.1", "the dashboard, at 127.0.0.1"];
    assert_eq!(actions(world, "from"), from);
    let page = bob.get("/run?id=run").body;
    assert!(page.contains("&lt;alice&gt;") && !page.contains("<alice>"));
    alice.send("DELETE", "/api/runs/run", "").json(200);
    assert!(bob.get("/workers").body.contains("delete 1 run(s)"));
}
