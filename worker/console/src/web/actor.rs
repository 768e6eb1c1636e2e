//! Says who has made a request and from where, so that what it does can be recorded.

use std::{convert::Infallible, net::SocketAddr};

use axum::{extract::FromRequestParts, http::request::Parts};
use durable_operator::Actor;

use super::Site;

/// The name of the token that has let a request in.
#[derive(Clone)]
pub(super) struct TokenName(pub String);

/// The site, with an operator who acts as the request's sender.
pub(super) struct Acting(pub Site);

/// Like [`Acting`], but only for a token that has a name. It is for the calls that applications make all day.
pub(super) struct ActingIfNamed(pub Site);

impl Site {
    pub(super) fn acting_for(&self, request: &Parts) -> Self {
        let unnamed = if self.guard.asks_for_token() { "a token with no name" } else { "a user of the server's host" };
        let who = request.extensions.get().map_or(unnamed, |TokenName(name)| name).into();
        let peer = request.extensions.get::<SocketAddr>().map(|peer| peer.ip().to_canonical().to_string());
        let through = if super::is_api(request.uri.path()) { "the API" } else { "the dashboard" };
        // A sender can put anything in this header, so it never takes the place of the connection's address.
        let claimed = request.headers.get("x-forwarded-for").and_then(|it| it.to_str().ok());
        let claimed = claimed.map(|addresses| format!(", forwarded for {addresses}")).unwrap_or_default();
        let from = format!("{through}, at {}{claimed}", peer.unwrap_or_default());
        Self { operator: self.operator.clone().acting_as(Actor { who, from }), ..self.clone() }
    }
}

impl FromRequestParts<Site> for Acting {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Infallible> {
        Ok(Self(site.acting_for(parts)))
    }
}

impl FromRequestParts<Site> for ActingIfNamed {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Infallible> {
        Ok(Self(if parts.extensions.get::<TokenName>().is_some() { site.acting_for(parts) } else { site.clone() }))
    }
}
