//! Connects to one PostgreSQL server, and checks its product and version.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use durable_core::error::Error;
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use url::Url;

use super::dialect::Postgres;
use crate::{
    Result,
    db::{
        address::{Host, Pem, Protection, ServerUrl, Tls},
        connection::DbConnection,
        errors::explain,
        server::{Endpoint, Fitness, Timeline, Tunnel, impostor, no_tls},
    },
};

/// The message that asks for TLS: its length, and its code.
const SSL_REQUEST: [u32; 2] = [8, 80_877_103];
const OLDEST_VERSION: u32 = 140_000;
pub(super) const READ_ONLY: &str = "current_setting('transaction_read_only')::bool::int";

pub(super) struct PostgresHost {
    pub options: PgConnectOptions,
    label: Arc<str>,
    tls: Tls,
    tunnel: Option<Tunnel>,
    refuses_options: AtomicBool,
}

impl Endpoint for PostgresHost {
    /// Builds the options from a URL, since that is what makes the driver read `.pgpass` for this host.
    fn new(url: &ServerUrl, host: &Host, label: Arc<str>, pem: &Pem) -> Result<Self> {
        let given = [
            ("host", Some(host.name.clone()).filter(|name| !name.is_empty())),
            ("hostaddr", host.address.clone()),
            ("port", host.port.map(|port| port.to_string())),
            ("user", url.user.clone()),
            ("password", url.password.clone()),
            ("dbname", url.database.clone()),
        ];
        let given =
            given.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).chain(url.passed_on.clone());
        let plain = Url::parse_with_params("postgres://", given).expect("this is a URL");
        let options = PgConnectOptions::from_url(&plain).map_err(|error| explain(&Postgres, &label, &error))?;
        let mode = match url.tls.protection {
            // The server offers no TLS on a socket, and libpq asks for none.
            _ if host.is_socket() => PgSslMode::Disable,
            Protection::Off => PgSslMode::Disable,
            Protection::IfOffered => PgSslMode::Prefer,
            Protection::Encrypted => PgSslMode::Require,
            Protection::Signed => PgSslMode::VerifyCa,
            Protection::Named => PgSslMode::VerifyFull,
        };
        let mut options = options.ssl_mode(mode).ssl_root_cert_from_pem(pem.authority.clone());
        if let Some((certificate, key)) = &pem.identity {
            options = options.ssl_client_cert_from_pem(certificate).ssl_client_key_from_pem(key);
        }
        let name = options.get_application_name().unwrap_or("durable").to_owned();
        // PgBouncer refuses the start-up parameter for float digits.
        let options = options.application_name(&name).extra_float_digits(None).disable_statement_logging();
        let tunnel = Tunnel::new(host, (options.get_host(), options.get_port()), url.tls.protection, pem)?;
        let tunnel = tunnel.filter(|_| options.get_socket().is_none() && !options.get_host().starts_with('/'));
        Ok(Self { options, label, tls: url.tls.clone(), tunnel, refuses_options: false.into() })
    }

    /// Sends a start-up option as a marker. A pooler drops or refuses it, so if it arrives the connection is direct.
    async fn connect(&self, mut create: bool) -> Result<DbConnection<'static>> {
        let connection = loop {
            let marked = !self.refuses_options.load(Relaxed);
            let options =
                if marked { self.options.clone().options([("durable.direct", "1")]) } else { self.options.clone() };
            match self.open(options, |options| async move { options.connect().await }).await {
                Ok(connection) => break connection,
                Err(error) if marked && code(&error) == "08P01" => self.refuses_options.store(true, Relaxed),
                Err(error) if code(&error) == "3D000" && std::mem::take(&mut create) => self.create_database().await?,
                Err(error) => return Err(self.tls.explain(explain(&Postgres, &self.label, &error), &error)),
            }
        };
        let version = connection.server_version_num();
        let mut conn = DbConnection::new(connection, &Postgres, self.label.clone());
        let mut row = conn.ask("SELECT (current_setting('durable.direct', true) IS NULL)::int, version()").await?;
        conn.pooled = row.get()?;
        if row.text()?.contains("CockroachDB") {
            return Err(impostor(&self.label, "CockroachDB"));
        } else if version.is_some_and(|version| version < OLDEST_VERSION) {
            return Err(Error::Config(format!("{} is older than PostgreSQL 14: upgrade it", self.label)));
        }
        Ok(conn)
    }

    async fn fitness(&self, conn: &mut DbConnection<'static>) -> Result<(Fitness, Option<Timeline>)> {
        if conn.ask(format!("SELECT {READ_ONLY}")).await?.get()? {
            return Ok((Fitness::ReadOnly, None));
        }
        let select = "SELECT system_identifier, ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint \
                      FROM pg_control_system()";
        match conn.ask(select).await {
            Ok(mut row) => Ok((Fitness::Primary, Some(Timeline { cluster: row.get()?, number: row.get()? }))),
            Err(error @ Error::Unavailable(_)) => Err(error),
            // A compatible product with storage of its own may lack these functions.
            Err(_) => Ok((Fitness::Best, None)),
        }
    }
}

impl PostgresHost {
    /// Calls `connect` to make one connection, through the tunnel if there is one.
    pub async fn open<T, F>(
        &self,
        options: PgConnectOptions,
        connect: impl FnOnce(PgConnectOptions) -> F,
    ) -> sqlx::Result<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        let Some(tunnel) = &self.tunnel else { return connect(options).await };
        let (entrance, mut server) = tunnel.dial(&format!("/.s.PGSQL.{}", options.get_port())).await?;
        server.write_all(&SSL_REQUEST.map(u32::to_be_bytes).concat()).await?;
        if server.read_u8().await? != b'S' {
            return Err(no_tls());
        }
        let server = tunnel.secure(server).await?;
        let relay = async { Ok(entrance.accept().await.map(|driver| Tunnel::relay(driver, server))?) };
        let connecting = connect(options.socket(&entrance.path).ssl_mode(PgSslMode::Disable));
        tokio::try_join!(biased; relay, connecting).map(|((), connection)| connection)
    }

    async fn create_database(&self) -> Result<()> {
        let name = self.options.get_database().unwrap_or(self.options.get_username()).replace('"', "\"\"");
        let created = async {
            let options = self.options.clone().database("postgres");
            let mut connection = self.open(options, |options| async move { options.connect().await }).await?;
            sqlx::Executor::execute(&mut connection, sqlx::AssertSqlSafe(format!("CREATE DATABASE \"{name}\""))).await
        };
        match created.await {
            // These two codes mean that another worker has created the database first.
            Err(error) if !matches!(&*code(&error), "42P04" | "23505") => Err(explain(&Postgres, &self.label, &error)),
            _ => Ok(()),
        }
    }
}

fn code(error: &sqlx::Error) -> String {
    error.as_database_error().and_then(|error| error.code()).unwrap_or_default().into_owned()
}
