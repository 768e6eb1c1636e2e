"""SQL on the application's own connection, whichever library that is from."""

import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import Any

_NO_TRANSACTION_ON_POSTGRES, _NO_SAVEPOINT_ON_MYSQL = "25P01", 1305


class Database:
    """Wraps a DB-API connection, SQLAlchemy's Session or Connection, or Django's connection."""

    def __init__(self, connection: Any) -> None:
        if inspect.iscoroutinefunction(getattr(connection, "commit", None)):
            raise TypeError("this connection is async: with SQLAlchemy, use run_sync and pass what that gives you")
        self._given, self._is_discarded = connection, False
        self.connection = connection.connection() if hasattr(connection, "get_bind") else connection
        self.is_alchemy, self.is_django = hasattr(self.connection, "exec_driver_sql"), hasattr(connection, "vendor")
        if self.is_alchemy:
            name = self.connection.dialect.name
        elif self.is_django:
            name = connection.vendor
        elif hasattr(connection, "cursor"):
            name = " ".join(cls.__module__.lower() for cls in type(connection).__mro__)
        else:
            raise TypeError(
                f"this needs a DB-API connection, a SQLAlchemy session or Django's connection: {connection!r}"
            )
        self.is_sqlite, self.is_mysql = "sqlite" in name, "mysql" in name or "mariadb" in name

    @property
    def session(self) -> Any:
        """SQLAlchemy's session, if one was given. Calling a scoped session returns this thread's session."""
        if not hasattr(self._given, "get_bind"):
            return None
        return self._given() if callable(self._given) else self._given

    @property
    def driver(self) -> Any:
        """The DB-API connection."""
        if self.is_django:
            self.connection.ensure_connection()
            return self.connection.connection
        return self.connection.connection.dbapi_connection if self.is_alchemy else self.connection

    def execute(self, sql: str, values: Sequence[object] = ()) -> Any:
        """Runs a statement, and returns the first value that it selected. Each parameter is a `?`."""
        try:
            return self._execute(sql, values)
        except Exception as error:
            if re.search(r"no such table|(relation|Table) .* (does not|doesn't) exist", str(error)):
                error.add_note("Run durable setup with this database's URL, as --database or as --inbox-database.")
            raise

    def _execute(self, sql: str, values: Sequence[object]) -> Any:
        selects = sql.startswith("SELECT")
        if self.is_alchemy:
            from sqlalchemy import text

            named = {f"p{place}": value for place, value in enumerate(values)}
            result = self.connection.execute(text(sql.replace("?", ":{}").format(*named)), named)
            return result.scalar() if selects else None
        with closing(self.connection.cursor()) as cursor:
            cursor.execute(sql if self.is_sqlite and not self.is_django else sql.replace("?", "%s"), values)
            row = cursor.fetchone() if selects else None
            return row and next(iter(row.values() if isinstance(row, dict) else row))

    def insert_unseen(self, sql: str, values: Sequence[object]) -> None:
        """Inserts a row, and leaves the connection's last insert id as the application had it."""
        if not self.is_sqlite and not self.is_mysql:
            self.execute(sql, values)
            return
        last = int(self.execute("SELECT last_insert_rowid()" if self.is_sqlite else "SELECT LAST_INSERT_ID()"))
        self.execute(sql, values)
        if last and self.is_mysql:
            self.execute(f"DO LAST_INSERT_ID({last})")
        elif last:
            # SQLite can set the last insert id only by inserting a row with that id.
            self.execute("CREATE TEMP TABLE IF NOT EXISTS durable_last_id (only UNIQUE)")
            self.execute("REPLACE INTO temp.durable_last_id (rowid, only) VALUES (?, 1)", [last])

    def commits_each_statement(self) -> bool:
        if self.is_django:
            return bool(self.connection.get_autocommit())
        driver = self.driver
        if self.is_sqlite:
            driver = self._sqlite
            automatic = driver.isolation_level is None or getattr(driver, "autocommit", None) is True
            return automatic and not driver.in_transaction
        automatic = (
            driver.get_autocommit() if hasattr(driver, "get_autocommit") else getattr(driver, "autocommit", True)
        )
        return bool(automatic) and not self._has_transaction()

    @property
    def _sqlite(self) -> Any:
        return self.connection.connection.driver_connection if self.is_alchemy else self.driver

    def _has_transaction(self) -> bool:
        if hasattr(driver := self.driver, "pipeline"):
            # psycopg knows the status only once its pipeline has caught up. Leaving a nested pipeline forces that.
            with driver.pipeline() if driver.info.pipeline_status else nullcontext():
                pass
            return bool(driver.info.transaction_status)
        # Other drivers and their adapters each keep the answer in their own way, so the server is asked.
        try:
            self.execute("SAVEPOINT durable_probe")
            self.execute("RELEASE SAVEPOINT durable_probe")
        except Exception as error:
            cause = getattr(error, "orig", error)
            codes = [*cause.args[:1], *(getattr(cause, name, None) for name in ("sqlstate", "pgcode", "errno"))]
            if _NO_TRANSACTION_ON_POSTGRES in codes or _NO_SAVEPOINT_ON_MYSQL in codes:
                return False
            raise
        return True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits after the block, or rolls back if that raises. It takes over a transaction that is open already."""
        if self.is_django:
            from django.db.transaction import atomic

            with atomic(using=self.connection.alias):
                yield
            return
        if self.is_sqlite:
            is_explicit = not self.is_alchemy or self.commits_each_statement()
            if not self._sqlite.in_transaction:
                # A transaction that reads first could not wait for its turn to write.
                self.execute("BEGIN IMMEDIATE")
        elif is_explicit := self.commits_each_statement():
            self.execute("BEGIN")
        try:
            yield
            self._end("rollback" if self._is_discarded else "commit", is_explicit)
        except BaseException:
            with suppress(Exception):
                self._end("rollback", is_explicit)
            raise

    def discard(self) -> None:
        """Makes `transaction` roll back, including any transaction that it took over.

        With Django it takes over none.
        """
        self._is_discarded = True

    def _end(self, how: str, is_explicit: bool) -> None:
        # A driver that commits each statement may do nothing when it is told to commit.
        if is_explicit and (not self.is_sqlite or self._sqlite.in_transaction):
            self.execute(how.upper())
        getattr(self._given, how)()
