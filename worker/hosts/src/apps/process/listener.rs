//! The socket that a new interpreter connects to.
//!
//! An inherited descriptor would not do: wrappers such as `npx` close all but stdin, and an app's children inherit
//! stdin. The socket's name is abstract, so it needs no writable folder and leaves no file.

use std::{
    io,
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
};

use nix::unistd::Pid;

/// The length of a socket name that fills the whole address. Some versions of Node pad a shorter name with zeros, and
/// others do not.
const NAME_BYTES: usize = 107;

pub(super) struct Listener {
    name: String,
    /// The first socket has the whole name. The second lacks the last byte, which PHP from before mid-2024 drops.
    sockets: [tokio::net::UnixListener; 2],
}

impl Listener {
    pub fn bind() -> io::Result<Self> {
        let name = format!("{:-<NAME_BYTES$}", format!("durable-{}", uuid::Uuid::new_v4().simple()));
        let bind = |name: &str| {
            let socket = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
            socket.set_nonblocking(true).and_then(|()| tokio::net::UnixListener::from_std(socket))
        };
        Ok(Self { sockets: [bind(&name)?, bind(&name[..NAME_BYTES - 1])?], name })
    }

    /// Returns the address that the interpreter is given. An at sign stands for the zero byte that begins an abstract
    /// name.
    pub fn address(&self) -> String {
        format!("@{}", self.name)
    }

    /// Waits for a connection from a process that `is_ours` accepts, since any process of the host can connect. The
    /// returned socket is non-blocking.
    pub async fn accept(self, is_ours: impl Fn(Pid) -> bool) -> io::Result<(UnixStream, Pid)> {
        loop {
            let (socket, _) = tokio::select! {
                accepted = self.sockets[0].accept() => accepted?,
                accepted = self.sockets[1].accept() => accepted?,
            };
            if let Some(peer) = socket.peer_cred()?.pid().map(Pid::from_raw).filter(|&peer| is_ours(peer)) {
                return Ok((socket.into_std()?, peer));
            }
        }
    }
}
