//! Who gets in. Loopback alone keeps out no web page that the operator has open, so host and origin are always checked.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use super::problem::Problem;

pub(crate) struct Guard {
    token: Option<String>,
    hosts: Vec<String>,
}

impl Guard {
    pub fn new(token: Option<&str>, hosts: &[String]) -> Self {
        let hosts =
            hosts.iter().filter_map(|host| host.trim().parse::<Authority>().ok()).map(|host| host.host().into());
        Self { token: token.map(String::from), hosts: hosts.chain(["localhost".into()]).collect() }
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text("host").unwrap_or_default();
        if !self.is_own(host) {
            let detail = format!("this server does not answer to the host {host:?}: add it with --allow-host");
            return Err(Problem::new(StatusCode::FORBIDDEN, "foreign_host", detail));
        }
        let same_origin =
            |origin: &str| origin.split_once("://").is_some_and(|(_, origin)| origin.eq_ignore_ascii_case(host));
        if !text("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site))
            || !text("origin").is_none_or(same_origin)
        {
            let detail = "a page of another site sent this request: call the API from your server instead";
            return Err(Problem::new(StatusCode::FORBIDDEN, "cross_site", detail));
        }
        let borne = text("authorization")
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match &self.token {
            Some(token) if !borne.is_some_and(|(_, borne)| borne.trim().as_bytes().ct_eq(token.as_bytes()).into()) => {
                let detail = "send the content of --token-file in the header Authorization: Bearer TOKEN";
                Err(Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail))
            }
            _ => Ok(()),
        }
    }

    /// Another site can point its own name at this server, but it cannot have an IP address for a name.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host();
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || self.hosts.iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }
}

pub(super) async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
