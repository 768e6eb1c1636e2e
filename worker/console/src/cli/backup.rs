//! `durable backup` copies a SQLite database while it is in use.

use std::{fs::File, path::PathBuf};

use durable_core::error::Error;
use durable_operator::Operator;

use super::output::note;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write the copy; it must not exist
    file: PathBuf,
}

/// Writes the backup to a temporary file, which gets its final name only once it is whole and synced.
pub(super) async fn run(Args { file }: Args, url: &str) -> Result<(), Error> {
    let (operator, shown) = (Operator::connect(url).await?, file.display());
    let exists = || Error::Conflict(format!("{shown} exists already: name a new file"));
    let unwritable = |error| Error::Config(format!("cannot write {shown}: {error}: name a file in a writable folder"));
    if file.symlink_metadata().is_ok() {
        return Err(exists());
    }
    let whole = std::path::absolute(&file).map_err(unwritable)?;
    let folder = whole.parent().unwrap_or(&whole);
    let partial = tempfile::Builder::new().prefix(".durable-backup-").tempfile_in(folder).map_err(unwritable)?;
    operator.back_up(partial.path()).await?;
    partial.as_file().sync_all().map_err(unwritable)?;
    partial
        .persist_noclobber(&whole)
        .map_err(|failed| if whole.exists() { exists() } else { unwritable(failed.error) })?;
    File::open(folder).and_then(|folder| folder.sync_all()).map_err(unwritable)?;
    note(&format!("Wrote {shown}."));
    Ok(())
}
