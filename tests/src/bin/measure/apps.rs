//! Workflows in other languages, on their conformance apps. Each line has a figure for each language.

use std::{fs, time::Instant};

use durable_tests::{
    Finished, Language, Mark, Process, World, binary, block_on, children_of, eventually, kill, megabytes, until,
};
use serde_json::{Value, json};

use crate::{engine::FLEET, median, spread};

pub fn each(world: &World, measure: impl Fn(&World, &str) -> String) -> String {
    let one = |language: Language| {
        let world = World::new(world.kind);
        format!("{language:?}: {}", measure(&world, &language.install(&world, "conformance")))
    };
    Vec::from_iter(Language::ALL.into_iter().filter(|it| crate::is_asked(*it)).map(one)).join("; ")
}

pub fn fleet(world: &World, app: &str, args: &[&str]) -> Process {
    let supervisor = world.spawn(world.command(binary("durable-supervisor"), &["--app", app]).args(args));
    supervisor.logs("serving");
    supervisor
}

/// By the journal's own clock.
fn milliseconds(world: &World, script: &Value) -> f64 {
    let run = block_on(world.client().start_by_name("script", script)).unwrap();
    block_on(run.result()).unwrap();
    world.sql().number(&format!("SELECT updated_at - created_at FROM durable_runs WHERE id = '{}'", run.id())) as f64
}

/// 200 steps of 50 ms, on 8 slots, in an app that takes 2 s to start.
pub fn pages(world: &World) -> String {
    each(world, |world, app| {
        let _fleet = fleet(world, &format!("sleep 2 && exec {app}"), &["--activity=2", "--concurrency=4"]);
        let pages = json!({"all": vec![json!({"act": {"label": "page", "do": "nap", "ms": 50}}); 200]});
        Vec::from_iter((0..5).map(|_| format!("{}", milliseconds(world, &pages)))).join(", ") + " ms"
    })
}

/// From `kill -9` of an interpreter until its attempt runs again. `recovery` does the same to a worker in Rust.
pub fn revival(world: &World) -> String {
    each(world, |world, app| {
        let _fleet = fleet(world, app, &FLEET);
        let round = |number: u32| {
            let (id, marks) = (number.to_string(), world.folder().join("marks"));
            let start = |nth| {
                eventually("it has started", || {
                    let (marks, wanted) = (fs::read_to_string(&marks).ok()?, format!("start {id} "));
                    let (pid, time) =
                        marks.lines().filter_map(|line| line.strip_prefix(&wanted)).nth(nth)?.split_once(' ')?;
                    pid.parse().ok().zip(time.parse::<f64>().ok())
                })
            };
            world.start(&id, json!({"act": {"label": id, "do": "hold"}}));
            let (interpreter, _) = start(0);
            // The one that was killed before has been replaced by then.
            std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(700..800)));
            let killed = Mark::now();
            kill(interpreter);
            let (_, again) = start(1);
            world.open(&id);
            world.result(&id);
            again - killed
        };
        spread((0..21).map(round).collect())
    })
}

/// What ten times the steps cost.
pub fn steps(world: &World) -> String {
    each(world, |world, app| {
        let _fleet = fleet(world, app, &FLEET);
        let compare = |shape: &str| {
            let time = |steps| milliseconds(world, &json!({shape: vec![json!({"echo": 1}); steps]}));
            let [small, large] = [1000, 10_000].map(|steps| median((0..3).map(|_| time(steps)).collect()));
            format!("{shape} 1000 in {small} ms, 10000 in {large} ms, {:.1} times", large / small)
        };
        ["seq", "all"].map(compare).join(", ")
    })
}

/// The memory of the largest interpreter, as 100,000 runs pass.
pub fn wear(world: &World) -> String {
    each(world, |world, app| {
        let (supervisor, client) = (fleet(world, &format!("exec {app}"), &["--activity=1"]), world.client());
        let round = |round: i64| {
            for _ in 0..20 {
                let starts = (0..1000).map(|_| client.start_by_name("script", &json!({"echo": 1})).into_future());
                block_on(futures_util::future::try_join_all(starts)).unwrap();
            }
            until("they have ended", || world.count("durable_queue") == 0);
            world.has(round * 20_000, "durable_runs WHERE status = 'completed'");
            let interpreters = supervisor.children().into_iter().flat_map(children_of);
            format!("{:.0}", interpreters.filter_map(|pid| megabytes(pid, "Rss:")).fold(0.0, f64::max))
        };
        format!("{} MB, after each 20,000", Vec::from_iter((1..=5).map(round)).join(", "))
    })
}

/// 10,000 runs, while workers and interpreters are killed.
pub fn ordeal(world: &World) -> String {
    each(world, |world, app| {
        let (client, began) = (world.client(), Instant::now());
        let script = |n: u64| json!({"seq": [{"sleep": n * 2}, {"echo": n}, {"all": [{"echo": "a"}, {"try": {"saga": [{"fail": 1}]}}]}]});
        let starts = (0..10_000).map(|number| client.start_by_name("script", &script(number)).into_future());
        let runs = block_on(futures_util::future::try_join_all(starts)).unwrap();
        let mut chaos =
            world.command(binary("durable-supervisor"), &["--stop-when-done", "--chaos=300ms", "--report=json"]);
        let report = Finished::of(chaos.args(FLEET).args(["--app", app])).json();
        for (number, run) in runs.iter().enumerate() {
            assert_eq!(block_on(run.result()).unwrap().as_str(), format!(r#"[null,{number},["a","error"]]"#));
        }
        world.all_complete(10_000);
        world.durable(&["verify"]).ok();
        let (workers, interpreters) = (&report["kills"], &report["interpreter_kills"]);
        format!(
            "all right, through {workers} kills of workers and {interpreters} of interpreters, in {:.0?}",
            began.elapsed()
        )
    })
}
