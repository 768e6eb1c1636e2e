//! A call that has no key of its own leaves a receipt with its effect. If its reply is lost and it is sent again, it finds
//! that, and does nothing more.

use crate::{
    ambient,
    journal::{RunKey, Timestamp, millis},
    store::{
        Result,
        db::{Batch, Columns, IfLocked, Kind::Key, RECEIPT_BY_ID, RECEIPTS, Sql, Tx, row},
    },
};

const COLUMNS: Columns = &[("id", Key)];
/// Far longer than a client goes on trying.
const KEPT_MS: i64 = 3_600_000;
const TIDY_EVERY: i64 = 32;

/// Made once for a call, however often that is sent. Like a run's key, it is in order of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Receipt(RunKey);

impl Receipt {
    pub fn new() -> Self {
        Self(RunKey::generate())
    }

    pub(in crate::store) async fn exists(self, tx: &mut Tx<'_>) -> Result<bool> {
        let select = tx.dialect.select("t.id", self.batch(), &RECEIPT_BY_ID);
        Ok(!tx.fetch(select).await?.is_empty())
    }

    pub(in crate::store) async fn write(self, tx: &mut Tx<'_>) -> Result<()> {
        let mut writes = tx.dialect.inserts_of_new(&RECEIPTS, self.batch());
        if ambient::random_id() % TIDY_EVERY == 0 {
            let now = tx.now.0.min(millis(ambient::time_of_day()));
            let from = tx.dialect.through(&RECEIPT_BY_ID, "t");
            let old = Sql::new(format!("SELECT id FROM {from} WHERE id < ? ORDER BY id LIMIT {}", TIDY_EVERY * 8));
            let old = old.bind(RunKey::first_at(Timestamp(now - KEPT_MS))).text(tx.dialect.lock(IfLocked::Skip));
            let old = tx.map(old, |row| Ok(row![row.get::<RunKey>()?])).await?;
            writes.extend(tx.dialect.deletes(&RECEIPT_BY_ID, Batch::new(COLUMNS, old)));
        }
        tx.execute_all(writes).await
    }

    fn batch(self) -> Batch {
        Batch::new(COLUMNS, [row![self.0]])
    }
}
