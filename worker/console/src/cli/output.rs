//! Writes results and errors. A closed pipe ends the command quietly, and users' text cannot control the terminal.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use durable_core::error::Error;

pub(super) fn print(text: impl Display) -> Result<(), Error> {
    let mut text = text.to_string();
    // JSON allows some terminal control characters unescaped in a string. They are escaped only for a terminal, so a
    // program gets them as they were written.
    if text.contains(|it| it != '\n' && drives_terminal(it)) && io::stdout().is_terminal() {
        let shown = |it: char| match it {
            '\r' => " ".into(),
            _ if drives_terminal(it) && !"\n\t".contains(it) => format!("\\u{:04x}", u32::from(it)),
            _ => it.to_string(),
        };
        text = text.chars().map(shown).collect();
    }
    match io::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => written.map_err(|error| Error::Internal(format!("cannot write the output: {error}"))),
    }
}

/// Prints a line of a result.
pub fn line(text: impl Display) -> Result<(), Error> {
    print(format_args!("{text}\n"))
}

/// Prints a line to stderr for the person at the terminal. The line is not part of the result.
pub(super) fn note(text: &str) {
    writeln!(io::stderr(), "{}", plain(text, usize::MAX)).ok();
}

pub(super) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what commands print is all JSON can hold")
}

/// Prints an error as one line, and gives its exit code.
pub fn report(error: &Error) -> ExitCode {
    // A failure's text begins with its kind, which is often `error`, and the word should not be printed twice.
    let text = plain(&error.to_string(), usize::MAX);
    writeln!(io::stderr(), "error: {}", text.strip_prefix("error: ").unwrap_or(&text)).ok();
    error.exit_code().into()
}

/// Returns the text on one line, with its control characters escaped, cut to about `width` characters.
pub(super) fn plain(text: &str, width: usize) -> String {
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == width => return shown + "…",
            _ if drives_terminal(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Whether a character is a control character, or changes the direction of the text around it.
fn drives_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Prints rows in aligned columns. The first row is the header.
pub(super) fn table<const N: usize>(rows: &[[String; N]]) -> Result<(), Error> {
    let widths: [usize; N] = std::array::from_fn(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{:width$}", plain(cell, usize::MAX))).collect();
        line(cells.join("  ").trim_end())
    })
}
