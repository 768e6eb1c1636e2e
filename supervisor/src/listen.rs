//! Serves `/healthz`, `/readyz` and `/metrics`. The server runs on the supervisor's own thread, so an answer shows that
//! the supervisor's loop is running.

use std::{cell::RefCell, convert::Infallible, net::SocketAddr, rc::Rc, time::Duration};

use durable_console::web::ConnectionLimiter;
use hyper::{Method, Request, Response, StatusCode, header, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{net::TcpListener, task::spawn_local, time::timeout};

use crate::{Failure, metrics::Metrics};

const MAX_CONNECTIONS: usize = 64;
const MAX_WAIT: Duration = Duration::from_secs(3);

pub(crate) async fn bind(address: SocketAddr) -> Result<TcpListener, Failure> {
    let refused =
        |error| Failure { code: 78, message: format!("cannot listen on {address}: {error}: pass another --listen") };
    let listener = TcpListener::bind(address).await.map_err(refused)?;
    tracing::info!("listening on http://{}", listener.local_addr().map_err(refused)?);
    Ok(listener)
}

pub(crate) async fn serve(listener: TcpListener, metrics: Rc<RefCell<Metrics>>) {
    let limiter = ConnectionLimiter::new(listener, MAX_CONNECTIONS);
    loop {
        // An answer takes no time, so the limiter may evict any connection to make room for a new one.
        let (stream, slot) = limiter.admit().await;
        let metrics = metrics.clone();
        spawn_local(async move {
            let service =
                service_fn(|request| std::future::ready(Ok::<_, Infallible>(answer(&request, &metrics.borrow()))));
            let mut http = http1::Builder::new();
            let conversation =
                http.keep_alive(false).max_buf_size(16 * 1024).serve_connection(TokioIo::new(stream), service);
            slot.until_evicted(timeout(MAX_WAIT, conversation)).await;
        });
    }
}

fn answer<B>(request: &Request<B>, metrics: &Metrics) -> Response<String> {
    let (status, body) = match request.uri().path() {
        _ if ![Method::GET, Method::HEAD].contains(request.method()) => {
            (StatusCode::METHOD_NOT_ALLOWED, "use GET\n".into())
        }
        "/healthz" => (StatusCode::OK, "ok\n".into()),
        "/readyz" => {
            let status = if metrics.is_ready() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
            let roles =
                metrics.children.iter().map(|(role, wanted, ready)| format!("{role}: {ready} of {wanted} serving\n"));
            (status, roles.chain(metrics.troubles.iter().map(|(trouble, _)| format!("{trouble}\n"))).collect())
        }
        "/metrics" => (StatusCode::OK, metrics.to_string()),
        _ => (StatusCode::NOT_FOUND, "try /healthz, /readyz or /metrics\n".into()),
    };
    let response =
        Response::builder().status(status).header(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
    response.body(body).expect("the header is valid")
}
