//! Takes the Rust program out of the README, for the binary `readme`.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=../README.md");
    let readme = fs::read_to_string("../README.md").expect("the README is there");
    let program = readme.split("```").find_map(|block| block.strip_prefix("rust\n")).expect("it has a Rust program");
    fs::write(Path::new(&env::var("OUT_DIR").expect("cargo sets this")).join("readme.rs"), program)
        .expect("it can be written");
}
