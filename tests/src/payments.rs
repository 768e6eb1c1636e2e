//! The payments apps of `tests/apps`: putting them in a world, and starting their runs.

use std::fs;

use serde_json::{Value, json};

use crate::{Language, World, repository};

/// The ways in which a run of the `bad` workflow can misbehave.
pub const MISBEHAVIOURS: [&str; 4] = ["loops", "blocks", "crashes", "leaks"];
/// The ways in which a charge can land.
pub const CHARGES: [&str; 4] = ["thread", "process", "orphan", "careful"];

/// Writes a `durable.toml` that has the apps of these languages. A leak takes an interpreter past its `max_memory`.
pub fn install_payments(world: &World, languages: &[Language]) {
    let (apps, mut config) = (repository().join("tests/apps"), String::new());
    fs::copy(apps.join("charge.sh"), world.folder().join("charge.sh")).unwrap();
    for language in languages {
        let (command, file) = language.command("payments");
        language.lend(world);
        fs::copy(apps.join(&file), world.folder().join(file)).unwrap();
        config += &format!("[apps.{}]\nrun = {command:?}\nmax_memory = '190MB'\n", language.name());
    }
    world.write("durable.toml", config);
    world.setup();
}

/// The input of an order whose charge takes `ms`, and has no timeout.
pub fn order(id: &str, how: &str, ms: u64) -> Value {
    json!({"id": id, "how": how, "ms": ms, "hasty": false})
}

impl Language {
    /// Starts a run of one of the workflows of its payments app.
    #[track_caller]
    pub fn start(self, world: &World, workflow: &str, id: &str, input: Value) {
        world.durable(&["start", &format!("{}_{workflow}", self.name()), &input.to_string(), "--id", id]).ok();
    }
}
