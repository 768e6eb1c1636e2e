"""duroxide, on PostgreSQL or SQLite. Its worker and its client are in duroxide/src/main.rs."""

import subprocess
from pathlib import Path

import harness


class Duroxide(harness.Driver):
    def prepare(self):
        build = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", self.installed / "duroxide"]
        subprocess.check_call(build, cwd=Path(__file__).with_name("duroxide"))
        self.program = [self.installed / "duroxide/release/with-duroxide", self.url or "sqlite:duroxide.db?mode=rwc"]
        self.spawn_worker(*self.program, "worker", RUST_LOG="error")

    def one_by_one(self):
        return self.times_from(*self.program, "one-by-one", harness.SAMPLES)

    def all_at_once(self, runs):
        return self.times_from(*self.program, "all-at-once", runs)[0]


if __name__ == "__main__":
    harness.main(Duroxide)
