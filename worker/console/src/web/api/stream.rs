//! Serves a run's stream as server-sent events. These connections have a bound of their own, so they keep no other
//! request out.

use std::{fmt::Write, sync::Arc, time::Duration};

use axum::{
    body::Body,
    extract::{Path, Request, State},
    http::HeaderName,
    response::IntoResponse,
};
use durable_core::{error::Error, journal::RunKey};
use durable_engine::client::Stream;
use futures_util::stream::unfold;
use tokio::time::{Instant, sleep, sleep_until};

use super::{Answer, Id, RUN_KEY, header, run_of};
use crate::web::{LIFETIME, Site, limiter::ConnectionSlot, parameters::Parameters, problem::Problem};

/// How often an idle stream sends a comment, since a proxy closes a connection that is silent for long.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// The longest that one response lasts. It ends before its connection is cut, and the browser reconnects where it left
/// off.
const LONGEST: Duration = LIFETIME.saturating_sub(Duration::from_secs(60));

pub(super) async fn follow(State(site): State<Site>, id: Id, request: Request) -> Answer {
    let (Path(id), parameters) = (id?, Parameters::of(request.uri().query(), &["after", RUN_KEY])?);
    let (place, run) = (Place::of(&parameters, &request)?, run_of(&site, &id, &parameters)?);
    let key = site.operator.client.once_started(&id, || run.key()).await?;
    open(site, key, place, LONGEST).await
}

/// The position in a stream at which a request begins, and the request's connection slot.
pub(super) struct Place(u64, Option<Arc<ConnectionSlot>>);

impl Place {
    /// Reads the position from a request. A browser that reconnects sends the same URL, so the `Last-Event-ID` header
    /// takes precedence over the `after` parameter.
    pub fn of(parameters: &Parameters, request: &Request) -> Result<Self, Problem> {
        let after = parameters.get("after")?;
        let last =
            header(request, "last-event-id")?.filter(|id| !id.is_empty()).map(|id| id.trim().parse()).transpose();
        let last = last
            .map_err(|_| Problem::invalid("the header Last-Event-ID must be the id of an event, which is a number"))?;
        Ok(Self(last.or(after).unwrap_or(0), request.extensions().get().cloned()))
    }
}

pub(super) async fn open(site: Site, run: RunKey, Place(after, slot): Place, lasting: Duration) -> Answer {
    let crowded =
        |_| Error::Unavailable("this server has as many streams as it takes: raise ulimit -n, or add a server".into());
    let permit = site.streams.clone().try_acquire_owned().map_err(crowded)?;
    let (stream, end) = (site.operator.client.follow(run, after).await?, Instant::now() + lasting.min(LONGEST));
    if let Some(slot) = slot {
        slot.give_up_for(permit);
    }
    let events = unfold((stream, site, "retry: 1000\n\n"), move |(mut stream, site, opening)| async move {
        let text = if opening.is_empty() { next_text(&mut stream, &site, end).await? } else { opening.into() };
        Some((Ok::<_, Error>(text), (stream, site, "")))
    });
    let headers = [
        (header::CONTENT_TYPE, "text/event-stream"),
        (header::CONNECTION, "close"),
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    Ok((headers, Body::from_stream(events)).into_response())
}

/// Returns the next text to send, or `None` to end the response. An error also ends the response: the browser then
/// reconnects, and is told of the error if it persists.
async fn next_text(stream: &mut Stream, site: &Site, end: Instant) -> Option<String> {
    let first = tokio::select! {
        biased;
        () = site.stopped() => return None,
        () = sleep_until(end) => return None,
        event = stream.next() => event.ok()??,
        () = sleep(KEEP_ALIVE) => return Some(":\n\n".into()),
    };
    let mut text = String::new();
    for event in [first].into_iter().chain(std::iter::from_fn(|| stream.next_ready())) {
        let (id, (name, data)) = (event.id().map(|id| format!("id: {id}\n")).unwrap_or_default(), event.parts());
        write!(text, "{id}event: {name}\ndata: {data}\n\n").ok()?;
    }
    Some(text)
}
