//! Without a build script, Cargo would ignore the build dependency.

fn main() {}
