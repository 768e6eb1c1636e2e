//! `durable init`

use std::{
    fs::File,
    io::{ErrorKind, Write},
};

use super::args::ConfigFile;
use crate::error::Error;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigFile,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let path = args.config.named();
    let (shown, written) =
        (path.display(), File::create_new(&path).and_then(|mut file| file.write_all(include_bytes!("init.toml"))));
    match written {
        Ok(()) => {
            eprintln!("Wrote {shown}. Run durable-supervisor, and beside it: durable start order --wait");
            Ok(())
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(Error::Conflict(format!("{shown} exists already: edit it, and run durable check")))
        }
        Err(error) => Err(Error::Config(format!("cannot write {shown}: {error}: pass another --config"))),
    }
}
