"""A step's row in `durable_once`, which is written in the application's own transaction."""

from dataclasses import astuple, dataclass

from ._sql import Database

_WHERE = "WHERE run_key = ? AND step = ? AND name = ?"


@dataclass(frozen=True)
class OnceRecord:
    """No count of changed rows is relied on, since a driver in a pipeline has none."""

    run_key: bytes
    step: int
    name: str

    def claim(self, database: Database) -> str | None:
        """Locks the row, making it if need be, and gives the result that it has."""
        into = "INTO durable_once (run_key, step, name) VALUES (?, ?, ?)"
        insert = f"INSERT IGNORE {into}" if database.is_mysql else f"INSERT {into} ON CONFLICT DO NOTHING"
        database.execute(insert, astuple(self))
        # With a lock, since the record may be newer than the transaction's snapshot.
        lock = "" if database.is_sqlite else " FOR UPDATE"
        result = database.execute(f"SELECT result FROM durable_once {_WHERE}{lock}", astuple(self))
        return result.decode() if isinstance(result, bytes | bytearray) else result

    def store(self, database: Database, result: str) -> None:
        database.execute(f"UPDATE durable_once SET result = ? {_WHERE}", (result, *astuple(self)))
        if not self.is_stored(database):
            raise RuntimeError("the transaction was rolled back during once: let its error through")

    def is_stored(self, database: Database) -> bool:
        return bool(database.execute(f"SELECT COUNT(result) FROM durable_once {_WHERE}", astuple(self)))
