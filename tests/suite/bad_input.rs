//! Each mistake gets one clear line and its exit code, and changes nothing.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use durable_tests::{Finished, World, binary, free_port, on};

on!(sqlite:
    bad_requests_start_nothing, bad_databases_are_named, read_only_folder_is_named, program_that_is_no_worker_is_named,
    bad_options_are_named,
);

fn bad_requests_start_nothing(world: &World) {
    world.setup();
    world.write("large.json", format!("\"{}\"", "x".repeat(32 << 20)));
    let (long, deep) = ("x".repeat(201), "[".repeat(101) + &"]".repeat(101));
    for (args, code, words) in [
        (&["start", "x", "{oops"][..], 2, "the input is not JSON: key must be a string at line 1 column 2"),
        (&["start", "x", "@large.json"], 2, "over the limit of 32 MiB"),
        (&["start", "x", "@missing.json"], 2, "cannot read the input in missing.json"),
        (&["start", "x", &deep], 2, "limit of 100 deep"),
        (&["start", "x", "--id", &long], 2, "201 bytes, over the limit of 200"),
        (&["start", "x", "--id", "a\nb"], 2, "control character"),
        (&["start", &long], 2, "over the limit of 200"),
        (&["show", "nothing"], 1, r#"no run has the id "nothing""#),
        (&["result", "nothing"], 1, r#"no run has the id "nothing""#),
        (&["result", "x", "--timeout=soon"], 2, "write a duration such as"),
        (&["list", "--status=done"], 2, "use running, stalled"),
    ] {
        world.durable(args).fails(code, words);
    }
    assert_eq!(world.count("durable_runs"), 0);
}

fn bad_databases_are_named(world: &World) {
    let notes = "These are somebody's notes, and must still be here afterwards.";
    world.write("notes.txt", notes);
    for (url, words) in [
        ("redis://me:hunter2@localhost", "nor a URL of a known kind"),
        ("postgres://me:hunter2@127.0.0.1:port/x", "is malformed"),
        ("notes.txt", "file is not a database"),
        ("nowhere/durable.db", "there is no folder"),
    ] {
        for (program, args) in [("durable", &["setup"][..]), ("durable", &["worker"]), ("durable-supervisor", &[])] {
            let finished = Finished::of(world.command(binary(program), args).args(["--database", url]));
            finished.fails(78, words);
            assert!(!finished.stderr.contains("hunter2"));
        }
    }
    assert_eq!(fs::read_to_string(world.folder().join("notes.txt")).unwrap(), notes);
    world
        .durable(&["status", "--database", &format!("postgres://me:hunter2@127.0.0.1:{}/x", free_port())])
        .fails(75, "is unavailable");
}

fn read_only_folder_is_named(world: &World) {
    fs::create_dir(world.folder().join("shut")).unwrap();
    fs::set_permissions(world.folder().join("shut"), Permissions::from_mode(0o555)).unwrap();
    // Root writes anywhere, unless it gives up the right to.
    let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(world.folder()).unwrap()) == 0;
    let mut command = world.command("setpriv", if is_root { &["--bounding-set=-dac_override"] } else { &[] });
    Finished::of(command.arg(binary("durable-supervisor")).arg("--database=shut/x.db"))
        .fails(78, "make the file and its folder writable");
}

fn program_that_is_no_worker_is_named(world: &World) {
    let says = |bytes: &str| format!(r#"printf '{bytes}' >&"${{DURABLE_SUPERVISOR_PIPE#*,}}"; sleep 600"#);
    let greeting = r"DURABLE\0\2\0\2\0";
    for (script, words) in [
        ("true".into(), "exited without speaking the protocol"),
        (says("hello"), "did not open with the protocol's greeting"),
        (says(r"DURABLE\0\11\0\11\0"), "version 9 of the protocol, and this side 2: upgrade"),
        (says(&format!(r"{greeting}\377\377\377\177")), "over the limit of 65536"),
        (says(&format!(r"{greeting}\2\0\0\0\6\11")), "a frame is corrupt"),
    ] {
        Finished::of(&mut world.command(binary("durable-supervisor"), &["--", "bash", "-c", &script])).fails(78, words);
    }
    Finished::of(&mut world.command(binary("durable-supervisor"), &["--", "./missing"]))
        .fails(78, "cannot run ./missing");
    let silent = ["--activity=0", "--hang-timeout=300ms", "--", "bash", "-c", "sleep 600"];
    let silent = Finished::of(&mut world.command(binary("durable-supervisor"), &silent));
    assert!(silent.code == Some(78) && silent.stderr.contains("never speaks the protocol"), "{silent:?}");
}

fn bad_options_are_named(world: &World) {
    for (args, words) in [
        (&["--journal=0", "--activity=0"][..], "at least one child"),
        (&["--journal=-1"], "a number from 0 to 256"),
        (&["--concurrency=0"], "--concurrency must be"),
        (&["--max-memory=lots"], "such as 512MiB"),
        (&["mysql://me:hunter2@db/x"], "pass it as --database URL"),
    ] {
        Finished::of(&mut world.command(binary("durable-supervisor"), args)).fails(2, words);
    }
}
