//! The routes for an operator: stopping and retrying a run, pausing work, and reading the status.

use axum::{
    extract::{RawQuery, Request, State},
    http::StatusCode,
    response::IntoResponse,
};
use durable_core::journal::Json;
use durable_engine::client::Run;
use durable_operator::{Action, Pause, Retry, status_json};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::json;

use super::{Answer, Id, RUN_KEY, fields, reply, run_of, warned};
use crate::web::{Site, actor::Acting, parameters::Parameters, problem::Problem};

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
    accept_inputs: bool,
    from_step: Option<i64>,
    #[serde(deserialize_with = "even_if_null")]
    result: Option<Json>,
    dry_run: bool,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Paused {
    workflow: Option<String>,
    activity: Option<String>,
    schedule: Option<String>,
    all: bool,
}

pub(super) async fn cancel(Acting(site): Acting, id: Id, RawQuery(query): RawQuery) -> Answer {
    let run = run_of(&site, &id?, &Parameters::of(query.as_deref(), &[RUN_KEY])?)?;
    act(&site, run, Action::Cancel).await
}

pub(super) async fn terminate(Acting(site): Acting, id: Id, request: Request) -> Answer {
    let (run, Termination { reason }) = read_for_run(&site, id, request, r#"{"reason": "why"}"#).await?;
    act(&site, run, Action::Terminate { reason: reason.unwrap_or("the run was terminated".into()) }).await
}

pub(super) async fn retry(Acting(site): Acting, id: Id, request: Request) -> Answer {
    let example = r#"{}, {"now": true}, {"from_start": true}, {"accept_inputs": true} or {"from_step": 3}"#;
    let (run, Retrying { now, from_start, accept_inputs, from_step, result, dry_run }) =
        read_for_run(&site, id, request, example).await?;
    let how = match (now, from_start, accept_inputs, from_step) {
        (false, false, false, Some(step)) => {
            let rewind = run.retry_from_step(step);
            let rewind = if let Some(result) = &result { rewind.result(result) } else { rewind };
            let _permit = site.large.acquire().await;
            let plan = if dry_run { rewind.dry_run() } else { rewind }.await?;
            return Ok(reply(StatusCode::OK, json!(plan).to_string()));
        }
        (.., None) if result.is_some() || dry_run => return Err(Problem::invalid("result and dry_run need from_step")),
        (false, false, false, None) => Retry::FromFailure,
        (true, false, false, None) => Retry::Now,
        (false, true, false, None) => Retry::FromStart,
        (false, false, true, None) => Retry::AcceptInputs,
        _ => return Err(Problem::invalid("set at most one of now, from_start, accept_inputs and from_step")),
    };
    act(&site, run, Action::Retry(how)).await
}

pub(super) async fn pause(Acting(site): Acting, request: Request) -> Answer {
    let pause = paused(&site, request).await?;
    let changed = site.operator.client.pause(&pause).await?;
    Ok(warned(
        reply(StatusCode::OK, json!({"changed": changed}).to_string()),
        site.operator.pause_warning(&pause).await?,
    ))
}

pub(super) async fn resume(Acting(site): Acting, request: Request) -> Answer {
    let changed = site.operator.client.resume(&paused(&site, request).await?).await?;
    Ok(reply(StatusCode::OK, json!({"changed": changed}).to_string()))
}

pub(super) async fn status(State(site): State<Site>, RawQuery(query): RawQuery) -> Answer {
    Parameters::of(query.as_deref(), &[])?;
    let (statistics, findings) = site.operator.status().await?;
    Ok(reply(StatusCode::OK, status_json(&statistics, &findings).to_string()))
}

async fn act(site: &Site, run: Run<Json>, action: Action) -> Answer {
    site.operator.act_on(&action, run).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Returns the run that a request is for, and the fields of the request's body.
pub(super) async fn read_for_run<T: DeserializeOwned>(
    site: &Site,
    id: Id,
    request: Request,
    example: &str,
) -> Result<(Run<Json>, T), Problem> {
    let run = run_of(site, &id?, &Parameters::of(request.uri().query(), &[RUN_KEY])?)?;
    Ok((run, fields(&site.body(request).await?.0, example)?))
}

async fn paused(site: &Site, request: Request) -> Result<Pause, Problem> {
    let example = r#"{"workflow": NAME}, {"activity": NAME}, {"schedule": NAME} or {"all": true}"#;
    Parameters::of(request.uri().query(), &[])?;
    let Paused { workflow, activity, schedule, all } = fields(&site.body(request).await?.0, example)?;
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
