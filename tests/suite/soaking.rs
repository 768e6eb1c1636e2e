//! The short soak. `tests/bench soak` is the long one.

use durable_tests::{Soak, World, on};

on!(all: every_feature_survives_every_fault);

fn every_feature_survives_every_fault(world: &World) {
    let report = Soak { seed: 7, runs: 200, kills: 25, long_faults: 2, restarts: 2, width: 24, every: "300ms" }
        .run(world.kind)
        .report;
    assert!(report["kills"].as_u64() >= Some(25) && report["runs"]["completed"].as_u64() > Some(100), "{report}");
}
