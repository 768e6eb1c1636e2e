//! One simulated connection, with both of its ends.

use std::{future::pending, io, sync::Arc, time::Duration};

use durable_core::ambient::fraction;
use futures_util::future::BoxFuture;
use tokio::{
    sync::{mpsc, oneshot},
    time::{sleep, timeout},
};

use super::{
    BEGIN_UNSYNCED, Peer,
    flag::Flag,
    network::Cut,
    server::{Kind, Transaction},
};
use crate::db::{
    backend::SessionId,
    driver::{Driver, Output},
    sql::Sql,
};

/// How long a server lets a transaction sit idle, and a statement wait for a lock, unless the lease is shorter.
const IDLE_IN_TRANSACTION: Duration = Duration::from_secs(5);
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) enum Request {
    Run(Sql),
    Lock(SessionId),
    Ping,
}

type Reply = oneshot::Sender<sqlx::Result<Output>>;

/// The client's end of a connection.
pub(super) struct Connection {
    calls: mpsc::UnboundedSender<(Request, Reply)>,
    wire: Arc<Wire>,
}

/// The state of a connection that both ends share, and that a fault can break.
pub struct Wire {
    pub owner: Arc<str>,
    /// The session whose lock this connection holds.
    pub session: Flag<Option<SessionId>>,
    broken: Flag<Option<Break>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    /// Both ends learn of the break.
    Reset,
    /// Only the client learns of the break. The server keeps its locks until the connection has been idle for too long.
    HalfOpen,
    /// Only the server learns of the break. It frees its locks, and the client waits for an answer.
    Unnoticed,
}

impl Wire {
    pub fn is_broken(&self) -> bool {
        self.broken.get().is_some()
    }

    /// Breaks the connection. Only a half-open connection can break a second time, as the server may still close it.
    pub fn break_off(&self, how: Break) {
        if self.broken.get().is_none_or(|earlier| earlier == Break::HalfOpen) {
            self.broken.set(Some(how));
        }
    }
}

fn failure(kind: io::ErrorKind) -> sqlx::Error {
    io::Error::from(kind).into()
}

impl Connection {
    pub async fn open(peer: &Peer) -> sqlx::Result<Self> {
        peer.route.travel(peer.server.fault_rates.get()).await;
        let wire = Arc::new(Wire { owner: peer.name.clone(), session: Flag::default(), broken: Flag::default() });
        if peer.route.cut.get() == Some(Cut::Refusing) || !peer.server.accept(&wire) {
            return Err(failure(io::ErrorKind::ConnectionRefused));
        }
        let (calls, incoming) = mpsc::unbounded_channel();
        tokio::spawn(Backend { peer: peer.clone(), wire: wire.clone(), incoming, owed: None, tx: None }.run());
        Ok(Self { calls, wire })
    }

    pub async fn call(&self, request: Request) -> sqlx::Result<Output> {
        let (reply, answer) = oneshot::channel();
        let exchange = async {
            self.calls.send((request, reply)).ok()?;
            answer.await.ok()
        };
        let answer = tokio::select! {
            biased;
            () = self.wire.broken.until(|how| how == Some(Break::HalfOpen)) => None,
            answer = exchange => answer,
        };
        answer.unwrap_or_else(|| Err(failure(io::ErrorKind::ConnectionReset)))
    }
}

impl Driver for Connection {
    fn run(&mut self, sql: Sql, _: bool) -> BoxFuture<'_, sqlx::Result<Output>> {
        Box::pin(self.call(Request::Run(sql)))
    }

    fn script(&mut self, text: String) -> BoxFuture<'_, sqlx::Result<Output>> {
        self.run(Sql::new(text), false)
    }
}

/// The server's end of a connection.
struct Backend {
    peer: Peer,
    wire: Arc<Wire>,
    incoming: mpsc::UnboundedReceiver<(Request, Reply)>,
    /// The reply that the client is waiting for. The client waits for as long as this is kept.
    owed: Option<Reply>,
    tx: Option<Transaction>,
}

impl Backend {
    async fn run(mut self) {
        let wire = self.wire.clone();
        tokio::select! {
            biased;
            () = wire.broken.until(|how| matches!(how, Some(Break::Reset | Break::Unnoticed))) => {}
            _ = self.converse() => {}
        }
        self.tx = None;
        if let Some(session) = wire.session.get() {
            tracing::info!("the database frees the lock of {}", wire.owner);
            self.peer.server.unlock(session);
            wire.session.set(None);
        }
        while wire.broken.get() == Some(Break::Unnoticed)
            && let Some((_, reply)) = self.incoming.recv().await
        {
            self.owed = Some(reply);
        }
        self.peer.route.travel(self.peer.server.fault_rates.get()).await;
    }

    /// Answers requests until the server closes the connection.
    async fn converse(&mut self) -> Option<()> {
        let (server, route) = (self.peer.server.clone(), self.peer.route.clone());
        let mut answer = None;
        loop {
            let (fault_rates, idle_limit) = (server.fault_rates.get(), self.idle_limit());
            let next = async {
                if let Some(answer) = answer.take() {
                    route.travel(fault_rates).await;
                    self.owed.take().map(|reply| reply.send(answer));
                }
                let request = self.incoming.recv().await.map(|(request, reply)| {
                    self.owed = Some(reply);
                    request
                });
                route.travel(fault_rates).await;
                if request.is_none() && self.wire.broken.get() == Some(Break::HalfOpen) {
                    pending::<()>().await;
                }
                request
            };
            let request = match idle_limit {
                Some(limit) => timeout(limit, next).await.ok()??,
                None => next.await?,
            };
            answer = Some(self.answer_or_break(request).await?);
        }
    }

    fn idle_limit(&self) -> Option<Duration> {
        match (&self.tx, self.wire.session.get()) {
            _ if self.peer.server.kind == Kind::File => None,
            (Some(_), _) => Some(IDLE_IN_TRANSACTION.min(self.peer.lease)),
            (None, session) => session.map(|_| self.peer.lease),
        }
    }

    async fn answer_or_break(&mut self, request: Request) -> Option<sqlx::Result<Output>> {
        let commits = matches!(&request, Request::Run(sql) if sql.text == "COMMIT");
        if fraction() >= self.peer.server.fault_rates.get().breaks * if commits { 10.0 } else { 1.0 } {
            return Some(self.answer(request).await);
        }
        let (owner, what, luck) = (self.wire.owner.clone(), if commits { "commit" } else { "statement" }, fraction());
        if luck < 0.3 {
            tracing::info!("FAULT: a {what} of {owner} is lost on its way");
            return None;
        } else if luck < 0.6 {
            tracing::info!("FAULT: {owner} loses its connection, and the database is still working on its {what}");
            self.owed = None;
            sleep(Duration::from_millis(600).mul_f64(fraction())).await;
        } else {
            tracing::info!("FAULT: the reply to a {what} of {owner} is lost");
        }
        self.answer(request).await.ok();
        // A client that is still waiting learns of the break late.
        sleep(Duration::from_millis(600).mul_f64(fraction().powi(2))).await;
        None
    }

    async fn answer(&mut self, request: Request) -> sqlx::Result<Output> {
        let server = &self.peer.server;
        match request {
            Request::Ping => Ok(Output::default()),
            Request::Lock(session) => {
                let locked = server.lock(session);
                self.wire.session.set(locked.then_some(session));
                Ok(Output { changed: locked.into(), ..Output::default() })
            }
            Request::Run(sql) => {
                if sql.text.starts_with("BEGIN") {
                    let max_wait =
                        if server.kind == Kind::File { Duration::MAX } else { LOCK_TIMEOUT.min(self.peer.lease) };
                    let beginning = server.begin(self.wire.owner.clone(), !sql.text.starts_with(BEGIN_UNSYNCED));
                    self.tx = Some(timeout(max_wait, beginning).await.map_err(|_| failure(io::ErrorKind::TimedOut))?);
                }
                server.execute(&mut self.tx, &sql)
            }
        }
    }
}
