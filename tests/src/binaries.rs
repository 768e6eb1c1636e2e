//! The programs under test. Cargo builds only a package's own binaries for its tests, so this asks for the others.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are in a folder")
}

/// An up-to-date binary, such as `durable` or `examples/checkout`, built with the caller's own profile.
pub fn binary(name: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(build);
    FOLDER.join(name)
}

fn build() -> PathBuf {
    let own = std::env::current_exe().expect("this executable");
    let folder = own.ancestors().skip(1).find(|folder| !folder.ends_with("deps")).expect("the profile's folder");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--quiet", "--workspace", "--bins"]);
    cargo.arg(if cfg!(debug_assertions) { "--examples" } else { "--release" });
    // These were set for this test alone. Some build scripts watch them, and would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR", "RUSTC_BOOTSTRAP"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            cargo.env_remove(name);
        }
    }
    assert!(cargo.status().expect("cargo runs").success(), "the binaries do not build");
    folder.into()
}
