//! The worker's end of the pipe to its supervisor.

use std::{
    error::Error,
    fs::File,
    io::Write,
    os::{
        fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd},
        unix::fs::FileTypeExt,
    },
    sync::Arc,
};

use durable_protocol::{Decoder, Down, PIPE_VARIABLE, Up, encode, greeting};
use futures_util::future::LocalBoxFuture;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use tokio::{io::AsyncReadExt, net::unix::pipe::Receiver};

use super::common::Channel;

pub struct Pipe {
    from_supervisor: File,
    to_supervisor: Arc<File>,
}

impl Pipe {
    /// Takes over the descriptors that a supervisor left for this process, if one did, and greets it.
    pub fn adopt() -> Option<Self> {
        let named = std::env::var(PIPE_VARIABLE).ok()?;
        let (read, write) = named.split_once(',')?;
        let pipe =
            Self { from_supervisor: inherit(read.parse().ok()?)?, to_supervisor: inherit(write.parse().ok()?)?.into() };
        (&*pipe.to_supervisor).write_all(&greeting()).ok();
        Some(pipe)
    }
}

impl Channel for Pipe {
    /// A pipe accepts a write of up to `PIPE_BUF` bytes whole or not at all. So a supervisor that has stopped reading
    /// loses whole frames, and never gets half of one.
    fn send(&self, frame: &Up) -> bool {
        let bytes = encode(frame).ok().filter(|bytes| bytes.len() <= nix::libc::PIPE_BUF);
        bytes.is_some_and(|bytes| (&*self.to_supervisor).write(&bytes).is_ok())
    }

    fn listen<'a>(&'a self, heard: &'a mut dyn FnMut(Down)) -> LocalBoxFuture<'a, Result<(), Box<dyn Error>>> {
        Box::pin(async {
            let mut receiver = Receiver::from_file(self.from_supervisor.try_clone()?)?;
            let (mut decoder, mut buffer) = (Decoder::default(), [0; 1024]);
            while let read @ 1.. = receiver.read(&mut buffer).await? {
                let mut input = &buffer[..read];
                while let Some(frame) = decoder.decode(&mut input)? {
                    heard(frame);
                }
            }
            Ok(())
        })
    }

    fn supervisor_pipe(&self) -> Option<Arc<File>> {
        Some(self.to_supervisor.clone())
    }
}

/// Takes ownership of a descriptor if it is an inherited pipe. The number is not trusted, since a process that a worker
/// spawned inherits the environment variable without the descriptors.
#[allow(unsafe_code)]
fn inherit(fd: RawFd) -> Option<File> {
    if fd <= 2 {
        return None;
    }
    // SAFETY: this is only given to `fcntl` and `dup`, which report a descriptor that is not open.
    let borrowed = unsafe { BorrowedFd::borrow_raw(fd) };
    let inherited = fcntl(borrowed, FcntlArg::F_GETFD).ok()? & FdFlag::FD_CLOEXEC.bits() == 0;
    if !inherited || !File::from(borrowed.try_clone_to_owned().ok()?).metadata().ok()?.file_type().is_fifo() {
        return None;
    }
    // Without close-on-exec, the processes that this worker spawns would hold the pipe open after its death.
    fcntl(borrowed, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).ok()?;
    fcntl(borrowed, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).ok()?;
    // SAFETY: whatever this process opens or adopts is close-on-exec and this was not, so nothing else owns it.
    Some(unsafe { OwnedFd::from_raw_fd(fd) }.into())
}
