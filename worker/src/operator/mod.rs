//! What an operator sees and does, on top of the client. The commands and the web pages only present it.

mod bulk;
mod cause;
mod describe;
mod diagnosis;
mod groups;
mod limits;
mod obstacle;
mod schedules;
mod search;
mod signals;
mod status;
mod story;

pub(crate) use self::{
    bulk::{Action, Choice, Chosen, Remedy},
    cause::Cause,
    describe::{Description, FailedStep, Summary, Wait, event_json},
    diagnosis::{Finding, diagnose, quoted, unserved},
    groups::{Group, Groups},
    schedules::Outlook,
    search::CRITERIA,
    signals::unread_in_words,
    status::status_json,
    story::{Narrator, PAGE_BYTES, Told, span},
};
