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
    args: Vec<String>,
    folder: TempDir,
    /// Its administrator's URL.
    pub url: String,
}

impl Server {
    /// Starts a server of a kind that `tests/servers` knows. A PgBouncer needs the port of its PostgreSQL.
    pub fn new(kind: &str, behind: Option<u16>) -> Self {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o711)).tempdir().unwrap();
        let (data, port) = (folder.path().join("server").display().to_string(), free_port().to_string());
        let url = servers(&["url", kind, &port]);
        let args =
            ["run".into(), kind.into(), data, port].into_iter().chain(behind.map(|port| port.to_string())).collect();
        let mut server = Self { process: None, args, folder, url };
        server.start();
        server
    }

    /// Starts it again, and waits until it answers.
    pub fn start(&mut self) {
        let mut process =
            Process::spawn(Command::new(repository().join("tests/servers")).args(&self.args), self.folder.path());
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
