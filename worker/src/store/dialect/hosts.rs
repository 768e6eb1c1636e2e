//! Picks among the hosts of a URL. Each new connection does, so a failover needs only that the old ones are dropped.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::{sync::watch, time::timeout};

use crate::{
    error::Error,
    store::{
        Result,
        address::{Host, Pem, ServerUrl},
        link::{Link, within},
    },
};

/// How long the host that served last has, before the others are tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);
/// How long a host that says nothing can keep a connection from settling for less.
const PATIENCE: Duration = Duration::from_secs(3);

/// How well a server will do, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fitness {
    ReadOnly,
    /// It can be written, and the sessions are on another.
    Writable,
    Best,
}

/// One host.
pub(super) trait Endpoint: Sized + Send + Sync {
    fn new(url: &ServerUrl, host: &Host, label: Arc<str>, pem: &Pem) -> Result<Self>;

    fn connect(&self, create: bool) -> impl Future<Output = Result<Link<'static>>> + Send;

    fn fitness(&self, link: &mut Link<'static>) -> impl Future<Output = Result<Fitness>> + Send;
}

pub(super) struct Hosts<E> {
    pub label: Arc<str>,
    pub endpoints: Vec<(E, Arc<str>)>,
    /// The one that was last found best.
    pub preferred: watch::Sender<usize>,
    timeout: Option<Duration>,
}

impl<E: Endpoint> Hosts<E> {
    pub fn new(url: &ServerUrl) -> Result<Self> {
        let pem = url.tls.load()?;
        let endpoint = |host: &Host| {
            let label = url.label(std::slice::from_ref(host));
            Ok((E::new(url, host, label.clone(), &pem)?, label))
        };
        let endpoints = url.hosts.iter().map(endpoint).collect::<Result<_>>()?;
        Ok(Self {
            label: url.label(&url.hosts),
            endpoints,
            preferred: Default::default(),
            timeout: url.connect_timeout,
        })
    }

    pub fn is_list(&self) -> bool {
        self.endpoints.len() > 1
    }

    /// Gives the best that can be had, and among equals the first that is listed.
    pub async fn connect(&self, create: bool) -> Result<Link<'static>> {
        if let [(only, label)] = &self.endpoints[..] {
            return within(self.timeout.unwrap_or(Duration::MAX), label, only.connect(create)).await?;
        }
        let preferred = *self.preferred.borrow();
        let mut tries = FuturesUnordered::from_iter([self.try_host(preferred, create)]);
        let mut others = Some((0..self.endpoints.len()).filter(|&index| index != preferred));
        let (mut lesser, mut errors) = (Vec::new(), Vec::new());
        loop {
            match timeout(HEAD_START, tries.next()).await {
                Ok(Some(Ok((Fitness::Best, index, link)))) => {
                    self.preferred.send_if_modified(|preferred| std::mem::replace(preferred, index) != index);
                    return Ok(link);
                }
                Ok(Some(Ok(found))) => lesser.push(found),
                Ok(Some(Err(error))) => errors.push(error),
                Ok(None) => break,
                Err(_) => {}
            }
            tries.extend(others.take().into_iter().flatten().map(|index| self.try_host(index, create)));
        }
        let misconfigured = errors.iter().find(|error| !matches!(error, Error::Unavailable(_)));
        match (lesser.into_iter().max_by_key(|(fitness, index, _)| (*fitness, usize::MAX - index)), misconfigured) {
            (Some((Fitness::Writable, _, link)), _) | (Some((.., link)), None) => Ok(link),
            (_, Some(error)) => Err(error.clone()),
            _ => Err(Error::Unavailable(errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; "))),
        }
    }

    async fn try_host(&self, index: usize, create: bool) -> Result<(Fitness, usize, Link<'static>)> {
        let (endpoint, label) = &self.endpoints[index];
        let connected = async {
            let mut link = endpoint.connect(create).await?;
            Ok((endpoint.fitness(&mut link).await?, index, link))
        };
        within(self.timeout.unwrap_or(PATIENCE), label, connected).await?
    }
}
