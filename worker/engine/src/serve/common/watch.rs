//! Lets one loop wait for a condition on state that other parts own. Code that changes such state must call `notify`.

use std::rc::Rc;

use tokio::sync::Notify;

#[derive(Clone, Default)]
pub struct Watch(Rc<Notify>);

impl Watch {
    pub fn notify(&self) {
        self.0.notify_waiters();
    }

    pub async fn when<T>(&self, ready: impl Fn() -> Option<T>) -> T {
        loop {
            if let Some(value) = ready() {
                return value;
            }
            self.0.notified().await;
        }
    }

    pub async fn until(&self, ready: impl Fn() -> bool) {
        self.when(|| ready().then_some(())).await;
    }
}
