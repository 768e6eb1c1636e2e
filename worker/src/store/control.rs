//! Appending to a run from outside: signals, requests to cancel, and termination.

use super::{
    Result, Tx,
    dialect::IfLocked,
    edit::{Edit, Places},
    head::Head,
    schema::RUN_BY_ID,
    sql::Sql,
};
use crate::{
    error::Error,
    journal::{Event, MAX_EVENTS},
};

/// Waits for a run's lock.
pub(super) async fn lock_by_id(tx: &mut Tx<'_>, id: &str) -> Result<Option<Head>> {
    let (from, lock) = (tx.dialect.through(&RUN_BY_ID, "t"), tx.dialect.lock(IfLocked::Wait));
    let select = Sql::new(format!("SELECT {} FROM {from} WHERE id = ? {lock}", Head::select("t"))).bind(id);
    Ok(tx.map(select, Head::read).await?.pop())
}

/// The outer error spoils the transaction; the inner one is a refusal, and nothing was written.
///
/// An event that the journal holds already succeeds even if the run has since ended, so that a caller who lost the
/// reply can ask again.
pub(crate) async fn append_to(tx: &mut Tx<'_>, id: &str, event: Event) -> Result<Result<Head>> {
    let Some(head) = lock_by_id(tx, id).await? else { return Ok(Err(Error::UnknownRun(id.into()))) };
    let mut edit = Edit::new(tx.now, [head.clone()]);
    edit.look(tx, Places::default(), &[(head.key, &event)]).await?;
    if edit.holds(head.key, &event) {
        return Ok(Ok(head));
    }
    if let Err(refusal) = head.check_format().and(head.check_live()).and(check_room(&head, &event)) {
        return Ok(Err(refusal));
    }
    edit.deliver(head.key, event);
    edit.write(tx).await.map(|()| Ok(head))
}

fn check_room(head: &Head, event: &Event) -> Result<()> {
    if head.events() >= MAX_EVENTS && matches!(event, Event::SignalReceived { .. }) {
        let id = &head.id;
        return Err(Error::TooLarge(format!("run {id:?} has reached the limit of {MAX_EVENTS} events: terminate it")));
    }
    Ok(())
}
