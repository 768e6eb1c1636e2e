"""Symfony Messenger on its Doctrine transport, with a message for each step. The rest is in messenger.php."""

import os
import signal
import subprocess
import time
from pathlib import Path

import harness
from with_php import Php

WORKERS = 4
# Its default is an hour. A handler that takes longer than this is run twice.
REDELIVER_TIMEOUT = 10


def holder(nth):
    pids = Path("held").read_text().split() if Path("held").exists() else []
    return int(pids[nth]) if len(pids) > nth else None


class Messenger(Php):
    script = Path(__file__).with_name("messenger.php")

    def prepare(self):
        self.address = self.url
        subprocess.check_call(["php", self.script, "setup", self.url])
        for _ in range(WORKERS):
            self.spawn_worker("php", self.script, "worker", self.url, REDELIVER_TIMEOUT=str(REDELIVER_TIMEOUT))

    def recovery(self):
        subprocess.check_call(["php", self.script, "hold", self.url])
        os.kill(harness.until("a worker has the message", lambda: holder(0)), signal.SIGKILL)
        killed = time.perf_counter()
        harness.until("another has it", lambda: holder(1))
        return f"{time.perf_counter() - killed:.1f} s, with a redeliver_timeout of {REDELIVER_TIMEOUT} s"


if __name__ == "__main__":
    harness.main(Messenger)
