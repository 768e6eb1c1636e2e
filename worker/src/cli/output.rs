//! Writing results and errors. A closed pipe ends the command quietly, and users' text cannot drive the terminal.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use crate::error::Error;

pub(super) fn print(text: impl Display) -> Result<(), Error> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => written.map_err(|error| Error::Internal(format!("cannot write the output: {error}"))),
    }
}

pub(super) fn line(text: impl Display) -> Result<(), Error> {
    print(format_args!("{text}\n"))
}

pub(super) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what commands print is all JSON can hold")
}

/// Prints an error as one line, and gives its exit code.
pub fn report(error: &Error) -> ExitCode {
    writeln!(io::stderr(), "error: {}", plain(&error.to_string(), usize::MAX)).ok();
    error.exit_code().into()
}

/// Text on one line with its control characters escaped, cut to about `width` characters.
pub(super) fn plain(text: &str, width: usize) -> String {
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == width => return shown + "…",
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Rows in columns, the first being the header.
pub(super) fn table<const N: usize>(rows: &[[String; N]]) -> Result<(), Error> {
    let widths: [usize; N] = std::array::from_fn(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{:width$}", plain(cell, usize::MAX))).collect();
        line(cells.join("  ").trim_end())
    })
}
