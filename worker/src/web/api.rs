//! The routes under `/api`. They and their bodies are a released format, which `openapi.json` describes.

use std::{collections::HashMap, str::FromStr, time::Duration};

use axum::{
    Router,
    body::to_bytes,
    extract::{Path, RawQuery, Request, State, rejection::PathRejection},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::{sync::SemaphorePermit, time::timeout};

use super::{PATIENCE, Site, problem::Problem};
use crate::{
    client::{Summary, event_json},
    error::Error,
    journal::{Failure, Json, RunKey, Seq, Status, duration},
    store::Filter,
};

pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// The largest payload, and the rest of a request to start.
const MAX_BODY: usize = Json::MAX_BYTES + 16 * 1024;
const MAX_PAGE: u32 = 1000;
/// A page of events ends once it is this large.
const PAGE_BYTES: usize = 4 * 1024 * 1024;

type Answer = Result<Response, Problem>;
type Id<T = String> = Result<Path<T>, PathRejection>;

pub(super) fn routes() -> Router<Site> {
    let document = || async { reply(StatusCode::OK, include_str!("openapi.json").into()) };
    Router::new()
        .route("/api/openapi.json", get(document))
        .route("/api/runs", get(list).post(start))
        .route("/api/runs/{id}", get(show))
        .route("/api/runs/{id}/result", get(result))
        .route("/api/runs/{id}/cancel", post(cancel))
        .route("/api/runs/{id}/signals/{name}", post(signal))
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "no_route", "there is no such route: see /api/openapi.json")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "no_route",
                "this route takes another method: see /api/openapi.json",
            )
        })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRun {
    workflow: String,
    id: Option<String>,
    #[serde(default)]
    input: Json,
    delay: Option<String>,
    deadline: Option<String>,
}

async fn start(State(site): State<Site>, request: Request) -> Answer {
    Parameters::of(request.uri().query(), &[])?;
    let trace = header(&request, "traceparent")?.unwrap_or_default();
    let (body, _permit) = site.body(request).await?;
    let wanted: NewRun = serde_json::from_str(&body).map_err(|error| {
        Problem::invalid(format_args!(
            r#"the body must be like {{"workflow": "order", "id": "order-42", "input": {{}}}}: {error}"#
        ))
    })?;
    let span = |text: Option<String>| {
        text.map(|text| duration(&text).map_err(|why| Problem::invalid(format_args!("{text:?}: {why}")))).transpose()
    };
    let start = site
        .client
        .start_by_name(&wanted.workflow, &wanted.input)
        .trace(trace)
        .delay(span(wanted.delay)?.unwrap_or_default());
    let start = span(wanted.deadline)?.into_iter().fold(start, |start, deadline| start.deadline(deadline));
    let run = wanted.id.into_iter().fold(start, |start, id| start.id(id)).await?;
    Ok(reply(StatusCode::CREATED, json!({"id": run.id()}).to_string()))
}

async fn signal(State(site): State<Site>, path: Id<(String, String)>, request: Request) -> Answer {
    let (Path((id, name)), parameters) = (path?, Parameters::of(request.uri().query(), &["key"])?);
    let key = parameters.get::<String>("key")?.or(header(&request, "idempotency-key")?);
    let (body, _permit) = site.body(request).await?;
    let payload = if body.trim().is_empty() { Ok(Json::default()) } else { body.parse() };
    let payload = payload.map_err(|error| {
        Problem::invalid(format_args!("the body is the signal's payload, and must be JSON: {error}"))
    })?;
    key.into_iter()
        .fold(site.client.run::<Json>(&id).signal_by_name(&name, &payload), |sending, key| sending.key(key))
        .await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn cancel(State(site): State<Site>, id: Id) -> Answer {
    site.client.run::<Json>(&id?).cancel().await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn result(State(site): State<Site>, id: Id, RawQuery(query): RawQuery) -> Answer {
    #[derive(Serialize)]
    struct Ending<'a> {
        id: &'a str,
        status: Status,
        result: Option<Json>,
        error: Option<Failure>,
    }
    let (Path(id), wait) = (id?, Parameters::of(query.as_deref(), &["wait"])?.parse("wait", duration)?);
    if let Some(wait) = wait {
        // However the wait ends, the answer is how the run stands then.
        let run = site.client.run::<Json>(&id);
        tokio::select! {
            _ = timeout(wait.min(LONGEST_WAIT), run.result()) => {}
            () = site.stopped() => {}
        }
    }
    let outcome = site.client.outcome(&id).await?;
    let code = if outcome.ending.is_some() { StatusCode::OK } else { StatusCode::ACCEPTED };
    let (status, result) = (outcome.head.status, outcome.ending.and_then(Result::ok));
    Ok(reply(code, text(&Ending { id: &id, status, result, error: outcome.head.error })))
}

async fn show(State(site): State<Site>, id: Id, RawQuery(query): RawQuery) -> Answer {
    let (Path(id), parameters) = (id?, Parameters::of(query.as_deref(), &["after", "limit"])?);
    let (mut after, limit) = (i64::from(parameters.get::<u32>("after")?.unwrap_or(0)), parameters.limit(MAX_PAGE)?);
    let _permit = site.large.acquire().await;
    let run = site.client.describe(&id).await?;
    let (last, mut events, mut bytes) = (run.head.last.0.min(after + i64::from(limit)), Vec::new(), 0);
    let at_once = if run.head.bytes < PAGE_BYTES as i64 && after + 1 >= run.head.began.0 { limit.into() } else { 4 };
    while after < last && bytes < PAGE_BYTES {
        let count = (last - after).min(at_once);
        for event in site.client.store.stored_events(run.head.key, Seq(after + 1), count).await? {
            bytes += event.fields.len();
            events.push(event_json(&event));
        }
        after += count;
    }
    let (described, next) = (text(&run), json!((after < run.head.last.0).then_some(after)));
    let fields = described.strip_suffix('}').unwrap_or_default();
    Ok(reply(StatusCode::OK, format!(r#"{fields},"events":[{}],"next":{next}}}"#, events.join(","))))
}

async fn list(State(site): State<Site>, RawQuery(query): RawQuery) -> Answer {
    #[derive(Serialize)]
    struct Page<'a> {
        runs: Vec<Summary<'a>>,
        next: Option<RunKey>,
    }
    let parameters = Parameters::of(query.as_deref(), &["status", "workflow", "after", "limit"])?;
    let (status, workflow, before) =
        (parameters.get("status")?, parameters.get("workflow")?, parameters.get("after")?.map(RunKey));
    let limit = parameters.limit(50)?;
    let mut runs = site.client.store.list(&Filter { status, workflow, before, ..Filter::default() }, limit + 1).await?;
    let more = runs.drain(runs.len().min(limit as usize)..).count() > 0;
    let next = runs.last().map(|run| run.key).filter(|_| more);
    Ok(reply(StatusCode::OK, text(&Page { runs: runs.iter().map(Summary::of).collect(), next })))
}

impl Site {
    /// The body as text, with the permit for the memory that it takes.
    async fn body(&self, request: Request) -> Result<(String, SemaphorePermit<'_>), Problem> {
        let permit = self.large.acquire().await.expect("never closed");
        let read = timeout(PATIENCE, to_bytes(request.into_body(), MAX_BODY)).await;
        let read =
            read.map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "invalid", "the body came too slowly"))?;
        let too_large =
            |_| Error::TooLarge("the body is over the limit of 4 MiB: store it elsewhere and pass a reference".into());
        let bytes = read.map_err(too_large)?;
        let text = str::from_utf8(&bytes).map_err(|_| Problem::invalid("the body is not UTF-8"))?;
        Ok((text.trim_start_matches('\u{feff}').into(), permit))
    }
}

/// A query string that has only the names expected of it.
struct Parameters(HashMap<String, String>);

impl Parameters {
    fn of(query: Option<&str>, known: &[&str]) -> Result<Self, Problem> {
        let given: HashMap<_, _> =
            url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect();
        match given.iter().find(|(name, value)| !known.contains(&name.as_str()) || value.contains('\0')) {
            Some((name, _)) => Err(Problem::invalid(format_args!(
                "the parameter {name:?} is unknown or malformed: this route takes {known:?}"
            ))),
            None => Ok(Self(given)),
        }
    }

    fn get<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, Problem> {
        self.parse(name, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    fn parse<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Problem> {
        let refuse = |why| Problem::invalid(format_args!("the parameter {name} cannot be read: {why}"));
        self.0.get(name).map(|text| parse(text).map_err(refuse)).transpose()
    }

    fn limit(&self, usual: u32) -> Result<u32, Problem> {
        let limit = Some(self.get("limit")?.unwrap_or(usual)).filter(|limit| (1..=MAX_PAGE).contains(limit));
        limit.ok_or_else(|| Problem::invalid(format_args!("the parameter limit must be from 1 to {MAX_PAGE}")))
    }
}

fn header(request: &Request, name: &str) -> Result<Option<String>, Problem> {
    let value = request.headers().get(name).map(|value| str::from_utf8(value.as_bytes()).map(String::from));
    value.transpose().map_err(|_| Problem::invalid(format_args!("the header {name} is not UTF-8")))
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what the API answers is all JSON can hold")
}

fn reply(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body + "\n").into_response()
}
