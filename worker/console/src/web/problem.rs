//! Errors as `application/problem+json`. Their codes are a released format.

use std::fmt::Display;

use axum::{
    extract::rejection::PathRejection,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use durable_core::{
    error::Error,
    journal::{Failure, kind},
};
use serde_json::json;

pub(super) struct Problem {
    pub status: StatusCode,
    code: &'static str,
    pub detail: String,
    /// Why a workflow gave no answer.
    error: Option<Box<Failure>>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl ToString) -> Self {
        Self { status, code, detail: detail.to_string(), error: None }
    }

    pub fn invalid(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid", detail)
    }

    /// Returns the problem for an update or a query whose answer is a failure.
    pub fn refused(failure: Failure) -> Self {
        let engines = [
            kind::PAYLOAD,
            kind::UNANSWERED,
            kind::UNKNOWN_TYPE,
            kind::DIVERGED,
            kind::UNREADABLE,
            kind::NOT_DURABLE,
            kind::LIMIT,
            kind::UNSTORABLE,
            kind::PANIC,
        ];
        let code = if engines.contains(&failure.kind()) { "unanswered" } else { "rejected" };
        Self {
            error: Some(failure.clone().into()),
            ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, failure.message())
        }
    }

    pub fn after(self, words: impl Display) -> Self {
        Self { detail: format!("{words}: {}", self.detail), ..self }
    }

    /// Removes any run's id or database's address from the detail, for a caller who has only a signed link.
    pub fn for_strangers(self) -> Self {
        let detail = match self.code {
            "unknown_run" => "the run is gone".into(),
            "run_ended" => "the run has ended".into(),
            "unavailable" | "internal" => "the server cannot do that now: try again later".into(),
            _ => self.detail,
        };
        Self { detail, ..self }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (status, code) = match error {
            Error::Invalid(_) => return Self::invalid(error),
            Error::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Error::UnknownRun(_) => (StatusCode::NOT_FOUND, "unknown_run"),
            Error::UnknownBlob(_) => (StatusCode::NOT_FOUND, "unknown_blob"),
            Error::RunEnded { .. } => (StatusCode::CONFLICT, "run_ended"),
            Error::Conflict(_) => (StatusCode::CONFLICT, "conflict"),
            Error::Timeout(_) | Error::Unavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
            _ => {
                tracing::error!("a request failed: {error}");
                (StatusCode::INTERNAL_SERVER_ERROR, "internal")
            }
        };
        Self::new(status, code, error)
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Self {
        Self::invalid(format_args!("the path cannot be read: {}", rejection.body_text()))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let Self { status, code, detail, error } = self;
        let mut body =
            json!({"title": status.canonical_reason(), "status": status.as_u16(), "code": code, "detail": detail});
        if let Some(error) = error {
            body["error"] = json!(error);
        }
        let mut response =
            (status, [(header::CONTENT_TYPE, "application/problem+json")], format!("{body}\n")).into_response();
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
