//! The simulated network between a host and the database.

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
    /// Nothing gets through, and all that was sent arrives once the cut is mended.
    Silent,
    /// New connections fail at once.
    Refusing,
}

/// The chance of each fault for any message on the network, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultRates {
    /// The chance that a message takes a millisecond or so, and not just a few turns of the scheduler.
    pub slow: f64,
    /// The chance that a message takes up to a fifth of a second.
    pub stalls: f64,
    /// The chance that the connection breaks, before or after the server has acted. For a commit it is ten times this.
    pub breaks: f64,
}

impl Route {
    /// Waits for as long as one message takes to travel, in either direction.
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
