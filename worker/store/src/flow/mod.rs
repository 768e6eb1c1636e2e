//! What may begin, and when: lanes, limits, pauses and schedules.

mod admit;
mod declarations;
mod demand;
mod limits;
mod permits;
mod schedules;
mod settings;
mod source;

pub use self::settings::Pause;
pub(crate) use self::{
    admit::{admit, gates_of},
    permits::release_all,
    source::{Found, due_in, free_in},
};
pub use self::{
    declarations::{Declarations, WorkerRow, versions},
    demand::Hold,
    limits::Declared,
    permits::Granted,
    settings::{QueueSettings, Revision},
    source::{Admission, Limited, Source, Stamp},
};
