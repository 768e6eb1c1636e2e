"""SQL on the application's own connection, whichever library that is from."""

import inspect
import re
from collections.abc import Sequence
from contextlib import closing
from typing import Any


class Database:
    """It takes a DB-API connection, SQLAlchemy's Session or Connection, or Django's connection."""

    def __init__(self, connection: Any) -> None:
        if inspect.iscoroutinefunction(getattr(connection, "commit", None)):
            raise TypeError("this connection is async: with SQLAlchemy, use run_sync and pass what that gives you")
        self._connection = connection.connection() if hasattr(connection, "get_bind") else connection
        self._is_alchemy, self._is_django = hasattr(self._connection, "exec_driver_sql"), hasattr(connection, "vendor")
        if self._is_alchemy:
            name = self._connection.dialect.name
        elif self._is_django:
            name = connection.vendor
        elif hasattr(connection, "cursor"):
            name = " ".join(cls.__module__.lower() for cls in type(connection).__mro__)
        else:
            raise TypeError(
                f"this needs a DB-API connection, a SQLAlchemy session or Django's connection: {connection!r}"
            )
        self.is_sqlite, self.is_mysql = "sqlite" in name, "mysql" in name or "mariadb" in name

    def execute(self, sql: str, values: Sequence[object]) -> tuple[int, Any]:
        """Gives how many rows it changed, and the first value that it selected. Each parameter is a `?`."""
        try:
            return self._execute(sql, values)
        except Exception as error:
            if re.search(r"no such table|(relation|Table) .* (does not|doesn't) exist", str(error)):
                error.add_note("Run durable setup with this database's URL, as --database or as --inbox-database.")
            raise

    def _execute(self, sql: str, values: Sequence[object]) -> tuple[int, Any]:
        selects = sql.startswith("SELECT")
        if self._is_alchemy:
            from sqlalchemy import text

            named = {f"p{place}": value for place, value in enumerate(values)}
            result = self._connection.execute(text(sql.replace("?", ":{}").format(*named)), named)
            return result.rowcount, result.scalar() if selects else None
        with closing(self._connection.cursor()) as cursor:
            cursor.execute(sql if self.is_sqlite and not self._is_django else sql.replace("?", "%s"), values)
            row = cursor.fetchone() if selects else None
            return cursor.rowcount, row and next(iter(row.values() if isinstance(row, dict) else row))

    def commits_each_statement(self) -> bool:
        if self._is_django:
            return bool(self._connection.get_autocommit())
        driver = self._connection.connection.driver_connection if self._is_alchemy else self._connection
        if self.is_sqlite:
            automatic = driver.isolation_level is None or getattr(driver, "autocommit", None) is True
            return automatic and not driver.in_transaction
        if hasattr(driver, "get_autocommit"):
            return bool(driver.get_autocommit()) and not getattr(driver, "server_status", 1) & 1
        return getattr(driver, "autocommit", False) is True and not (
            driver.info.transaction_status if hasattr(driver, "info") else getattr(driver, "in_transaction", True)
        )
