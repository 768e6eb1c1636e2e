//! A server of a test's own, which it may stop, kill or reconfigure.

use std::{
    fs::Permissions,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use nix::sys::signal::Signal;
use tempfile::TempDir;

use crate::{Connection, Finished, Process, repository, until};

/// Runs `tests/servers`, and gives what it printed.
pub fn servers(args: &[&str]) -> String {
    Finished::of(Command::new(repository().join("tests/servers")).args(args)).ok()
}

/// A port on loopback that nothing listens on, below the range that the system gives to clients' sockets.
pub fn free_port() -> u16 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + ((std::process::id() % 1000 * 397 + NEXT.fetch_add(1, Relaxed)) % 12_000) as u16;
    std::iter::repeat_with(next)
        .take(12_000)
        .find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
        .expect("a free port")
}

/// A server on loopback. Dropping it kills it.
pub struct Server {
    process: Option<Process>,
    kind: String,
    folder: TempDir,
    /// Where it listens.
    pub port: u16,
    /// What it is started with, besides the usual.
    pub options: Vec<String>,
    /// Its administrator's URL.
    pub url: String,
}

impl Server {
    /// Starts a server of a kind that `tests/servers` knows, with more options. A PgBouncer's is the port of its PostgreSQL.
    pub fn new(kind: &str, options: &[&str]) -> Self {
        let mut server = Self::unstarted(kind, options);
        server.start();
        server
    }

    fn unstarted(kind: &str, options: &[&str]) -> Self {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o711)).tempdir().unwrap();
        let (port, options) = (free_port(), options.iter().map(|option| option.to_string()).collect());
        let url = servers(&["url", kind, &port.to_string()]);
        Self { process: None, kind: kind.into(), folder, port, options, url }
    }

    /// Starts a PostgreSQL that streams from this one.
    pub fn standby(&self) -> Self {
        let mut standby = Self::unstarted("postgres", &[]);
        servers(&["follow", &standby.folder(), &self.port.to_string()]);
        standby.start();
        standby
    }

    /// Starts two MariaDB nodes of one Galera cluster. The second can go on without the first.
    pub fn galera() -> [Self; 2] {
        let (provider, first) = (format!("--wsrep-provider={}", servers(&["galera"])), free_port());
        [(first, String::new(), 1), (free_port(), format!("127.0.0.1:{first}"), 2)].map(|(port, peer, weight)| {
            let tuning = "gcache.size=16M;evs.suspect_timeout=PT3S;pc.recovery=false";
            let own = format!("gmcast.listen_addr=tcp://127.0.0.1:{port};ist.recv_addr=127.0.0.1:{}", free_port());
            let options = [
                &provider,
                &format!("--wsrep-provider-options={own};pc.weight={weight};{tuning}"),
                &format!("--wsrep-cluster-address=gcomm://{peer}"),
                &format!("--wsrep-node-address=127.0.0.1:{port}"),
                &format!("--wsrep-sst-receive-address=127.0.0.1:{}", free_port()),
                "--wsrep-on",
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2",
            ];
            let node = Self::new("mariadb", &options);
            let ready =
                "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'wsrep_ready'";
            until("the node is ready", || node.admin().attempt(ready).is_ok_and(|ready| ready == ["ON"]));
            node
        })
    }

    /// Where its data and its socket are.
    pub fn folder(&self) -> String {
        self.folder.path().join("server").display().to_string()
    }

    /// A connection of its administrator.
    pub fn admin(&self) -> Connection {
        Connection::open(&self.url).unwrap()
    }

    /// Starts it again, and waits until it answers.
    pub fn start(&mut self) {
        let mut command = Command::new(repository().join("tests/servers"));
        command.args(["run", &self.kind, &self.folder(), &self.port.to_string()]).args(&self.options);
        let mut process = Process::spawn(&mut command, self.folder.path());
        until("the server answers", || {
            assert!(process.is_running(), "{}", process.log());
            // A pooler refuses sqlx's usual start-up parameters, so for it the log has to do.
            process.log().contains("process up: PgBouncer") || Connection::open(&self.url).is_ok()
        });
        self.process = Some(process);
    }

    /// Shuts it down cleanly, without waiting for its clients.
    pub fn stop(&mut self) {
        let mut process = self.process.take().expect("it is running");
        process.signal(if self.url.starts_with("postgres") { Signal::SIGINT } else { Signal::SIGTERM });
        process.wait();
    }

    /// Kills all of its processes with -9.
    pub fn kill(&mut self) {
        self.process = None;
    }
}
