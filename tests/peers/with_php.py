"""This engine, with its PHP SDK. The app and the client are in php.php."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness


class Php(harness.Driver):
    callers = 10
    many = "allAtOnce"
    script = Path(__file__).with_name("php.php")

    def prepare(self):
        self.address = self.spawn_fleet(f"php {self.script} worker")

    def client(self, command, first, count):
        return self.times_from("php", self.script, command, self.address, first, count)

    def one_by_one(self):
        return self.client("oneByOne", 0, harness.SAMPLES)

    def all_at_once(self, runs):
        share, began = runs // self.callers, time.perf_counter()
        firsts = range(harness.SAMPLES, harness.SAMPLES + runs, share)
        with ThreadPoolExecutor(self.callers) as callers:
            list(callers.map(lambda first: self.client(self.many, first, share), firsts))
        return time.perf_counter() - began


if __name__ == "__main__":
    harness.main(Php)
