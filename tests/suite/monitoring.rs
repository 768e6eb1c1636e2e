//! What Prometheus gets to alert on, and deploys that check themselves.

use std::process::Command;

use durable_tests::{
    Api, Finished, Language, Link, Proxy, World, binary, eventually, in_each_language, on, repository, servers, until,
};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::{app_deploys::deploy, call, findings, supervising::Endpoints};

on!(sqlite: endings_attempts_and_gauges_are_read_by_a_standard_parser);
on!(postgres: an_outage_shows_as_errors_and_as_ageing_gauges);
in_each_language!(sqlite: a_deploy_that_would_stall_a_run_is_refused_and_named, dev_names_a_run_that_a_reload_will_stall);

fn promtool() -> Command {
    Command::new(servers(&["tool", "promtool", "prometheus"]))
}

#[track_caller]
fn shows(endpoints: &Endpoints, lines: &[&str]) -> String {
    for line in lines {
        until(&format!("there is {line}"), || endpoints.get("/metrics").1.lines().any(|it| it == *line));
    }
    endpoints.get("/metrics").1
}

fn value(endpoints: &Endpoints, series: &str) -> f64 {
    let metrics = endpoints.get("/metrics").1;
    metrics.lines().find_map(|line| line.strip_prefix(series)).unwrap().trim().parse().unwrap()
}

#[test]
#[ignore = "needs promtool: use tests/run"]
fn the_alert_rules_pass_their_tests_in_the_standard_parser() {
    Finished::of(promtool().args(["test", "rules", "alerts.test.yaml"]).current_dir(repository().join("compose"))).ok();
}

fn endings_attempts_and_gauges_are_read_by_a_standard_parser(world: &World) {
    let supervisor = world
        .spawn(world.command(binary("durable-supervisor"), &["--listen=0", "--ui=0", "--"]).arg(binary("fixture")));
    supervisor.logs("serving");
    let (endpoints, api) = (Endpoints::of(&supervisor), Api::of(&supervisor));
    shows(&endpoints, &[r#"durable_runs_ended_total{workflow="script",status="failed"} 0"#, "durable_bad_deploy 0"]);
    shows(&endpoints, &[r#"durable_attempts_total{activity="job",outcome="failed"} 0"#]);
    world.start("done", call("job"));
    world.start("failed", json!({"call": {"does": "fatal"}}));
    world.start("stalled", json!({"call": {"fails": 9, "attempts": 2, "backoff_ms": 1, "stalls": true}}));
    world.start("stopped", json!({"receive": "a"}));
    api.post("/api/runs/stopped/terminate", "").json(204);
    world.durable(&["start", "no \"such\" workflow"]).ok();
    world.sql().run("INSERT INTO durable_inbox (action) VALUES ('nonsense')");
    let metrics = shows(
        &endpoints,
        &[
            r#"durable_runs_ended_total{workflow="script",status="completed"} 1"#,
            r#"durable_runs_ended_total{workflow="script",status="failed"} 1"#,
            r#"durable_runs_ended_total{workflow="script",status="terminated"} 1"#,
            r#"durable_runs_ended_total{workflow="(unknown)",status="failed"} 1"#,
            r#"durable_runs{status="stalled"} 1"#,
            r#"durable_attempts_total{activity="job",outcome="completed"} 1"#,
            r#"durable_attempts_total{activity="job",outcome="failed"} 3"#,
            r#"durable_activity_duration_seconds_count{activity="job"} 4"#,
            r#"durable_inbox_rows{state="rejected"} 1"#,
            "durable_database_errors_total 0",
        ],
    );
    let rules = std::fs::read_to_string(repository().join("compose/alerts.yaml")).unwrap();
    for name in rules.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| word.starts_with("durable_")) {
        assert!(metrics.lines().any(|line| line.split(['{', ' ']).next() == Some(name)), "no metric is called {name}");
    }
    let file = std::fs::File::open(world.write("metrics", metrics)).unwrap();
    Finished::of(promtool().args(["check", "metrics"]).stdin(file)).ok();
}

fn an_outage_shows_as_errors_and_as_ageing_gauges(world: &World) {
    let proxy = Proxy::to(&world.url);
    let supervisor = world.supervisor(&["--listen=0", "--database", &proxy.url]);
    let (endpoints, age) = (Endpoints::of(&supervisor), r#"durable_measurement_age_seconds{metric="runs"}"#);
    shows(&endpoints, &[r#"durable_runs{status="failed"} 0"#]);
    proxy.set(Link::Down);
    until("it shows", || value(&endpoints, "durable_database_errors_total") > 0.0 && value(&endpoints, age) > 5.0);
    proxy.set(Link::Sound);
    until("it is measured again", || value(&endpoints, age) < 3.0);
}

fn start_and_wait(world: &World) {
    world.start("order-1", json!({"seq": [{"edition": null}, {"sleep": 1}, {"receive": null}]}));
    world.has(1, "durable_runs WHERE awaited_signals LIKE '%a%'");
}

const NAMED: &str = "the new code would stall run order-1 (script): step 1 is a timer in the journal";

fn a_deploy_that_would_stall_a_run_is_refused_and_named(world: &World, language: Language) {
    let args = [
        "--check-before-restart",
        "--activity=1",
        "--listen=0",
        "--ui=0",
        "--app",
        &language.install(world, "conformance"),
    ];
    let supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &args));
    supervisor.logs("serving");
    let (endpoints, api, old) = (Endpoints::of(&supervisor), Api::of(&supervisor), world.workers());
    start_and_wait(world);
    deploy(world, language, 3);
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("this edition is broken");

    deploy(world, language, 2);
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs(NAMED);
    shows(&endpoints, &[r#"durable_bad_deploy{run="order-1",step="1"} 1"#]);
    let page = eventually("the dashboard says so", || Some(api.get("/").body).filter(|page| page.contains(NAMED)));
    assert!(page.contains(r#"href="/run?id=order-1">See the run"#) && findings(world, "bad_deploy").len() == 1);
    assert_eq!(world.workers(), old);
    world.durable(&["signal", "order-1", "a", "7"]).ok();
    assert_eq!(world.result("order-1"), json!([null, null, 7]));

    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("restart is complete");
    shows(&endpoints, &["durable_bad_deploy 0"]);
    until("the old workers are gone", || !world.workers().iter().any(|pid| old.contains(pid)));
    world.start("new", json!({"edition": null}));
    assert_eq!((world.result("new"), findings(world, "bad_deploy").len()), (json!(2), 0));
}

fn dev_names_a_run_that_a_reload_will_stall(world: &World, language: Language) {
    let app = language.install(world, "conformance");
    let dev = world.spawn(&mut world.command(binary("durable"), &["dev", "--ui=0", "--app", &app]));
    dev.logs("serving");
    start_and_wait(world);
    deploy(world, language, 2);
    dev.logs(NAMED);
    dev.logs("restart is complete");
    let api = Api::of(&dev);
    until("the dashboard says so", || api.get("/").body.contains(NAMED));
}
