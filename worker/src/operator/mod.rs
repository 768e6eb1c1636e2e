//! What an operator sees and does, on top of the client. The commands and the web pages only present it.

mod bulk;
mod describe;
mod diagnosis;
mod flow;
mod groups;
mod search;
pub(crate) mod secrets;
mod status;
mod story;

pub(crate) use self::{
    bulk::{Action, Chosen},
    describe::{Description, Summary, Wait, event_json},
    diagnosis::{Finding, diagnose, quoted, unserved},
    groups::Groups,
    search::CRITERIA,
    status::status_json,
    story::{Narrator, PAGE_BYTES, Told, span},
};
