//! A worker inside a service, where an error ends the serving and not the process.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

use durable_tests::{World, block_on, on, until};
use durable_worker::{Activity, App, Attempt, Workflow};

on!(sqlite: attempts_stop_before_their_claims_go_when_serving_fails);

const SLOW: Activity<(), ()> = Activity::new("slow");
const STUBBORN: Activity<(), ()> = Activity::new("stubborn");
const WORKS: Workflow<(), ((), ())> = Workflow::new("works");
const BLOCKS: Workflow<(), ()> = Workflow::new("blocks");

static SLOW_RUNS: AtomicBool = AtomicBool::new(false);
static STUBBORN_RUNS: AtomicBool = AtomicBool::new(false);
static OPEN: AtomicBool = AtomicBool::new(false);

struct Slow;

impl Drop for Slow {
    fn drop(&mut self) {
        SLOW_RUNS.store(false, SeqCst);
    }
}

fn block_until_open() {
    while !OPEN.load(SeqCst) {
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn attempts_stop_before_their_claims_go_when_serving_fails(world: &World) {
    let app = App::new()
        .workflow(WORKS, async |cx, ()| cx.both(cx.call(SLOW, &()), cx.call(STUBBORN, &())).await)
        .workflow(BLOCKS, async |_, ()| {
            block_until_open();
            Ok(())
        })
        .activity(SLOW, async |_, ()| {
            let (_slow, ()) = (Slow, SLOW_RUNS.store(true, SeqCst));
            std::future::pending().await
        })
        .blocking_activity(STUBBORN, |_: Attempt, ()| {
            STUBBORN_RUNS.store(true, SeqCst);
            block_until_open();
            STUBBORN_RUNS.store(false, SeqCst);
            Ok(())
        });
    let client = world.client();
    let serving = block_on(async { [tokio::spawn(app.serve(&world.url, std::future::pending()))] });
    block_on(client.start(WORKS, &())).unwrap();
    until("both attempts run", || SLOW_RUNS.load(SeqCst) && STUBBORN_RUNS.load(SeqCst));
    block_on(client.start(BLOCKS, &())).unwrap();

    until("the attempt that can be stopped is", || !SLOW_RUNS.load(SeqCst));
    world.has(1, "durable_queue WHERE name = 'slow' AND token = 0");
    let [serving] = serving;
    assert!(
        !serving.is_finished() && world.durable(&["status", "--json"]).json()["workers"].as_array().unwrap().len() == 1
    );
    OPEN.store(true, SeqCst);
    assert!(block_on(serving).unwrap().unwrap_err().to_string().contains("its workflow loops or blocks"));
    assert!(!STUBBORN_RUNS.load(SeqCst));
}
