//! The program that `durable init --language rust` writes.

include!("../../../worker/src/cli/init_main.rs");
