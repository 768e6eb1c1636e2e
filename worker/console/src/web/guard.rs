//! Decides which requests are let in. Listening on loopback does not keep out a web page that the operator has open, so
//! the host and origin are checked on every request except those for signed links.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use durable_core::error::Error;
use durable_engine::client::Link;
use durable_operator::Operator;

use super::{
    actor::TokenName,
    dashboard,
    peer::Peer,
    problem::Problem,
    token::{HOW_TO_MAKE, SignIn, Token},
};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A request with any of these headers, or with one that begins `x-forwarded-`, has come through a proxy.
const FORWARDING: [&str; 4] = ["forwarded", "via", "x-real-ip", "cf-connecting-ip"];

pub(crate) struct Guard {
    token_file: Option<PathBuf>,
    hosts: Vec<String>,
    read_only: bool,
}

/// What a request that has been let in may do.
#[derive(Clone, Copy)]
pub(super) struct Rights {
    pub writes: bool,
}

impl Guard {
    pub fn new(token_file: Option<&Path>, hosts: &[String], read_only: bool) -> Result<Self, Error> {
        token_file.map(Token::all_in).transpose()?;
        let hosts =
            hosts.iter().filter_map(|host| host.trim().parse::<Authority>().ok()).map(|host| host.host().into());
        Ok(Self {
            token_file: token_file.map(PathBuf::from),
            hosts: hosts.chain(["localhost".into()]).collect(),
            read_only,
        })
    }

    pub(super) fn asks_for_token(&self) -> bool {
        self.token_file.is_some()
    }

    /// Reads the token file. It is read for each request, so a change takes effect at once. While the file is unusable,
    /// nobody gets in.
    pub(super) fn tokens(&self) -> Result<Vec<Token>, Problem> {
        self.token_file.as_deref().map_or(Ok(Vec::new()), Token::all_in).map_err(|error| {
            tracing::error!("a request is refused: {error}");
            Error::Unavailable("the server's token file cannot be used: see its log".into()).into()
        })
    }

    fn check(&self, request: &mut Request) -> Result<Rights, Problem> {
        let text = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let (path, reads) = (request.uri().path(), [Method::GET, Method::HEAD].contains(request.method()));
        let (host, is_page) = (text("host").unwrap_or_default(), !super::is_api(path));
        // A signed link carries its own proof, so its host and origin do not matter.
        if path.starts_with(Link::PATH) {
            return self.rights(request.method() == Method::POST, false);
        }
        if !self.is_own(host) {
            let detail = format!("this server does not answer to the host {host:?}: add it with --allow-host");
            return Err(Problem::new(StatusCode::FORBIDDEN, "foreign_host", detail));
        }

        let same_origin =
            |origin: &str| origin.split_once("://").is_some_and(|(_, origin)| origin.eq_ignore_ascii_case(host));
        let same_site = text("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
        // A person may follow a URL from an alert or a chat. That opens a page which the other site cannot read, and
        // changes nothing.
        let followed_link = is_page && reads && text("sec-fetch-dest") == Some("document");
        if !(same_site || followed_link) || !text("origin").is_none_or(same_origin) {
            let detail = "a page of another site sent this request: call the API from your server instead";
            return Err(Problem::new(StatusCode::FORBIDDEN, "cross_site", detail));
        }

        let borne = text("authorization")
            .and_then(|it| it.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        // Other programs on this host may have set cookies that are not ASCII.
        let cookies =
            request.headers().get("cookie").map(|it| String::from_utf8_lossy(it.as_bytes())).unwrap_or_default();
        let sign_ins = |token: &Token| if is_page { token.sign_ins(&cookies) } else { Vec::new() };
        let admits = |token: &Token| borne.is_some_and(|(_, borne)| token.is(borne)) || !sign_ins(token).is_empty();
        let is_open = dashboard::OPEN.contains(&path);
        if !is_open && !self.asks_for_token() {
            check_local(request)?;
        }
        let tokens = if is_open { Vec::new() } else { self.tokens()? };
        // A token that is listed twice has the lesser rights.
        let only_reads = tokens.iter().filter(|token| admits(token)).map(|token| token.read_only).max();
        if only_reads.is_none() && !tokens.is_empty() {
            let detail = "send a token of --token-file in the header Authorization: Bearer TOKEN";
            return Err(Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail));
        }
        let is_query = !is_page && path.split('/').nth(4) == Some("queries");
        let writes = !reads && !is_query && !["/api/results", "/sign-in", "/sign-out"].contains(&path);
        let name = tokens.iter().filter(|token| admits(token)).find_map(|token| token.name.clone());
        let sign_ins = Vec::from_iter(tokens.iter().flat_map(sign_ins));
        if !sign_ins.is_empty() {
            request.extensions_mut().insert(sign_ins);
        }
        if let Some(name) = name {
            request.extensions_mut().insert(TokenName(name));
        }
        self.rights(writes, only_reads == Some(true))
    }

    fn rights(&self, writes: bool, token_only_reads: bool) -> Result<Rights, Problem> {
        let why_not = match (self.read_only, token_only_reads) {
            (true, _) => "this server was started with --read-only: use one that was not, or the durable command",
            (_, true) => "this token is read-only: use one that is not",
            _ => return Ok(Rights { writes: true }),
        };
        if writes {
            Err(Problem::new(StatusCode::FORBIDDEN, "read_only", why_not))
        } else {
            Ok(Rights { writes: false })
        }
    }

    /// Whether a `Host` header names this server. Any IP address is accepted: another site can point its own name at
    /// this server, but it cannot have an IP address for a name.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host();
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || self.hosts.iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }
}

/// Checks a request to a server that has no token file: only this process's own user and root get in. A request through
/// a proxy is refused, since a proxy that runs as one of those users speaks for anybody.
fn check_local(request: &Request) -> Result<(), Problem> {
    let is_forwarding = |name: &str| FORWARDING.contains(&name) || name.starts_with("x-forwarded-");
    let why = match request.extensions().get() {
        _ if request.headers().keys().any(|name| is_forwarding(name.as_str())) => "came through a proxy",
        Some(Peer::Trusted) => return Ok(()),
        Some(Peer::OtherUser) => "came from another user of this host",
        _ => "came from a user that this system does not name",
    };
    let detail = format!("the request {why}, so the server needs --token-file FILE: {HOW_TO_MAKE}");
    Err(Problem::new(StatusCode::FORBIDDEN, "token_needed", detail))
}

/// Sends a browser that has signed out to the sign-in page. A cookie proves that the browser signed in, and only the
/// database knows whether it has signed out since.
pub(super) async fn refuse_signed_out(State(operator): State<Operator>, request: Request, next: Next) -> Response {
    let sign_ins = request.extensions().get::<Vec<SignIn>>().cloned().unwrap_or_default();
    for SignIn { expires, id } in sign_ins {
        match operator.has_signed_out(expires, &id).await {
            Ok(false) => {}
            Ok(true) => return to_sign_in(&request),
            Err(error) => return super::refuse(request.uri().path(), error.into()),
        }
    }
    next.run(request).await
}

fn to_sign_in(request: &Request) -> Response {
    let wanted = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
    Redirect::to(&dashboard::link("/sign-in", wanted.map(|wanted| ("next", wanted.as_str())))).into_response()
}

pub(super) async fn admit(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let is_link = request.uri().path().starts_with(Link::PATH);
    let mut response = match guard.check(&mut request) {
        Ok(rights) => {
            request.extensions_mut().insert(rights);
            next.run(request).await
        }
        Err(problem) if problem.status == StatusCode::UNAUTHORIZED && !super::is_api(request.uri().path()) => {
            to_sign_in(&request)
        }
        Err(problem) => super::refuse(request.uri().path(), problem),
    };
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    if is_link {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}
