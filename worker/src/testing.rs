//! Tests for your own workflows and activities, with no database and no waiting.
//!
//! ```
//! use std::time::Duration;
//! use durable_worker::{Activity, Context, Result, Signal, Workflow, testing::TestRun};
//!
//! const DAY: Duration = Duration::from_secs(86_400);
//! const REMIND: Activity<u32, ()> = Activity::new("remind");
//! const PAID: Signal<()> = Signal::new("paid");
//! const DUN: Workflow<(), u32> = Workflow::new("dun");
//!
//! async fn dun(cx: Context, (): ()) -> Result<u32> {
//!     let mut reminders = 0;
//!     while cx.timeout(7 * DAY, cx.receive(PAID)).await?.is_none() {
//!         reminders += 1;
//!         cx.call(REMIND, &reminders).await?;
//!     }
//!     Ok(reminders)
//! }
//!
//! let mut run = TestRun::new(DUN, dun, &());
//! run.mock(REMIND, |_| Ok(()));
//! run.advance(30 * DAY);
//! run.signal(PAID, &());
//! assert_eq!(run.result(), Ok(4));
//! assert_eq!(run.calls(REMIND), [1, 2, 3, 4]);
//! run.assert_replays();
//! ```

pub use durable_core::testing::TestRun;
pub use durable_engine::TestAttempt;
