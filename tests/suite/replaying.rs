//! What a replay does when the code gives a step another input, and what the check before a deploy finds.

use std::fs;

use durable_tests::{Finished, Language, Process, World, binary, on};
use serde_json::json;

use crate::read;

on!(with_apps:
    a_stall_over_an_input_lasts_until_it_matches_or_is_accepted,
    a_new_field_or_a_new_library_stalls_no_run,
    the_check_names_what_waits_in_a_queue_and_would_not_fit,
);

const APP: &str = r#"
import importlib.metadata, os
from dataclasses import dataclass
from durable_worker import App, Attempt, Context, Signal
app = App()
STAFF = open("staff").read().split()
LIBRARY = importlib.metadata.version("library")

@dataclass
class Payment:
    who: str
    library: str
    # payment's field

@dataclass
class Receipt:
    who: str
    # receipt's field

@app.activity
def pay(attempt: Attempt, payment: Payment) -> Receipt:
    with open("paid", "a") as ledger: print(payment.who, file=ledger)
    return Receipt(payment.who)

@app.workflow
async def payroll(cx: Context) -> list[str]:
    paid = [(await cx.call(pay, Payment(who, LIBRARY))).who for who in STAFF]
    await cx.receive(Signal("go", None))
    return paid

app.main()
"#;

fn install_library(world: &World, version: &str) {
    fs::remove_dir_all(world.folder().join("packages")).ok();
    let folder = format!("packages/library-{version}.dist-info");
    fs::create_dir_all(world.folder().join(&folder)).unwrap();
    world.write(&format!("{folder}/METADATA"), format!("Metadata-Version: 2.1\nName: library\nVersion: {version}\n"));
}

fn with_app(world: &World, source: &str, args: &[&str]) -> std::process::Command {
    let (app, file) = Language::Python.command("payroll");
    world.write(&file, source);
    let mut command = world.command(binary("durable"), args);
    command.args(["--app", &app]).env("PYTHONPATH", "packages");
    command
}

fn deploy(world: &World, source: &str) -> Process {
    world.serving(&mut with_app(world, source, &["worker"]))
}

fn replay(world: &World, source: &str) -> Finished {
    Finished::of(&mut with_app(world, source, &["replay"]))
}

fn prepare(world: &World) {
    world.setup();
    world.write("staff", "ann bob");
    install_library(world, "1.0");
}

/// Leaves runs that have paid everybody and wait for their signal, with no worker.
fn park(world: &World, ids: &[&str]) {
    prepare(world);
    let mut worker = deploy(world, APP);
    ids.iter().for_each(|id| drop(world.durable(&["start", "payroll", "--id", id]).ok()));
    world.has(ids.len() as i64, "durable_runs WHERE awaited_signals <> '[]'");
    worker.stop();
}

fn a_stall_over_an_input_lasts_until_it_matches_or_is_accepted(world: &World) {
    park(world, &["accepted", "mended"]);
    world.durable(&["retry", "accepted", "--accept-inputs"]).fails(1, "no input of its steps is in dispute");
    world.write("staff", "cat bob");
    replay(world, APP).fails(1, "2 run(s) would stall");
    let mut worker = deploy(world, APP);
    for id in ["accepted", "mended"] {
        world.durable(&["signal", id, "go"]).ok();
        let cause = world.reaches(id, "stalled")["error"]["message"].to_string();
        assert!(["ann", "cat", "not deterministic"].iter().all(|part| cause.contains(part)), "{cause}");
    }
    worker.stop();

    // By itself, a changed input under another build would pass.
    let mut worker = deploy(world, &format!("{APP}# another build"));
    world.durable(&["retry", "mended"]).ok();
    world.has(2, "durable_runs WHERE status = 'stalled' AND error LIKE '%has stalled over this input before%'");
    world.durable(&["retry", "accepted", "--accept-inputs"]).ok();
    assert_eq!(world.result("accepted"), json!(["ann", "bob"]));
    worker.stop();
    world.write("staff", "ann bob");
    let _worker = deploy(world, &format!("{APP}# a third build"));
    assert_eq!(world.result("mended"), json!(["ann", "bob"]));
    assert_eq!(read(world, "paid").lines().count(), 4);
}

fn a_new_field_or_a_new_library_stalls_no_run(world: &World) {
    park(world, &["field", "library"]);
    let with_field = APP.replace("# payment's field", "currency: str = 'EUR'");
    for (id, source, version) in [("field", &*with_field, "1.0"), ("library", APP, "2.0")] {
        install_library(world, version);
        let said = replay(world, source).ok();
        assert!(
            said.contains("would go on, though a step's input has changed") && said.contains(" 0 do not"),
            "{said}"
        );
        let mut worker = deploy(world, source);
        world.durable(&["signal", id, "go"]).ok();
        assert_eq!(world.result(id), json!(["ann", "bob"]));
        worker.stop();
    }
}

fn the_check_names_what_waits_in_a_queue_and_would_not_fit(world: &World) {
    prepare(world);
    world.durable(&["start", "payroll", "--id=run"]).ok();
    let serve = |role, until: &str| {
        let mut worker = world.serving(&mut with_app(world, APP, &["worker", role]));
        world.has(1, &format!("durable_events WHERE type = '{until}'"));
        worker.stop();
    };
    serve("--role=journal", "ActivityScheduled");
    let refused =
        replay(world, &APP.replace("# payment's field", "currency: str").replace("LIBRARY))", "LIBRARY, 'EUR'))"));
    refused.fails(1, "1 run(s) would stall");
    assert!(refused.stdout.contains("step 1 waits with an input") && refused.stdout.contains("currency"));

    serve("--role=activity", "ActivityCompleted");
    let refused = replay(world, &APP.replace("# receipt's field", "number: int"));
    refused.fails(1, "1 run(s) would stall");
    assert!(refused.stdout.contains("number"), "{}", refused.stdout);
    assert!(replay(world, APP).ok().starts_with("1 run(s) replay"));
}
