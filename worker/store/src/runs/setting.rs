//! One row of `durable_queue_settings`: something that every worker must know before it takes.

use durable_core::{ambient, journal::Priority};

use crate::{
    Result,
    db::{
        Batch, Columns, IfLocked,
        Kind::{Int, Name},
        QUEUE_SETTING_BY_NAME, QUEUE_SETTINGS, Sql, Tx, row,
    },
};

const COLUMNS: Columns = &[("kind", Name), ("name", Name), ("id", Int), ("posted_at", Int)];

pub(crate) struct QueueSetting {
    pub kind: String,
    pub name: String,
}

impl QueueSetting {
    /// Some run has had this priority.
    pub fn priority(priority: Priority) -> Self {
        Self { kind: "priority".into(), name: priority.to_string() }
    }

    fn select(&self, tx: &Tx<'_>) -> Sql {
        let from = tx.dialect.through(&QUEUE_SETTING_BY_NAME, "t");
        Sql::new(format!("SELECT id FROM {from} WHERE kind = ? AND name = ?")).bind(&*self.kind).bind(&*self.name)
    }

    pub async fn is_posted(&self, tx: &mut Tx<'_>) -> Result<bool> {
        let select = self.select(tx);
        Ok(!tx.fetch(select).await?.is_empty())
    }

    /// Returns false if it was posted already.
    pub async fn post(&self, tx: &mut Tx<'_>) -> Result<bool> {
        // On MySQL an insert would wait for whoever has the row locked.
        if self.is_posted(tx).await? {
            return Ok(false);
        }
        let queue_setting =
            Batch::new(COLUMNS, [row![&*self.kind, &*self.name, 1 + (ambient::random_id() >> 24), tx.now]]);
        let inserts = tx.dialect.inserts_of_new(&QUEUE_SETTINGS, queue_setting);
        tx.execute_all(inserts).await.map(|()| true)
    }

    /// Locks its row, unless another transaction has.
    pub async fn try_lock(&self, tx: &mut Tx<'_>) -> Result<bool> {
        let select = self.select(tx).text(tx.dialect.lock(IfLocked::Skip));
        Ok(!tx.fetch(select).await?.is_empty())
    }
}
