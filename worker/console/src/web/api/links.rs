//! The routes that make signed links and serve them. A link's holder has no token, and so learns nothing that the link
//! does not allow: neither the run's id nor the server's errors.

use std::time::Duration;

use axum::{
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use durable_core::{
    error::Error,
    journal::{Json, means_months},
};
use durable_engine::client::Link;
use serde::Deserialize;
use serde_json::json;

use super::{
    Answer, Id, control, payload, reply, span,
    stream::{self, Place},
    warned,
};
use crate::web::{Site, parameters::Parameters, problem::Problem};

const USUALLY_VALID: Duration = Duration::from_secs(3600);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    signal: Option<String>,
    valid_for: Option<String>,
}

pub(super) async fn make(State(site): State<Site>, id: Id, request: Request) -> Answer {
    let example = r#"{} or {"signal": "approve", "valid_for": "2d"}"#;
    let (run, Wanted { signal, valid_for }) = control::read_for_run(&site, id, request, example).await?;
    let (id, lasting) = (run.id(), span(valid_for.as_deref())?.unwrap_or(USUALLY_VALID));
    let (path, expires) = site.operator.client.once_started(id, || run.link(signal.as_deref(), lasting)).await?;
    let mut warnings = Vec::from_iter(valid_for.and_then(|text| means_months(&text)));
    if let Some(name) = &signal {
        warnings.extend(site.operator.signal_warning(id, name).await);
    }
    Ok(warned(
        reply(StatusCode::CREATED, json!({"path": path, "expires_at": expires.to_string()}).to_string()),
        warnings,
    ))
}

pub(super) async fn follow(State(site): State<Site>, token: Id, request: Request) -> Answer {
    // Unknown parameters are allowed, since mail programs and browsers add their own.
    let place = Place::of(&Parameters::of_form(request.uri().query().unwrap_or_default()), &request);
    let following = async {
        let (place, (link, left)) = (place?, admit(&site, &token?).await?);
        if link.signal.is_some() {
            return Err(forbidden("this link only sends a signal: POST its payload"));
        }
        site.operator.head(link.run).await?.ok_or_else(|| Error::UnknownRun(String::new()))?;
        stream::open(site.clone(), link.run, place, left).await
    };
    following.await.map_err(Problem::for_strangers)
}

pub(super) async fn signal(State(site): State<Site>, token: Id, request: Request) -> Answer {
    let sending = async {
        let (link, _) = admit(&site, &token?).await?;
        let name = link.signal.as_deref().ok_or_else(|| forbidden("this link only follows a run"))?;
        let (body, _permit) = Site::body_in_turn(request, &site.link_uploads, Json::ROW_BYTES).await?;
        if body.trim().is_empty() {
            return Err(Problem::invalid("the body is empty: send the signal's payload as JSON, such as true or null"));
        }
        // The hints are removed, since a payload from a link's holder must be validated, and must not pass for an
        // SDK's.
        site.operator.client.signal_by_link(&link, name, payload("signal's payload", &body)?.with_hints(None)).await?;
        Ok::<_, Problem>(StatusCode::NO_CONTENT.into_response())
    };
    sending.await.map_err(Problem::for_strangers)
}

pub(super) async fn preflight() -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}

/// Verifies a link's token, and returns the link and the time until it expires.
async fn admit(site: &Site, token: &str) -> Result<(Link, Duration), Problem> {
    // Links are checked one at a time, so that callers with no token use only one database connection between them.
    let _turn = site.strangers.acquire().await;
    let secret = site.operator.link_secret().await?;
    let link = secret
        .and_then(|secret| Link::read(token, &secret))
        .ok_or_else(|| forbidden("this link is not valid: ask for a new one"))?;
    let left = link.expires.since(site.operator.now().await?);
    if left.is_zero() { Err(forbidden("this link has expired: ask for a new one")) } else { Ok((link, left)) }
}

fn forbidden(detail: &str) -> Problem {
    Problem::new(StatusCode::FORBIDDEN, "bad_link", detail)
}
