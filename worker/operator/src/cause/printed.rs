//! Finds the error in what a command has printed: among its log lines, and with or without a traceback.

/// The beginnings of lines that follow an error and say nothing about it.
const NOISE: [&str; 8] = ["}", "#", "Node.js v", "(Use `node", "note: ", "Caused by:", "stack backtrace:", "Stack "];

/// An error, taken apart.
pub(super) struct ParsedError<'a> {
    pub class: Option<&'a str>,
    pub headline: &'a str,
    /// The underlying error, if the output names one.
    pub cause: Option<&'a str>,
    /// Other text that may hold a status code.
    pub details: Vec<&'a str>,
}

pub(super) fn read(stderr: &str) -> ParsedError<'_> {
    let lines = Vec::from_iter(stderr.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).map(bare));
    let is_indented = |at: usize| lines.get(at).is_some_and(|line| line.starts_with([' ', '\t']));
    let telling = (0..lines.len()).filter(|&at| !is_indented(at) && !NOISE.iter().any(|it| lines[at].starts_with(it)));
    let is_exception = |&at: &usize| {
        let touches_frames = is_indented(at.wrapping_sub(1)) || is_indented(at + 1) || lines[at].contains(" in /");
        split(lines[at]).0.is_some_and(|it| touches_frames || it.ends_with("Error") || it.ends_with("Exception"))
    };
    let has_frames = lines.iter().any(|line| is_frame(line));
    let exceptions = Vec::from_iter(telling.clone().filter(|at| has_frames && is_exception(at)));
    let at = exceptions.last().copied().or_else(|| telling.clone().next_back());
    let later = Vec::from_iter(lines.iter().skip(at.map_or(0, |at| at + 1)).copied().filter(|line| !is_frame(line)));
    let (class, headline) = split(at.map_or("", |at| lines[at]));
    let cause = later.iter().find_map(|line| Some(line.split_once("[cause]: ")?.1));
    let cause = cause.or_else(|| later.iter().copied().skip_while(|line| *line != "Caused by:").nth(1));
    let details = later.into_iter().chain(exceptions.into_iter().rev().map(|at| lines[at])).collect();
    // PHP puts the file and line after the message.
    ParsedError {
        class,
        headline: headline.rsplit_once(" in /").map_or(headline, |(message, _)| message),
        cause,
        details,
    }
}

/// Strips the margin of Python's exception groups, PHP's preamble and curl's progress meter from a line.
fn bare(line: &str) -> &str {
    let line = line.trim_start().strip_prefix("| ").unwrap_or(line);
    let line = line.split_once("Uncaught ").map(|(_, rest)| rest).or(line.strip_prefix("Next ")).unwrap_or(line);
    // Node puts brackets round an error that has no stack.
    let bracketed = line.strip_prefix('[').and_then(|rest| rest.trim_end_matches(" {").strip_suffix(']'));
    let line = bracketed.filter(|inside| inside.contains("Error: ")).unwrap_or(line);
    &line[line.find("curl: (").unwrap_or(0)..]
}

fn is_frame(line: &str) -> bool {
    let text = line.trim_start();
    let is_numbered = line.strip_prefix('#').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    is_numbered || text.len() < line.len() && (text.starts_with("at ") || text.starts_with("File \""))
}

/// Splits a line into the exception class that it begins with, less its module, and the rest.
fn split(line: &str) -> (Option<&str>, &str) {
    if let Some(end) = line.find(") ").filter(|_| line.starts_with("curl: (")) {
        return (Some(&line[..=end]), &line[end + 2..]);
    }
    let (before, rest) = line.split_once(": ").unwrap_or((line.trim_end_matches(':'), ""));
    // Node puts a code after the class.
    let path = before.split_once(" [").map_or(before, |(path, _)| path);
    let class = path.rsplit(['.', '\\']).next().unwrap_or_default();
    let is_class = path.chars().all(|it| it.is_alphanumeric() || "_.\\".contains(it))
        && class.starts_with(char::is_uppercase)
        && class.contains(char::is_lowercase);
    if is_class { (Some(class), rest) } else { (None, line) }
}
