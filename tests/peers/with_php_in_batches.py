"""As with_php.py, but each client starts its runs with one call. A Rust client batches its starts by itself."""

import harness
from with_php import Php


class Batched(Php):
    many = "inOneBatch"


if __name__ == "__main__":
    harness.main(Batched)
