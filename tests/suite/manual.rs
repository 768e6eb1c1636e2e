//! What the manual tells people to do, done as it is written: the README's blocks.

use durable_tests::{World, binary, on};
use serde_json::json;

use crate::documented;

on!(sqlite: the_readmes_first_run_survives_its_kill, the_readmes_program_runs);

fn the_readmes_first_run_survives_its_kill(world: &World) {
    let steps = documented("README.md", "durable init");
    let mut shell = world.spawn(&mut world.shell(&format!("{steps}\nwait")));
    assert_eq!(shell.wait(), Some(0));
    assert!(shell.log().contains("\"paid under "));
    let events = world.show("order-1")["events"].clone();
    assert_eq!((&events[5]["type"], &events[5]["interruptions"]), (&json!("ActivityCompleted"), &json!(1)));
    world.durable(&["init"]).fails(1, "exists already");
}

fn the_readmes_program_runs(world: &World) {
    std::os::unix::fs::symlink(binary("readme"), world.folder().join("shop")).unwrap();
    let mut shell = world.spawn(&mut world.shell(&format!("{}\nwait", documented("README.md", "./shop setup"))));
    assert_eq!(shell.wait(), Some(0));
    assert!(shell.log().contains("\"charged 4900 under "));
}
