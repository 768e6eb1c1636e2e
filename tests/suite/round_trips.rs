//! How often a run waits for the database. A managed one is a millisecond or two away, so this is what users feel.

use std::time::Duration;

use durable_tests::{Api, Language, Link, Proxy, World, binary, block_on, on, until};
use durable_worker::internal::{CHAIN, Chain};

use crate::read;

on!(servers: three_steps_wait_for_few_round_trips_in_a_row, python_client_waits_for_12_round_trips_and_4_commits);

const MOST: u64 = 22;

/// Polls and probes that happen to fall in between count too, so a count can be too high, and never too low.
fn three_steps_wait_for_few_round_trips_in_a_row(world: &World) {
    let (client, proxy) = (world.client(), Proxy::to(&world.url));
    let _fleet = world.supervisor(&["--journal=1", "--activity=1", "--database", &proxy.url]);
    proxy.set(Link::Slow(Duration::from_millis(10)));
    let mut runs = 0;
    until(&format!("a run takes at most {MOST}"), || {
        let before = proxy.in_a_row();
        block_on(client.start(CHAIN, &Chain { steps: 3 })).unwrap();
        runs += 1;
        world.has(runs, "durable_runs WHERE status = 'completed'");
        let count = proxy.in_a_row() - before;
        println!("run {runs} took {count}");
        // Each step's outcome is committed before the next begins.
        assert!(count >= 3);
        count <= MOST
    });
}

/// The app, and a client that makes one call for each file that the test writes.
const THREE_STEPS: &str = r#"
import itertools, pathlib, sys, time
from durable_worker import App, Attempt, Client, Context

app = App()

@app.activity
def add_one(attempt: Attempt, number: int) -> int:
    return number + 1

@app.workflow
async def three(cx: Context, number: int) -> int:
    for _ in range(3):
        number = await cx.call(add_one, number)
    return number

if len(sys.argv) == 1:
    app.main()
client = Client(sys.argv[1])
for number in itertools.count(1):
    while not pathlib.Path(f"call-{number}").exists():
        time.sleep(0.001)
    result = client.start(three, number, id=f"run-{number}").result()
    pathlib.Path(f"result-{number}").write_text(str(result))
"#;

/// The counts run from the client's call to its result. They too can be too high, and never too low.
fn python_client_waits_for_12_round_trips_and_4_commits(world: &World) {
    let ((app, file), proxy) = (Language::Python.command("three"), Proxy::to(&world.url));
    world.write(&file, THREE_STEPS);
    let options = ["--ui=0", "--app", &app, "--database", &proxy.url];
    let fleet = world.spawn(&mut world.command(binary("durable-supervisor"), &options));
    let _client = world.spawn(&mut world.shell(&format!("exec {app} {}", Api::of(&fleet).address)));
    fleet.logs("serving");
    proxy.set(Link::Slow(Duration::from_millis(5)));
    let mut runs = 0;
    until("a run takes at most 12 round trips and 4 commits", || {
        let before = (proxy.in_a_row(), proxy.commits());
        runs += 1;
        world.write(&format!("call-{runs}"), "");
        until("the client has the result", || read(world, &format!("result-{runs}")) == (runs + 3).to_string());
        let (round_trips, commits) = (proxy.in_a_row() - before.0, proxy.commits() - before.1);
        println!("run {runs} took {round_trips} round trips and {commits} commits");
        assert!(commits >= 4);
        round_trips <= 12 && commits == 4
    });
}
