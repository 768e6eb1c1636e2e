//! Names the cause of a run's error, so that runs with the same trouble can be grouped. A cause is an activity, a class
//! of error and an HTTP status code. Without a status code, the error's text stands in for the code, less its ids,
//! numbers and addresses.

mod printed;
#[cfg(test)]
mod tests;
mod words;

use durable_core::{
    journal::{Failure, kind},
    secrets,
};
use durable_store::Listed;

pub(crate) use self::words::gist;
use self::{
    printed::ParsedError,
    words::{is_status, status_in},
};

const MAX_CHARS: usize = 200;
/// The fields in which libraries' exceptions keep a status code.
const STATUS_FIELDS: [&str; 6] = ["status", "status_code", "statusCode", "http_status", "httpStatus", "code"];

pub struct Cause {
    /// The name that runs are grouped and filtered by.
    pub name: String,
    /// This run's error, without any traceback or log around it.
    pub headline: String,
}

impl Cause {
    /// Returns `None` if the run has no error.
    pub fn of(run: &Listed) -> Option<Self> {
        let failed_step = run.head.failure_info.failed_step.as_ref().map(|failed_step| &failed_step.name);
        let activity = if run.head.error.is_some() { failed_step } else { run.retrying.as_ref() };
        Some(Self::new(activity.map_or(&run.head.workflow, |name| name), run.error()?, &run.head.id))
    }

    /// Whether the cause has this name. A leading `*` matches any beginning. Any other `*` is literal, since names have
    /// one in place of each id.
    pub fn is(&self, name: &str) -> bool {
        name.strip_prefix('*').map_or(self.name == name, |ending| self.name.ends_with(ending))
    }

    /// `place` is the activity that failed, or else the workflow.
    fn new(place: &str, error: &Failure, run_id: &str) -> Self {
        let (message, behind) = (error.own_message(), error.of_origin::<String>("/cause/message"));
        let command = message.split_once(": ").filter(|(ending, _)| is_ending_of_command(ending));
        let ParsedError { class, headline, cause, details } = match command {
            Some((_, stderr)) => printed::read(stderr),
            None => ParsedError {
                class: Some(error.kind()).filter(|it| ![kind::ERROR, kind::TYPED].contains(it)),
                headline: message.trim().lines().next().unwrap_or_default(),
                cause: behind.as_deref(),
                details: vec![message],
            },
        };
        let in_field = |name: &&str| error.of_origin(&format!("/fields/{name}")).filter(is_status);
        let status = [headline].into_iter().chain(cause).chain(details).find_map(status_in);
        // curl prints its class as `curl: (7)`, which would read as two parts of the cause's name.
        let class = class.filter(|class| *class != "Error").map(|class| class.replace("curl: ", "curl "));
        let class = class.as_deref();
        let headline = join([Some(headline), cause.map(str::trim).filter(|cause| !headline.contains(cause))], ": ");
        let what = match STATUS_FIELDS.iter().find_map(in_field).or(status) {
            Some(status) => join([class, Some(&format!("status {status}"))], ", "),
            None => {
                let words = gist(&cut(&secrets::mask(&headline).replace(secrets::MASK, "*"), 2 * MAX_CHARS), run_id);
                join([class.or(command.map(|(ending, _)| ending)), Some(&words)], ": ")
            }
        };
        let name = cut(&join([Some(place), Some(&what)], ": ").replace(char::is_control, " "), place.len() + MAX_CHARS);
        Self {
            name: name.trim().into(),
            headline: if headline.is_empty() { what } else { join([class, Some(&headline)], ": ") },
        }
    }
}

fn is_ending_of_command(text: &str) -> bool {
    let number = text.strip_prefix("exit code ").or(text.strip_prefix("killed by signal "));
    number.is_some_and(|number| number.parse::<u8>().is_ok())
}

fn join(parts: [Option<&str>; 2], between: &str) -> String {
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(between)
}

fn cut(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}
