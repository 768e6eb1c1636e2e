//! When nothing can move, `health`, `status` and `/readyz` all say why.

use durable_tests::{Finished, Kind, World, binary, eventually, on, until};
use serde_json::json;

use crate::{call, hold, supervising::Endpoints};

on!(servers: commits_that_keep_failing_are_told_everywhere);
on!(sqlite:
    full_disk_is_told_everywhere, replaced_file_is_told_everywhere_and_takes_no_write,
    folder_that_is_copied_whole_is_not_taken_for_replaced, worker_that_can_start_no_command_is_told_everywhere,
    lost_worker_that_a_step_waits_for_is_told,
);

on!(postgres: a_named_start_on_a_full_disk_gives_that_cause);

fn not_ready(endpoints: &Endpoints, why: &str) {
    until("it is not ready, and says why", || matches!(endpoints.get("/readyz"), (503, body) if body.contains(why)));
}

fn a_named_start_on_a_full_disk_gives_that_cause(world: &World) {
    world.setup();
    let fail = "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE disk_full USING MESSAGE = 'no space'; END$$";
    world.sql().run(&format!("{fail}; CREATE TRIGGER disk BEFORE INSERT ON durable_runs EXECUTE FUNCTION fail()"));
    world.durable(&["start", "script", "--id=run"]).fails(75, "no space");
}

fn commits_that_keep_failing_are_told_everywhere(world: &World) {
    let supervisor = world.supervisor(&["--listen=0"]);
    let endpoints = Endpoints::of(&supervisor);
    world.start("run", hold("job"));
    world.mark("start", "job", 1);
    let (trigger, is_postgres) =
        ("CREATE TRIGGER disk BEFORE INSERT ON durable_events FOR EACH ROW", world.kind == Kind::Postgres);
    world.sql().run(&match is_postgres {
        true => format!("CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE disk_full USING MESSAGE = 'no space'; END$$; {trigger} EXECUTE FUNCTION fail()"),
        false => format!("{trigger} SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'no space'"),
    });
    world.open("job");
    not_ready(&endpoints, "no space");
    eventually("health fails", || Some(world.durable(&["health"])).filter(|it| it.code != Some(0)))
        .fails(75, "no space");
    assert_eq!(world.durable(&["status", "--json"]).json()["findings"][0]["code"], "blocked");

    world.sql().run(if is_postgres { "DROP TRIGGER disk ON durable_events" } else { "DROP TRIGGER disk" });
    until("all is well again", || endpoints.get("/readyz").0 == 200 && world.durable(&["health"]).code == Some(0));
    assert!(world.durable(&["status"]).ok().starts_with("All is well"));
}

/// The disk is a small one that only these processes can see.
fn full_disk_is_told_everywhere(world: &World) {
    let script = r#"mkdir disk; mount -t tmpfs -o size=16m none disk; exec "$0" --listen=0 --database=disk/durable.db"#;
    let supervisor = world.spawn(
        world
            .command("unshare", &["--map-root-user", "--mount", "sh", "-ec", script])
            .arg(binary("durable-supervisor")),
    );
    let (endpoints, pid) = (Endpoints::of(&supervisor), supervisor.pid().to_string());
    supervisor.logs("serving");
    let inside = |program: &str, args: &[&str]| {
        let mut nsenter = world
            .command("nsenter", &["--target", &pid, "--user", "--preserve-credentials", "--mount", "--wd", program]);
        Finished::of(nsenter.args(args).env("DURABLE_DATABASE_URL", "disk/durable.db"))
    };
    let durable = |args: &[&str]| inside(binary("durable").to_str().unwrap(), args);
    durable(&["health"]).ok();
    assert!(inside("dd", &["if=/dev/zero", "of=disk/ballast", "bs=4k", "count=8k"]).stderr.contains("No space"));
    not_ready(&endpoints, "is full");
    durable(&["health"]).fails(75, "is full");
    assert!(durable(&["status"]).ok().starts_with("Work is blocked: the disk that holds"));
    inside("rm", &["disk/ballast"]).ok();
    until("it is ready again", || endpoints.get("/readyz").0 == 200);
    assert_eq!(durable(&["start", "sample.echo", "1", "--wait"]).ok(), "1");
}

fn replaced_file_is_told_everywhere_and_takes_no_write(world: &World) {
    let (mut supervisor, client) = (world.supervisor(&["--listen=0"]), world.client());
    world.durable(&["backup", "copy.db"]).ok();
    world.reconnect();
    std::fs::rename(world.folder().join("copy.db"), &world.url).unwrap();
    let why = "was replaced or deleted while it was in use";
    let lost = durable_tests::block_on(client.start_by_name("script", &call("lost")));
    assert!(lost.unwrap_err().to_string().contains(why));
    not_ready(&Endpoints::of(&supervisor), why);
    ["health", "status"].into_iter().for_each(|command| world.durable(&[command]).fails(78, why));

    supervisor.stop();
    drop(client);
    let restored = std::fs::read(&world.url).unwrap();
    world.durable(&["status"]).fails(78, why);
    assert!(std::fs::read(&world.url).unwrap() == restored);
    ["-wal", "-shm"].into_iter().for_each(|side| drop(std::fs::remove_file(format!("{}{side}", world.url))));
    let _supervisor = world.supervisor(&[]);
    world.durable(&["health"]).ok();
}

fn folder_that_is_copied_whole_is_not_taken_for_replaced(world: &World) {
    let mut worker = world.worker(&[]);
    world.start("run", call("job"));
    world.result("run");
    worker.kill_all();
    let copied = "mkdir copy; cp -a durable.db* copy; durable result run --database copy/durable.db";
    assert_eq!(Finished::of(&mut world.shell(copied)).json(), "job");
}

fn worker_that_can_start_no_command_is_told_everywhere(world: &World) {
    world.write("durable.toml", "activities.task.run = 'echo done'");
    let supervisor = world.supervisor(&["--activity=1", "--listen=0"]);
    world.durable(&["start", "task", "--wait"]).ok();
    let pid = world.sql().number("SELECT pid FROM durable_workers WHERE role = 'activity'");
    let limit = |most: usize| {
        Finished::of(&mut world.command("prlimit", &[&format!("--pid={pid}"), &format!("--nofile={most}:")])).ok()
    };
    // Enough for a connection, and not for a command with its keeper.
    limit(std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count() + 4);
    world.durable(&["start", "task", "--id=run"]).ok();
    let why = "Too many open files";
    not_ready(&Endpoints::of(&supervisor), why);
    for command in [&["status"][..], &["show", "run"]] {
        until("it gives the cause", || world.durable(command).ok().contains(why));
    }
    limit(1000);
    assert_eq!(world.result("run"), "done");
}

fn lost_worker_that_a_step_waits_for_is_told(world: &World) {
    let mut lost = world.worker(&["--lease=1h"]);
    world.start("run", json!({"call": {"label": "once", "holds": true, "at_most_once": true}}));
    world.mark("start", "once", 1);
    lost.kill_all();
    let _other = world.worker(&[]);
    world.has(1, "durable_stragglers");
    let findings = &world.durable(&["status", "--json"]).json()["findings"];
    assert_eq!((&findings[0]["code"], &findings[1]), (&json!("straggler"), &json!(null)), "{findings}");
    until("no second attempt is shown as due", || world.show("run")["waiting_on"][0]["type"] == "settled");
}
