//! An attempt's progress and stream. They gather here, and its worker commits them before the attempt's outcome.

use serde::Serialize;

use super::{Attempt, Core, attempt::block_on};
use crate::{
    error::Error,
    journal::{Json, Remarks},
};

/// An attempt that has this much waiting to be committed waits too.
pub(crate) const FULL_BYTES: usize = 32 * 1024;

impl Core {
    pub async fn stream(&self, item: String) -> Result<(), Error> {
        let (mut held, mut waiting) = (self.held.clone(), self.remarks.subscribe());
        // In a test nobody takes them.
        let has_room = |remarks: &Remarks| remarks.bytes() < FULL_BYTES || self.checkpoints.is_none();
        tokio::select! {
            biased;
            () = async { drop(held.wait_for(|held| !held).await) } => {
                return Err(Error::Conflict("the item was not streamed: this attempt no longer holds its step".into()));
            }
            () = async { drop(waiting.wait_for(has_room).await) } => {}
        }
        self.remarks.send_modify(|remarks| remarks.push(item));
        Ok(())
    }
}

impl<S> Attempt<S> {
    /// Replaces the run's progress: a value of up to 8 KiB, which anybody can [read](crate::Run::progress). It does not
    /// wait, and only the latest is stored, so call it freely. It also counts as a heartbeat.
    pub fn set_progress(&self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        Json::check_untyped("progress", value, self.core.format)?;
        let value = Remarks::progress(value)?;
        self.heartbeat();
        self.core.remarks.send_modify(|remarks| remarks.progress = Some(value));
        Ok(())
    }

    /// Appends an item of up to 64 KiB to the run's [stream](crate::Run::stream). Items are stored in batches, and all of
    /// them before the attempt's outcome. It waits only if the database is behind, and also counts as a heartbeat.
    ///
    /// ```
    /// # use durable_worker::{ActivityError, Attempt};
    /// async fn answer(attempt: Attempt, question: String) -> Result<(), ActivityError> {
    ///     for word in question.split(' ') {
    ///         attempt.stream(word).await?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn stream<T: Serialize + ?Sized>(
        &self,
        item: &T,
    ) -> impl Future<Output = Result<(), Error>> + Send + use<S, T> {
        let core = self.core.clone();
        let item = Json::check_untyped("stream's item", item, core.format).and_then(|()| Remarks::item(item));
        self.heartbeat();
        async move { core.stream(item?).await }
    }

    /// [`stream`](Self::stream), for a blocking activity.
    ///
    /// # Panics
    /// If it has to wait, and is called from async code.
    pub fn blocking_stream<T: Serialize + ?Sized>(&self, item: &T) -> Result<(), Error> {
        block_on(self.stream(item))
    }
}
