//! The connections that are not in use. A server allows only so many, so a store at rest keeps just one.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

use super::{backend::Access, connection::DbConnection};

const MAX_IDLE: Duration = Duration::from_secs(60);
/// How long spare connections are kept after they were last needed.
const KEEP_SPARES: Duration = Duration::from_secs(10);

pub(super) struct Idle {
    state: Mutex<State>,
    returned: Notify,
    on_server: bool,
}

struct State {
    conns: Vec<(DbConnection<'static>, Instant)>,
    needed_spares: Instant,
    /// The access that the last connection was requested for.
    latest: Access,
    /// How long the last connection took to open.
    opening: Duration,
}

impl Idle {
    pub fn new(on_server: bool) -> Self {
        let (needed_spares, opening) = (Instant::now(), Duration::ZERO);
        let state = State { conns: Vec::new(), needed_spares, latest: Access::Read, opening };
        Self { state: state.into(), returned: Notify::new(), on_server }
    }

    /// Returns an idle connection, or `None` if the caller should open one. Polls that happen to overlap do not justify
    /// a second connection. So a caller that reads, or is behind a reader, first waits for as long as opening would
    /// take.
    pub async fn take(&self, access: Access, in_use: usize) -> Option<DbConnection<'static>> {
        let returned = self.returned.notified();
        let max_wait = {
            let mut state = self.state();
            state.conns.retain(|(_, since)| since.elapsed() < MAX_IDLE);
            let both = [std::mem::replace(&mut state.latest, access), access];
            let can_share = self.on_server && in_use == 1 && both.contains(&Access::Read);
            if in_use > 0 && !can_share {
                state.needed_spares = Instant::now();
            }
            if !can_share || !state.conns.is_empty() {
                return state.conns.pop().map(|(conn, _)| conn);
            }
            state.opening
        };
        timeout(max_wait, returned).await.ok();
        let mut state = self.state();
        if state.conns.is_empty() {
            state.needed_spares = Instant::now();
        }
        state.conns.pop().map(|(conn, _)| conn)
    }

    pub fn opened_in(&self, time: Duration) {
        self.state().opening = time;
    }

    pub fn put(&self, conn: DbConnection<'static>) {
        let mut state = self.state();
        if self.on_server && state.needed_spares.elapsed() > KEEP_SPARES {
            state.conns.clear();
        }
        state.conns.push((conn, Instant::now()));
        self.returned.notify_waiters();
    }

    pub fn close_all(&self) {
        self.state().conns.clear();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
