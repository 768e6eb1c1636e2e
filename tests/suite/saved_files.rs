//! The files that users write, as they really save them, and `start --batch`.

use std::fs::File;

use durable_tests::{Finished, World, binary, on};
use serde_json::json;

on!(all: a_batch_starts_each_line_once_or_nothing);
on!(sqlite: a_file_and_a_batch_read_alike_however_they_were_saved, a_long_batch_shows_its_progress);

fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut ways = vec![wide(&windows, u16::to_le_bytes), wide(&windows, u16::to_be_bytes)];
    ways.extend(
        [windows, text.replace('\n', "\r"), format!("\n \n{text}\t\n\n"), text.trim_end().into()].map(Vec::from),
    );
    ways
}

fn a_file_and_a_batch_read_alike_however_they_were_saved(world: &World) {
    let file = "[activities.greet]\nrun = '''\necho é😀\ncat\n'''\n";
    for (way, (file, batch)) in ways_to_save(file).into_iter().zip(ways_to_save("\"é😀\"\n\n2\n")).enumerate() {
        world.write("durable.toml", file);
        world.write("batch", batch);
        let mut worker = world.worker(&[]);
        let results: Vec<_> =
            world.durable(&["start", "greet", "--batch=batch"]).ok().lines().map(|id| world.result(id)).collect();
        assert_eq!(
            results,
            [r#""é😀""#, "2"].map(|input| format!("é😀\n{{\"input\":{input},\"results\":{{}}}}")),
            "way {way}"
        );
        worker.stop();
    }
    world.write("durable.toml", b"# caf\xe9\n");
    world.durable(&["check"]).fails(78, "save it as UTF-8");
    world.write("durable.toml", Vec::from_iter(file.encode_utf16().flat_map(u16::to_le_bytes)));
    world.durable(&["check"]).fails(78, "UTF-16 with a byte order mark");
    world.write("batch", b"1\n\"caf\xe9\"\n");
    world.durable(&["start", "greet", "--batch=batch"]).fails(2, "batch, line 2: it is neither UTF-8 nor UTF-16");
}

fn a_batch_starts_each_line_once_or_nothing(world: &World) {
    world.setup();
    let start = |lines: &str| {
        let file = File::open(world.write("batch", lines)).unwrap();
        Finished::of(
            world.command(binary("durable"), &["start", "sample.echo", "--batch=-", "--id-from=/id"]).stdin(file),
        )
    };
    let good = "{\"id\": \"a\"}\n{\"id\": 12345678901234567890123}\n{ \"id\":\"a\" }\n";
    for (bad, said) in [
        ("{\"id\": ", "stdin, line 5: it is not JSON"),
        ("{}", "line 5: it has nothing at /id"),
        ("{\"id\": null}", "neither a string nor a number"),
        ("{\"id\": \"\"}", "is empty"),
        ("{\"id\": \"a\", \"n\": 2}", "an earlier line has the id \"a\", with a different input; nothing was started"),
    ] {
        start(&format!("{good}\n{bad}")).fails(2, said);
    }
    assert_eq!(world.count("durable_runs"), 0);
    for _ in 0..2 {
        assert_eq!(start(good).ok(), "a\n12345678901234567890123\na");
    }
    start("{\"id\": \"b\"}\n{\"id\": \"a\", \"n\": 2}")
        .fails(1, "line 2: run \"a\" exists already, with a different input");
    assert_eq!(start("").ok(), "");
    assert_eq!(world.count("durable_runs"), 2);
    assert_eq!(world.show("a")["input"], json!({"id": "a"}));
}

fn a_long_batch_shows_its_progress(world: &World) {
    world.setup();
    world.write("batch", (0..100_000).map(|id| format!("{id}\n")).collect::<String>());
    let start = format!("{} start sample.echo --batch batch --id-from '' > ids", binary("durable").display());
    let terminal = Finished::of(world.command("script", &["-qec", &start, "/dev/null"]).env("TERM", "xterm")).ok();
    assert!(terminal.contains("starting") && terminal.contains("/100000"), "{terminal}");
    assert_eq!(crate::read(world, "ids"), crate::read(world, "batch"));
    assert_eq!(world.count("durable_runs"), 100_000);
    assert_eq!(world.durable(&["status", "--json"]).json()["runs"]["running"], 100_000);
}
