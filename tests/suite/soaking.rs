//! The short soaks. `tests/bench soak payments` runs the long ones.

use durable_tests::{PaymentsSoak, Soak, World, on};

on!(all: every_feature_survives_every_fault);
on!(postgres: payments_in_python_php_and_typescript_survive_bad_neighbours_and_every_fault);

fn every_feature_survives_every_fault(world: &World) {
    let report = Soak { seed: 7, runs: 200, kills: 25, long_faults: 2, restarts: 2, width: 24, every: "300ms" }
        .run(world.kind)
        .report;
    assert!(report["kills"].as_u64() >= Some(25) && report["runs"]["completed"].as_u64() > Some(100), "{report}");
}

fn payments_in_python_php_and_typescript_survive_bad_neighbours_and_every_fault(world: &World) {
    let soaked = PaymentsSoak { seed: 7, rounds: 1 }.run(world);
    assert!(soaked.paid > 10 && soaked.refunded_after_landing > 5, "{soaked}");
}
