"""Checks that the transaction that `once` writes in is committed after the work, and not during it."""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

from ._failure import Stall
from ._sql import Database

Witness = Callable[[], bool]

ENDED_INSIDE = (
    "the work of transact or once ended its own transaction: do not commit or roll back inside the work, and let a "
    "database's error through. Mend the code, and run durable retry"
)
# Django's and SQLAlchemy's messages for a refused commit. Their exception classes are too broad to match on.
_REFUSALS = ("forbidden when an 'atomic' block is active", "closed transaction inside context manager")


@contextmanager
def refusing_commits(database: Database) -> Iterator[None]:
    """Refuses a framework's commit within the block, before it writes anything. A driver's cannot be stopped."""
    try:
        with _refusing_alchemy(database) if database.is_alchemy else nullcontext():
            yield
    except Exception as error:
        if any(words in str(error) for words in _REFUSALS):
            raise Stall(ENDED_INSIDE) from error
        raise


@contextmanager
def _refusing_alchemy(database: Database) -> Iterator[None]:
    from sqlalchemy import event

    def refuse_connection(connection: Any) -> None:
        # After a commit that raises, SQLAlchemy treats the transaction as over.
        connection.connection.rollback()
        raise Stall(ENDED_INSIDE)

    def refuse_session(session: Any) -> None:
        if not session.in_nested_transaction():
            raise Stall(ENDED_INSIDE)

    transaction = database.connection.get_transaction()
    listeners: list[tuple[Any, str, Any]] = [(database.connection, "commit", refuse_connection)]
    if database.session is not None:
        listeners.append((database.session, "before_commit", refuse_session))
    for target, name, listener in listeners:
        event.listen(target, name, listener, insert=True)
    try:
        yield
    finally:
        for target, name, listener in listeners:
            event.remove(target, name, listener)
    if not transaction.is_active:
        raise Stall(ENDED_INSIDE)


def witness(database: Database, has_record: Callable[[Database], bool]) -> Witness:
    """Returns a function that says whether the current transaction was committed.

    A framework reports its commits. A driver does not, and its connection may be closed or back in a pool by the time
    that we ask, so another connection looks for the record.
    """
    if database.is_alchemy:
        return _Transaction.of(database.connection).has_committed
    if database.is_django and database.connection.in_atomic_block and database.connection.commit_on_exit:
        commits: list[bool] = []
        # This callback goes first, since an application's callback that raises would keep the rest from running.
        database.connection.on_commit(lambda: commits.append(True))
        database.connection.run_on_commit.insert(0, database.connection.run_on_commit.pop())
        return lambda: bool(commits)
    driver, connect = database.driver, _connector(database)

    if connect is None:
        return lambda: True

    def look() -> bool:
        try:
            with closing(connect()) as other:
                is_there = has_record(Database(other))
        except Exception as error:
            print(f"once could not check that its transaction was committed: {error!r}", file=sys.stderr)
            return True
        if not is_there and database.is_sqlite:
            # Otherwise the open transaction's lock could keep the engine from storing the failure.
            with suppress(sqlite3.Error):
                driver.rollback()
        return is_there

    return look


def _connector(database: Database) -> Callable[[], Any] | None:
    """Returns a function that connects to the same database again, or None for drivers that keep no password."""
    driver = database.driver
    libraries = {cls.__module__.partition(".")[0] for cls in type(driver).__mro__}
    if database.is_sqlite:
        path = database.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
        return partial(sqlite3.connect, path) if path else None
    if library := next((name for name in ("psycopg", "psycopg2") if name in libraries), None):
        info, path = driver.info, database.execute("SELECT current_setting('search_path')")
        login = (info.get_parameters() if library == "psycopg" else info.dsn_parameters) | {"password": info.password}

        def connect() -> Any:
            other = sys.modules[library].connect(**login)
            Database(other).execute("SELECT set_config('search_path', ?, true)", [path])
            return other

        return connect
    if "pymysql" in libraries:
        login = {name: getattr(driver, name) for name in ("host", "port", "user", "password", "unix_socket")}
        login |= {"database": database.execute("SELECT DATABASE()"), "ssl": getattr(driver, "ctx", None)}
        return partial(sys.modules["pymysql"].connect, **login)
    return None


class _Transaction:
    """Tracks whether SQLAlchemy's current transaction, or its savepoint, is committed."""

    # A connection may last for many attempts, so it is listened to only once.
    _open: ClassVar[WeakKeyDictionary[Any, list["_Transaction"]]] = WeakKeyDictionary()

    def __init__(self) -> None:
        self._outcome: bool | None = None
        self._savepoints = 0

    @classmethod
    def of(cls, connection: Any) -> Self:
        from sqlalchemy import event

        if connection not in cls._open:
            for name in ("commit", "rollback", "savepoint", "release_savepoint", "rollback_savepoint"):
                event.listen(connection, name, partial(cls._tell, name))
        cls._open.setdefault(connection, []).append(transaction := cls())
        return transaction

    @classmethod
    def _tell(cls, name: str, connection: Any, *_: object) -> None:
        for transaction in cls._open[connection]:
            transaction._hear(name)
        cls._open[connection] = [it for it in cls._open[connection] if it._outcome is None]

    def _hear(self, name: str) -> None:
        if name == "savepoint":
            self._savepoints += 1
        elif name.endswith("savepoint") and self._savepoints:
            self._savepoints -= 1
        elif name != "release_savepoint":
            self._outcome = name == "commit"

    def has_committed(self) -> bool:
        return bool(self._outcome)
