//! Connects to one MySQL or MariaDB server, and checks its product and version.

use std::sync::Arc;

use durable_core::error::Error;
use sqlx::{
    ConnectOptions, Executor, Row,
    mysql::{MySqlConnectOptions, MySqlConnection, MySqlSslMode},
};
use url::Url;

use super::{
    dialect::{MySql, number},
    tls::negotiate,
};
use crate::{
    Result,
    db::{
        address::{Host, Pem, Protection, ServerUrl, Tls},
        connection::DbConnection,
        errors::{explain, is_no_tables},
        server::{Endpoint, Fitness, Timeline, Tunnel, impostor},
    },
};

pub(super) const READ_ONLY: &str = "@@global.read_only OR @@global.innodb_read_only";
/// The bytes of a packet that are set aside for everything except the arguments.
const OVERHEAD: usize = 1024;

pub(super) struct MySqlHost {
    options: MySqlConnectOptions,
    label: Arc<str>,
    tls: Tls,
    /// The TLS tunnel, if any, with the password, which the tunnel may have to send itself.
    tunnel: Option<(Tunnel, String)>,
}

impl Endpoint for MySqlHost {
    fn new(url: &ServerUrl, host: &Host, label: Arc<str>, pem: &Pem) -> Result<Self> {
        let Some(database) = &url.database else {
            return Err(Error::Config(format!("{label} names no database: add one, as in {label}/durable")));
        };
        let plain = Url::parse_with_params("mysql://localhost", &url.passed_on).expect("this is a URL");
        let options = MySqlConnectOptions::from_url(&plain).map_err(|error| explain(&MySql::Oracle, &label, &error))?;
        let mut options = match &*host.name {
            "" => options,
            path if host.is_socket() => options.socket(path),
            name => options.host(name),
        };
        options = host.port.into_iter().fold(options, MySqlConnectOptions::port);
        options = url.user.iter().fold(options, |options, user| options.username(user));
        options = url.password.iter().fold(options, |options, password| options.password(password));
        if let Some((certificate, key)) = &pem.identity {
            options = options.ssl_client_cert_from_pem(certificate).ssl_client_key_from_pem(key);
        }
        let options = options.ssl_ca_from_pem(pem.authority.clone()).ssl_mode(match url.tls.protection {
            Protection::Off => MySqlSslMode::Disabled,
            Protection::IfOffered => MySqlSslMode::Preferred,
            Protection::Encrypted => MySqlSslMode::Required,
            Protection::Signed => MySqlSslMode::VerifyCa,
            Protection::Named => MySqlSslMode::VerifyIdentity,
        });
        let options = options.database(database).charset("utf8mb4").disable_statement_logging();
        let tunnel = Tunnel::new(host, (options.get_host(), options.get_port()), url.tls.protection, pem)?;
        let tunnel =
            tunnel.filter(|_| options.get_socket().is_none()).zip(Some(url.password.clone().unwrap_or_default()));
        Ok(Self { options, label, tls: url.tls.clone(), tunnel })
    }

    async fn connect(&self, create: bool) -> Result<DbConnection<'static>> {
        let connected = async {
            let mut connection = match self.open(self.options.clone()).await {
                Err(sqlx::Error::Database(error)) if create && number(&*error) == 1049 => {
                    let name = quoted(self.options.get_database().unwrap_or_default());
                    let mut server = self.open(self.options.clone().database("information_schema")).await?;
                    server.execute(sqlx::AssertSqlSafe(format!("CREATE DATABASE IF NOT EXISTS {name}"))).await?;
                    self.open(self.options.clone()).await?
                }
                connected => connected?,
            };
            let row = connection.fetch_one("SELECT VERSION(), CAST(@@max_allowed_packet AS SIGNED)").await?;
            Ok((connection, row.try_get_unchecked::<String, _>(0)?, row.try_get_unchecked::<i64, _>(1)?))
        };
        let unusable = |error| self.tls.explain(explain(&MySql::Oracle, &self.label, &error), &error);
        let ((connection, version, packet), label) = (connected.await.map_err(unusable)?, &self.label);
        let (dialect, oldest) =
            if version.contains("MariaDB") { (&MySql::Maria, [10, 6]) } else { (&MySql::Oracle, [8, 0]) };
        if version.contains("TiDB") {
            return Err(impostor(label, "TiDB"));
        } else if version.split('.').take(2).map(|part| part.parse().unwrap_or(0u32)).lt(oldest) {
            return Err(Error::Config(format!("{label} is version {version}: upgrade to MySQL 8.0 or MariaDB 10.6")));
        }
        let mut conn = DbConnection::new(connection, dialect, label.clone());
        conn.max_bytes = (packet as usize).saturating_sub(OVERHEAD);
        Ok(conn)
    }

    /// The server that holds the sessions is best. Until there is one, all workers pick the first writable server
    /// listed.
    async fn fitness(&self, conn: &mut DbConnection<'static>) -> Result<(Fitness, Option<Timeline>)> {
        if conn.ask(format!("SET autocommit = 1; SELECT {READ_ONLY}")).await?.get()? {
            return Ok((Fitness::ReadOnly, None));
        }
        let is_home = format!("SELECT COUNT(*) FROM durable_home WHERE server = {}", conn.dialect.server_name());
        match conn.ask(is_home).await {
            Ok(mut row) => Ok((if row.get()? { Fitness::Best } else { Fitness::Writable }, None)),
            Err(error) if is_no_tables(&error) => Ok((Fitness::Writable, None)),
            Err(error) => Err(error),
        }
    }
}

impl MySqlHost {
    async fn open(&self, options: MySqlConnectOptions) -> sqlx::Result<MySqlConnection> {
        let Some((tunnel, password)) = &self.tunnel else { return options.connect().await };
        let (entrance, server) = tunnel.dial("").await?;
        let options = options.socket(&entrance.path).ssl_mode(MySqlSslMode::Disabled);
        let relay = async {
            let mut driver = entrance.accept().await?;
            let server = negotiate(tunnel, password, &mut driver, server).await?;
            Tunnel::relay(driver, server);
            Ok(())
        };
        // The relay comes first, so that its error is reported, and not the driver's on finding the socket closed.
        tokio::try_join!(biased; relay, options.connect()).map(|((), connection)| connection)
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}
