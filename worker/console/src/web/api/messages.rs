//! The routes that send signals, updates and queries to a run.

use std::time::Duration;

use axum::{
    extract::{Path, Request, State},
    http::StatusCode,
    response::IntoResponse,
};
use durable_core::{
    error::Error,
    journal::{Hints, Json, duration},
    rules::Head,
};
use serde_json::json;

use super::{Answer, Id, LONGEST_WAIT, RUN_KEY, header, payload, reply, run_of, warned};
use crate::web::{Site, actor::ActingIfNamed, parameters::Parameters, problem::Problem};

const USUAL_WAIT: Duration = Duration::from_secs(30);

pub(super) async fn signal(ActingIfNamed(site): ActingIfNamed, path: Id<(String, String)>, request: Request) -> Answer {
    let (Path((id, name)), parameters) = (path?, Parameters::of(request.uri().query(), &["key", RUN_KEY])?);
    let key = key(&parameters, &request)?;
    let (body, _permit) = site.body(request).await?;
    let sending = run_of(&site, &id, &parameters)?.sending::<()>(&name, Ok(payload("signal's payload", &body)?), false);
    key.into_iter().fold(sending, |sending, key| sending.key(key)).await?;
    Ok(warned(StatusCode::NO_CONTENT.into_response(), site.operator.signal_warning(&id, &name).await))
}

pub(super) async fn update(ActingIfNamed(site): ActingIfNamed, path: Id<(String, String)>, request: Request) -> Answer {
    let (Path((id, name)), parameters) = (path?, Parameters::of(request.uri().query(), &["key", "wait", RUN_KEY])?);
    let key = key(&parameters, &request)?.unwrap_or_else(|| uuid::Uuid::now_v7().to_string());
    let (wait, run) = (wait(&parameters)?, run_of(&site, &id, &parameters)?);
    let (body, permit) = site.body(request).await?;
    let (_, head) = run.sending::<()>(&name, Ok(payload("update's payload", &body)?), false).key(&key).raw().await?;
    let run = site.operator.client.run_with_key::<Json>(&id, Some(head.key));
    drop((body, permit));
    // The update's key is already in the journal, so this call sends nothing more, and holds no payload while it waits.
    let answer = |wait| run.update_by_name::<Json>(&name, &()).key(&key).timeout(wait);
    let place = site.waiting.try_acquire();
    let answer = tokio::select! {
        answer = answer(if place.is_ok() { wait } else { Duration::ZERO }).raw() => answer,
        () = site.stopped() => answer(Duration::ZERO).raw().await,
    };
    match answer {
        Err(Error::Timeout(_)) => Ok(reply(StatusCode::ACCEPTED, json!({"key": key}).to_string())),
        answer => answered(answer),
    }
}

pub(super) async fn query(State(site): State<Site>, path: Id<(String, String)>, request: Request) -> Answer {
    let (Path((id, name)), parameters) = (path?, Parameters::of(request.uri().query(), &["wait", RUN_KEY])?);
    let (wait, run) = (wait(&parameters)?, run_of(&site, &id, &parameters)?);
    let crowded = |_| Error::Unavailable("too many requests are waiting already: try again in a moment".into());
    let _place = site.waiting.try_acquire().map_err(crowded)?;
    let (body, _permit) = site.body(request).await?;
    answered(run.query_by_name(&name, payload("query's argument", &body)?, wait).await)
}

fn key(parameters: &Parameters, request: &Request) -> Result<Option<String>, Problem> {
    Ok(parameters.get("key")?.or(header(request, "idempotency-key")?))
}

fn wait(parameters: &Parameters) -> Result<Duration, Problem> {
    Ok(parameters.parse("wait", duration)?.unwrap_or(USUAL_WAIT).min(LONGEST_WAIT))
}

fn answered(answer: Result<(Json, Head), Error>) -> Answer {
    match answer {
        Err(Error::Failed(failure)) => Err(Problem::refused(failure)),
        Err(error) => Err(error.into()),
        Ok((answer, run)) => {
            let body = format!(r#"{{"answer":{answer},"format":{}}}"#, run.format);
            Ok(reply(StatusCode::OK, Hints::add_member(body, Some(&answer))))
        }
    }
}
