//! Signing in, which exchanges a token for a cookie, and signing out.

use axum::{
    Extension,
    extract::{Request, State},
    http::{StatusCode, header},
    response::{AppendHeaders, IntoResponse, Response},
};
use maud::html;

use super::{Answer, PageRequest, Site, frame, go_to, widgets::hidden};
use crate::web::token::SignIn;

pub(super) async fn page(visit: PageRequest) -> Response {
    let next = visit.parameters.text("next");
    if visit.site.guard.asks_for_token() { form(next, false) } else { go_to(next) }
}

pub(super) async fn enter(State(site): State<Site>, request: Request) -> Answer {
    let secure = request.headers().get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let given = site.small_form(request).await?;
    let (tokens, text) = (site.guard.tokens()?, given.text("token").unwrap_or_default());
    if !tokens.iter().any(|token| token.is(text)) {
        return Ok((StatusCode::FORBIDDEN, form(given.text("next"), true)).into_response());
    }
    let cookies = tokens.iter().map(|token| if token.is(text) { token.sign_in(secure) } else { token.sign_out() });
    Ok((AppendHeaders(cookies.map(|it| (header::SET_COOKIE, it))), go_to(given.text("next"))).into_response())
}

/// Signs the browser out. If the database cannot record the sign-out, the page reports an error, since a copy of the
/// cookie would still work.
pub(super) async fn leave(State(site): State<Site>, sign_ins: Option<Extension<Vec<SignIn>>>) -> Answer {
    for SignIn { expires, id } in sign_ins.map(|Extension(it)| it).unwrap_or_default() {
        site.operator.sign_out(expires, &id).await?;
    }
    let cookies = site.guard.tokens()?.into_iter().map(|token| (header::SET_COOKIE, token.sign_out()));
    Ok((AppendHeaders(cookies), go_to(Some("/sign-in"))).into_response())
}

impl Site {
    /// Reads a form of at most 16 KiB. Anyone can send the sign-in form, so it takes none of the permits for large
    /// bodies.
    async fn small_form(&self, request: Request) -> Result<super::Parameters, super::Problem> {
        let read =
            tokio::time::timeout(crate::web::MAX_WAIT, axum::body::to_bytes(request.into_body(), 16 * 1024)).await;
        let body = read
            .ok()
            .and_then(Result::ok)
            .ok_or_else(|| super::Problem::invalid("the form is too long, or came too slowly"))?;
        Ok(super::Parameters::of_form(&String::from_utf8_lossy(&body)))
    }
}

fn form(next: Option<&str>, wrong: bool) -> Response {
    let content = html! {
        section.card.narrow {
            h1 { "Sign in" }
            p.muted { "A token is in the file that " code { "--token-file" } " names." }
            @if wrong { p.alert.grave role="alert" { "That is not the token." } }
            form.fields method="post" action="/sign-in" {
                (hidden(&[("next", next.unwrap_or("/"))]))
                label.wide { "Token" input type="password" name="token" autocomplete="current-password" required autofocus; }
                button.primary { "Sign in" }
            }
        }
    };
    frame::bare("Sign in", content)
}
