//! Runs one attempt of an activity that is a command. The run's data reaches the command only on stdin.

use std::{
    convert::Infallible,
    io,
    os::unix::process::ExitStatusExt,
    pin::pin,
    process::ExitStatus,
    sync::Arc,
    time::{Duration, Instant},
};

use durable_core::{
    activity::{Cost, Fault},
    journal::{Failure, Json, STRICT_FORMAT, kind},
    registry::{Function, Launch},
    timings,
};
use nix::{errno::Errno, sys::signal::Signal};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::unix::pipe::{Receiver, Sender},
    time::{sleep, timeout},
};

use super::{retry_hint, stderr::Stderr};
use crate::keeper::{Child, Invocation, Keeper};

/// How long to wait for output after a command has exited, since a process that it spawned may hold the pipes open.
const LINGER: Duration = Duration::from_millis(250);
/// The exit code `EX_DATAERR`, by which a command says that no further attempt would do better.
const FATAL: i32 = 65;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Command {
    pub invocation: Invocation,
    /// The activity's `limit_key` pointer, if a step must have a value there.
    pub required_key: Option<String>,
    pub json_output: bool,
    /// Whether each line of the command's stderr also goes to the run's stream.
    pub streams: bool,
}

struct Running {
    keeper: Keeper,
    child: Child,
    input: Option<Sender>,
    output: Receiver,
}

enum End {
    Exited(ExitStatus),
    /// The command's keeper was killed.
    Orphaned,
    TooMuchOutput,
    Stopped,
}

impl Command {
    pub fn into_function(self) -> Function {
        let command = Arc::new(self);
        Function::command(timings::STOP_GRACE * 2, move |launch| command.clone().attempt(launch))
    }

    async fn attempt(self: Arc<Self>, launch: Launch) -> Result<Json, Fault> {
        let retry = |message: String| Fault::new(Failure::new(kind::ERROR, message).retryable());
        let Invocation { program, folder, .. } = &self.invocation;
        let cannot_run = |error: &io::Error| format!("cannot run {program:?} in {}: {error}", folder.display());
        let due = launch.timeout.map(|timeout| Instant::now() + timeout);
        launch.check_wanted()?;
        let spawned = self.spawn(&launch, due).await;
        let (mut running, errors) = spawned.map_err(|error| match error.raw_os_error().map(Errno::from_raw) {
            Some(Errno::EMFILE | Errno::ENFILE | Errno::EAGAIN | Errno::ENOMEM | Errno::ENOBUFS) => {
                Fault::unstarted(cannot_run(&error))
            }
            _ => retry(cannot_run(&error)),
        })?;
        let (mut stdout, mut stderr) = (Vec::new(), Stderr::new(errors, launch.attempt_state.clone(), self.streams));
        let end = watch(&mut running, &launch, due, &mut stdout, &mut stderr).await;
        running.keeper.kill();
        running.child.gone().await;
        stderr.stream_the_rest(LINGER).await;

        let said =
            Some(stderr.tail()).filter(|said| !said.is_empty()).map(|said| format!(": {said}")).unwrap_or_default();
        let status = match end {
            End::Exited(status) => status,
            End::Orphaned => {
                let cause = Failure::new(kind::INTERRUPTED, "the command's keeper was killed");
                return Err(Fault { cost: Cost::Interruption { blamed: true, has_begun: true }, ..Fault::new(cause) });
            }
            End::Stopped => return Err(retry("the command was stopped".into())),
            End::TooMuchOutput => {
                let message = "the command's output is over the limit of 32 MiB: pipe it to durable blob put, which prints a reference";
                return Err(Fault::new(Failure::new(kind::PAYLOAD, message)));
            }
        };
        match status.code() {
            Some(0) => {}
            Some(FATAL) => return Err(Fault::new(Failure::new(kind::ERROR, format_args!("exit code {FATAL}{said}")))),
            Some(code) => {
                return Err(retry_hint::fault(
                    code,
                    &String::from_utf8_lossy(&stdout),
                    &format!("exit code {code}{said}"),
                ));
            }
            None => return Err(retry(format!("killed by signal {}{said}", status.signal().unwrap_or_default()))),
        }
        if launch.format >= STRICT_FORMAT
            && let Err(error) = str::from_utf8(&stdout)
        {
            // The side effect has happened, so bad output is no reason to run the command again.
            let message = format!(
                "the command's output is not UTF-8 after {} bytes: pipe it to iconv, to base64 or to durable blob put",
                error.valid_up_to()
            );
            return Err(Fault::new(Failure::new(kind::PAYLOAD, message)));
        }
        let output = String::from_utf8_lossy(&stdout);
        let output = output.strip_prefix('\u{feff}').unwrap_or(&output);
        let result = if self.json_output {
            let begins: String = output.chars().take(80).collect();
            let unparsed =
                |error| retry(format!("the command's output is not JSON: {error}: it begins {begins:?}{said}"));
            Json::encode("command's output", &output.parse::<Json>().map_err(unparsed)?)
        } else {
            Json::encode(
                "command's output",
                output.strip_suffix("\r\n").or(output.strip_suffix('\n')).unwrap_or(output),
            )
        };
        result.map_err(|invalid| Fault::new(Failure::invalid(invalid)))
    }

    /// Starts the command under a keeper. Returns the running command and its stderr.
    async fn spawn(&self, launch: &Launch, due: Option<Instant>) -> io::Result<(Running, Receiver)> {
        let (attempt_state, mut invocation) = (&launch.attempt_state, self.invocation.clone());
        let mut set = |name: &str, value: &str| invocation.environment.push((name.into(), value.into()));
        set("DURABLE_RUN_ID", &attempt_state.run_id);
        set("DURABLE_ATTEMPT", &attempt_state.number.to_string());
        set("DURABLE_IDEMPOTENCY_KEY", &attempt_state.idempotency_key);
        if !attempt_state.trace.is_empty() {
            set("TRACEPARENT", &attempt_state.trace);
        }
        let ((stdin, input), (output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        let input = Some(Sender::from_owned_fd(input.into())?);
        let (output, errors) = (Receiver::from_owned_fd(output.into())?, Receiver::from_owned_fd(errors.into())?);
        let (stdio, deadline) = ([stdin.into(), stdout.into(), stderr.into()], kill_deadline(launch, due));
        let (keeper, child) = Keeper::spawn(&invocation, stdio, deadline, launch.supervisor_pipe.as_deref()).await?;
        Ok((Running { keeper, child, input, output }, errors))
    }
}

/// Writes the command's input and reads its output, until the command has ended or its time to stop has run out.
async fn watch(
    Running { keeper, child, input, output }: &mut Running,
    launch: &Launch,
    due: Option<Instant>,
    stdout: &mut Vec<u8>,
    stderr: &mut Stderr,
) -> End {
    let mut input = input.take().expect("a command is fed once");
    let (before, after) = if launch.document { ("", "\n") } else { (r#"{"input":"#, ",\"results\":{}}\n") };
    let document = [before, launch.input.as_str(), after].concat();
    // A command is free to leave its input unread.
    let feed = async move { drop(input.write_all(document.as_bytes()).await) };
    let mut talk = pin!(async {
        let read = async {
            output.take(Json::MAX_BYTES as u64 + 1).read_to_end(stdout).await.ok();
            if stdout.len() > Json::MAX_BYTES { Err(End::TooMuchOutput) } else { Ok(()) }
        };
        let others = async { Ok(tokio::join!(feed, stderr.read())) };
        tokio::try_join!(read, others).err()
    });
    let (mut held, mut talked) = (launch.attempt_state.held.clone(), false);
    loop {
        tokio::select! {
            cut = &mut talk, if !talked => match cut {
                Some(end) => return end,
                None => talked = true,
            },
            status = child.wait() => {
                let Some(status) = status else { return End::Orphaned };
                // The keeper killed the command at its deadline, while the worker was frozen. The worker is about to
                // treat the attempt as timed out.
                if status.code().is_none() && due.is_some_and(|due| due < Instant::now()) {
                    launch.attempt_state.held.clone().wait_for(|held| !held).await.ok();
                }
                let cut = if talked { None } else { timeout(LINGER, talk).await.ok().flatten() };
                return cut.unwrap_or(End::Exited(status));
            }
            () = async { drop(held.wait_for(|held| !held).await) } => break,
            never = relay_lease(keeper, launch, due) => match never {},
        }
    }
    keeper.signal(Signal::SIGTERM);
    // A shell dies at once, while its children may still be tidying up. They hold the pipes open until they are done.
    let tidied = async {
        if !talked {
            talk.await;
        }
        child.wait().await
    };
    tokio::select! {
        _ = timeout(timings::STOP_GRACE, tidied) => End::Stopped,
        never = relay_lease(keeper, launch, Some(Instant::now() + timings::STOP_GRACE)) => match never {},
    }
}

async fn relay_lease(keeper: &Keeper, launch: &Launch, due: Option<Instant>) -> Infallible {
    loop {
        keeper.set_deadline(kill_deadline(launch, due));
        sleep(launch.attempt_state.lease.relay_interval()).await;
    }
}

/// Returns when the keeper is to kill the command: shortly after it is `due` to be stopped, or at the last moment of
/// the lease if that is sooner.
fn kill_deadline(launch: &Launch, due: Option<Instant>) -> Option<Instant> {
    due.map(|due| due + timings::KEEPER_DELAY)
        .into_iter()
        .chain(launch.attempt_state.lease.kill_deadline().map(Instant::from))
        .min()
}
