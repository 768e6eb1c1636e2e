//! What lies between a host and the database.

use std::time::Duration;

use durable_core::ambient::fraction;
use tokio::{task::yield_now, time::sleep};

use super::flag::Flag;

/// One host's way to the database.
#[derive(Default)]
pub struct Route {
    pub cut: Flag<Option<Cut>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Nothing gets through, and all that was sent arrives once it is mended.
    Silent,
    /// New connections fail at once.
    Refusing,
}

/// The chances of what can happen to any message. All are from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultRates {
    /// It takes a millisecond or so, and not just a few turns of the scheduler.
    pub slow: f64,
    /// It takes up to a fifth of a second.
    pub stalls: f64,
    /// Its connection breaks, before or after the server has acted on it. For a commit that is ten times as likely.
    pub breaks: f64,
}

impl Route {
    /// The journey of one message, either way.
    pub(super) async fn travel(&self, fault_rates: FaultRates) {
        match fraction() {
            luck if luck < fault_rates.stalls => sleep(Duration::from_millis(200).mul_f64(fraction())).await,
            luck if luck < fault_rates.slow => sleep(Duration::from_millis(1)).await,
            luck if luck > 0.8 => yield_now().await,
            _ => {}
        }
        self.cut.until(|cut| cut != Some(Cut::Silent)).await;
    }
}
