//! The files in `compose/`. No container engine is needed: their command lines and health checks run here, with only
//! the addresses changed.

use std::{fs, process::Command};

use durable_tests::{Finished, Kind, World, binary, on, repository, servers, until};
use serde_json::Value;
use url::Url;

on!(postgres: postgres_compose_file_runs);
on!(mysql: mysql_compose_file_runs);
on!(sqlite: dockerfile_runs, systemd_unit_runs);

fn read(name: &str) -> String {
    fs::read_to_string(repository().join("compose").join(name)).unwrap()
}

fn words(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap().into()).collect()
}

/// What follows an instruction of a Dockerfile, as a list.
fn instruction(dockerfile: &str, name: &str) -> Vec<String> {
    let line = dockerfile.lines().rfind(|line| line.starts_with(name)).unwrap();
    words(&serde_json::from_str(&line[line.find('[').unwrap()..]).unwrap())
}

/// A command line as a container would run it, with the binaries on its PATH.
fn command(world: &World, words: &[String]) -> Command {
    let path = format!("{}:{}:{}", binary("").display(), world.folder().display(), std::env::var("PATH").unwrap());
    let mut command = world.command("env", &[]);
    command.args(words).env("PATH", path);
    command
}

/// The health check fails, passes once the command line is running, and the command stops cleanly.
fn runs(world: &World, line: &[String], check: &[String]) {
    let healthy = || Finished::of(&mut command(world, check)).code == Some(0);
    assert!(!healthy());
    let mut supervisor = world.spawn(&mut command(world, line));
    until("it is healthy", healthy);
    assert_eq!(world.durable(&["start", "sample.echo", "1", "--wait", "--timeout=90s"]).json(), 1);
    supervisor.stop();
}

fn compose_file_runs(world: &World, name: &str, usual_port: &str) -> Value {
    let mut compose = Command::new(servers(&["tool", "docker-compose"]));
    compose.arg("-f").arg(repository().join("compose").join(name)).args(["--profile=chaos", "config", "--format=json"]);
    assert!(Finished::of(compose.env_remove("DATABASE_PASSWORD")).code != Some(0), "there is no default password");
    let services = Finished::of(compose.env("DATABASE_PASSWORD", "secret")).json()["services"].take();
    for port in services.as_object().unwrap().values().filter_map(|service| service["ports"].as_array()).flatten() {
        assert_eq!(port["host_ip"], "127.0.0.1");
    }

    let local = Url::parse(&world.url).unwrap();
    let mut check = words(&services["journal"]["healthcheck"]["test"]).split_off(1);
    check.iter_mut().for_each(|word| *word = word.replace(usual_port, &local.port().unwrap().to_string()));
    if world.kind == Kind::Postgres {
        check[0] = servers(&["beside", "postgres", &check[0]]);
    }
    Finished::of(&mut command(world, &check)).ok();

    for service in [&services["supervisor"], &services["chaos"]] {
        let url = Url::parse(service["environment"]["DURABLE_DATABASE_URL"].as_str().unwrap()).unwrap();
        assert_eq!((url.scheme(), url.host_str(), url.password()), (local.scheme(), Some("journal"), Some("secret")));
        let args: Vec<_> =
            words(&service["command"]).iter().map(|word| word.replace("0.0.0.0:9090", "127.0.0.1:0")).collect();
        let seconds = |text: &str| text.trim_end_matches('s').parse::<u32>().unwrap();
        let grace = args.iter().find_map(|word| word.strip_prefix("--grace=")).unwrap();
        assert!(seconds(service["stop_grace_period"].as_str().unwrap()) > seconds(grace));
        let line = [instruction(&read("Dockerfile"), "ENTRYPOINT"), args].concat();
        runs(world, &line, &words(&service["healthcheck"]["test"])[1..]);
    }
    services
}

fn postgres_compose_file_runs(world: &World) {
    compose_file_runs(world, "postgres.yaml", "5432");
}

fn mysql_compose_file_runs(world: &World) {
    let services = compose_file_runs(world, "mysql.yaml", "3306");
    assert_ne!(services["shop"]["volumes"], services["journal"]["volumes"]);
}

fn dockerfile_runs(world: &World) {
    std::os::unix::fs::symlink(binary("fixture"), world.folder().join("shop")).unwrap();
    for file in [read("Dockerfile"), read("Dockerfile.application")] {
        runs(
            world,
            &[instruction(&file, "ENTRYPOINT"), instruction(&file, "CMD")].concat(),
            &instruction(&file, "HEALTHCHECK"),
        );
    }
}

fn systemd_unit_runs(world: &World) {
    let unit = read("durable.service");
    let start = unit.lines().find_map(|line| line.strip_prefix("ExecStart=/usr/local/bin/")).unwrap();
    runs(world, &start.split(' ').map(String::from).collect::<Vec<_>>(), &["durable".into(), "health".into()]);
}
