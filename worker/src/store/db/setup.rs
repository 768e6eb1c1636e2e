//! The migrations that create the tables. A migration only adds, and can be run again after dying half-way.

use std::sync::OnceLock;

use super::{
    backend::{Access, Purpose},
    dialect::Dialect,
    meaning::{is_no_tables, no_tables},
    pool::Store,
    schema::{APPLICATION_TABLES, COLUMNS_2, COLUMNS_3, Column, INBOX_COLUMNS_3, SCHEMA, TABLES_1, TABLES_2, Table},
    sql::Sql,
};
use crate::{error::Error, store::Result};

/// What brings the schema to its next version.
struct Migration {
    statements: Statements,
    /// The oldest version whose release can use the result.
    oldest_usable_by: i64,
}

enum Statements {
    /// New tables, and new columns for old ones.
    Additions(&'static [Table], &'static [&'static [(&'static str, Column)]]),
    /// They read alike on every database.
    Portable(&'static [&'static str]),
}

const MIGRATIONS: &[Migration] = &[
    Migration { statements: Statements::Additions(&TABLES_1, &[]), oldest_usable_by: 1 },
    Migration { statements: Statements::Additions(&TABLES_2, &[&COLUMNS_2]), oldest_usable_by: 1 },
    Migration { statements: Statements::Additions(&[], &[&COLUMNS_3, &INBOX_COLUMNS_3]), oldest_usable_by: 1 },
];

static ADDED: OnceLock<Migration> = OnceLock::new();

/// Makes this process a later release, whose schema has these additions. The test of upgrades needs one.
pub fn add_migration(statements: &'static [&'static str]) {
    ADDED.get_or_init(|| Migration { statements: Statements::Portable(statements), oldest_usable_by: 1 });
}

/// Each, after the version that it leads to.
fn migrations() -> impl Iterator<Item = (i64, &'static Migration)> {
    (1..).zip(MIGRATIONS.iter().chain(ADDED.get()))
}

impl Statements {
    fn spelled(&self, dialect: &dyn Dialect) -> Vec<String> {
        match self {
            Self::Additions(tables, columns) => {
                let add = |&(table, (name, kind, rule)): &(&str, Column)| {
                    format!("ALTER TABLE {table} ADD COLUMN {name} {} {rule}", dialect.column_type(kind))
                };
                tables
                    .iter()
                    .map(|table| dialect.create(table))
                    .chain(columns.iter().copied().flatten().map(add))
                    .collect()
            }
            Self::Portable(statements) => statements.iter().map(|&statement| statement.into()).collect(),
        }
    }
}

const LATEST: &str = "SELECT version, oldest_usable_by FROM durable_schema ORDER BY version DESC LIMIT 1";

impl Store {
    /// Checks that the tables exist, in a version that this release can use.
    pub async fn check_schema(&self) -> Result<()> {
        let (label, mut tx) = (self.label(), self.read().await?);
        let latest = tx.map(Sql::new(LATEST), |row| Ok((row.get::<i64>()?, row.get::<i64>()?))).await?.pop();
        let own = migrations().count() as i64;
        match tx.done(latest).await? {
            None => Err(no_tables(label)),
            Some((version, _)) if version < own => Err(Error::Config(format!(
                "the tables in {label} are at version {version} of {own}: run durable setup"
            ))),
            Some((version, oldest)) if oldest > own => Err(Error::Config(format!(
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
        for (version, migration) in migrations().filter(|(version, _)| *version > done) {
            for statement in migration.statements.spelled(dialect) {
                match link.script(statement).await {
                    // MySQL commits each on its own, so a setup that died may have got this far.
                    Ok(_) | Err(Error::Conflict(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            // The lock does not keep out a setup on another node of a cluster.
            let (oldest, (insert, unless_there)) = (migration.oldest_usable_by, dialect.insert_new());
            link.script(format!("{insert} INTO durable_schema VALUES ({version}, {oldest}) {unless_there}")).await?;
        }
        link.script(self.backend.commit()).await?;
        drop(gate);
        self.check_schema().await
    }

    /// Checks that this database, which is an application's, has an inbox and a table for `once`.
    pub async fn check_application_tables(&self) -> Result<()> {
        self.find_application_tables().await.map_err(|error| self.as_application(error))?;
        if self.missing_inbox_columns().await?.is_empty() {
            return Ok(());
        }
        let label = self.label();
        Err(Error::Config(format!(
            "the inbox in {label} is of an earlier release: run durable setup with --inbox-database"
        )))
    }

    async fn find_application_tables(&self) -> Result<()> {
        let mut tx = self.read().await?;
        for table in APPLICATION_TABLES {
            tx.fetch(Sql::new(format!("SELECT 1 FROM {} LIMIT 1", table.name))).await?;
        }
        tx.done(()).await
    }

    /// The statements that add the columns which an application's inbox lacks.
    async fn missing_inbox_columns(&self) -> Result<Vec<String>> {
        let mut missing = Vec::new();
        for (table, (name, kind, rule)) in INBOX_COLUMNS_3 {
            let mut tx = self.read().await?;
            let add = format!("ALTER TABLE {table} ADD COLUMN {name} {} {rule}", tx.dialect.column_type(kind));
            match tx.fetch(Sql::new(format!("SELECT t.{name} FROM {table} t LIMIT 0"))).await {
                Ok(_) => tx.done(()).await?,
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(_) => missing.push(add),
            }
        }
        Ok(missing)
    }

    /// Creates those two tables, and nothing else. Unlike [`setup`](Self::setup), it creates no database.
    pub async fn setup_for_application(&self) -> Result<()> {
        match self.find_application_tables().await {
            Err(error) if is_no_tables(&error) => {
                self.change_application(|dialect| APPLICATION_TABLES.map(|table| dialect.create(&table)).into()).await?
            }
            checked => checked?,
        }
        for add in self.missing_inbox_columns().await? {
            match self.change_application(|_| vec![add]).await {
                // Another setup has added it meanwhile.
                Ok(()) | Err(Error::Conflict(_)) => {}
                Err(error) => return Err(error),
            }
        }
        self.check_application_tables().await
    }

    async fn change_application(&self, statements: impl FnOnce(&dyn Dialect) -> Vec<String>) -> Result<()> {
        let mut link = self.connect(Purpose::Work).await.map_err(|error| match is_no_tables(&error) {
            true => Error::Config(format!("there is no database {}: check --inbox-database", self.label())),
            false => error,
        })?;
        let gate = self.gate().await?;
        match self.backend.is_server() {
            true => self.backend.begin_setup(&mut link).await?,
            // Its journal mode is the application's affair.
            false => drop(link.script(self.backend.begin(Access::Synced, false)).await?),
        }
        for statement in statements(link.dialect) {
            link.script(statement).await?;
        }
        link.script(self.backend.commit()).await?;
        drop(gate);
        Ok(())
    }

    /// Has an error from an application's database name the right remedy.
    pub fn as_application(&self, error: Error) -> Error {
        match is_no_tables(&error) {
            true => Error::Config(format!("{} has no inbox: run durable setup with --inbox-database", self.label())),
            false => error,
        }
    }
}
