"""Add "durable_worker.django" to INSTALLED_APPS, and define workflows on this `app` in each app's `workflows.py`.

`python manage.py durable_serve` is then the command for `--app`.
"""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.db import close_old_connections, connections, reset_queries

from .. import App, Attempt

__all__ = ["app"]

app = App()


def _drop_stale_connections() -> None:
    """Even without CONN_HEALTH_CHECKS, since a worker may have been quiet all night."""
    reset_queries()
    close_old_connections()
    for connection in connections.all(initialized_only=True):
        if connection.connection is not None and not connection.is_usable():
            connection.close()


@app.around_attempt
def _with_fresh_connections(attempt: Attempt) -> Iterator[None]:
    _drop_stale_connections()
    try:
        yield
    finally:
        close_old_connections()


@app.around_attempt
async def _with_a_thread_of_its_own(attempt: Attempt) -> AsyncIterator[None]:
    """The ORM's async methods run on that thread, as they do for a request."""
    async with ThreadSensitiveContext():
        try:
            yield
        finally:
            await sync_to_async(connections.close_all)()
