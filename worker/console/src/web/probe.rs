//! Checks whether the database answers. If it does not, a page says so within seconds, while an API request waits
//! longer.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use durable_core::error::Error;
use durable_operator::Operator;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{dashboard, is_api, refuse};

/// A page that takes this long may only be running a long search. So the database is sent a trivial query, and has
/// `SILENCE` to answer it.
const SLOW: Duration = Duration::from_secs(1);
const SILENCE: Duration = Duration::from_secs(4);
/// How long an API request waits for the workers to create the tables.
const SETUP: Duration = Duration::from_secs(60);

pub(crate) struct HealthProbe {
    /// The probe has its own connections, so that waiting behind long searches is not mistaken for a silent database.
    operator: Operator,
    /// The result of the last look for the tables, which is an error until they have been seen.
    opened: watch::Sender<Result<(), Error>>,
}

impl HealthProbe {
    pub fn new(url: &str) -> Result<Self, Error> {
        let operator = Operator::new(url)?;
        Ok(Self { opened: watch::Sender::new(Err(Error::Timeout(silent(&operator)))), operator })
    }

    /// Tries once to find the tables. Requests wait until a try has succeeded.
    pub async fn open(&self) -> Result<(), Error> {
        let outcome = self.operator.check_schema().await;
        self.opened.send_modify(|opened| opened.clone_from(&outcome));
        outcome
    }

    async fn wait_until_open(&self, is_page: bool) -> Result<(), Error> {
        let mut opened = self.opened.subscribe();
        timeout(SILENCE, opened.wait_for(Result::is_ok)).await.ok();
        if !is_page {
            timeout(SETUP, opened.wait_for(|it| matches!(it, Ok(()) | Err(Error::Unavailable(_))))).await.ok();
        }
        opened.borrow().clone().map_err(|error| Error::Unavailable(error.to_string()))
    }

    async fn falls_silent(&self) -> Result<Infallible, Error> {
        loop {
            sleep(SLOW).await;
            // Even an error shows that the database is alive, and the page will report any error of its own.
            timeout(SILENCE, self.operator.now()).await.map_err(|_| Error::Unavailable(silent(&self.operator)))?.ok();
        }
    }
}

fn silent(operator: &Operator) -> String {
    format!("the database {} has not answered for {}s", operator.label(), SILENCE.as_secs())
}

pub(super) async fn attend(State(probe): State<Arc<HealthProbe>>, request: Request, next: Next) -> Response {
    let path = request.uri().path().to_owned();
    if dashboard::OPEN.contains(&&*path) {
        return next.run(request).await;
    }
    let is_open = probe.opened.borrow().is_ok();
    if !is_open && let Err(error) = probe.wait_until_open(!is_api(&path)).await {
        return refuse(&path, error.into());
    }
    if is_api(&path) {
        return next.run(request).await;
    }
    tokio::select! {
        biased;
        response = next.run(request) => response,
        Err(error) = probe.falls_silent() => refuse(&path, error.into()),
    }
}
