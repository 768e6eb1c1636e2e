//! Healthy runs beside bad ones.

use std::time::{Duration, Instant};

use durable_tests::{Language, MISBEHAVIOURS, PaymentsSoak, World, binary, block_on, install_payments, order, until};
use serde_json::json;
use tokio::task::JoinSet;

const RUNS: usize = 600;
const APART: Duration = Duration::from_millis(50);

/// The default fleet gets 20 healthy runs a second, half of them payments. A bad run of each kind begins meanwhile.
pub fn neighbours(world: &World) -> String {
    let languages = Language::ALL.into_iter().filter(|language| crate::is_asked(*language));
    Vec::from_iter(languages.map(|language| beside_bad_runs(&World::new(world.kind), language))).join("; ")
}

fn beside_bad_runs(world: &World, language: Language) -> String {
    install_payments(world, &[language]);
    let (supervisor, client) = (world.spawn(&mut world.command(binary("durable-supervisor"), &[])), world.client());
    supervisor.logs("serving");
    world.whole(&supervisor);
    // Spares start once the workers serve.
    std::thread::sleep(Duration::from_secs(2));
    let mut seconds = block_on(async {
        let (mut healthy, mut ticks) = (JoinSet::new(), tokio::time::interval(APART));
        for number in 0..RUNS {
            ticks.tick().await;
            if let Some(how) = MISBEHAVIOURS.get(number / 100).filter(|_| number % 100 == 20) {
                client.start_by_name(&format!("{}_bad", language.name()), how).id(*how).await.unwrap();
            }
            let workflow = format!("{}_{}", language.name(), ["plain", "order"][number % 2]);
            let (start, began) = (client.start_by_name(&workflow, &order("healthy", "careful", 10)), Instant::now());
            healthy.spawn(async move {
                start.await.unwrap().result().await.unwrap();
                began.elapsed().as_secs_f64()
            });
        }
        healthy.join_all().await
    });
    for how in MISBEHAVIOURS {
        let is_named = |finding: &serde_json::Value| finding["run"] == json!(how);
        until(how, || world.durable(&["status", "--json"]).json()["findings"].as_array().unwrap().iter().any(is_named));
    }
    seconds.sort_by(f64::total_cmp);
    let [median, p99, worst] = [RUNS / 2, RUNS * 99 / 100, RUNS - 1].map(|place| seconds[place] * 1e3);
    format!("{}: median {median:.0} ms, p99 {p99:.0} ms, worst {worst:.0} ms", language.name())
}

pub fn payments(world: &World) -> String {
    PaymentsSoak { seed: fastrand::u64(..), rounds: 6 }.run(world).to_string()
}
