"""Restate: one server with its own log, and the TypeScript SDK. The worker and the client are in restate.cjs."""

import json
import urllib.request
from pathlib import Path

import harness

INGRESS, ADMIN, NODE, WORKER = range(9000, 9004)
SETTINGS = f"""
disable-telemetry = true
listen-mode = "tcp"
bind-ip = "127.0.0.1"
bind-port = {NODE}
advertised-host = "127.0.0.1"
log-filter = "warn"
default-num-partitions = 4
ingress.bind-address = "127.0.0.1:{INGRESS}"
admin.bind-address = "127.0.0.1:{ADMIN}"
"""


def register():
    body = json.dumps({"uri": f"http://127.0.0.1:{WORKER}"}).encode()
    request = urllib.request.Request(
        f"http://127.0.0.1:{ADMIN}/deployments", body, {"content-type": "application/json"}
    )
    try:
        return urllib.request.urlopen(request, timeout=10)
    except OSError:
        return None


class Restate(harness.Driver):
    isolated = True

    def prepare(self):
        packages = self.installed / "restate/node_modules"
        self.program = [self.installed / "node/bin/node", Path(__file__).with_name("restate.cjs")]
        Path("restate.toml").write_text(SETTINGS)
        self.spawn(next(packages.glob("@restatedev/restate-server-*/bin/restate-server")), "-c", "restate.toml")
        self.spawn_worker(*self.program, "worker", WORKER, NODE_PATH=str(packages), RESTATE_LOGGING="WARN")
        harness.until("the worker is registered", register, every=0.5)
        harness.wait_for_port(INGRESS)

    def one_by_one(self):
        return self.times_from(*self.program, "oneByOne", INGRESS, harness.SAMPLES)

    def all_at_once(self, runs):
        return self.times_from(*self.program, "allAtOnce", INGRESS, runs)[0]


if __name__ == "__main__":
    harness.main(Restate)
