//! The HTTP API, on the client alone. Connections, bodies and waits are all bounded.

mod api;
mod guard;
mod problem;

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Semaphore, watch},
    time::{sleep, timeout},
};

pub(crate) use self::guard::Guard;
use crate::client::Client;

const MAX_CONNECTIONS: u32 = 900;
/// How many requests may hold a body, or a page of a journal, in memory.
const MAX_LARGE: usize = 32;
/// For a request's head or body, and for the next request on a connection.
const PATIENCE: Duration = Duration::from_secs(15);
/// After this a connection is asked to close, so that one whose reader has stopped does not stay for ever.
const LIFETIME: Duration = Duration::from_secs(600);

/// What every handler has.
#[derive(Clone)]
struct Site {
    client: Client,
    large: Arc<Semaphore>,
    stopping: watch::Receiver<bool>,
}

/// Serves until `stopping` turns true, and then finishes the requests under way.
pub(crate) async fn serve(listener: TcpListener, client: Client, guard: Guard, stopping: watch::Receiver<bool>) {
    let site = Site { client, large: Arc::new(Semaphore::new(MAX_LARGE)), stopping };
    let router =
        api::routes().with_state(site.clone()).layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit));
    let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let accept = async {
        while let Ok(permit) = connections.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Probably out of descriptors, which trying at once would not mend.
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let conversation = converse(stream, router.clone(), site.clone());
            tokio::spawn(async move { (conversation.await, permit) });
        }
    };
    tokio::select! {
        () = accept => {}
        () = site.stopped() => {}
    }
    drop(listener);
    timeout(PATIENCE, connections.acquire_many(MAX_CONNECTIONS)).await.ok();
}

async fn converse(stream: TcpStream, router: Router, site: Site) {
    stream.set_nodelay(true).ok();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(64 * 1024);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = &mut connection => return,
        // A connection that has only just been accepted gets a moment to send its request.
        _ = timeout(LIFETIME, async { (site.stopped().await, sleep(Duration::from_millis(100)).await) }) => {}
    }
    connection.as_mut().graceful_shutdown();
    timeout(api::LONGEST_WAIT + PATIENCE, connection).await.ok();
}

impl Site {
    async fn stopped(&self) {
        self.stopping.clone().wait_for(|stopping| *stopping).await.ok();
    }
}
