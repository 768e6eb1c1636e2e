//! `durable verify`

use super::{
    output::{line, plain},
    progress::bar,
};
use crate::{
    client::{Client, retrying},
    error::Error,
    store::Filter,
};

const PAGE: u32 = 250;
const MAX_CLAIMS: u32 = 1000;

pub(super) async fn run(url: &str) -> Result<(), Error> {
    let store = Client::connect(url).await?.store;
    let progress = bar("verifying", Some(store.tally().await?.runs().values().sum::<i64>() as u64));
    let (mut filter, mut broken) = (Filter::default(), 0);
    let mut tell = |faults: Vec<(String, String)>| {
        broken += faults.len();
        faults
            .iter()
            .try_for_each(|(run, fault)| progress.suspend(|| line(plain(&format!("run {run}: {fault}"), usize::MAX))))
    };
    while let Some(runs) = store.next_page(&mut filter, PAGE).await? {
        progress.inc(runs.len() as u64);
        tell(retrying(|| store.verify(runs.iter().map(|run| run.head.clone()).collect())).await?)?;
    }
    tell(store.verify_claims(MAX_CLAIMS).await?)?;
    let runs = progress.position();
    progress.finish_and_clear();
    match broken {
        0 => line(format_args!("{runs} run(s) keep every promise")),
        _ => Err(Error::Conflict(format!(
            "{broken} fault(s) in {runs} run(s): see durable show, and restore or terminate those runs"
        ))),
    }
}
