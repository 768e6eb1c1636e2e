//! Schedules: each tick starts one run, however many workers there are and whatever happens to them.

use durable_tests::{Finished, Server, World, kill, on, until};
use serde_json::json;

use crate::with_file;

on!(all: no_tick_is_doubled_or_missed_through_kills, ticks_that_passed_with_no_worker_follow_their_policy);
on!(servers: schedules_go_on_through_restarts_of_the_server);
on!(sqlite: a_tick_beside_a_live_run_follows_its_policy, a_paused_schedule_makes_up_for_nothing, an_edit_takes_effect_as_a_worker_starts, a_program_has_schedules_in_rust, a_later_releases_schedule_is_left_alone);

const EVERY_TICK: &str =
    "[schedules.beat]\nstart = 'sample.echo'\ninput = { n = 1 }\nevery = '250ms'\noverlap = 'allow'\ncatch_up = 'all'";

fn runs(name: &str) -> String {
    format!("durable_runs WHERE id LIKE '{name}@%'")
}

/// The ticks that started runs, in milliseconds.
fn ticks(world: &World, name: &str) -> Vec<i64> {
    let ids = world.sql().run(&format!("SELECT id FROM {}", runs(name)));
    let time = |id: &String| id.split_once('@').unwrap().1.parse::<jiff::Timestamp>().unwrap().as_millisecond();
    let mut ticks: Vec<_> = ids.iter().map(time).collect();
    ticks.sort_unstable();
    ticks
}

fn more_ticks(world: &World, name: &str, more: i64) {
    let goal = world.count(&runs(name)) + more;
    until("there are more ticks", || world.count(&runs(name)) >= goal);
}

/// Every tick from the first to the last has one run, which began no sooner and ended with its input.
fn assert_unbroken(world: &World) {
    world.durable(&["pause", "--schedule=beat"]).ok();
    world.has(0, "durable_runs WHERE status <> 'completed'");
    let ticks = ticks(world, "beat");
    assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] == 250), "{ticks:?}");
    assert!(world.sql().number("SELECT MIN(created_at) FROM durable_runs") >= ticks[0]);
    let last = world.durable(&["schedules", "--json"]).json();
    assert_eq!(world.result(last["last_run"].as_str().unwrap()), json!({"n": 1}));
}

fn no_tick_is_doubled_or_missed_through_kills(world: &World) {
    world.write("durable.toml", EVERY_TICK);
    let mut hosts = [(); 2].map(|()| world.supervisor(&["--journal=2", "--activity=1", "--max-deaths=100"]));
    for round in 0..6 {
        more_ticks(world, "beat", 2);
        hosts[round % 2].children().into_iter().for_each(kill);
    }
    hosts.iter_mut().for_each(|host| host.kill_all());
    let _host = world.supervisor(&["--max-deaths=100"]);
    more_ticks(world, "beat", 4);
    assert_unbroken(world);
}

fn schedules_go_on_through_restarts_of_the_server(world: &World) {
    let mut server = Server::new(&world.kind.name(), &[]);
    let world = World::on(world.kind, Some(&server.url));
    world.write("durable.toml", EVERY_TICK);
    let supervisor = world.supervisor(&[]);
    let children = supervisor.children();
    for end in [Server::stop, Server::kill] {
        more_ticks(&world, "beat", 2);
        end(&mut server);
        server.start();
        world.reconnect();
    }
    more_ticks(&world, "beat", 2);
    assert_unbroken(&world);
    assert_eq!(supervisor.children(), children);
}

fn ticks_that_passed_with_no_worker_follow_their_policy(world: &World) {
    const DAY_MS: i64 = 86_400_000;
    // Half a day from now, so that no real tick comes during the test.
    let hour = (jiff::Timestamp::now().as_second() / 3600 + 12) % 24;
    let schedule = |name: &str| {
        format!("schedules.{name} = {{ start = 'sample.echo', cron = '0 {hour} * * *', catch_up = '{name}' }}\n")
    };
    let file = ["none", "latest", "all"].map(schedule).concat();
    with_file(world, &file, &[]).stop();
    assert_eq!(world.count("durable_runs"), 0);
    let next = world.sql().number("SELECT MAX(next_at) FROM durable_schedules");
    world.sql().run(&format!("UPDATE durable_schedules SET next_at = next_at - {}", 3 * DAY_MS));
    assert!(world.durable(&["schedules"]).ok().contains("(no live worker has it)"));

    let _workers = [(); 2].map(|()| world.worker(&[]));
    world.has(3, &format!("durable_schedules WHERE next_at = {next}"));
    world.all_complete(4);
    let ago = |days: &[i64]| days.iter().map(|days| next - days * DAY_MS).collect::<Vec<_>>();
    assert_eq!(["none", "latest", "all"].map(|name| ticks(world, name)), [ago(&[]), ago(&[1]), ago(&[3, 2, 1])]);
    let overlapping = "a.id LIKE 'all@%' AND b.id LIKE 'all@%' AND a.id < b.id AND b.created_at < a.updated_at";
    assert_eq!(world.count(&format!("durable_runs a, durable_runs b WHERE {overlapping}")), 0);
}

fn a_tick_beside_a_live_run_follows_its_policy(world: &World) {
    let schedule = |name: &str| {
        format!(
            "schedules.{name} = {{ start = 'script', input.call = {{ label = 'job', holds = true }}, every = '200ms', overlap = '{name}' }}\n"
        )
    };
    let _worker = with_file(world, &["skip", "allow"].map(schedule).concat(), &[]);
    more_ticks(world, "allow", 4);
    assert_eq!(world.count(&runs("skip")), 1);
    world.open("job");
    more_ticks(world, "skip", 1);
    let ticks = ticks(world, "skip");
    assert!(ticks[1] - ticks[0] >= 600, "{ticks:?}");
}

fn a_paused_schedule_makes_up_for_nothing(world: &World) {
    with_file(world, EVERY_TICK, &[]).stop();
    world.durable(&["pause", "--schedule=beat"]).ok();
    assert!(world.durable(&["schedules"]).ok().ends_with("paused"));
    let before = world.count("durable_runs");
    world.sql().run("UPDATE durable_schedules SET next_at = next_at - 60000");
    let resumed = jiff::Timestamp::now().as_millisecond();
    world.durable(&["resume", "--schedule=beat"]).ok();
    let _worker = world.worker(&[]);
    more_ticks(world, "beat", 1);
    assert!(ticks(world, "beat")[before as usize] >= resumed);
}

fn an_edit_takes_effect_as_a_worker_starts(world: &World) {
    let yearly = "[schedules.beat]\nstart = 'sample.echo'\ncron = '0 0 29 2 *'\ntimezone = 'Asia/Kolkata'";
    let mut old = with_file(world, yearly, &[]);
    let listed = world.durable(&["schedules", "--json"]).json();
    assert!(listed["next_at"].as_str().unwrap().ends_with("-02-28T18:30:00.000Z") && listed["last_at"].is_null());
    let mut new = with_file(world, EVERY_TICK, &[]);
    more_ticks(world, "beat", 2);
    world.durable(&["schedules", "--forget=beat"]).fails(1, "a live worker has the schedule");
    [&mut old, &mut new].into_iter().for_each(|worker| worker.stop());
    world.durable(&["schedules", "--forget=beat"]).ok();
    assert_eq!(world.durable(&["schedules"]).ok(), "");
    world.write("durable.toml", yearly.replace("Kolkata", "Kolkatta"));
    Finished::of(&mut world.worker_command(&[]))
        .fails(78, r#"durable.toml:4:12: there is no time zone "Asia/Kolkatta""#);
}

fn a_program_has_schedules_in_rust(world: &World) {
    world.write("cron-line", "* * * * * *");
    let _worker = world.worker(&[]);
    more_ticks(world, "rust", 1);
    let id = world.sql().run("SELECT id FROM durable_runs").remove(0);
    assert_eq!((world.result(&id), &world.show(&id)["priority"]), (json!(2), &json!(1)));
    world.write("cron-line", "every day");
    Finished::of(&mut world.worker_command(&[]))
        .fails(78, r#"the schedule "rust" cannot be used: "every day" is not a cron line"#);
}

fn a_later_releases_schedule_is_left_alone(world: &World) {
    with_file(world, EVERY_TICK, &[]).stop();
    world.sql().run(r#"UPDATE durable_schedules SET definition = '{"when":"at_sunrise"}'"#);
    let mut worker = world.worker(&[]);
    worker.logs("written by a later release");
    assert_eq!(world.count("durable_schedules WHERE definition LIKE '%sunrise%'"), 1);
    world.durable(&["schedules", "--forget=beat"]).ok();
    worker.stop();
    let _worker = world.worker(&[]);
    more_ticks(world, "beat", 1);
}
