//! How quickly the supervisor restarts a child, and what an idle fleet costs.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use durable_tests::{Process, World, binary, kill, megabytes};

use crate::spread;

fn fleet(world: &World) -> (Process, Vec<i32>) {
    let supervisor = world.spawn(&mut world.command(binary("durable-supervisor"), &["--journal=2", "--activity=4"]));
    supervisor.logs("serving");
    let children = world.whole(&supervisor);
    (supervisor, children)
}

/// From `kill -9` until a new process has the supervisor as its parent.
pub fn respawn(world: &World) -> String {
    let (supervisor, _) = fleet(world);
    let respawn = |_| {
        sleep(Duration::from_millis(200));
        let (before, began) = (world.whole(&supervisor), Instant::now());
        kill(before[0]);
        let children = || fs::read_to_string(format!("/proc/{0}/task/{0}/children", supervisor.pid())).unwrap();
        while children().split_whitespace().all(|child| before.contains(&child.parse().unwrap())) {
            sleep(Duration::from_micros(100));
            assert!(began.elapsed().as_secs() < 10, "no child was spawned");
        }
        began.elapsed().as_secs_f64()
    };
    spread((0..21).map(respawn).collect())
}

/// The database server's own memory and time are not counted.
pub fn idle(world: &World) -> String {
    let (supervisor, children) = fleet(world);
    let all = [&[supervisor.pid()][..], &children].concat();
    let cpu = || all.iter().map(|&pid| cpu_seconds(pid).unwrap()).sum::<f64>();
    sleep(Duration::from_secs(3));
    let (before, began) = (cpu(), Instant::now());
    sleep(Duration::from_secs(15));
    let percent = (cpu() - before) / began.elapsed().as_secs_f64() * 100.0;
    let (own, fleet) = (
        megabytes(supervisor.pid(), "Rss:").unwrap(),
        all.iter().map(|&pid| megabytes(pid, "Pss:").unwrap()).sum::<f64>(),
    );
    format!("supervisor {own:.1} MB resident; fleet {fleet:.1} MB PSS, {percent:.2}% of a core")
}

pub fn cpu_seconds(pid: i32) -> Option<f64> {
    let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(pid)).ok()?;
    Some(Duration::from(clock.now().ok()?).as_secs_f64())
}
