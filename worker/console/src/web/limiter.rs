//! Accepts connections up to a bound. At the bound the one that has been idle longest is closed, so that clients who
//! only sit there keep nobody out.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Notify, OwnedSemaphorePermit, watch},
    task::yield_now,
    time::sleep,
};

/// A connection has this long to say what it wants, so that a crowd which has just come in does not push itself out.
const LEAST_IDLE: Duration = Duration::from_millis(50);

/// A listener with a bound on its connections.
pub struct ConnectionLimiter {
    listener: TcpListener,
    capacity: usize,
    room: Arc<Room>,
}

struct Room {
    /// The seats that can be taken back, by when each fell idle.
    idle: Mutex<BTreeMap<(Instant, u64), Arc<Notify>>>,
    /// How many seats there have been, and how many there are.
    slots: watch::Sender<(u64, usize)>,
}

/// One connection's place. It starts out idle.
pub struct ConnectionSlot {
    number: u64,
    idle_since: Mutex<Option<Instant>>,
    evicted: Arc<Notify>,
    room: Arc<Room>,
    /// What the connection counts against instead, once it has given this up.
    instead: OnceLock<OwnedSemaphorePermit>,
}

impl ConnectionLimiter {
    /// At most `capacity` connections are served at once.
    pub fn new(listener: TcpListener, capacity: usize) -> Self {
        Self { listener, capacity, room: Arc::new(Room { idle: Mutex::default(), slots: watch::Sender::default() }) }
    }

    /// The next connection. It waits only while every seat is busy.
    pub async fn admit(&self) -> (TcpStream, ConnectionSlot) {
        let stream = loop {
            match self.listener.accept().await {
                Ok((stream, _)) => break stream,
                // Probably out of descriptors.
                Err(_) => self.make_room().await,
            }
        };
        while self.room.slots.borrow().1 >= self.capacity {
            self.make_room().await;
        }
        self.room.slots.send_modify(|(ever, now)| (*ever, *now) = (*ever + 1, *now + 1));
        let (number, room) = (self.room.slots.borrow().0, self.room.clone());
        let slot = ConnectionSlot {
            number,
            idle_since: Mutex::default(),
            evicted: Arc::default(),
            room,
            instead: OnceLock::new(),
        };
        slot.set_busy(false);
        (stream, slot)
    }

    /// Stops listening, and waits for every connection to end.
    pub async fn close(self) {
        drop(self.listener);
        self.room.slots.subscribe().wait_for(|(_, slots)| *slots == 0).await.ok();
    }

    async fn make_room(&self) {
        let mut slots = self.room.slots.subscribe();
        if let Some(longest) = self.room.idle().first_entry().filter(|it| it.key().0.elapsed() >= LEAST_IDLE) {
            longest.remove().notify_one();
        }
        tokio::select! {
            _ = slots.changed() => {}
            () = sleep(LEAST_IDLE / 4) => {}
        }
    }
}

impl Room {
    fn idle(&self) -> MutexGuard<'_, BTreeMap<(Instant, u64), Arc<Notify>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConnectionSlot {
    /// A connection is busy while it waits for the server, and idle while the server waits for it.
    pub fn set_busy(&self, busy: bool) {
        let (mut since, mut idle) = (self.idle_since(), self.room.idle());
        since.and_then(|since| idle.remove(&(since, self.number)));
        *since = (!busy && self.instead.get().is_none()).then(Instant::now);
        idle.extend(since.map(|since| ((since, self.number), self.evicted.clone())));
    }

    /// For a connection that carries one long answer, and then closes. It is never evicted.
    pub fn give_up_for(&self, permit: OwnedSemaphorePermit) {
        if self.instead.set(permit).is_ok() {
            self.leave();
        }
    }

    fn leave(&self) {
        self.set_busy(true);
        self.room.slots.send_modify(|(_, slots)| *slots -= 1);
    }

    fn idle_since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.idle_since.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it has been asked for, and has been idle ever since.
    fn is_forfeit(&self) -> bool {
        self.idle_since().is_some_and(|since| !self.room.idle().contains_key(&(since, self.number)))
    }

    /// Runs a conversation until it ends, or its seat is needed.
    pub async fn until_evicted(&self, conversation: impl Future) {
        let evicted = async {
            loop {
                self.evicted.notified().await;
                // A busy server may not yet have read a request that came long ago.
                yield_now().await;
                if self.is_forfeit() {
                    return;
                }
            }
        };
        tokio::select! {
            biased;
            _ = conversation => {}
            () = evicted => {}
        }
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        if self.instead.get().is_none() {
            self.leave();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a conversation is let finish, if its seat was asked for and it has since been busy or idle like this.
    async fn is_spared(since: &[bool]) -> bool {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let limiter = ConnectionLimiter::new(listener, 1);
        let (_stream, slot) = limiter.admit().await;
        while !limiter.room.idle().is_empty() {
            limiter.make_room().await;
        }
        for &busy in since {
            slot.set_busy(busy);
        }
        let mut turns = 0;
        let conversation = async {
            while turns < 10 {
                yield_now().await;
                turns += 1;
            }
        };
        slot.until_evicted(conversation).await;
        turns == 10
    }

    #[tokio::test]
    async fn a_request_that_comes_as_its_slot_is_asked_for_is_answered() {
        assert_eq!(
            [is_spared(&[]).await, is_spared(&[true]).await, is_spared(&[true, false]).await],
            [false, true, true]
        );
    }
}
