//! A second connection to the database under test, for looking behind the product's back and getting in its way.

use std::str::FromStr;

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection as _, MySqlConnection, PgConnection, Row, SqliteConnection, raw_sql,
    sqlite::SqliteConnectOptions,
};

use crate::block_on;

/// Which database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Sqlite,
    Postgres,
    Mysql,
    Mariadb,
}

impl Kind {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Sqlite, Self::Postgres, Self::Mysql, Self::Mariadb];

    /// The table of connections on MySQL or MariaDB. MySQL 9 cannot show a statement with a binary key in the older one.
    pub fn processlist(self) -> &'static str {
        if self == Self::Mysql { "performance_schema.processlist" } else { "information_schema.processlist" }
    }

    /// Picks from that table the connections whose insert waits for a lock.
    pub fn blocked_inserting(self) -> &'static str {
        match self {
            Self::Mysql => {
                "id IN (SELECT processlist_id FROM performance_schema.threads \
                 JOIN performance_schema.data_lock_waits ON requesting_thread_id = thread_id)"
            }
            _ => "info LIKE 'INSERT%'",
        }
    }

    /// The kind that has this [name](Self::name).
    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or_else(|| panic!("no database is called {name}"))
    }

    /// What `tests/servers` calls it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The administrator's URL of the server that `tests/with-servers` started.
    pub fn shared_server(self) -> Option<String> {
        std::env::var(format!("DURABLE_TEST_{}", self.name().to_uppercase())).ok()
    }
}

/// A connection that runs SQL as it is written.
#[allow(missing_docs)]
pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
    Mysql(MySqlConnection),
}

impl Connection {
    /// Connects to a URL, or opens a file.
    pub fn open(url: &str) -> sqlx::Result<Self> {
        block_on(async {
            Ok(match url.split_once("://") {
                Some(("postgres", _)) => Self::Postgres(PgConnection::connect(url).await?),
                Some(_) => Self::Mysql(MySqlConnection::connect(url).await?),
                None => Self::Sqlite(SqliteConnectOptions::from_str(url)?.create_if_missing(true).connect().await?),
            })
        })
    }

    /// Runs statements, and gives the first column of the rows as text.
    pub fn attempt(&mut self, sql: &str) -> sqlx::Result<Vec<String>> {
        self.column(0, sql)
    }

    pub(crate) fn column(&mut self, index: usize, sql: &str) -> sqlx::Result<Vec<String>> {
        let sql = raw_sql(AssertSqlSafe(sql));
        macro_rules! column {
            ($connection:expr) => {
                block_on(sql.fetch_all($connection))?
                    .iter()
                    .map(|row| row.try_get_unchecked::<Option<String>, _>(index).map(Option::unwrap_or_default))
                    .collect()
            };
        }
        match self {
            Self::Sqlite(connection) => column!(connection),
            Self::Postgres(connection) => column!(connection),
            Self::Mysql(connection) => column!(connection),
        }
    }

    /// [`attempt`](Self::attempt), which must succeed.
    #[track_caller]
    pub fn run(&mut self, sql: &str) -> Vec<String> {
        match self.attempt(sql) {
            Ok(rows) => rows,
            Err(error) => panic!("{sql}: {error}"),
        }
    }

    /// The number that a query gives.
    #[track_caller]
    pub fn number(&mut self, sql: &str) -> i64 {
        self.run(sql).first().and_then(|text| text.parse().ok()).unwrap_or_else(|| panic!("{sql} gave no number"))
    }
}
