//! What the steps of `durable.toml` cost.

use durable_tests::World;
use serde_json::json;

use crate::engine::FLEET;

/// An `each` of 100,000 items, and around it three of 10,000. Its activity is in Rust, so that only the engine is timed.
pub fn each(world: &World) -> String {
    world.write("durable.toml", "workflows.w.steps = [{ each = 'sample.add_one', over = '/input', input = '/item' }]");
    let _supervisor = world.supervisor(&FLEET);
    let measure = |(items, round): (u32, u32)| {
        let id = format!("{items}-{round}");
        world.write("items", json!(Vec::from_iter(0..items)).to_string());
        let result = world.durable(&["start", "w", "@items", "--id", &id, "--wait"]).json();
        assert_eq!(result, json!(Vec::from_iter(1..=items)));
        ["updated_at - created_at", "journal_bytes"]
            .map(|what| world.sql().number(&format!("SELECT {what} FROM durable_runs WHERE id = '{id}'")))
    };
    let [first, second, [large_ms, large], third] = [(10_000, 0), (10_000, 1), (100_000, 0), (10_000, 2)].map(measure);
    let mut small = [first, second, third];
    small.sort_unstable();
    let [small_ms, small] = small[1];
    let times = large_ms as f64 / small_ms as f64;
    format!("10000 in {small_ms} ms and {small} bytes, 100000 in {large_ms} ms and {large} bytes: {times:.1} times")
}
