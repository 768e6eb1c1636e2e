//! Every workflow feature at once, under kills, freezes, cuts and server restarts. The judge is the ledger that
//! the activities keep outside the engine, and then `durable verify`.

use std::{
    fmt,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use durable_worker::Client;
use serde_json::Value;
use tokio::{task::JoinSet, time::timeout};

use crate::{
    Kind, Link, Mark, Proxy, Server, World, binary, block_on,
    judge::{Judged, judge_ledger},
    megabytes,
    scenario::{Expected, SCENARIOS, Scenario},
};

/// A run that takes longer than this is stuck.
const RUN_TIMEOUT: Duration = Duration::from_secs(240);
const LEASE_MS: u128 = 2000;
/// The states that the second host's proxy cycles through, and how many milliseconds each lasts.
const LINKS: [(Link, u128); 6] = [
    (Link::Sound, 3000),
    (Link::Down, 3000),
    (Link::Sound, 3000),
    (Link::Silent, 3000),
    (Link::Sound, 3000),
    (Link::Down, 500),
];

/// How much to do. It goes on until it has had both the runs and the kills.
#[derive(Clone, Copy, Debug)]
pub struct Soak {
    /// Picks the scenarios and the faults.
    pub seed: u64,
    /// At least this many runs.
    pub runs: u64,
    /// At least this many kills.
    pub kills: usize,
    /// At least this many freezes, and as many cuts of each sort, that outlast the lease.
    pub long_faults: usize,
    /// How often the server, if there is one, is stopped or killed.
    pub restarts: u64,
    /// How many runs are under way at once.
    pub width: usize,
    /// The time between faults.
    pub every: &'static str,
}

/// What happened. All that was checked has held.
pub struct Soaked {
    /// The supervisor's closing report.
    pub report: Value,
    runs: u64,
    restarts: u64,
    took: Duration,
    /// The freezes, the cuts of a session, and the cuts of a whole host, that outlasted the lease.
    long_faults: [usize; 3],
    judged: Judged,
    /// The supervisor's resident megabytes and its largest child's, at most, in each quarter of the time.
    memory: Vec<[f64; 2]>,
}

impl Soak {
    /// On a server of its own. It panics if a promise is broken.
    pub fn run(self, kind: Kind) -> Soaked {
        let mut server = (kind != Kind::Sqlite).then(|| Server::new(&kind.name(), &[]));
        let world = World::on(kind, server.as_ref().map(|server| &*server.url));
        let faults = "--chaos-faults=kill,kill,kill,kill,kill,kill,kill,kill,cut,freeze";
        let args = [
            "--journal=2",
            "--activity=4",
            "--lease=2s",
            "--chaos-freeze=4s",
            "--chaos-cut=4s",
            "--max-deaths=1",
            "--report=json",
            faults,
        ];
        let (client, mut command) = (world.client(), world.command(binary("durable-supervisor"), &args));
        command.args(["--chaos", self.every, "--chaos-seed", &self.seed.to_string(), "--"]).arg(binary("fixture"));
        let (mut supervisor, began) = (world.spawn(&mut command), Instant::now());
        // A second host suffers no other fault, but loses all its connections now and then.
        let proxy = server.is_some().then(|| Proxy::to(&world.url));
        let mut remote = proxy.as_ref().map(|proxy| {
            let args = ["--lease=2s", "--max-deaths=1", "--chaos=100h", "--activity=1", "--database", &proxy.url, "--"];
            world.spawn(world.command(binary("durable-supervisor"), &args).arg(binary("fixture")))
        });
        let (mut links, mut long_faults) = (LINKS.iter().cycle(), [0; 3]);
        let mut link = (Instant::now(), links.next().unwrap());
        let (done, wanted) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(u64::MAX)));
        let driver = drive(self, client, world.folder().into(), done.clone(), wanted.clone());
        let (driver, mut restarts, mut memory) = (std::thread::spawn(|| block_on(driver)), 0, Vec::new());
        while !driver.is_finished() {
            let log = supervisor.log();
            let kills = log.matches("chaos killed").count();
            [long_faults[0], long_faults[1]] = ["chaos froze", "chaos cut"].map(|fault| outlasting(&log, fault));
            if let Some(proxy) = proxy.as_ref().filter(|_| link.0.elapsed().as_millis() >= link.1.1) {
                long_faults[2] += usize::from(link.1.0 != Link::Sound && link.1.1 > LEASE_MS);
                link = (Instant::now(), links.next().unwrap());
                proxy.set(link.1.0);
            }
            let progress = (done.load(Relaxed) as f64 / self.runs as f64).min(kills as f64 / self.kills as f64);
            if restarts < self.restarts && progress * (self.restarts + 1) as f64 >= (restarts + 1) as f64 {
                world.durable(&["verify"]).ok();
                if let Some(server) = &mut server {
                    if restarts % 2 == 0 {
                        server.kill()
                    } else {
                        server.stop()
                    }
                    server.start();
                }
                restarts += 1;
            } else if progress >= 1.0
                && long_faults[..2 + proxy.iter().len()].iter().all(|&count| count >= self.long_faults)
            {
                wanted.store(0, Relaxed);
            }
            let largest =
                supervisor.children().into_iter().filter_map(|child| megabytes(child, "Rss:")).fold(0.0, f64::max);
            memory.push([megabytes(supervisor.pid(), "Rss:").expect("the supervisor is running"), largest]);
            std::thread::sleep(Duration::from_millis(500));
        }
        let (expected, took) = (driver.join().unwrap_or_else(|_| panic!("{self:?} failed")), began.elapsed());
        world.reconnect();
        proxy.iter().for_each(|proxy| proxy.set(Link::Sound));
        world.has(0, "durable_queue");
        remote.iter_mut().for_each(|remote| remote.stop());
        supervisor.stop();
        judge_database(&world);
        let report =
            supervisor.log().lines().find_map(|line| serde_json::from_str::<Value>(line).ok().filter(Value::is_object));
        let peak = |quarter: &[[f64; 2]]| [0, 1].map(|which| quarter.iter().map(|it| it[which]).fold(0.0, f64::max));
        Soaked {
            report: report.expect("there is a closing report"),
            runs: done.load(Relaxed),
            restarts: if server.is_some() { restarts } else { 0 },
            took,
            long_faults,
            judged: judge_ledger(Mark::read_all(world.folder()), expected),
            memory: memory.chunks(memory.len().div_ceil(4)).map(peak).collect(),
        }
    }
}

/// How many faults of a sort the supervisor's log has, that were to last longer than the lease.
fn outlasting(log: &str, fault: &str) -> usize {
    let ms = |line: &str| line.split_once(fault)?.1.split_once(" ms=")?.1.parse::<u128>().ok();
    log.lines().filter(|line| ms(line).is_some_and(|ms| ms > LEASE_MS)).count()
}

async fn drive(
    soak: Soak,
    client: Client,
    folder: PathBuf,
    done: Arc<AtomicU64>,
    wanted: Arc<AtomicU64>,
) -> Vec<Expected> {
    let (mut random, mut running, mut expected) = (fastrand::Rng::with_seed(soak.seed), JoinSet::new(), Vec::new());
    for number in (0..).take_while(|&number| number < wanted.load(Relaxed)) {
        if running.len() == soak.width {
            expected.push(running.join_next().await.unwrap().unwrap());
        }
        // Each scenario comes first once. After that, half of the runs are the plainest.
        let which = if number < SCENARIOS.into() { number as u32 } else { random.u32(..SCENARIOS * 2) };
        let (scenario, done) =
            (Scenario { client: client.clone(), folder: folder.clone(), id: format!("r{number}") }, done.clone());
        running.spawn(async move {
            let played = timeout(RUN_TIMEOUT, scenario.play(which)).await;
            done.fetch_add(1, Relaxed);
            played.unwrap_or_else(|_| panic!("run {} of scenario {which} is stuck", scenario.id))
        });
    }
    expected.extend(running.join_all().await);
    expected
}

fn judge_database(world: &World) {
    assert!(world.durable(&["verify"]).ok().ends_with("keep every promise"));
    assert_eq!(world.count("durable_runs WHERE status IN ('running', 'stalled')"), 0);
    let status = world.durable(&["status", "--json"]).json();
    for (name, count) in status["runs"].as_object().unwrap() {
        assert_eq!(*count, world.count(&format!("durable_runs WHERE status = '{name}'")), "{name}");
    }
    assert_eq!(world.sql().number("SELECT SUM(timers) FROM durable_tallies"), 0);
}

impl fmt::Display for Soaked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { report, runs, restarts, took, long_faults, judged: Judged { repeats, undos }, memory } = self;
        let [kills, freezes, cuts] = ["kills", "freezes", "cuts"].map(|fault| &report[fault]);
        write!(
            f,
            "{runs} runs whole in {took:.0?}: {kills} kills, {freezes} freezes, {cuts} cuts, {restarts} restarts, {repeats} repeats, {undos} undos in order; "
        )?;
        write!(f, "freezes, cut sessions and cut hosts that outlasted the lease: {long_faults:?}; ")?;
        write!(f, "MB of the supervisor and its largest child, by quarter: {memory:.1?}")
    }
}
