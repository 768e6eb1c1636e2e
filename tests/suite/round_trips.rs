//! How often a run waits for the database. A managed one is a millisecond or two away, so this is what users feel.

use std::time::Duration;

use durable_tests::{Link, Proxy, World, block_on, on, until};
use durable_worker::internal::{CHAIN, Chain};

on!(servers: three_steps_wait_for_few_round_trips_in_a_row);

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
