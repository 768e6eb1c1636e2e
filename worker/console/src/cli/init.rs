//! `durable init` writes a first `durable.toml` or a first program. It never overwrites a file.

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::Path,
};

use durable_core::error::Error;

use super::args::ConfigFile;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write a first app in this language [default: steps that are shell commands]
    #[arg(long)]
    language: Option<Language>,
    #[command(flatten)]
    config: ConfigFile,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    Php,
    Typescript,
    Rust,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    let path = args.config.named();
    let Some(language) = args.language else {
        write(&path, include_str!("init.toml"))?;
        eprintln!("Wrote {}. Run durable-supervisor, and beside it: durable start order --wait", path.display());
        return Ok(());
    };
    let (program, name, source) = match language {
        Language::Python => ("python", "app.py", include_str!("init.py")),
        Language::Php => ("php", "app.php", include_str!("init.php")),
        Language::Typescript => ("node --import tsx", "app.mts", include_str!("init.mts")),
        Language::Rust => return write_crate(&path.with_file_name("src/main.rs")),
    };
    let app = path.with_file_name(name);
    if let Some(taken) = [&path, &app].into_iter().find(|path| path.exists()) {
        return Err(exists(taken));
    }
    write(&app, source)?;
    write(&path, &format!("[apps.app]\nrun = \"{program} {name}\"\n"))?;
    let next = r#"Run durable dev, and beside it: durable start checkout '{"cents": 4900}' --wait"#;
    eprintln!("Wrote {} and {}. {next}", app.display(), path.display());
    Ok(())
}

/// A program in Rust is its own worker, so it needs no `durable.toml`.
fn write_crate(main: &Path) -> Result<(), Error> {
    if main.exists() {
        return Err(Error::Conflict(format!("{} exists already: run this in an empty folder", main.display())));
    }
    // If the folder cannot be created, the write fails too, and reports why.
    main.parent().map(std::fs::create_dir_all);
    write(main, include_str!("init_main.rs"))?;
    eprintln!("Wrote {}. Run cargo init, and add the crates durable-worker and serde, with derive", main.display());
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => exists(path),
        _ => Error::Config(format!("cannot write {}: {error}: pass another --config", path.display())),
    })
}

fn exists(path: &Path) -> Error {
    Error::Conflict(format!("{} exists already: edit it, and run durable check", path.display()))
}
