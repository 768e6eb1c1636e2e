//! `durable bench` measures the throughput, latency and recovery of 2 journal workers and 4 activity workers with
//! default settings. Every result is checked.

use std::{
    ffi::OsString,
    net::Ipv4Addr,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use durable_console::cli::{Database, LogFormat, end_logs, init_logs, line, parse_or_exit, report};
use durable_operator::Operator;
use durable_worker::{
    Client, Error, Run,
    internal::{CHAIN, Chain},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tokio::{
    net::UdpSocket,
    time::{sleep, timeout},
};

use super::probe::{self, PROBE};
use crate::{ChaosTestSpec, Config, Fleet, FleetSpec, Program, Stdout};

/// The prefix of the ids of the benchmark's own runs.
const PREFIX: &str = "durable-bench-";
const STEPS: u64 = 3;
/// How many client calls are under way at once.
const CALLS: usize = 256;
const LATENCY_SAMPLES: usize = 100;
const KILLS: usize = 21;
const MAX_WAIT: Duration = Duration::from_secs(120);

/// Measure throughput, latency and recovery, in a scratch database unless one is named
#[derive(Parser)]
#[command(name = "bench", bin_name = "durable bench")]
pub struct Args {
    /// How many workflows of three activities to run for throughput
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    runs: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: Database,
}

#[derive(Serialize)]
struct Figures {
    runs: u32,
    workflows_per_second: f64,
    latency_p50_ms: f64,
    latency_p99_ms: f64,
    recovery_ms: f64,
    recovery_max_ms: f64,
}

pub fn main(args: Vec<OsString>) -> ExitCode {
    let args = Args::from_arg_matches(&parse_or_exit(Args::command(), args)).unwrap_or_else(|error| error.exit());
    init_logs(LogFormat::Text);
    let figures =
        run(&args).map_err(|error| error.downcast().unwrap_or_else(|error| Error::Internal(format!("{error:#}"))));
    end_logs(None);
    let printed = figures.and_then(|it| if args.json { line(serde_json::json!(it)) } else { print_table(&it) });
    printed.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

fn run(args: &Args) -> Result<Figures> {
    let scratch =
        tempfile::Builder::new().prefix("durable-bench-").tempdir().context("cannot make a scratch folder")?;
    let url = args.database.database.clone().unwrap_or_else(|| scratch.path().join("bench.db").display().to_string());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let client = runtime.block_on(Client::setup(&url))?;
    if let Some(id) = runtime.block_on(async { Operator::connect(&url).await?.real_run(PREFIX).await })? {
        let remedy = "name a scratch database, or leave out --database and DURABLE_DATABASE_URL";
        return Err(Error::Config(format!("this database holds real runs, such as {id:?}: {remedy}")).into());
    }
    let fleet = Fleet::start(config(&url)?);
    let figures = runtime.block_on(async {
        tokio::select! {
            figures = measure(&client, &fleet, args.runs) => figures,
            () = fleet.ended() => bail!("the benchmark was stopped"),
        }
    });
    fleet.stop().map_err(|failure| Error::Config(failure.message))?;
    figures
}

fn config(url: &str) -> Result<Config> {
    let (grace, hang_timeout) = (Duration::from_secs(5), Duration::from_secs(15));
    let spec = FleetSpec {
        journal: 2,
        activity: 4,
        most_activity: 4,
        check: crate::Check::Off,
        ui: false,
        grace,
        hang_timeout,
        max_memory: None,
        chaos_test: ChaosTestSpec::default(),
        measure_queues: false,
    };
    // The benchmark kills workers on purpose, so the children need not warn of the deaths.
    let logs = std::env::var("DURABLE_LOG").unwrap_or_default();
    let environment = vec![
        ("DURABLE_DATABASE_URL".into(), url.into()),
        ("DURABLE_LOG".into(), format!("durable_engine::serve::session::reaper=error,{logs}").into()),
    ];
    let program = Program {
        release: Default::default(),
        path: std::env::current_exe()?,
        args: vec![probe::COMMAND.into()],
        environment,
        stdout: Stdout::Discarded,
        ui: None,
    };
    Ok(Config { spec, program, listen: None, quiet: true })
}

async fn measure(client: &Client, fleet: &Fleet, runs: u32) -> Result<Figures> {
    fleet.whole().await;
    let mut latencies = Vec::new();
    for _ in 0..LATENCY_SAMPLES {
        // The pause keeps the samples out of step with any poll.
        sleep(Duration::from_millis(fastrand::u64(..20))).await;
        let began = Instant::now();
        check(start(client).await?).await?;
        latencies.push(began.elapsed());
    }

    let began = Instant::now();
    let started: Vec<_> = stream::iter(0..runs).map(|_| start(client)).buffered(CALLS).try_collect().await?;
    stream::iter(started).map(check).buffered(CALLS).try_collect::<()>().await?;
    let workflows_per_second = (f64::from(runs) / began.elapsed().as_secs_f64()).round();

    let mut recoveries = Vec::new();
    for _ in 0..KILLS {
        recoveries.push(timeout(MAX_WAIT, recover(client, fleet)).await.context("a killed attempt never ran again")??);
    }
    let ([latency_p50_ms, latency_p99_ms], [recovery_ms, recovery_max_ms]) =
        (percentiles(latencies, [50, 99]), percentiles(recoveries, [50, 100]));
    Ok(Figures { runs, workflows_per_second, latency_p50_ms, latency_p99_ms, recovery_ms, recovery_max_ms })
}

async fn start(client: &Client) -> Result<Run<u64>> {
    Ok(client.start(CHAIN, &Chain { steps: STEPS }).id(new_id()).await?)
}

/// Returns a run id. The ids sort by time, as those that a client makes do.
fn new_id() -> String {
    format!("{PREFIX}{}", uuid::Uuid::now_v7().simple())
}

async fn check(run: Run<u64>) -> Result<()> {
    let result = timeout(MAX_WAIT, run.result()).await.with_context(|| format!("run {} did not end", run.id()))??;
    ensure!(result == STEPS, "run {} gave {result} instead of {STEPS}", run.id());
    Ok(())
}

/// Measures the time from just before `kill -9` of a worker inside an attempt, until that attempt is running again.
async fn recover(client: &Client, fleet: &Fleet) -> Result<Duration> {
    let (socket, mut pid) = (UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?, [0; 4]);
    let run = client.start(PROBE, &socket.local_addr()?.port()).id(new_id()).await?;
    socket.recv(&mut pid).await?;
    sleep(Duration::from_millis(fastrand::u64(50..150))).await;
    fleet.whole().await;
    let killed = Instant::now();
    fleet.kill(i32::from_le_bytes(pid)).await;
    socket.recv(&mut pid).await?;
    let took = killed.elapsed();
    run.result().await?;
    Ok(took)
}

/// Returns the wanted percentiles in milliseconds, by the nearest-rank method.
fn percentiles(mut samples: Vec<Duration>, wanted: [usize; 2]) -> [f64; 2] {
    samples.sort();
    wanted.map(|percent| (samples[(samples.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e4).round() / 10.0)
}

fn print_table(it: &Figures) -> Result<(), Error> {
    let Figures { runs, workflows_per_second, latency_p50_ms, latency_p99_ms, recovery_ms, recovery_max_ms } = it;
    line(format_args!(
        "2 journal + 4 activity workers; {STEPS} activities a workflow; commits synced; every result checked\n\n\
         throughput  {workflows_per_second:>8} workflows/s  over {runs} workflows\n\
         latency     {latency_p50_ms:>8.1} ms median    p99 {latency_p99_ms:.1} ms, \
         over {LATENCY_SAMPLES} workflows run one at a time\n\
         recovery    {recovery_ms:>8.1} ms median    worst {recovery_max_ms:.1} ms, \
         from kill -9 to running again, over {KILLS} kills"
    ))
}
