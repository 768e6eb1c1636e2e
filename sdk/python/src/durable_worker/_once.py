"""A step's row in `durable_once`, which is written in the application's own transaction.

While the work runs, the row holds a mark in place of a result. So if the work commits, later attempts can tell.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress

from ._commits import ENDED_INSIDE, refusing_commits
from ._failure import Failure, Stall
from ._sql import Database

_WHERE = "WHERE run_key = ? AND step = ? AND name = ?"
# No JSON begins like this.
_BEGUN = "begun:"


class OnceRecord:
    """One row of `durable_once`. It relies on no count of changed rows, since a driver in a pipeline has none."""

    def __init__(self, run_key: bytes, step: int, name: str) -> None:
        self._key, self._mark = (run_key, step, name), _BEGUN + secrets.token_hex(8)

    def claim(self, database: Database) -> str | None:
        """Locks the row, inserting it if need be, and returns its stored result, if any."""
        into = "INTO durable_once (run_key, step, name, result) VALUES (?, ?, ?, ?)"
        insert = f"INSERT IGNORE {into}" if database.is_mysql else f"INSERT {into} ON CONFLICT DO NOTHING"
        database.execute(insert, (*self._key, self._mark))
        # The read takes a lock, since the record may be newer than the transaction's snapshot.
        result = self._read(database, "" if database.is_sqlite else " FOR UPDATE")
        if result is None:
            database.execute(f"UPDATE durable_once SET result = ? {_WHERE}", (self._mark, *self._key))
        elif result == self._mark:
            return None
        elif result.startswith(_BEGUN):
            raise Stall(
                "an earlier try committed before its work had ended, so a part of that may be written: do not commit "
                "or roll back inside the work. To have it run again, take back what it wrote, delete the row of "
                f"durable_once whose result is '{result}', and run durable retry"
            )
        return result

    def fill(self, database: Database, work: Callable[[], str]) -> str:
        """Does the work, and stores its result."""
        try:
            with refusing_commits(database):
                result = work()
        except Exception as error:
            # With the mark gone, the next attempt could not tell whether the work went on to write and commit.
            may_have_committed = not database.is_alchemy and not _is_from_database(error)
            if may_have_committed and not isinstance(error, Failure) and self._has_lost_mark(database):
                raise Stall(ENDED_INSIDE) from error
            raise
        database.execute(
            f"UPDATE durable_once SET result = ? {_WHERE} AND result = ?", (result, *self._key, self._mark)
        )
        if not self.is_stored(database):
            raise Stall(ENDED_INSIDE)
        return result

    def is_stored(self, database: Database) -> bool:
        stored = f"SELECT COUNT(*) FROM durable_once {_WHERE} AND result <> ?"
        return bool(database.execute(stored, (*self._key, self._mark)))

    def _has_lost_mark(self, database: Database) -> bool:
        with suppress(Exception):
            return self._read(database) != self._mark
        return False

    def _read(self, database: Database, lock: str = "") -> str | None:
        result = database.execute(f"SELECT result FROM durable_once {_WHERE}{lock}", self._key)
        return result.decode() if isinstance(result, bytes | bytearray) else result


def _is_from_database(error: BaseException) -> bool:
    """Whether the database raised this error.

    A server may roll back as it reports an error, as MySQL does for a deadlock. A retry is then right.
    """
    is_own = any(cls.__name__ in ("DatabaseError", "DBAPIError") for cls in type(error).__mro__)
    return is_own or (error.__context__ is not None and _is_from_database(error.__context__))
