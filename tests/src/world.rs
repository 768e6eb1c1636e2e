//! One test's installation: a folder, a database, and ways to run the product on them.

use std::{
    cell::{RefCell, RefMut},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use durable_worker::Client;
use serde_json::Value;
use tempfile::TempDir;
use url::Url;

use crate::{Connection, Finished, Kind, Mark, Process, binary, block_on, eventually, until};

/// A folder and an empty database. If the test fails, the logs of its processes are printed.
pub struct World {
    /// Which database.
    pub kind: Kind,
    /// Its URL.
    pub url: String,
    connection: RefCell<Option<Connection>>,
    folder: TempDir,
}

impl World {
    /// On the server that all tests share.
    pub fn new(kind: Kind) -> Self {
        let server =
            (kind != Kind::Sqlite).then(|| kind.shared_server().expect("there is no such server: use tests/run"));
        Self::on(kind, server.as_deref())
    }

    /// On the server whose administrator has this URL.
    pub fn on(kind: Kind, server: Option<&str>) -> Self {
        let folder = tempfile::Builder::new().prefix("durable-test-").tempdir().unwrap();
        let url = server.map_or(folder.path().join("durable.db").display().to_string(), |server| {
            let (mut url, name) = (Url::parse(server).unwrap(), format!("test_{:016x}", fastrand::u64(..)));
            Connection::open(server).unwrap().run(&format!("CREATE DATABASE {name}"));
            url.set_path(&name);
            url.into()
        });
        Self { kind, url, connection: RefCell::default(), folder }
    }

    /// Where its processes run.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file there.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.folder().join(name), content).unwrap();
        self.folder().join(name)
    }

    /// A program that runs in the folder, on the database.
    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("DURABLE_")) {
            command.env_remove(name);
        }
        command.args(args).current_dir(self.folder()).env("DURABLE_DATABASE_URL", &self.url);
        command
    }

    /// A shell that stops at the first error, with the product's binaries on its path.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.command("bash", &["-ec", script]);
        shell.env("PATH", format!("{}:{}", binary("").display(), std::env::var("PATH").unwrap()));
        shell
    }

    /// Starts a command.
    pub fn spawn(&self, command: &mut Command) -> Process {
        Process::spawn(command, self.folder())
    }

    /// Runs `durable` to its end.
    pub fn durable(&self, args: &[&str]) -> Finished {
        Finished::of(&mut self.command(binary("durable"), args))
    }

    /// Creates the tables.
    pub fn setup(&self) {
        self.durable(&["setup"]).ok();
    }

    /// A client, which creates the tables if need be.
    pub fn client(&self) -> Client {
        block_on(Client::setup(&self.url)).unwrap()
    }

    /// The command of a worker that has the fixture's workflows.
    pub fn worker_command(&self, args: &[&str]) -> Command {
        self.command(binary("fixture"), &[&["worker"], args].concat())
    }

    /// Starts such a worker, and waits for its session.
    #[track_caller]
    pub fn worker(&self, args: &[&str]) -> Process {
        self.serving(&mut self.worker_command(args))
    }

    /// Starts a worker, and waits for its session.
    #[track_caller]
    pub fn serving(&self, command: &mut Command) -> Process {
        let mut worker = self.spawn(command);
        until("the worker has a session", || self.workers().contains(&worker.pid()) || !worker.is_running());
        worker
    }

    /// Starts a supervisor of the fixture, and waits until it is serving.
    #[track_caller]
    pub fn supervisor(&self, args: &[&str]) -> Process {
        let supervisor = self.spawn(self.command(binary("durable-supervisor"), args).arg("--").arg(binary("fixture")));
        supervisor.logs("serving");
        self.whole(&supervisor);
        supervisor
    }

    /// Starts a supervisor of the fixture that also serves the HTTP API, and waits until its workers have sessions.
    #[track_caller]
    pub fn supervisor_with_api(&self, args: &[&str]) -> Process {
        let mut command = self.command(binary("durable-supervisor"), args);
        let supervisor = self.spawn(command.args(["--ui=0", "--"]).arg(binary("fixture")));
        supervisor.logs("serving");
        until("every worker has a session", || self.workers().len() + 1 == supervisor.children().len());
        supervisor
    }

    /// Waits until each of a supervisor's children has a session, and gives their pids.
    #[track_caller]
    pub fn whole(&self, supervisor: &Process) -> Vec<i32> {
        eventually("every child has a session", || {
            let (children, workers) = (supervisor.children(), self.workers());
            (!children.is_empty() && children.iter().all(|child| workers.contains(child))).then_some(children)
        })
    }

    /// The pids of the sessions in the database.
    pub fn workers(&self) -> Vec<i32> {
        // Opening a SQLite file that a worker is about to create would get in its way.
        if self.kind == Kind::Sqlite && !Path::new(&format!("{}-wal", self.url)).exists() {
            return Vec::new();
        }
        let pids = self.sql().attempt("SELECT pid FROM durable_workers ORDER BY pid").unwrap_or_default();
        pids.iter().map(|pid| pid.parse().unwrap()).collect()
    }

    /// The test's usual connection.
    pub fn sql(&self) -> RefMut<'_, Connection> {
        RefMut::map(self.connection.borrow_mut(), |it| it.get_or_insert_with(|| self.connect()))
    }

    /// Forgets that connection, after the server has dropped it.
    pub fn reconnect(&self) {
        self.connection.take();
    }

    /// Another connection.
    pub fn connect(&self) -> Connection {
        Connection::open(&self.url).unwrap()
    }

    /// How many rows `SELECT COUNT(*) FROM` finds in `rows`.
    #[track_caller]
    pub fn count(&self, rows: &str) -> i64 {
        self.sql().number(&format!("SELECT COUNT(*) FROM {rows}"))
    }

    /// Waits until that many rows are there.
    #[track_caller]
    pub fn has(&self, count: i64, rows: &str) {
        until(&format!("there are {count} of {rows}"), || self.count(rows) == count);
    }

    /// Starts a run of the fixture's `script` workflow.
    #[track_caller]
    pub fn start(&self, id: &str, script: Value) {
        self.durable(&["start", "script", &script.to_string(), "--id", id]).ok();
    }

    /// Waits for a run's result.
    #[track_caller]
    pub fn result(&self, id: &str) -> Value {
        self.durable(&["result", id, "--timeout", "90s"]).json()
    }

    /// Waits for a run to have a status, and shows it.
    #[track_caller]
    pub fn reaches(&self, id: &str, status: &str) -> Value {
        self.has(1, &format!("durable_runs WHERE id = '{id}' AND status = '{status}'"));
        self.show(id)
    }

    /// Waits until a run has consumed all of its events.
    #[track_caller]
    pub fn catches_up(&self, id: &str) {
        self.has(1, &format!("durable_runs WHERE id = '{id}' AND resume_id = 0"));
    }

    /// `durable show --json`
    #[track_caller]
    pub fn show(&self, id: &str) -> Value {
        self.durable(&["show", id, "--json"]).json()
    }

    /// The types of a run's events, with a space between each.
    #[track_caller]
    pub fn journal(&self, id: &str) -> String {
        let events = format!("durable_events e JOIN durable_runs r ON r.run_key = e.run_key WHERE r.id = '{id}'");
        self.sql().run(&format!("SELECT type FROM {events} ORDER BY seq")).join(" ")
    }

    /// The ledger's marks of one sort, for one job or, with an empty label, for all.
    pub fn marks(&self, what: &str, label: &str) -> Vec<Mark> {
        Mark::read_all(self.folder())
            .into_iter()
            .filter(|mark| mark.what == what && (label.is_empty() || mark.label == label))
            .collect()
    }

    /// Waits for the `nth` such mark, counting from 1.
    #[track_caller]
    pub fn mark(&self, what: &str, label: &str, nth: usize) -> Mark {
        eventually(&format!("{label} has {what} number {nth}"), || self.marks(what, label).into_iter().nth(nth - 1))
    }

    /// The labels of the jobs that have started, in order, with a space between each.
    pub fn started(&self) -> String {
        self.marks("start", "").into_iter().map(|mark| mark.label).collect::<Vec<_>>().join(" ")
    }

    /// Lets a job that holds, or that fails until then, succeed.
    pub fn open(&self, label: &str) {
        self.write(&format!("open-{label}"), "");
    }

    /// How many deadlocks the server has counted: in this database on PostgreSQL, and in all of them on the others.
    pub fn deadlocks(&self) -> i64 {
        self.sql().number(match self.kind {
            Kind::Sqlite => return 0,
            Kind::Postgres => "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()",
            Kind::Mysql | Kind::Mariadb => {
                "SELECT count FROM information_schema.innodb_metrics WHERE name = 'lock_deadlocks'"
            }
        })
    }

    /// Checks that `runs` runs have completed, each with a whole journal and one outcome a step, and nothing is left.
    #[track_caller]
    pub fn all_complete(&self, runs: i64) {
        let (mut last, completed) = (-1, "durable_runs WHERE status = 'completed'");
        while last < runs {
            last = eventually("more runs complete", || Some(self.count(completed)).filter(|&now| now > last));
        }
        assert_eq!(self.count("durable_runs"), runs);
        self.has(0, "durable_queue");
        let of = |types: &str| format!("COUNT(CASE WHEN type IN ({types}) THEN 1 END)");
        let opened = of("'ActivityScheduled', 'TimerScheduled', 'ChildScheduled'");
        let closed = of(
            "'ActivityCompleted', 'ActivityFailed', 'TimerCompleted', 'ChildCompleted', 'ChildFailed', 'StepCancelled'",
        );
        let (completions, rewinds) = (of("'ExecutionCompleted'"), of("'ExecutionRewound'"));
        let broken =
            format!("{opened} <> {closed} OR COUNT(*) <> MAX(seq) OR {completions} NOT BETWEEN 1 AND 1 + {rewinds}");
        assert_eq!(
            self.count(&format!("(SELECT run_key FROM durable_events GROUP BY run_key HAVING {broken}) broken")),
            0
        );
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut logs: Vec<_> =
                fs::read_dir(self.folder()).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
            logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
            logs.sort();
            for log in logs {
                let text = fs::read_to_string(&log).unwrap_or_default();
                eprintln!(
                    "--- {}\n{}",
                    log.display(),
                    &text[text.floor_char_boundary(text.len().saturating_sub(3000))..]
                );
            }
        }
    }
}
