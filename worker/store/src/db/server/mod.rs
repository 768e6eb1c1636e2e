//! What PostgreSQL, MySQL and MariaDB have in common.

mod hosts;
mod lock;
mod tunnel;

pub(crate) use self::{
    hosts::{Endpoint, Fitness, Hosts, Timeline},
    lock::{ServerLock, behind_a_pooler, impostor, max_wait},
    tunnel::{Secured, Tunnel, no_tls},
};
