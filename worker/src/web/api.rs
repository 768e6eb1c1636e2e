//! The routes under `/api`. They and their bodies are a released format, which `openapi.json` describes.

use std::time::Duration;

use axum::{
    Router,
    extract::{Path, RawQuery, Request, State, rejection::PathRejection},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::timeout;

use super::{
    PATIENCE, Site,
    parameters::{MAX_PAGE, Parameters},
    problem::Problem,
};
use crate::{
    journal::{Failure, Json, RunKey, Seq, Status, duration, means_months},
    operator::{CRITERIA, PAGE_BYTES, Summary, event_json},
};

pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);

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
    #[serde(default)]
    priority: i32,
}

async fn start(State(site): State<Site>, request: Request) -> Answer {
    Parameters::of(request.uri().query(), &[])?;
    let trace = traceparent(&request).unwrap_or_default();
    let (body, _permit) = site.body(request).await?;
    let wanted: NewRun = serde_json::from_str(&body).map_err(|error| {
        Problem::invalid(format_args!(
            r#"the body must be like {{"workflow": "order", "id": "order-42", "input": {{}}}}: {error}"#
        ))
    })?;
    let months = [&wanted.delay, &wanted.deadline].into_iter().filter_map(|text| means_months(text.as_ref()?));
    let mut warnings: Vec<_> = months.collect();
    let span = |text: Option<String>| {
        text.map(|text| duration(&text).map_err(|why| Problem::invalid(format_args!("{text:?}: {why}")))).transpose()
    };
    let start = site
        .client
        .start_by_name(&wanted.workflow, &wanted.input)
        .trace(trace)
        .priority(wanted.priority)
        .delay(span(wanted.delay)?.unwrap_or_default());
    let start = span(wanted.deadline)?.into_iter().fold(start, |start, deadline| start.deadline(deadline));
    let run = wanted.id.into_iter().fold(start, |start, id| start.id(id)).await?;
    warnings.extend(site.client.doubt_workflow(&wanted.workflow).await);
    let mut body = json!({"id": run.id()});
    if !warnings.is_empty() {
        body["warning"] = warnings.join("; ").into();
    }
    Ok(warned(reply(StatusCode::CREATED, body.to_string()), warnings))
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
    Ok(warned(StatusCode::NO_CONTENT.into_response(), site.client.doubt_signal(&id, &name).await))
}

async fn cancel(State(site): State<Site>, id: Id, RawQuery(query): RawQuery) -> Answer {
    Parameters::of(query.as_deref(), &[])?;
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
    let place = wait.map(|_| site.waiting.try_acquire());
    let turned_away = matches!(place, Some(Err(_)));
    if let Some(wait) = wait.filter(|_| !turned_away) {
        // However the wait ends, the answer is how the run stands then.
        let run = site.client.run::<Json>(&id);
        tokio::select! {
            _ = timeout(wait.min(LONGEST_WAIT), run.ended()) => {}
            () = site.stopped() => {}
        }
    }
    let _permit = site.large.acquire().await;
    let outcome = site.client.outcome(&id).await?;
    let code = if outcome.ending.is_some() { StatusCode::OK } else { StatusCode::ACCEPTED };
    let (status, result) = (outcome.head.status, outcome.ending.and_then(Result::ok));
    let answer = reply(code, text(&Ending { id: &id, status, result, error: outcome.head.error }));
    let again = (turned_away && code == StatusCode::ACCEPTED).then_some([(header::RETRY_AFTER, "1")]);
    Ok((again, answer).into_response())
}

async fn show(State(site): State<Site>, id: Id, RawQuery(query): RawQuery) -> Answer {
    let (Path(id), parameters) = (id?, Parameters::of(query.as_deref(), &["after", "limit"])?);
    let (mut after, limit) = (i64::from(parameters.get::<u32>("after")?.unwrap_or(0)), parameters.limit(MAX_PAGE)?);
    let _permit = site.large.acquire().await;
    let run = site.client.describe(&id).await?;
    let (last, mut events, mut bytes) = (run.head.last.0.min(after + i64::from(limit)), Vec::new(), 0);
    while after < last && bytes < PAGE_BYTES {
        let (some, read) = site.client.some_events(&run.head, Seq(after), Seq(last)).await?;
        bytes += some.iter().map(|event| event.fields.len()).sum::<usize>();
        events.extend(some.iter().map(event_json));
        after = read.0;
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
    let parameters = Parameters::of(query.as_deref(), &[&CRITERIA[..], &["after", "limit"]].concat())?;
    let mut filter = site.client.filter(|name| parameters.text(name)).await?;
    filter.before = parameters.get("after")?.map(RunKey);
    let (runs, more) = site.client.find(&mut filter, parameters.limit(50)? as usize, PATIENCE).await?;
    let next = filter.before.filter(|_| more);
    let months =
        ["since", "until", "updated_since"].into_iter().filter_map(|name| means_months(parameters.text(name)?));
    Ok(warned(reply(StatusCode::OK, text(&Page { runs: runs.iter().map(Summary::of).collect(), next })), months))
}

fn header(request: &Request, name: &str) -> Result<Option<String>, Problem> {
    let value = request.headers().get(name).map(|value| str::from_utf8(value.as_bytes()).map(String::from));
    value.transpose().map_err(|_| Problem::invalid(format_args!("the header {name} is not UTF-8")))
}

/// The request's trace context, unless it is not valid, which W3C has a receiver ignore.
fn traceparent(request: &Request) -> Option<String> {
    let [value] = Vec::from_iter(request.headers().get_all("traceparent"))[..] else { return None };
    let fields: Vec<_> = value.to_str().ok()?.trim().split('-').collect();
    let [version, trace, parent, flags, ref later @ ..] = fields[..] else { return None };
    let is_hex = |(field, length): (&str, usize)| {
        field.len() == length && field.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let valid = [(version, 2), (trace, 32), (parent, 16), (flags, 2)].into_iter().all(is_hex)
        && [trace, parent].iter().all(|id| id.bytes().any(|byte| byte != b'0'))
        && version != "ff"
        && (version != "00" || later.is_empty());
    // Of a later version, only these fields are understood.
    valid.then(|| format!("00-{trace}-{parent}-{flags}"))
}

/// Says in a header, and in the log, what was accepted and is probably a mistake.
fn warned(mut response: Response, warnings: impl IntoIterator<Item = String>) -> Response {
    for warning in warnings {
        let shown =
            |it: char| if it == ' ' || it.is_ascii_graphic() { it.to_string() } else { it.escape_default().collect() };
        let warning: String = warning.chars().take(1000).map(shown).collect();
        tracing::warn!("a request was accepted: {warning}");
        response.headers_mut().append("durable-warning", warning.parse().expect("it is printable ASCII"));
    }
    response
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what the API answers is all JSON can hold")
}

fn reply(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body + "\n").into_response()
}
