//! The server of the HTTP API and the dashboard, which needs no worker. Connections, bodies and waits are all bounded.

mod actor;
mod api;
mod dashboard;
mod guard;
mod limiter;
mod parameters;
mod peer;
mod probe;
mod problem;
mod token;

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{HttpBody, to_bytes},
    extract::Request,
    http::{StatusCode, Uri},
    middleware,
    response::{IntoResponse, Response},
};
use durable_core::{error::Error, journal::Json};
use durable_operator::Operator;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Semaphore, SemaphorePermit, watch},
    time::{sleep, timeout},
};

use self::{limiter::ConnectionSlot, peer::Peer, problem::Problem};

pub use self::limiter::ConnectionLimiter;
pub(crate) use self::{guard::Guard, probe::HealthProbe, token::HOW_TO_MAKE};

/// The most connections. This bound, `MAX_WAITING` and `MAX_STREAMS` are lowered if the process may not open enough
/// files.
const MAX_CONNECTIONS: usize = 900;
/// How many of the connections may be waiting for a run to end or answer. The rest are kept for the requests that those
/// runs wait for, such as signals.
const MAX_WAITING: usize = 700;
/// The most streams, which do not count towards `MAX_CONNECTIONS`.
const MAX_STREAMS: usize = 10_000;
/// The file descriptors that are kept for the database, for blobs in transit, and for the process itself.
const OTHER_FILES: usize = 100;
/// How many blobs may be uploading or downloading at once.
const MAX_BLOBS: usize = 16;
/// How many requests may hold a large body in memory. As many again may hold a result or a page of a journal.
const MAX_LARGE: usize = 32;
/// A body whose declared length is at most this does not queue behind large bodies.
const SMALL_BODY: u64 = 64 * 1024;
/// How long the server waits for a request's head or body, and for the next request on a connection.
const MAX_WAIT: Duration = Duration::from_secs(15);
/// A connection is asked to close after this long, so that a client that has stopped reading does not stay for ever.
const LIFETIME: Duration = Duration::from_secs(600);

/// The room that a body has besides its value, for the other fields of a request to start a run.
const AROUND_VALUE: usize = 16 * 1024;

/// The state that every handler shares.
#[derive(Clone)]
struct Site {
    operator: Operator,
    guard: Arc<Guard>,
    bulk_actions: Arc<dashboard::BulkActions>,
    large: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
    /// The permits for large bodies that come through signed links, which must not hold up callers with a token.
    link_uploads: Arc<Semaphore>,
    waiting: Arc<Semaphore>,
    streams: Arc<Semaphore>,
    blobs: Arc<Semaphore>,
    /// The single permit for checking a signed link, which anybody can ask the server to do.
    strangers: Arc<Semaphore>,
    stopping: watch::Receiver<bool>,
}

/// Serves until `stopping` turns true, and then finishes the requests under way.
pub(crate) async fn serve(
    listener: TcpListener,
    operator: Operator,
    probe: Arc<HealthProbe>,
    guard: Guard,
    stopping: watch::Receiver<bool>,
) {
    let (guard, bulk_actions) = (Arc::new(guard), Arc::default());
    let (connections, streams) = most_connections_and_streams();
    let waiting = connections * MAX_WAITING / MAX_CONNECTIONS;
    let [large, uploads, link_uploads, waiting, streams, blobs, strangers] =
        [MAX_LARGE, MAX_LARGE, MAX_LARGE / 4, waiting, streams, MAX_BLOBS, 1]
            .map(|most| Arc::new(Semaphore::new(most)));
    let site = Site {
        operator,
        guard: guard.clone(),
        bulk_actions,
        large,
        uploads,
        link_uploads,
        waiting,
        streams,
        blobs,
        strangers,
        stopping,
    };
    let router = api::routes()
        .merge(dashboard::routes())
        .fallback(async |uri: Uri| no_route(&uri, StatusCode::NOT_FOUND, "there is no such route"))
        .method_not_allowed_fallback(async |uri: Uri| {
            no_route(&uri, StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        })
        .with_state(site.clone())
        .layer(middleware::from_fn_with_state(site.operator.clone(), guard::refuse_signed_out))
        .layer(middleware::from_fn_with_state(probe, probe::attend))
        .layer(middleware::from_fn_with_state(guard, guard::admit));
    let limiter = ConnectionLimiter::new(listener, connections);
    let accept = async {
        loop {
            let (stream, slot) = limiter.admit().await;
            let slot = Arc::new(slot);
            let conversation = converse(stream, slot.clone(), router.clone(), site.clone());
            tokio::spawn(async move { slot.until_evicted(conversation).await });
        }
    };
    tokio::select! {
        () = accept => {}
        () = site.stopped() => {}
    }
    timeout(MAX_WAIT, async { (limiter.close().await, site.blobs.acquire_many(MAX_BLOBS as u32).await) }).await.ok();
}

/// Returns how many connections and streams the server can have. The limit on open files is first raised as far as they
/// need, or as far as the system allows.
fn most_connections_and_streams() -> (usize, usize) {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap_or_default();
    let wanted = hard.min((MAX_CONNECTIONS + MAX_STREAMS + OTHER_FILES) as u64).max(soft);
    let files = setrlimit(Resource::RLIMIT_NOFILE, wanted, hard).map_or(soft, |()| wanted);
    let sockets = (files as usize).saturating_sub(OTHER_FILES).max(10);
    let connections = (sockets - sockets / 10).min(MAX_CONNECTIONS);
    (connections, (sockets - connections).min(MAX_STREAMS))
}

async fn converse(stream: TcpStream, slot: Arc<ConnectionSlot>, router: Router, site: Site) {
    stream.set_nodelay(true).ok();
    let router = TowerToHyperService::new(router);
    let peer = if site.guard.asks_for_token() { Peer::Unknown } else { Peer::of(&stream) };
    let address = stream.peer_addr().ok();
    let service = service_fn(move |mut request: Request<_>| {
        slot.set_busy(true);
        request.extensions_mut().insert(slot.clone());
        request.extensions_mut().insert(peer);
        address.map(|address| request.extensions_mut().insert(address));
        let (answer, slot) = (router.call(request), slot.clone());
        async move { (answer.await, slot.set_busy(false)).0 }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(MAX_WAIT).max_buf_size(64 * 1024);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        _ = &mut connection => return,
        // A connection that has only just been accepted gets a moment to send its request.
        _ = timeout(LIFETIME, async { (site.stopped().await, sleep(Duration::from_millis(100)).await) }) => {}
    }
    connection.as_mut().graceful_shutdown();
    timeout(api::LONGEST_WAIT + MAX_WAIT, connection).await.ok();
}

fn is_api(path: &str) -> bool {
    path.starts_with("/api/")
}

/// Answers with a problem: as JSON on a path of the API, and otherwise as a page.
fn refuse(path: &str, problem: Problem) -> Response {
    if is_api(path) { problem.into_response() } else { dashboard::ErrorPage(problem).into_response() }
}

fn no_route(uri: &Uri, status: StatusCode, detail: &str) -> Response {
    let remedy = if is_api(uri.path()) { ": see /api/openapi.json" } else { "" };
    refuse(uri.path(), Problem::new(status, "no_route", format_args!("{detail}{remedy}")))
}

impl Site {
    /// Reads a request's body as text. A large body comes with a permit for the memory that it takes.
    async fn body(&self, request: Request) -> Result<(String, Option<SemaphorePermit<'_>>), Problem> {
        Self::body_in_turn(request, &self.uploads, Json::MAX_BYTES).await
    }

    /// Reads a body whose value has at most `most` bytes. A large one first waits for a permit of `turns`.
    async fn body_in_turn(
        request: Request,
        turns: &Semaphore,
        most: usize,
    ) -> Result<(String, Option<SemaphorePermit<'_>>), Problem> {
        let (head, body) = request.into_parts();
        let set_busy = |busy| head.extensions.get::<Arc<ConnectionSlot>>().map(|slot| slot.set_busy(busy));
        set_busy(false);
        let small = body.size_hint().upper().is_some_and(|bytes| bytes <= SMALL_BODY);
        let permit = if small { None } else { turns.acquire().await.ok() };
        let read = timeout(MAX_WAIT, to_bytes(body, most + AROUND_VALUE)).await;
        set_busy(true);
        let read =
            read.map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "invalid", "the body came too slowly"))?;
        let bytes = read.map_err(|_| {
            Error::TooLarge(format!("the body is over the limit of {} MiB: {}", most >> 20, Json::IF_TOO_LARGE))
        })?;
        let text = str::from_utf8(&bytes).map_err(|_| Problem::invalid("the body is not UTF-8"))?;
        Ok((text.trim_start_matches('\u{feff}').into(), permit))
    }

    async fn stopped(&self) {
        self.stopping.clone().wait_for(|stopping| *stopping).await.ok();
    }
}
