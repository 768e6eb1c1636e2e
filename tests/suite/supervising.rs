//! The supervisor with real children. Its policy has tables of its own, with no process.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    os::unix::{fs::symlink, net::UnixDatagram},
    process::{Command, Stdio},
};

use durable_tests::{
    Finished, Process, World, binary, children_of, eventually, is_alive, kill, on, servers, signal, until,
};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{call, hold};

on!(dialects: frozen_child_is_replaced_and_its_work_moves);
on!(sqlite:
    dead_child_is_replaced_and_its_subprocess_is_gone, children_drain_when_the_supervisor_is_killed,
    end_of_grace_or_sigquit_kills, restarted_child_that_idles_or_blocks_for_a_minute_is_left_alone,
    as_process_1_it_reaps_orphans_and_handles_signals, ctrl_c_drains_and_a_second_kills,
    crash_loop_backs_off_with_its_cause_and_recovers, child_that_freezes_before_it_is_ready_is_replaced,
    sighup_onto_a_broken_binary_leaves_the_old_children, recycling_loses_no_attempt,
    idle_child_that_reaches_its_time_limit_has_not_crashed, metrics_are_read_by_a_standard_parser,
    logs_are_json_and_systemd_is_told,
);
on!(mysql: draining_attempt_keeps_its_claim_and_runs_once);
on!(postgres: rolling_restart_under_load_repeats_nothing);

/// Where a supervisor listens.
pub struct Endpoints(pub String);

impl Endpoints {
    pub fn of(supervisor: &Process) -> Self {
        Self(eventually("it listens", || {
            Some(supervisor.log().split_once("listening on http://")?.1.split_once('\n')?.0.into())
        }))
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.0).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }
}

fn holding(world: &World, label: &str) -> i32 {
    world.start(label, hold(label));
    world.mark("start", label, 1).pid
}

fn dead_child_is_replaced_and_its_subprocess_is_gone(world: &World) {
    let supervisor = world.supervisor(&["--activity=1"]);
    world.start("run", json!({"call": {"label": "job", "does": "spawn_subprocess", "holds": true}}));
    let worker = world.mark("spawned", "job", 1).pid;
    let subprocess = children_of(worker)[0];
    assert!(fs::read_to_string(format!("/proc/{worker}/cmdline")).unwrap().ends_with("worker\0--role=activity\0"));
    kill(worker);
    until("the subprocess is gone", || !is_alive(subprocess));
    let replacement = world.mark("start", "job", 2).pid;
    assert!(supervisor.children().contains(&replacement));
    world.open("job");
    assert_eq!(world.result("run"), "job");
}

fn children_drain_when_the_supervisor_is_killed(world: &World) {
    let supervisor = world.supervisor(&[]);
    let (children, worker) = (supervisor.children(), holding(world, "job"));
    supervisor.signal(Signal::SIGKILL);
    until("only the busy child is left", || world.workers() == [worker]);
    world.open("job");
    until("no child is left", || !children.iter().any(|&child| is_alive(child)));
    assert_eq!((world.count("durable_workers"), world.count("durable_queue WHERE token <> 0")), (0, 0));
    assert!(world.journal("job").ends_with("ActivityCompleted"));
}

fn frozen_child_is_replaced_and_its_work_moves(world: &World) {
    let supervisor = world.supervisor(&["--hang-timeout=4s"]);
    let frozen = holding(world, "job");
    signal(frozen, Signal::SIGSTOP);
    assert_ne!(world.mark("start", "job", 2).pid, frozen);
    supervisor.logs("it was silent for 4s");
    world.open("job");
    world.all_complete(1);
}

fn draining_attempt_keeps_its_claim_and_runs_once(world: &World) {
    let mut supervisor = world.supervisor(&["--lease=2s", "--grace=5m"]);
    holding(world, "job");
    let _other = world.worker(&[]);
    supervisor.signal(Signal::SIGTERM);
    world.start("leases pass", json!({"sleep": 4000}));
    world.result("leases pass");
    world.open("job");
    assert_eq!((supervisor.wait(), world.result("job"), &*world.started()), (Some(0), json!("job"), "job"));
}

fn rolling_restart_under_load_repeats_nothing(world: &World) {
    let supervisor = world.supervisor(&["--grace=5m"]);
    let (old, mut runs) = (supervisor.children(), 1);
    holding(world, "long");
    supervisor.signal(Signal::SIGHUP);
    until("the restart is complete", || {
        runs += 1;
        world.start(&runs.to_string(), json!({"call": {"label": "short", "takes_ms": 100}}));
        supervisor.log().contains("the rolling restart is complete")
    });
    world.open("long");
    world.all_complete(runs);
    until("the old children are gone", || !old.iter().any(|&child| is_alive(child)));
    assert_eq!((world.marks("start", "").len() as i64, supervisor.children().len()), (runs, 3));
}

fn end_of_grace_or_sigquit_kills(world: &World) {
    for (grace, stop) in [("--grace=200ms", Signal::SIGTERM), ("--grace=1h", Signal::SIGQUIT)] {
        let mut supervisor = world.supervisor(&[grace]);
        holding(world, grace.trim_start_matches('-'));
        let children = supervisor.children();
        supervisor.signal(stop);
        assert_eq!(supervisor.wait(), Some(0));
        assert!(!children.into_iter().any(is_alive));
    }
}

fn restarted_child_that_idles_or_blocks_for_a_minute_is_left_alone(world: &World) {
    let supervisor = world.supervisor(&["--activity=1", "--journal=2"]);
    let first = supervisor.children();
    first.iter().copied().for_each(kill);
    let restarted = eventually("they are replaced", || {
        Some(world.whole(&supervisor)).filter(|now| now.len() == 3 && !now.iter().any(|pid| first.contains(pid)))
    });
    let job = |does| json!({"call": {"label": does, "does": does}});
    // More than the runtime has threads.
    let blockers = vec![job("block_thread"); std::thread::available_parallelism().unwrap().get() + 1];
    world.start("run", json!({"seq": [job("print"), job("panic_once"), {"all": blockers}]}));
    world.mark("start", "block_thread", 1);
    [Signal::SIGUSR1, Signal::SIGUSR2].into_iter().for_each(|user| supervisor.signal(user));
    world.start("minute", json!({"sleep": 60_000}));
    world.result("minute");
    world.open("block_thread");
    world.all_complete(2);
    assert_eq!((supervisor.children(), world.marks("start", "panic_once").len()), (restarted, 2));
}

fn as_process_1_it_reaps_orphans_and_handles_signals(world: &World) {
    let mut command = world.command("unshare", &["--map-root-user", "--pid", "--fork", "--mount-proc"]);
    let mut namespace =
        world.spawn(command.arg(binary("durable-supervisor")).args(["--activity=1", "--"]).arg(binary("fixture")));
    namespace.logs("serving");
    let supervisor = namespace.children()[0];
    assert!(
        fs::read_to_string(format!("/proc/{supervisor}/status"))
            .unwrap()
            .contains(&format!("NSpid:\t{supervisor}\t1\n"))
    );
    let children = children_of(supervisor);
    world.start("run", json!({"seq": ([0, 1, 2, 78].map(|code| json!({"call": {"does": {"leave_orphan": code}}})))}));
    world.result("run");
    assert_eq!(children_of(supervisor).len(), children.len() + 4);
    world.open("orphan");
    until("the orphans are reaped", || children_of(supervisor) == children);
    signal(supervisor, Signal::SIGTERM);
    assert_eq!(namespace.wait(), Some(0));
    assert!(!namespace.log().contains("WARN"));
}

fn ctrl_c_drains_and_a_second_kills(world: &World) {
    // `script` gives it a real terminal.
    let line = format!("exec {} --grace=1h -- {}", binary("durable-supervisor").display(), binary("fixture").display());
    let mut command = world.command("script", &["--quiet", "--return", "--flush", "--command", &line, "terminal.log"]);
    let mut terminal = command.env("SHELL", "/bin/sh").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    until("it is serving", || world.workers().len() == 3);
    let worker = holding(world, "job");
    terminal.stdin.as_ref().unwrap().write_all(b"\x03").unwrap();
    until("only the busy child is left, draining", || {
        world.workers() == [worker] && world.count("durable_workers WHERE draining = 1") == 1
    });
    assert!(is_alive(worker));
    terminal.stdin.as_ref().unwrap().write_all(b"\x03").unwrap();
    assert!(eventually("it ends", || terminal.try_wait().unwrap()).success() && !is_alive(worker));
}

fn crash_loop_backs_off_with_its_cause_and_recovers(world: &World) {
    let broken = world.write("no-state", "");
    let supervisor =
        world.spawn(world.command(binary("durable-supervisor"), &["--activity=1", "--"]).arg(binary("fixture")));
    supervisor
        .logs("restarting a child in 400ms: it exited with code 1: cannot make the shared state: the shop is closed");
    assert!(!supervisor.log().contains(r#"role="journal""#), "only a worker that serves activities makes the state");
    fs::remove_file(broken).unwrap();
    supervisor.logs("serving");
}

fn child_that_freezes_before_it_is_ready_is_replaced(world: &World) {
    let freeze_once = r#"mkdir frozen 2>/dev/null && kill -STOP $$; exec "$0" "$@""#;
    let args = ["--activity=0", "--hang-timeout=3s", "--", "sh", "-c", freeze_once];
    let supervisor = world.spawn(world.command(binary("durable-supervisor"), &args).arg(binary("fixture")));
    supervisor.logs("it had not started after 3s");
    supervisor.logs("serving");
}

fn sighup_onto_a_broken_binary_leaves_the_old_children(world: &World) {
    let link = world.folder().join("current");
    let deploy = |target: &std::path::Path| {
        fs::remove_file(&link).ok();
        symlink(target, &link).unwrap();
    };
    deploy(&binary("durable-supervisor"));
    let supervisor = world.spawn(&mut world.command(&link, &[]));
    supervisor.logs("serving");
    let old = world.whole(&supervisor);
    deploy("/bin/false".as_ref());
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("a new child could not start, so the old ones go on serving: it exited with code 1");
    assert_eq!(
        (world.durable(&["start", "sample.echo", "1", "--wait"]).json(), supervisor.children()),
        (json!(1), old)
    );

    deploy(&binary("fixture"));
    supervisor.signal(Signal::SIGHUP);
    supervisor.logs("the rolling restart is complete");
    world.start("new code", call("job"));
    assert_eq!(world.result("new code"), "job");
}

fn recycling_loses_no_attempt(world: &World) {
    for (limit, megabytes) in [("--max-tasks=1", 0), ("--time-limit=2s", 0), ("--max-memory=200MB", 250)] {
        let (mut supervisor, label) = (world.supervisor(&["--activity=1", "--grace=100ms", limit]), &limit[2..]);
        world.start(label, json!({"call": {"label": label, "holds": true, "does": {"allocate": megabytes}}}));
        let worker = world.mark("start", label, 1).pid;
        world.has(1, &format!("durable_workers WHERE pid = {worker} AND draining = 1"));
        world.start(&format!("after {label}"), json!({"seq": [{"sleep": 300}, call("after")]}));
        world.result(&format!("after {label}"));
        world.open(label);
        assert_eq!((world.result(label), world.marks("start", label).len()), (json!(label), 1));
        until("it has gone", || !is_alive(worker));
        supervisor.stop();
    }
}

fn idle_child_that_reaches_its_time_limit_has_not_crashed(world: &World) {
    let mut command = world.command(binary("durable-supervisor"), &["--activity=7", "--time-limit=3s"]);
    let supervisor = world.spawn(command.env("DURABLE_LOG", "durable_supervisor=debug"));
    for child in world.whole(&supervisor) {
        let named = format!("pid={child} ");
        let report = |line: &&str| line.contains(&named) && line.contains("cause=");
        let report = eventually("it is replaced", || supervisor.log().lines().find(report).map(String::from));
        assert!(report.contains("recycled"), "{report}");
    }
}

fn metrics_are_read_by_a_standard_parser(world: &World) {
    let supervisor = world.supervisor(&["--listen=127.0.0.1:0"]);
    let endpoints = Endpoints::of(&supervisor);
    kill(holding(world, "job"));
    world.mark("start", "job", 2);
    world.start("run", json!({"seq": [{"call": {"fails": 1}}, {"call": {"activity": "new_job"}}]}));
    let wanted = [
        r#"durable_restarts_total{role="activity",cause="signalled"} 1"#,
        r#"durable_messages_total{queue="activity",outcome="handled"} 1"#,
        r#"durable_messages_total{queue="activity",outcome="retried"} 1"#,
        r#"durable_activity_duration_seconds_bucket{activity="job",le="+Inf"} 2"#,
        r#"durable_queue_messages{queue="activity",state="held"} 1"#,
        r#"durable_queue_messages{queue="activity",state="due"} 1"#,
    ];
    let no_age = r#"durable_queue_oldest_due_seconds{queue="activity"} 0"#;
    let complete = |text: &String| {
        wanted.iter().all(|&line| text.lines().any(|it| it == line)) && !text.lines().any(|it| it == no_age)
    };
    let metrics =
        world.write("metrics", eventually("all is counted", || Some(endpoints.get("/metrics").1).filter(complete)));
    let promtool = servers(&["tool", "promtool", "prometheus"]);
    Finished::of(Command::new(promtool).args(["check", "metrics"]).stdin(fs::File::open(metrics).unwrap())).ok();
    assert_eq!(["/healthz", "/readyz", "/other"].map(|path| endpoints.get(path).0), [200, 200, 404]);
    Finished::of(&mut world.command(binary("durable-supervisor"), &["--listen", &endpoints.0]))
        .fails(78, "cannot listen on");
}

fn logs_are_json_and_systemd_is_told(world: &World) {
    let (socket, mut buffer) = (UnixDatagram::bind(world.folder().join("notify")).unwrap(), [0; 64]);
    socket.set_nonblocking(true).unwrap();
    let mut told =
        || eventually("systemd is told", || socket.recv(&mut buffer).ok().map(|length| buffer[..length].to_vec()));
    let mut command = world.command(binary("durable-supervisor"), &["--log-format=json", "--"]);
    let mut supervisor =
        world.spawn(command.arg(binary("fixture")).env("NOTIFY_SOCKET", world.folder().join("notify")));
    assert_eq!(told(), b"READY=1\n");
    world.start("run", json!({"call": {"fails": 1}}));
    world.result("run");
    supervisor.stop();
    assert_eq!(told(), b"STOPPING=1\n");
    let lines: Vec<Value> = supervisor.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spans = &lines.iter().find(|line| line["level"] == "WARN").unwrap()["spans"];
    assert_eq!(json!([spans[0]["role"], spans[1]["run"], spans[1]["attempt"]]), json!(["activity", "run", 1]));
}
