//! A value that tasks can wait on. Unlike tokio's `watch`, it wakes them in the same order every time.

use std::sync::Mutex;

use tokio::sync::Notify;

#[derive(Default)]
pub struct Flag<T> {
    value: Mutex<T>,
    changed: Notify,
}

impl<T: Copy> Flag<T> {
    pub fn get(&self) -> T {
        *self.value.lock().unwrap()
    }

    pub fn set(&self, value: T) {
        *self.value.lock().unwrap() = value;
        self.changed.notify_waiters();
    }

    pub async fn until(&self, wanted: impl Fn(T) -> bool) {
        while !wanted(self.get()) {
            self.changed.notified().await;
        }
    }
}
