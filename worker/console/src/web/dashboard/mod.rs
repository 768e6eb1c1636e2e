//! The dashboard. Its pages are rendered on the server, and work without scripts. Everything that users wrote passes
//! through maud's escaping.

mod actions;
mod bulk_actions;
mod causes;
mod chart;
mod event;
mod fleet;
mod frame;
mod journal;
mod logs;
mod overview;
mod pause;
mod payload;
mod proposal;
mod rewind;
mod run;
mod runs;
mod search;
mod sign_in;
mod signal;
mod stream;
mod timeline;
mod widgets;

use std::convert::Infallible;

use axum::{
    Router,
    extract::FromRequestParts,
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use maud::html;

use super::{Site, guard::Rights, parameters::Parameters, problem::Problem};

pub(super) use self::bulk_actions::BulkActions;

/// The paths that need no token.
pub(super) const OPEN: [&str; 4] = ["/sign-in", "/style.css", "/refresh.js", "/icon.svg"];

pub(super) fn routes() -> Router<Site> {
    let asset =
        |kind: &'static str, text: &'static str| get(move || async move { ([(header::CONTENT_TYPE, kind)], text) });
    Router::new()
        .route("/", get(overview::page))
        .route("/runs", get(runs::page))
        .route("/run", get(run::page).post(actions::on_run))
        .route("/go-back", get(rewind::page).post(rewind::act))
        .route("/causes", get(causes::page))
        .route("/signal", get(signal::page))
        .route("/event", get(event::page))
        .route("/log", get(logs::page))
        .route("/download", get(event::download))
        .route("/workers", get(fleet::workers))
        .route("/schedules", get(fleet::schedules))
        .route("/limits", get(fleet::limits))
        .route("/pause", get(pause::page).post(pause::act))
        .route("/bulk-actions", post(actions::propose))
        .route("/bulk-action", get(bulk_actions::page).post(bulk_actions::control))
        .route("/sign-in", get(sign_in::page).post(sign_in::enter))
        .route("/sign-out", post(sign_in::leave))
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("style.css")))
        .route("/refresh.js", asset("text/javascript; charset=utf-8", include_str!("refresh.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("icon.svg")))
}

/// One request for a page.
struct PageRequest {
    site: Site,
    /// The request's path and query, to come back to after an action.
    here: String,
    parameters: Parameters,
    rights: Rights,
}

impl PageRequest {
    /// Returns a request for the page at `here`, to show that page in answer to a form. The form's fields become the
    /// parameters, so what was typed is kept.
    fn instead(&self, here: String, form: Parameters) -> Self {
        Self { site: self.site.clone(), here, parameters: form, rights: self.rights }
    }
}

impl FromRequestParts<Site> for PageRequest {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Infallible> {
        let here = parts.uri.path_and_query().map_or("/", |here| here.as_str()).into();
        let rights = parts.extensions.get().copied().unwrap_or(Rights { writes: false });
        Ok(Self {
            site: site.acting_for(parts),
            here,
            rights,
            parameters: Parameters::of_form(parts.uri.query().unwrap_or_default()),
        })
    }
}

type Answer = Result<Response, ErrorPage>;

/// A problem that is rendered as a page.
pub(super) struct ErrorPage(pub Problem);

impl<E: Into<Problem>> From<E> for ErrorPage {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let Problem { status, detail, .. } = self.0;
        let is_passing = status == StatusCode::SERVICE_UNAVAILABLE;
        let title = if is_passing { "Out of reach" } else { status.canonical_reason().unwrap_or("Error") };
        let content = html! {
            section #trouble .card.narrow data-live[is_passing] {
                h1 { (title) }
                p #why .text { (detail) }
                @if is_passing { p.muted { "This page tries again by itself. If you had pressed a button, see then whether it took effect." } }
                p { a href="/" { "Back to the overview" } }
            }
        };
        (status, frame::bare(title, content)).into_response()
    }
}

/// Returns a path with the parameters as its query.
pub(super) fn link<'a>(path: &str, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
    if query.is_empty() { path.into() } else { format!("{path}?{query}") }
}

fn go_to(wanted: Option<&str>) -> Response {
    axum::response::Redirect::to(own_page(wanted)).into_response()
}

/// Returns `wanted` if it is a path on this server, and otherwise `/`, so that no redirect leads to another site.
fn own_page(wanted: Option<&str>) -> &str {
    let is_own = |path: &&str| {
        path.starts_with('/') && !path.starts_with("//") && path.bytes().all(|it| it.is_ascii_graphic() && it != b'\\')
    };
    wanted.filter(is_own).unwrap_or("/")
}
