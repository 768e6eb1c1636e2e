//! A workflow's progress, stream and labels. These are not steps: each is stored with the pass that first reaches it,
//! and a replay skips it. So adding or removing one changes no live run.

use serde::Serialize;

use super::{Context, Result};
use crate::journal::{Failure, Json, ProgressUpdate, check_label, check_label_count};

#[deny(missing_docs)]
impl Context {
    /// Replaces the run's progress: a value of up to 8 KiB, which anybody can read.
    ///
    /// ```
    /// # use durable_core::{Activity, Context, Result};
    /// # const RENDER: Activity<u32, ()> = Activity::new("render");
    /// async fn report(cx: Context, (customer, pages): (u64, u32)) -> Result<()> {
    ///     cx.set_label("customer", customer)?;
    ///     for page in 1..=pages {
    ///         cx.call(RENDER, &page).await?;
    ///         cx.set_progress(&(100 * page / pages))?;
    ///     }
    ///     cx.stream("all pages are rendered")
    /// }
    /// ```
    pub fn set_progress(&self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        Json::check_untyped("progress", value, self.format()).map_err(Failure::invalid)?;
        let value = ProgressUpdate::progress(value).map_err(Failure::invalid)?;
        self.report(0, |progress_update| progress_update.progress = Some(value));
        Ok(())
    }

    /// Appends an item of up to 64 KiB to the run's stream.
    pub fn stream(&self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        Json::check_untyped("stream's item", item, self.format()).map_err(Failure::invalid)?;
        let item = ProgressUpdate::item(item).map_err(Failure::invalid)?;
        let next = self.state.borrow().next_free_step();
        self.report(item.len(), |progress_update| {
            progress_update.push(item);
            progress_update.before.push(next);
        });
        Ok(())
    }

    /// Gives the run a label, in place of any that has this name. A workflow can set 32.
    pub fn set_label(&self, name: &str, value: impl ToString) -> Result<()> {
        let value = value.to_string();
        check_label(name, &value).map_err(Failure::invalid)?;
        {
            let names = &mut self.state.borrow_mut().label_names;
            check_label_count(names.len() + usize::from(!names.contains(name))).map_err(Failure::invalid)?;
            names.insert(name.into());
        }
        self.report(0, |progress_update| drop(progress_update.labels.insert(name.into(), value)));
        Ok(())
    }

    /// Adds a line that [`Log::lines_of`](crate::journal::Log::lines_of) has given to the run's log.
    #[doc(hidden)]
    pub fn log(&self, line: String) {
        let now = self.state.borrow().now;
        self.report(0, |progress_update| progress_update.log.push(now, line));
    }

    fn report(&self, bytes: usize, add: impl FnOnce(&mut ProgressUpdate)) {
        let state = &mut *self.state.borrow_mut();
        if !state.replaying && state.fault.is_none() {
            state.count_decided(bytes);
            add(&mut state.progress_update);
        }
    }
}
