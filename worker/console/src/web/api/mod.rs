//! The routes under `/api`. They and their bodies are a released format, which `openapi.json` describes.

mod blobs;
mod control;
mod delete;
mod links;
mod messages;
mod reading;
mod schedules;
mod shared;
mod start;
mod stream;

use std::time::Duration;

use axum::{
    Router,
    extract::{Path, Request, rejection::PathRejection},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post, put},
};
use durable_core::{
    error::Error,
    journal::{Hints, Json, RunKey, duration},
};
use durable_engine::client::Run;
use serde::{Serialize, de::DeserializeOwned};

use super::{Site, parameters::Parameters, problem::Problem};

pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);

type Answer = Result<Response, Problem>;
type Id<T = String> = Result<Path<T>, PathRejection>;

pub(super) fn routes() -> Router<Site> {
    let document = || async { reply(StatusCode::OK, include_str!("openapi.json").into()) };
    Router::new()
        .route("/api/openapi.json", get(document))
        .route("/api/runs", get(reading::list).post(start::one).delete(delete::matching))
        .route("/api/batches", post(start::batch))
        .route("/api/starts", post(shared::starts))
        .route("/api/results", post(shared::results))
        .route("/api/runs/{id}", get(reading::show).delete(delete::one))
        .route("/api/runs/{id}/result", get(reading::result))
        .route("/api/runs/{id}/stream", get(stream::follow))
        .route("/api/runs/{id}/signals/{name}", post(messages::signal))
        .route("/api/runs/{id}/updates/{name}", post(messages::update))
        .route("/api/runs/{id}/queries/{name}", post(messages::query))
        .route("/api/runs/{id}/cancel", post(control::cancel))
        .route("/api/runs/{id}/terminate", post(control::terminate))
        .route("/api/runs/{id}/retry", post(control::retry))
        .route("/api/runs/{id}/links", post(links::make))
        .route("/api/links/{link}", get(links::follow).post(links::signal).options(links::preflight))
        .route("/api/runs/{id}/blobs", post(blobs::put))
        .route("/api/blobs/{blob}", get(blobs::get))
        .route("/api/schedules", get(schedules::list))
        .route("/api/schedules/{name}", put(schedules::put).delete(schedules::delete))
        .route("/api/pause", post(control::pause))
        .route("/api/resume", post(control::resume))
        .route("/api/status", get(control::status))
}

/// The parameter that pins a request to one run, even if the run's id is reused. Every route of one run accepts it.
const RUN_KEY: &str = "run_key";

/// Returns the run that has the id or, if the `run_key` parameter is given, the run with that key.
fn run_of(site: &Site, id: &str, parameters: &Parameters) -> Result<Run<Json>, Problem> {
    Ok(site.operator.client.run_with_key(id, parameters.get(RUN_KEY)?.map(RunKey)))
}

/// Parses a body that is one value of the user's. An empty body means `null`. A body from an SDK can have hints.
fn payload(what: &str, body: &str) -> Result<Json, Problem> {
    let (body, hints) = Hints::split(what, body).map_err(Error::from)?;
    let payload = if body.trim().is_empty() { Ok(Json::default()) } else { body.parse() };
    let payload: Json =
        payload.map_err(|error| Problem::invalid(format_args!("the body is the {what}, and must be JSON: {error}")))?;
    Ok(payload.with_hints(hints).checked(what).map_err(Error::from)?)
}

/// Parses a body that is an object of the route's own fields. An empty body means an object with no fields.
fn fields<T: DeserializeOwned>(body: &str, example: &str) -> Result<T, Problem> {
    let body = if body.trim().is_empty() { "{}" } else { body };
    serde_json::from_str(body)
        .map_err(|error| Problem::invalid(format_args!("the body must be like {example}: {error}")))
}

fn span(text: Option<&str>) -> Result<Option<Duration>, Problem> {
    text.map(|text| duration(text).map_err(|why| Problem::invalid(format_args!("{text:?}: {why}")))).transpose()
}

fn header(request: &Request, name: &str) -> Result<Option<String>, Problem> {
    let value = request.headers().get(name).map(|value| str::from_utf8(value.as_bytes()).map(String::from));
    value.transpose().map_err(|_| Problem::invalid(format_args!("the header {name} is not UTF-8")))
}

/// Adds warnings to the response's headers and to the log. They are about a request that was accepted, but is probably
/// a mistake.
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
