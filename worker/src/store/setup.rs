//! The migrations that create the tables. A migration only adds, and can be run again after dying half-way.

use super::{
    Result, Store,
    dialect::{Dialect, Purpose},
    meaning::no_tables,
    schema::{ALL, SCHEMA},
    sql::Sql,
};
use crate::error::Error;

/// The statements that bring the schema to each version, with the oldest version whose release can use the result.
const MIGRATIONS: &[(Statements, i64)] = &[(first_tables, 1)];
const VERSION: i64 = MIGRATIONS.len() as i64;

type Statements = fn(&dyn Dialect) -> Vec<String>;

fn first_tables(dialect: &dyn Dialect) -> Vec<String> {
    ALL.iter().map(|table| dialect.create(table)).collect()
}

const LATEST: &str = "SELECT version, oldest_usable_by FROM durable_schema ORDER BY version DESC LIMIT 1";

impl Store {
    /// Checks that the tables exist, in a version that this release can use.
    pub async fn check_schema(&self) -> Result<()> {
        let (label, mut tx) = (self.label(), self.read().await?);
        let latest = tx.map(Sql::new(LATEST), |row| Ok((row.get::<i64>()?, row.get::<i64>()?))).await?.pop();
        match tx.done(latest).await? {
            None => Err(no_tables(label)),
            Some((version, _)) if version < VERSION => Err(Error::Config(format!(
                "the tables in {label} are at version {version} of {VERSION}: run durable setup"
            ))),
            Some((version, oldest)) if oldest > VERSION => Err(Error::Config(format!(
                "the tables in {label} are at version {version}, which this release cannot use: upgrade this program"
            ))),
            Some(_) => Ok(()),
        }
    }

    /// Creates or upgrades the tables. Where they are up to date this only reads, and so needs no right to do more.
    pub async fn setup(&self) -> Result<()> {
        match self.check_schema().await {
            Err(Error::Config(_)) => {}
            checked => return checked,
        }
        let mut link = self.connect(Purpose::Setup).await?;
        let gate = self.gate().await?;
        self.backend.begin_setup(&mut link).await?;
        let dialect = link.dialect;
        link.script(dialect.create(&SCHEMA)).await?;
        let done: i64 = link.script(LATEST).await?.pop().map_or(Ok(0), |mut row| row.get())?;
        for (version, (statements, oldest)) in (1i64..).zip(MIGRATIONS).filter(|(version, _)| *version > done) {
            for statement in statements(dialect) {
                link.script(statement).await?;
            }
            link.script(format!("INSERT INTO durable_schema VALUES ({version}, {oldest})")).await?;
        }
        link.script(self.backend.commit()).await?;
        drop(gate);
        self.check_schema().await
    }
}
