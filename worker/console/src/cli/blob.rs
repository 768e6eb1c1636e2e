//! `durable blob` stores or fetches a value that is too large for a journal.

use std::path::PathBuf;

use durable_core::{
    error::Error,
    journal::{Blob, BlobId},
};
use durable_operator::Operator;
use tokio::{fs::File, io};

use super::output::{json, line};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Store up to 256 MiB, and print a reference to pass through a workflow
    Put {
        /// The file [default: stdin]
        file: Option<PathBuf>,
        /// The id of the run that it is deleted with, which may be started afterwards
        #[arg(long, value_name = "ID", env = "DURABLE_RUN_ID")]
        run: String,
    },
    /// Write a blob to stdout
    Get {
        /// Its reference, or its id
        blob: BlobId,
    },
}

pub(super) async fn run(command: Command, url: &str) -> Result<(), Error> {
    let operator = Operator::connect(url).await?;
    match command {
        Command::Get { blob } => operator.client.read_blob(&operator.client.find_blob(blob).await?, io::stdout()).await,
        Command::Put { file, run } => {
            let Some(path) = file.filter(|path| path != "-") else {
                return line(json(&operator.client.put_blob(&run, io::stdin()).await?));
            };
            let unreadable = |error| Error::Invalid(format!("cannot read {}: {error}", path.display()));
            let file = File::open(&path).await.map_err(unreadable)?;
            Blob::check_size(file.metadata().await.map_err(unreadable)?.len())?;
            line(json(&operator.client.put_blob(&run, file).await?))
        }
    }
}
