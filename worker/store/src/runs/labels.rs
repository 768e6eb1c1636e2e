//! The rows of `durable_labels`.

use std::collections::{BTreeMap, BTreeSet};

use durable_core::{
    journal::{Labels, RunKey, Unread},
    rules::{NewRun, Writes},
};

use super::FORMER_ID;
use crate::{
    Result,
    db::{
        Batch, Columns,
        Kind::{Key, Name},
        LABEL_BY_RUN, LABELS, Sql, Store, Tx, row,
    },
};

const COLUMNS: Columns = &[("run_key", Key), ("name", Name), ("value", Name)];

/// As many as a start and a workflow can give one run.
const MOST_INHERITED: usize = 64;

pub(super) type NewLabels = BTreeMap<(RunKey, String), String>;

/// Returns the statements that add labels. The runs must have no labels of these names.
pub(super) fn inserts(tx: &Tx<'_>, labels: NewLabels) -> Vec<Sql> {
    let rows = labels.into_iter().map(|((run, name), value)| row![run, name, value]);
    tx.dialect.inserts(&LABELS, Batch::new(COLUMNS, rows))
}

/// Sets labels, replacing any of the same names. The runs must be locked.
pub(super) async fn replace(tx: &mut Tx<'_>, labels: NewLabels) -> Result<()> {
    remove(tx, labels.keys().map(|(run, name)| (*run, &**name)).collect()).await?;
    let inserts = inserts(tx, labels);
    tx.execute_all(inserts).await
}

/// Removes labels. The runs must be locked.
pub(super) async fn remove(tx: &mut Tx<'_>, names: Vec<(RunKey, &str)>) -> Result<()> {
    let names = Batch::new(&COLUMNS[..2], names.into_iter().map(|(run, name)| row![run, name]));
    let deletes = tx.dialect.deletes(&LABEL_BY_RUN, names);
    tx.execute_all(deletes).await
}

/// Gives new children the labels that their parents will have once `writes` are stored, except the engine's own.
pub(super) async fn inherit(tx: &mut Tx<'_>, writes: &Writes, children: &mut [NewRun]) -> Result<()> {
    let parents = BTreeSet::from_iter(children.iter().filter_map(|child| Some(child.parent?.key)));
    let mut labels = labels_of(tx, parents).await?;
    let given = writes.labels.iter().map(|((run, name), value)| (run, name, value));
    let set = writes.progress_updates.iter().flat_map(|(run, _, it)| it.labels.iter().map(move |(n, v)| (run, n, v)));
    for (run, name, value) in given.chain(set) {
        labels.entry(*run).or_default().insert(name.clone(), value.clone());
    }
    for child in children {
        let own = child.parent.and_then(|parent| labels.get(&parent.key)).into_iter().flatten();
        let own = own.filter(|(name, _)| ![FORMER_ID, Unread::LABEL.0].contains(&name.as_str()));
        child.labels = own.take(MOST_INHERITED).map(|(name, value)| (name.clone(), value.clone())).collect();
    }
    Ok(())
}

pub(crate) async fn labels_of(
    tx: &mut Tx<'_>,
    runs: impl IntoIterator<Item = RunKey>,
) -> Result<BTreeMap<RunKey, Labels>> {
    let mut labels = BTreeMap::<_, Labels>::new();
    for runs in Batch::new(&COLUMNS[..1], runs.into_iter().map(|run| row![run])).split() {
        let select = tx.dialect.select("t.run_key, t.name, t.value", runs, &LABEL_BY_RUN);
        for mut row in tx.fetch(select).await? {
            labels.entry(row.get()?).or_default().insert(row.get()?, row.get()?);
        }
    }
    Ok(labels)
}

impl Store {
    pub async fn labels(&self, run: RunKey) -> Result<Labels> {
        let mut tx = self.read().await?;
        let labels = labels_of(&mut tx, [run]).await?.remove(&run);
        tx.done(labels.unwrap_or_default()).await
    }
}
