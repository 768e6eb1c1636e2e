//! Under a supervisor that checks deploys, a child compares the code that it has loaded with the accepted code.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    time::Duration,
};

use durable_core::{error::Error, registry::Registry};
use durable_engine::serve::{Channel, Pipe};
use durable_protocol::{Admit, Fingerprint, Up};

/// Asks the supervisor to wait up to `limit` while `load` starts any apps, since apps have a timeout of their own.
pub(super) fn starting_apps<T>(pipe: Option<&Pipe>, limit: Duration, load: impl FnOnce() -> T) -> T {
    let ask_for = |time| pipe.map(|pipe| pipe.send(&Up::AppsNeed(time)));
    ask_for(limit);
    let loaded = load();
    ask_for(Duration::ZERO);
    loaded
}

/// Tells the supervisor what has been loaded, if the supervisor checks deploys. Returns whether the loaded code is
/// allowed to do work.
pub(super) fn is_admitted(
    pipe: &Pipe,
    config: Option<&Path>,
    apps: &[String],
    registry: &Registry,
) -> Result<bool, Error> {
    let Some(admit) = Admit::from_environment() else { return Ok(true) };
    // Two releases can differ only in their libraries, which no checksum covers, so their paths count too.
    let place = (std::env::current_dir().ok(), std::env::current_exe().ok(), config, apps);
    let files = crc32fast::hash(format!("{place:?} {} {:?}", registry.file, registry.app_builds).as_bytes());
    let loaded = Fingerprint { program: program_checksum()?, files };
    pipe.send(&if admit.allows(loaded) { Up::Loaded(loaded) } else { Up::Held(loaded) });
    Ok(admit.allows(loaded))
}

/// Fails if this executable is not the accepted one. This is the check for a child that loads nothing else.
pub(super) fn admit_program() -> Result<(), Error> {
    match Admit::from_environment() {
        Some(Admit::Only(accepted)) if accepted.program != program_checksum()? => Err(Error::Conflict(
            "the program was replaced in place, and has not passed the check: put the old one back, or deploy one that \
             passes with SIGHUP"
                .into(),
        )),
        _ => Ok(()),
    }
}

fn program_checksum() -> Result<u32, Error> {
    let read = || -> io::Result<u32> {
        // The executable's path may lead to a newer file by now. On Linux, the symbolic link in /proc never does.
        let mut file = File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
        let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), [0; 32 * 1024]);
        while let read @ 1.. = file.read(&mut buffer)? {
            checksum.update(&buffer[..read]);
        }
        Ok(checksum.finalize())
    };
    read().map_err(|error| {
        Error::Config(format!(
            "cannot read this executable, which --check-before-restart needs: {error}: make it readable"
        ))
    })
}
