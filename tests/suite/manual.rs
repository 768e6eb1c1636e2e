//! What the manual tells people to do, done as it is written: the README's blocks, and the shop in PHP.

use std::path::Path;

use durable_tests::{Api, Finished, World, binary, free_port, is_alive, kill, on, repository, servers, until};
use serde_json::json;

use crate::{documented, read};

on!(sqlite: the_readmes_first_run_survives_its_kill, the_readmes_program_runs);
on!(mysql: the_php_shop_charges_once_through_a_kill);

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

fn the_php_shop_charges_once_through_a_kill(world: &World) {
    let (php, shop) = (servers(&["tool", "php"]), repository().join("worker/examples/shop"));
    let path = format!("{}:{}", Path::new(&php).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let vendors = format!("127.0.0.1:{}", free_port());
    let mock = world.spawn(world.command(&php, &["-S", &vendors]).arg(shop.join("vendors.php")));
    mock.logs("started");
    let mut supervise = world.command(binary("durable-supervisor"), &["--ui=0", "--activity=1", "--config"]);
    let supervisor = world.spawn(
        supervise.arg(shop.join("durable.toml")).env("PATH", path).env("VENDORS_URL", format!("http://{vendors}")),
    );
    let url = format!("http://{}", Api::of(&supervisor).address);
    supervisor.logs("serving");
    let shop = |args: &[&str]| {
        Finished::of(
            world.command("timeout", &["90", &php]).arg(shop.join("shop.php")).args(args).env("SHOP_DURABLE_URL", &url),
        )
    };
    let ledger = |order: &str| {
        let entries = read(world, "vendors.ledger");
        let actions = entries.lines().filter(|entry| entry.split(' ').nth(1) == Some(order));
        actions.filter_map(|entry| entry.split(' ').next()).collect::<Vec<_>>().join(" ")
    };

    let slow = world.write("slow-gateway", "");
    for _ in 0..2 {
        shop(&["place", "1", "90000", "Paris"]).ok();
    }
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%approve%'");
    assert_eq!(ledger("1"), "reserve");
    shop(&["approve", "1"]).ok();
    until("the gateway has charged", || ledger("1") == "reserve charge");
    let worker = world.sql().number("SELECT pid FROM durable_workers WHERE role = 'activity'") as i32;
    kill(worker);
    until("the worker is gone", || !is_alive(worker));
    std::fs::remove_file(slow).unwrap();
    shop(&["packed", "1", "parcel-7"]).ok();
    assert_eq!(shop(&["wait", "1"]).json()["status"], "completed");
    assert_eq!(ledger("1"), "reserve charge ship");
    assert_eq!(world.count(r#"durable_events WHERE body LIKE '%"charge-%"interruptions":1%'"#), 1);

    shop(&["place", "2", "4900", "nowhere"]).ok();
    shop(&["packed", "2", "parcel-8"]).ok();
    assert!(shop(&["wait", "2"]).json()["error"]["message"].as_str().unwrap().contains("no such address"));
    assert_eq!(ledger("2"), "reserve charge refund release");
    shop(&["approve", "2"]).fails(1, "has ended");
}
