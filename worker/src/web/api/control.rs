//! What an operator does: stopping and retrying a run, pausing work, and asking how things stand.

use axum::{
    extract::{Path, RawQuery, Request, State},
    http::StatusCode,
    response::IntoResponse,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use super::{Answer, Id, fields, reply, warned};
use crate::{
    operator::{Action, status_json},
    store::{Pause, Retry},
    web::{Site, parameters::Parameters, problem::Problem},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Termination {
    reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Retrying {
    now: bool,
    from_start: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Paused {
    workflow: Option<String>,
    activity: Option<String>,
    schedule: Option<String>,
    all: bool,
}

pub(super) async fn cancel(State(site): State<Site>, id: Id, RawQuery(query): RawQuery) -> Answer {
    Parameters::of(query.as_deref(), &[])?;
    act(&site, id, Action::Cancel).await
}

pub(super) async fn terminate(State(site): State<Site>, id: Id, request: Request) -> Answer {
    let Termination { reason } = read(&site, request, r#"{"reason": "why"}"#).await?;
    act(&site, id, Action::Terminate { reason: reason.unwrap_or("the run was terminated".into()) }).await
}

pub(super) async fn retry(State(site): State<Site>, id: Id, request: Request) -> Answer {
    let how = match read(&site, request, r#"{}, {"now": true} or {"from_start": true}"#).await? {
        Retrying { now: true, from_start: true } => {
            return Err(Problem::invalid("set now or from_start, and not both"));
        }
        Retrying { now: true, .. } => Retry::Now,
        Retrying { from_start: true, .. } => Retry::FromStart,
        _ => Retry::Onward,
    };
    act(&site, id, Action::Retry(how)).await
}

pub(super) async fn pause(State(site): State<Site>, request: Request) -> Answer {
    let pause = paused(&site, request).await?;
    let changed = site.client.pause(&pause).await?;
    Ok(warned(reply(StatusCode::OK, json!({"changed": changed}).to_string()), site.client.doubt_pause(&pause).await?))
}

pub(super) async fn resume(State(site): State<Site>, request: Request) -> Answer {
    let changed = site.client.resume(&paused(&site, request).await?).await?;
    Ok(reply(StatusCode::OK, json!({"changed": changed}).to_string()))
}

pub(super) async fn status(State(site): State<Site>, RawQuery(query): RawQuery) -> Answer {
    Parameters::of(query.as_deref(), &[])?;
    let (census, findings) = site.client.status().await?;
    Ok(reply(StatusCode::OK, status_json(&census, &findings).to_string()))
}

async fn act(site: &Site, id: Id, action: Action) -> Answer {
    let Path(id) = id?;
    site.client.act(&action, &id).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub(super) async fn read<T: DeserializeOwned>(site: &Site, request: Request, example: &str) -> Result<T, Problem> {
    Parameters::of(request.uri().query(), &[])?;
    fields(&site.body(request).await?.0, example)
}

async fn paused(site: &Site, request: Request) -> Result<Pause, Problem> {
    let example = r#"{"workflow": NAME}, {"activity": NAME}, {"schedule": NAME} or {"all": true}"#;
    let Paused { workflow, activity, schedule, all } = read(site, request, example).await?;
    let given = [
        workflow.map(Pause::Workflow),
        activity.map(Pause::Activity),
        schedule.map(Pause::Schedule),
        all.then_some(Pause::Everything),
    ];
    match &Vec::from_iter(given.into_iter().flatten())[..] {
        [pause] => Ok(pause.clone()),
        _ => Err(Problem::invalid(format_args!("the body must be just one of {example}"))),
    }
}
