//! The program that `durable init --language rust` writes.

include!("../../../worker/console/src/cli/init_main.rs");
