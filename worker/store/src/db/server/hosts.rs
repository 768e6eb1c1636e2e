//! Picks the best of a URL's hosts for each new connection. When the pick changes, the older connections fail.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use durable_core::error::Error;
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::{
    Result,
    db::{
        address::{Host, Pem, ServerUrl},
        connection::{DbConnection, within},
    },
};

/// How long the last host in use is tried alone, before the others are tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);
/// How long to wait for a silent host, before accepting a worse one.
const MAX_WAIT: Duration = Duration::from_secs(3);

/// How suitable a server is, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fitness {
    ReadOnly,
    /// The server accepts writes, but the sessions are not on it.
    Writable,
    /// The server is the best, unless another has been promoted in its place.
    Primary,
    Best,
}

/// Which cluster a PostgreSQL primary belongs to, and a number that each promotion there raises.
#[derive(Clone, Copy, Default)]
pub(crate) struct Timeline {
    pub cluster: i64,
    pub number: u32,
}

impl Timeline {
    fn is_behind(self, other: Self) -> bool {
        self.cluster == other.cluster && self.number < other.number
    }
}

/// One host of a URL.
pub(crate) trait Endpoint: Sized + Send + Sync {
    fn new(url: &ServerUrl, host: &Host, label: Arc<str>, pem: &Pem) -> Result<Self>;

    fn connect(&self, create: bool) -> impl Future<Output = Result<DbConnection<'static>>> + Send;

    fn fitness(
        &self,
        conn: &mut DbConnection<'static>,
    ) -> impl Future<Output = Result<(Fitness, Option<Timeline>)>> + Send;
}

struct Found {
    fitness: Fitness,
    timeline: Option<Timeline>,
    index: usize,
    conn: DbConnection<'static>,
}

#[derive(Default)]
struct Primaries {
    latest: Timeline,
    /// A host that accepted writes when last checked, although its timeline is behind `latest`.
    former: Option<Arc<str>>,
}

pub(crate) struct Hosts<E> {
    pub label: Arc<str>,
    pub endpoints: Vec<(E, Arc<str>)>,
    /// The index of the host that was last found best.
    pub preferred: watch::Sender<usize>,
    primaries: Mutex<Primaries>,
    timeout: Option<Duration>,
}

impl<E: Endpoint> Hosts<E> {
    /// Returns the hosts for work and for sessions. Equal URLs share one value, so each learns of the other's
    /// failovers.
    pub fn pair(work: &ServerUrl, direct: &ServerUrl) -> Result<(Arc<Self>, Arc<Self>)> {
        let hosts = Arc::new(Self::new(work)?);
        Ok((hosts.clone(), if work == direct { hosts } else { Self::new(direct)?.into() }))
    }

    fn new(url: &ServerUrl) -> Result<Self> {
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
            primaries: Default::default(),
            timeout: url.connect_timeout,
        })
    }

    pub fn is_list(&self) -> bool {
        self.endpoints.len() > 1
    }

    #[cfg(feature = "postgres")]
    pub fn former_primary(&self) -> Option<Arc<str>> {
        self.primaries().former.clone()
    }

    /// Connects to the best host that answers. Among equals that is the primary in use, or else the first that is
    /// listed.
    pub async fn connect(&self, create: bool) -> Result<DbConnection<'static>> {
        if let [(only, label)] = &self.endpoints[..] {
            return within(self.timeout.unwrap_or(Duration::MAX), label, only.connect(create)).await?;
        }
        let preferred = *self.preferred.borrow();
        let (mut found, mut errors) = self.survey(preferred, create).await;
        errors.extend(self.drop_former_primaries(&mut found));
        let in_use = |it: &Found| it.fitness == Fitness::Primary && it.index == preferred;
        let best = found.into_iter().max_by_key(|it| (it.fitness, in_use(it), usize::MAX - it.index));
        match (best, errors.iter().find(|error| !matches!(error, Error::Unavailable(_)))) {
            (Some(best), _) if best.fitness >= Fitness::Primary => Ok(self.prefer(best)),
            (Some(Found { fitness: Fitness::Writable, conn, .. }), _) | (Some(Found { conn, .. }), None) => Ok(conn),
            (_, Some(misconfigured)) => Err(misconfigured.clone()),
            _ => Err(Error::Unavailable(errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; "))),
        }
    }

    /// Tries the hosts. Once a primary has answered, the others get twice as long as it took, to show a later timeline.
    async fn survey(&self, first: usize, create: bool) -> (Vec<Found>, Vec<Error>) {
        let (began, mut tries) = (Instant::now(), FuturesUnordered::from_iter([self.try_host(first, create)]));
        let mut others = Some((0..self.endpoints.len()).filter(|&index| index != first));
        let (mut found, mut errors, mut enough) = (Vec::new(), Vec::new(), None);
        loop {
            match timeout_at(enough.unwrap_or(Instant::now() + HEAD_START), tries.next()).await {
                Ok(Some(Ok(best @ Found { fitness: Fitness::Best, .. }))) => return (vec![best], errors),
                Ok(Some(Ok(one))) => {
                    if one.timeline.is_some_and(|timeline| !timeline.is_behind(self.primaries().latest)) {
                        enough.get_or_insert(Instant::now() + HEAD_START.max(began.elapsed() * 2));
                    }
                    found.push(one);
                }
                Ok(Some(Err(error))) => errors.push(error),
                Err(_) if enough.is_none() => {}
                Ok(None) | Err(_) => return (found, errors),
            }
            tries.extend(others.take().into_iter().flatten().map(|index| self.try_host(index, create)));
        }
    }

    async fn try_host(&self, index: usize, create: bool) -> Result<Found> {
        let (endpoint, label) = &self.endpoints[index];
        let connected = async {
            let mut conn = endpoint.connect(create).await?;
            let (fitness, timeline) = endpoint.fitness(&mut conn).await?;
            Ok(Found { fitness, timeline, index, conn })
        };
        within(self.timeout.unwrap_or(MAX_WAIT), label, connected).await?
    }

    /// Removes former primaries from `found`. The latest timeline is remembered, so a former primary stays unused even
    /// while its successor is down.
    fn drop_former_primaries(&self, found: &mut Vec<Found>) -> Option<Error> {
        let mut known = self.primaries();
        for timeline in found.iter().filter_map(|it| it.timeline) {
            if !timeline.is_behind(known.latest) {
                known.latest = timeline;
            }
        }
        let is_former = |it: &mut Found| it.timeline.is_some_and(|timeline| timeline.is_behind(known.latest));
        let former = found.extract_if(.., is_former).last().map(|it| self.endpoints[it.index].1.clone());
        known.former = former;
        let label = known.former.as_ref()?;
        Some(Error::Unavailable(format!(
            "{label} is a former primary, and is not used: start the one that replaced it"
        )))
    }

    fn prefer(&self, Found { index, mut conn, .. }: Found) -> DbConnection<'static> {
        let was_in_use = self.preferred.receiver_count() > 0;
        if self.preferred.send_if_modified(|preferred| std::mem::replace(preferred, index) != index) && was_in_use {
            tracing::warn!("the database is now {}", self.endpoints[index].1);
        }
        conn.picked = Some((self.preferred.subscribe(), index));
        conn
    }

    fn primaries(&self) -> MutexGuard<'_, Primaries> {
        self.primaries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
