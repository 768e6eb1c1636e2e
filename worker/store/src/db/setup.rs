//! The migrations that create the tables. A migration takes nothing away, and can be run again after dying half-way.

use durable_core::error::Error;

use super::{
    backend::{Access, Purpose},
    connection::DbConnection,
    dialect::Dialect,
    errors::{is_no_tables, no_tables},
    pool::Store,
    schema::{
        APPLICATION_TABLES, COLUMNS_2, COLUMNS_3, Column, INBOX, INBOX_COLUMNS_3, SCHEDULES_BY_TIME, SCHEMA, TABLES_1,
        TABLES_2, TABLES_3, Table, run_status,
    },
    sql::Sql,
};
use crate::Result;

/// The statements that bring the schema to its next version.
struct Migration {
    statements: Statements,
    /// The oldest version whose release can use the result.
    oldest_usable_by: i64,
}

enum Statements {
    /// New tables, and new columns for old ones.
    Additions(&'static [Table], &'static [(&'static str, Column)]),
    /// The same, with [`upgrade_inbox`], the index of schedules and the view of runs.
    WithInbox(&'static [Table], &'static [(&'static str, Column)]),
}

const MIGRATIONS: &[Migration] = &[
    Migration { statements: Statements::Additions(&TABLES_1, &[]), oldest_usable_by: 1 },
    Migration { statements: Statements::Additions(&TABLES_2, &COLUMNS_2), oldest_usable_by: 1 },
    Migration { statements: Statements::WithInbox(&TABLES_3, &COLUMNS_3), oldest_usable_by: 2 },
];

impl Statements {
    async fn run(&self, conn: &mut DbConnection<'_>) -> Result<()> {
        let dialect = conn.dialect;
        let add = |&(table, column): &(&str, Column)| add_column(dialect, table, column);
        match self {
            Self::Additions(tables, columns) => {
                let creations = tables.iter().map(|table| dialect.create(table));
                run_all(conn, creations.chain(columns.iter().map(add)).collect()).await
            }
            Self::WithInbox(tables, columns) => {
                run_all(conn, tables.iter().map(|table| dialect.create(table)).collect()).await?;
                upgrade_inbox(conn).await?;
                let others = [dialect.create_index(&SCHEDULES_BY_TIME), run_status(dialect)];
                run_all(conn, columns.iter().map(add).chain(others).collect()).await
            }
        }
    }
}

fn add_column(dialect: &dyn Dialect, table: &str, (name, kind, rule): Column) -> String {
    format!("ALTER TABLE {table} ADD COLUMN {name} {} {rule}", dialect.column_type(kind))
}

async fn run_all(conn: &mut DbConnection<'_>, statements: Vec<String>) -> Result<()> {
    for statement in statements {
        match conn.script(statement).await {
            // MySQL commits each statement on its own, so a setup that died may have made this change already.
            Ok(_) | Err(Error::Conflict(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Brings the inbox to version 3, and guards the engine's tables in the same database against being dropped. An
/// application's own database has no table of versions, and may become the journal's later, so the inbox's columns show
/// whether it has been upgraded.
async fn upgrade_inbox(conn: &mut DbConnection<'_>) -> Result<()> {
    let (dialect, missing) = (conn.dialect, missing_inbox_columns(conn).await?);
    let mut statements = Vec::from_iter(missing.iter().map(|&column| add_column(dialect, INBOX.name, column)));
    if !missing.is_empty() {
        statements.extend(dialect.spare_last_id(&INBOX, &INBOX_COLUMNS_3));
    }
    let tables =
        Vec::from_iter(TABLES_1.iter().chain(&TABLES_2).chain(&TABLES_3).chain([&SCHEMA]).map(|table| table.name));
    statements.extend(dialect.guard(&tables));
    run_all(conn, statements).await
}

async fn missing_inbox_columns(conn: &mut DbConnection<'_>) -> Result<Vec<Column>> {
    let present: Vec<String> = conn.map(Sql::new(conn.dialect.columns(INBOX.name)), |row| row.get()).await?;
    Ok(INBOX_COLUMNS_3.into_iter().filter(|(name, ..)| !present.iter().any(|it| it == name)).collect())
}

const LATEST: &str = "SELECT version, oldest_usable_by FROM durable_schema ORDER BY version DESC LIMIT 1";

impl Store {
    /// Checks that the tables exist, in a version that this release can use.
    pub async fn check_schema(&self) -> Result<()> {
        let (label, mut tx) = (self.label(), self.read().await?);
        let latest = tx.map(Sql::new(LATEST), |row| Ok((row.get::<i64>()?, row.get::<i64>()?))).await?.pop();
        let own = MIGRATIONS.len() as i64;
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
        let mut conn = self.connect(Purpose::Setup).await?;
        let writer_lock = self.writer_lock().await?;
        self.backend.begin_setup(&mut conn).await?;
        let dialect = conn.dialect;
        conn.script(dialect.create(&SCHEMA)).await?;
        let done: i64 = conn.script(LATEST).await?.pop().map_or(Ok(0), |mut row| row.get())?;
        for (version, migration) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > done) {
            migration.statements.run(&mut conn).await?;
            // The version may be recorded already, since the lock does not keep out a setup on another node of a
            // cluster.
            let (oldest, (insert, unless_there)) = (migration.oldest_usable_by, dialect.insert_new());
            conn.script(format!("{insert} INTO durable_schema VALUES ({version}, {oldest}) {unless_there}")).await?;
        }
        conn.script(self.backend.commit()).await?;
        drop(writer_lock);
        self.check_schema().await
    }

    /// Checks that this database, which is an application's, has an inbox and a table for `once`.
    pub async fn check_application_tables(&self) -> Result<()> {
        if self.has_current_application_tables().await.map_err(|error| self.as_application(error))? {
            return Ok(());
        }
        let label = self.label();
        Err(Error::Config(format!(
            "the inbox in {label} is of an earlier release: run durable setup with --inbox-database"
        )))
    }

    /// Returns whether the application's tables are up to date. It fails if either table is missing altogether.
    async fn has_current_application_tables(&self) -> Result<bool> {
        let mut tx = self.read().await?;
        for table in APPLICATION_TABLES {
            tx.fetch(Sql::new(format!("SELECT 1 FROM {} LIMIT 1", table.name))).await?;
        }
        let missing = missing_inbox_columns(&mut tx).await?;
        tx.done(missing.is_empty()).await
    }

    /// Creates or upgrades only the inbox and the table for `once`. Unlike [`setup`](Self::setup), it creates no
    /// database.
    pub async fn setup_for_application(&self) -> Result<()> {
        match self.has_current_application_tables().await {
            Ok(true) => return Ok(()),
            Err(error) if !is_no_tables(&error) => return Err(error),
            Ok(false) | Err(_) => {}
        }
        let mut conn = self.connect(Purpose::Work).await.map_err(|error| match is_no_tables(&error) {
            true => Error::Config(format!("there is no database {}: check --inbox-database", self.label())),
            false => error,
        })?;
        let writer_lock = self.writer_lock().await?;
        match self.backend.is_server() {
            true => self.backend.begin_setup(&mut conn).await?,
            // SQLite's setup would change the journal mode, which is for the application to choose.
            false => drop(conn.script(self.backend.begin(Access::Synced, false)).await?),
        }
        for table in APPLICATION_TABLES {
            // Creating the inbox again would bring back a trigger that its owner has dropped.
            if conn.fetch(Sql::new(conn.dialect.columns(table.name))).await?.is_empty() {
                conn.script(conn.dialect.create(&table)).await?;
            }
        }
        upgrade_inbox(&mut conn).await?;
        conn.script(self.backend.commit()).await?;
        drop(writer_lock);
        self.check_application_tables().await
    }

    /// Rewrites a "no tables" error from an application's database, so that it names the right remedy.
    pub fn as_application(&self, error: Error) -> Error {
        match is_no_tables(&error) {
            true => Error::Config(format!("{} has no inbox: run durable setup with --inbox-database", self.label())),
            false => error,
        }
    }
}
