//! Values that are too large for a journal.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use durable_tests::{Finished, World, block_on, kill, on};
use durable_worker::{Blob, Error, Workflow};
use serde_json::json;
use tokio::io::AsyncReadExt;

use crate::{documented, served};

on!(all: a_blob_passes_through_a_workflow_and_goes_with_its_run, a_killed_writer_leaves_no_blob_that_can_be_read, a_blob_whose_run_never_starts_is_pruned_in_the_end);
on!(sqlite: a_blob_over_the_limit_is_refused_and_leaves_nothing, commands_pass_blobs_as_the_manual_says);

const SUMMER: Workflow<Blob, u64> = Workflow::new("summer");

fn rows(world: &World) -> [i64; 2] {
    ["durable_blobs", "durable_chunks"].map(|table| world.count(table))
}

fn a_blob_passes_through_a_workflow_and_goes_with_its_run(world: &World) {
    let ((_ui, api), _worker, client) = (served(world, &[]), world.worker(&[]), world.client());
    let mut random = fastrand::Rng::with_seed(1);
    for size in [0, 1, 1 << 20, (9 << 20) + 1] {
        let (bytes, id, mut read) = (Vec::from_iter((0..size).map(|_| random.u8(..))), size.to_string(), Vec::new());
        let blob = block_on(client.put_blob(&id, &bytes[..])).unwrap();
        let run = block_on(client.start(SUMMER, &blob).id(id)).unwrap();
        assert_eq!(block_on(run.result()).unwrap(), bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>());
        block_on(client.read_blob(&blob, &mut read)).unwrap();
        assert!(read == bytes && blob.bytes() == size);
    }
    let text = "é\0".repeat(2_000_000);
    world.start("live", json!({"receive": "a"}));
    let kept = api.post("/api/runs/live/blobs", &text).json(201);
    let made = world.durable(&["start", "filler", r#"["", 5000000]"#, "--wait"]).json();
    assert_eq!(world.durable(&["blob", "get", &made.to_string()]).ok().len(), 5_000_000);

    assert_eq!(world.durable(&["prune", "--older-than=0s"]).ok(), "5 run(s) deleted");
    assert_eq!(rows(world), [1, 6]);
    assert!(api.get(&format!("/api/blobs/{}", kept["blob"].as_str().unwrap())).body == text);
    api.get(&format!("/api/blobs/{}", made["blob"].as_str().unwrap())).problem(404, "unknown_blob");
    world.durable(&["start", "summer", &made.to_string(), "--wait"]).fails(1, "whether its run has been pruned");
    api.get("/api/blobs/nonsense").problem(400, "invalid");
}

fn a_killed_writer_leaves_no_blob_that_can_be_read(world: &World) {
    let _supervisor = world.supervisor(&[]);
    world.durable(&["start", "filler", r#"["fill", 5000000]"#, "--id=run"]).ok();
    let first = world.mark("holds", "fill", 1).pid;
    world.has(2, "durable_chunks");
    kill(first);
    world.open("fill");
    let blob = world.result("run");
    assert_eq!(world.durable(&["start", "summer", &blob.to_string(), "--wait"]).json(), 35_000_000);
    assert_eq!((rows(world), world.count("durable_blobs WHERE bytes IS NULL")), ([2, 7], 1));
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(rows(world), [0, 0]);
}

fn a_blob_whose_run_never_starts_is_pruned_in_the_end(world: &World) {
    let client = world.client();
    for id in ["forgotten", "delayed"] {
        block_on(client.put_blob(id, &b"bytes"[..])).unwrap();
    }
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!(rows(world), [2, 2]);
    world.start("delayed", json!({"receive": "a"}));
    world.sql().run("UPDATE durable_blobs SET created_at = created_at - 86400001");
    world.durable(&["prune", "--older-than=0s"]).ok();
    assert_eq!((rows(world), world.count("durable_blobs WHERE run_id = 'delayed'")), ([1, 1], 1));
}

fn a_blob_over_the_limit_is_refused_and_leaves_nothing(world: &World) {
    let ((_ui, api), client) = (served(world, &[]), world.client());
    let stored = block_on(client.put_blob("run", tokio::io::repeat(0).take(Blob::MAX_BYTES + 1)));
    assert!(matches!(stored, Err(Error::TooLarge(cause)) if cause.contains("over the limit of 256 MiB")));
    std::fs::File::create(world.folder().join("large")).unwrap().set_len(Blob::MAX_BYTES + 1).unwrap();
    world.durable(&["blob", "put", "large", "--run=run"]).fails(2, "over the limit of 256 MiB");
    for form in ["multipart/form-data; boundary=x", "application/x-www-form-urlencoded"] {
        api.with("Content-Type", form).post("/api/runs/run/blobs", "--x").problem(400, "invalid");
    }
    world.durable(&["blob", "put", "missing", "--run=run"]).fails(2, "cannot read missing");
    for (length, status) in [(Blob::MAX_BYTES + 1, "413"), (3_000_000, "400")] {
        let (mut upload, mut answer) = (TcpStream::connect(&api.address).unwrap(), [0; 12]);
        write!(upload, "POST /api/runs/run/blobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n")
            .unwrap();
        if status == "400" {
            upload.write_all(&vec![0; 1_500_000]).unwrap();
            world.has(1, "durable_chunks");
        } else {
            upload.read_exact(&mut answer).unwrap();
            assert!(answer.ends_with(status.as_bytes()));
        }
    }
    world.has(0, "durable_blobs");
    assert_eq!(rows(world), [0, 0]);
    assert!(
        api.post("/api/runs", json!({"workflow": "w", "input": "x".repeat(33_600_000)}))
            .problem(413, "too_large")
            .contains("as a blob")
    );
}

fn commands_pass_blobs_as_the_manual_says(world: &World) {
    world.write("durable.toml", documented("docs/blobs.md", "[activities.export]"));
    world.setup();
    let _worker = world.spawn(&mut world.shell("exec durable worker"));
    Finished::of(&mut world.shell(&documented("docs/blobs.md", "durable start export"))).ok();
    assert_eq!(std::fs::read_to_string(world.folder().join("export.txt")).unwrap().lines().count(), 1_000_000);
}
