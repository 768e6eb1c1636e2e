//! Every workflow feature at once, under kills, freezes, cut sessions and server restarts. The judge is the ledger that
//! the activities keep outside the engine, and then `durable verify`.

use std::{
    collections::{BTreeMap, HashMap},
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
    Kind, Mark, Server, World, binary, block_on, megabytes,
    scenario::{Expected, SCENARIOS, Scenario},
};

/// A run that takes longer than this is stuck.
const PATIENCE: Duration = Duration::from_secs(240);

/// How much to do. It goes on until it has had both the runs and the kills.
#[derive(Clone, Copy, Debug)]
pub struct Soak {
    /// Picks the scenarios and the faults.
    pub seed: u64,
    /// At least this many runs.
    pub runs: u64,
    /// At least this many kills.
    pub kills: usize,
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
    /// Attempts beyond the one that each job needed.
    repeats: usize,
    /// The supervisor's resident megabytes and its largest child's, at most, in each quarter of the time.
    memory: Vec<[f64; 2]>,
}

impl Soak {
    /// On a server of its own. It panics if a promise is broken.
    pub fn run(self, kind: Kind) -> Soaked {
        let mut server = (kind != Kind::Sqlite).then(|| Server::new(&kind.name(), None));
        let world = World::on(kind, server.as_ref().map(|server| &*server.url));
        let faults = "--chaos-faults=kill,kill,kill,kill,kill,kill,kill,kill,cut,freeze";
        let args = [
            "--journal=2",
            "--activity=4",
            "--lease=2s",
            "--chaos-freeze=3s",
            "--max-deaths=1",
            "--report=json",
            faults,
        ];
        let (client, mut command) = (world.client(), world.command(binary("durable-supervisor"), &args));
        command.args(["--chaos", self.every, "--chaos-seed", &self.seed.to_string(), "--"]).arg(binary("fixture"));
        let (mut supervisor, began) = (world.spawn(&mut command), Instant::now());
        let (done, wanted) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(u64::MAX)));
        let driver = drive(self, client, world.folder().into(), done.clone(), wanted.clone());
        let (driver, mut restarts, mut memory) = (std::thread::spawn(|| block_on(driver)), 0, Vec::new());
        while !driver.is_finished() {
            let kills = supervisor.log().matches("chaos killed").count();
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
            } else if progress >= 1.0 {
                wanted.store(0, Relaxed);
            }
            let largest =
                supervisor.children().into_iter().filter_map(|child| megabytes(child, "Rss:")).fold(0.0, f64::max);
            memory.push([megabytes(supervisor.pid(), "Rss:").expect("the supervisor is running"), largest]);
            std::thread::sleep(Duration::from_millis(500));
        }
        let (expected, took) = (driver.join().unwrap_or_else(|_| panic!("{self:?} failed")), began.elapsed());
        world.reconnect();
        world.has(0, "durable_queue");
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
            repeats: judge_ledger(Mark::read_all(world.folder()), expected),
            memory: memory.chunks(memory.len().div_ceil(4)).map(peak).collect(),
        }
    }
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
            let played = timeout(PATIENCE, scenario.play(which)).await;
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

/// Returns how many attempts were repeats.
fn judge_ledger(marks: Vec<Mark>, expected: Vec<Expected>) -> usize {
    let mut jobs = HashMap::<String, Vec<Mark>>::new();
    marks.into_iter().for_each(|mark| jobs.entry(mark.label.clone()).or_default().push(mark));
    let starts = |marks: &[Mark]| marks.iter().filter(|mark| mark.what != "end" && mark.what != "stopped").count();
    let mut keys = BTreeMap::new();
    for (label, mark) in jobs.iter().flat_map(|(label, marks)| marks.iter().map(move |mark| (label, mark))) {
        assert!(
            *keys.entry(&mark.key).or_insert(label) == label && mark.key == jobs[label][0].key,
            "{label} has no one key of its own"
        );
    }
    let mut repeats = 0;
    for Expected(in_order, at_most_once) in expected {
        let once = at_most_once.as_ref().and_then(|label| jobs.get(label));
        assert!(once.is_none_or(|marks| starts(marks) <= 1), "an at-most-once job ran twice: {once:?}");
        let mut earlier_ended = 0.0;
        for label in in_order {
            let marks = jobs.remove(&label).unwrap_or_else(|| panic!("{label} never ran"));
            assert!(marks[0].at >= earlier_ended, "{label} began before the job before it had ended");
            earlier_ended =
                marks.iter().find(|mark| mark.what == "end").unwrap_or_else(|| panic!("{label} never ended")).at;
            repeats += starts(&marks).saturating_sub(marks.iter().map(|mark| mark.attempt as usize).max().unwrap_or(0));
        }
        at_most_once.and_then(|label| jobs.remove(&label));
    }
    jobs.retain(|label, _| !label.ends_with("/aside") && !label.starts_with('{'));
    assert!(jobs.is_empty(), "jobs ran that should not have: {:?}", jobs.keys().take(5).collect::<Vec<_>>());
    repeats
}

impl fmt::Display for Soaked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { report, runs, restarts, took, repeats, memory } = self;
        let [kills, freezes, cuts] = ["kills", "freezes", "cuts"].map(|fault| &report[fault]);
        write!(
            f,
            "{runs} runs whole in {took:.0?}: {kills} kills, {freezes} freezes, {cuts} cuts, {restarts} restarts, {repeats} repeats; "
        )?;
        write!(f, "MB of the supervisor and its largest child, by quarter: {memory:.1?}")
    }
}
