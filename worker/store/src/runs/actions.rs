//! Records who did what by hand, in the transaction that does it. A record of a pause or a deletion belongs to no run.

use durable_core::{
    journal::{RunKey, Timestamp},
    rules::Head,
};
use serde::Serialize;

use super::NO_RUN;
use crate::{
    Result,
    db::{ACTION_BY_ID, Row, Sql, Store, Tx},
};

/// How many of the latest records are read.
const LATEST: usize = 50;
const NAME_BYTES: usize = 255;

/// Who makes a client's calls, and from where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Actor {
    pub who: String,
    pub from: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Acted {
    #[serde(serialize_with = "Timestamp::serialize_text")]
    pub at: Timestamp,
    pub action: String,
    #[serde(flatten)]
    pub by: Actor,
}

impl Acted {
    fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { at: row.get()?, action: row.get()?, by: Actor { who: row.get()?, from: row.get()? } })
    }
}

/// Records nothing for a program's own calls, which have no actor.
pub(crate) async fn record(tx: &mut Tx<'_>, by: Option<&Actor>, run: RunKey, action: &str) -> Result<()> {
    let Some(Actor { who, from }) = by else { return Ok(()) };
    let insert =
        Sql::new("INSERT INTO durable_actions (run_key, id, done_at, action, who, origin) VALUES (?, ?, ?, ?, ?, ?)");
    let texts = [action, who, from].map(|text| &text[..text.floor_char_boundary(NAME_BYTES)]);
    let insert = texts.into_iter().fold(insert.bind(run).bind(RunKey::generate()).bind(tx.now), Sql::bind);
    tx.execute_all(vec![insert]).await
}

impl Store {
    /// Returns the latest of what has been done to a run, oldest first. That includes any of the actions `others` that
    /// were done to no run while this one was live.
    pub async fn actions_on(&self, run: &Head, others: &[String]) -> Result<Vec<Acted>> {
        let mut tx = self.read().await?;
        let own = select(&tx, run.key, Sql::default());
        let until = if run.status.has_ended() { run.updated } else { Timestamp::NEVER };
        let others = Sql::join(others.iter().map(|action| Sql::new("?").bind(&**action)), ",").unwrap_or_default();
        let during = Sql::new("AND id > ? AND done_at <= ? AND action IN (").bind(run.key).bind(until);
        let others = select(&tx, NO_RUN, during.then(others).text(")"));
        let mut actions = [tx.map(own, Acted::read).await?, tx.map(others, Acted::read).await?].concat();
        actions.reverse();
        actions.sort_by_key(|it| it.at);
        tx.done(actions).await
    }

    /// Returns the latest pauses and deletions, newest first.
    pub async fn actions_on_no_run(&self) -> Result<Vec<Acted>> {
        let mut tx = self.read().await?;
        let select = select(&tx, NO_RUN, Sql::default());
        let actions = tx.map(select, Acted::read).await?;
        tx.done(actions).await
    }
}

fn select(tx: &Tx<'_>, run: RunKey, condition: Sql) -> Sql {
    let from = tx.dialect.through(&ACTION_BY_ID, "t");
    let select = Sql::new(format!("SELECT done_at, action, who, origin FROM {from} WHERE run_key = ?")).bind(run);
    select.then(condition).text(format!("ORDER BY id DESC LIMIT {LATEST}"))
}
