//! `durable ui` serves the dashboard and the HTTP API. An address that is not on loopback needs a token file.

use std::{
    cell::Cell,
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    os::fd::AsFd,
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use durable_core::error::Error;
use durable_engine::{
    client::Client,
    serve::{Channel, Pipe},
    telemetry::{Telemetry, Tell},
};
use durable_operator::Operator;
use durable_protocol::{Down, Heartbeat, Up};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::watch,
    time::{sleep, timeout},
};

use super::{LogFormat, args::InboxDatabase, block_on, logging::report_fatal_error};
use crate::web::{Guard, HOW_TO_MAKE, HealthProbe, serve};

/// How long the first connection to the database has to reveal a mistake in the URL. After that, the server listens
/// anyway.
const FIRST_TRY: Duration = Duration::from_secs(3);
const TRY_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct Args {
    /// HOST:PORT; a port alone is on loopback. Any other address needs --token-file
    #[arg(long, value_name = "ADDR", env = "DURABLE_UI", default_value = "127.0.0.1:7878", value_parser = UiArgs::address)]
    listen: SocketAddr,
    /// Accept connections on stdin, which the supervisor keeps listening across restarts
    #[arg(long, hide = true)]
    inherit: bool,
    #[command(flatten)]
    inbox: InboxDatabase,
    #[command(flatten)]
    guards: UiArgs,
    /// How log lines are written
    #[arg(long, value_name = "FORMAT", env = "DURABLE_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

/// Who may use the dashboard and the HTTP API.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "HTTP options")]
pub struct UiArgs {
    /// A file of tokens, one of which every request must bear. Each has a line, and may be followed by read-only and name=NAME
    #[arg(long, value_name = "FILE", env = "DURABLE_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// Host names that requests may be addressed to, besides localhost and IP addresses
    #[arg(long, value_name = "NAMES", env = "DURABLE_ALLOW_HOST", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Refuse whatever would change anything, in the dashboard and the API
    #[arg(long, env = "DURABLE_READ_ONLY", value_parser = clap::builder::BoolishValueParser::new())]
    read_only: bool,
}

impl UiArgs {
    /// Reads HOST:PORT, or a port on loopback.
    pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
        let port_alone =
            text.trim_start_matches(':').parse().ok().map(|port: u16| SocketAddr::from(([127, 0, 0, 1], port)));
        port_alone.or_else(|| text.to_socket_addrs().ok()?.next()).ok_or("write HOST:PORT, such as 127.0.0.1:9090")
    }

    /// Listens on an address, if these options allow that.
    pub fn bind(&self, address: SocketAddr) -> Result<TcpListener, Error> {
        self.guard(address)?;
        let listener = TcpListener::bind(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (bound, listener) = listener
            .map_err(|error| Error::Config(format!("cannot listen on {address}: {error}: use another address")))?;
        tracing::info!("the dashboard and the HTTP API are on http://{bound}");
        Ok(listener)
    }

    fn guard(&self, address: SocketAddr) -> Result<Guard, Error> {
        if self.token_file.is_none() && !address.ip().to_canonical().is_loopback() {
            return Err(Error::Config(format!(
                "{address} is not on loopback, so it needs --token-file FILE: {HOW_TO_MAKE}"
            )));
        }
        Guard::new(self.token_file.as_deref(), &self.allow_host, self.read_only)
    }
}

pub(super) fn run(args: Args, url: &str) -> ExitCode {
    let pipe = Pipe::adopt().map(Arc::new);
    let outcome = block_on(async {
        if pipe.is_some() {
            super::admission::admit_program()?;
        }
        let (stop, stopping) = watch::channel(false);
        let mut operator = Operator::new(url)?.with_inbox_database(args.inbox.inbox_database.clone());
        let tell = pipe.clone().map(|pipe| Arc::new(move |it: &Up| pipe.send(it)) as Tell);
        if let Some(tell) = tell.clone() {
            operator.client = operator.client.supervised(tell);
        }
        let (telemetry, client) = (operator.telemetry(tell), operator.client.clone());
        let outcome = tokio::select! {
            biased;
            never = obey(pipe.as_deref(), &client, &telemetry, stop) => match never {},
            outcome = open(&args, url, operator, pipe.as_deref(), stopping) => outcome,
        };
        telemetry.finish();
        outcome
    });
    if let Err(error) = outcome {
        return report_fatal_error(&error, pipe.as_deref(), args.log_format);
    }
    super::end_logs(None);
    ExitCode::SUCCESS
}

async fn open(
    args: &Args,
    url: &str,
    operator: Operator,
    pipe: Option<&Pipe>,
    stopping: watch::Receiver<bool>,
) -> Result<(), Error> {
    let (tell, probe) = (|frame| pipe.map(|pipe| pipe.send(&frame)), Arc::new(HealthProbe::new(url)?));
    let is_open = pipe.is_none()
        && match timeout(FIRST_TRY, probe.open()).await {
            Ok(Ok(())) => true,
            Ok(Err(Error::Unavailable(_))) | Err(_) => {
                tracing::warn!("the database does not answer, and pages will say so until it does");
                false
            }
            Ok(Err(error)) => return Err(error),
        };
    let unusable = |error| Error::Config(format!("cannot accept connections: {error}"));
    let listener = match args.inherit {
        true => std::io::stdin().as_fd().try_clone_to_owned().map_err(unusable)?.into(),
        false => args.guards.bind(args.listen)?,
    };
    let guard = args.guards.guard(listener.local_addr().map_err(unusable)?)?;
    let listener =
        listener.set_nonblocking(true).and_then(|()| tokio::net::TcpListener::from_std(listener)).map_err(unusable)?;
    let opening = async {
        // The workers create the tables and report a misconfigured database, so this process only keeps trying.
        while !is_open && probe.open().await.is_err() {
            tell(Up::Waiting);
            sleep(TRY_EVERY).await;
        }
        tell(Up::Listening);
        std::future::pending().await
    };
    tokio::select! {
        biased;
        never = opening => never,
        () = serve(listener, operator, probe.clone(), guard, stopping) => Ok(()),
    }
}

/// Sends heartbeats to the supervisor, if there is one. Sets `stop` on SIGTERM or SIGINT, or when the supervisor asks
/// for a drain or is gone.
async fn obey(
    pipe: Option<&Pipe>,
    client: &Client,
    telemetry: &Telemetry,
    stop: watch::Sender<bool>,
) -> std::convert::Infallible {
    let kinds =
        [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::user_defined1(), SignalKind::user_defined2()];
    let [mut term, mut interrupt, _, _] = kinds.map(|kind| signal(kind).expect("these signals can be handled"));
    let interval = Cell::new(Duration::from_millis(10));
    let signalled = async {
        tokio::select! { _ = term.recv() => {}, _ = interrupt.recv() => {} }
        stop.send_replace(true);
    };
    let listen = async {
        let Some(pipe) = pipe else { return };
        let mut heard = |frame| match frame {
            Down::Settings(settings) => interval.set(settings.heartbeat),
            Down::Drain => drop(stop.send_replace(true)),
            frame => client.hear(frame),
        };
        pipe.listen(&mut heard).await.ok();
        stop.send_replace(true);
    };
    let beat = async {
        while let Some(pipe) = pipe {
            pipe.send(&Up::Heartbeat(Heartbeat::default()));
            telemetry.counts.send();
            sleep(interval.get()).await;
        }
    };
    tokio::join!(signalled, listen, beat);
    std::future::pending().await
}
