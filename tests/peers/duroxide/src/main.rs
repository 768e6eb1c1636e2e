//! The worker and the client for `with_duroxide.py`: `with-duroxide URL COMMAND [RUNS]`. The client prints times in seconds.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use duroxide::{
    ActivityContext, Client, OrchestrationContext, OrchestrationRegistry, OrchestrationStatus,
    providers::{Provider, sqlite::SqliteProvider},
    runtime::{Runtime, RuntimeOptions, registry::ActivityRegistry},
};
use tokio::time::{sleep, timeout};

const PATIENCE: Duration = Duration::from_secs(600);

#[tokio::main]
async fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [url, command, runs @ ..] = &args[..] else { bail!("give a URL and a command") };
    let store: Arc<dyn Provider> = match url.starts_with("sqlite") {
        true => Arc::new(SqliteProvider::new(url, None).await?),
        false => Arc::new(duroxide_pg::PostgresProvider::new(url).await?),
    };
    match (&**command, runs) {
        ("worker", []) => worker(store).await,
        ("one-by-one", [runs]) => one_by_one(&Client::new(store), runs.parse()?).await,
        ("all-at-once", [runs]) => all_at_once(&Client::new(store), runs.parse()?).await,
        _ => bail!("the commands are worker, one-by-one RUNS and all-at-once RUNS"),
    }
}

async fn worker(store: Arc<dyn Provider>) -> Result<()> {
    let add_one = async |_: ActivityContext, number: String| Ok((number.parse::<u64>().unwrap() + 1).to_string());
    let three = async |context: OrchestrationContext, mut number: String| {
        for _ in 0..3 {
            number = context.schedule_activity("add_one", number).await?;
        }
        Ok(number)
    };
    let activities = ActivityRegistry::builder().register("add_one", add_one).build();
    let workflows = OrchestrationRegistry::builder().register("three", three).build();
    let options = RuntimeOptions { dispatcher_min_poll_interval: Duration::from_millis(5), ..Default::default() };
    let _runtime = Runtime::start_with_options(store, activities, workflows, options).await;
    std::fs::write(format!("ready-{}", std::process::id()), "")?;
    std::future::pending().await
}

async fn one_by_one(client: &Client, runs: u64) -> Result<()> {
    for number in 0..runs {
        sleep(Duration::from_millis(fastrand::u64(..20))).await;
        let began = Instant::now();
        start(client, "alone", number).await?;
        timeout(PATIENCE, check(client, "alone", number, Duration::from_millis(2))).await??;
        println!("{}", began.elapsed().as_secs_f64());
    }
    Ok(())
}

/// One call at a time: with more, on SQLite, workflows fail on a locked database.
async fn all_at_once(client: &Client, runs: u64) -> Result<()> {
    let began = Instant::now();
    for number in 0..runs {
        start(client, "many", number).await?;
    }
    for number in 0..runs {
        timeout(PATIENCE, check(client, "many", number, Duration::from_millis(50))).await??;
    }
    println!("{}", began.elapsed().as_secs_f64());
    Ok(())
}

async fn start(client: &Client, batch: &str, number: u64) -> Result<()> {
    Ok(client.start_orchestration(format!("{batch}-{number}"), "three", number.to_string()).await?)
}

async fn check(client: &Client, batch: &str, number: u64, poll: Duration) -> Result<()> {
    loop {
        match client.get_orchestration_status(&format!("{batch}-{number}")).await? {
            OrchestrationStatus::Completed { output, .. } => {
                ensure!(output == (number + 3).to_string(), "the workflow for {number} gave {output}");
                return Ok(());
            }
            OrchestrationStatus::Failed { details, .. } => bail!("the workflow for {number} failed: {details:?}"),
            _ => sleep(poll).await,
        }
    }
}
