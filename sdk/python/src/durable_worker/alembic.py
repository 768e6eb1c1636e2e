"""Keeps Alembic's generated migrations away from the engine's tables, when they share a database with yours."""

__all__ = ["include_name"]


def include_name(name: str | None, type_: str, parent_names: object) -> bool:
    """Filters out the engine's tables.

    Pass it to `context.configure` in env.py. Otherwise `--autogenerate` drops each table with no model.
    """
    return not (type_ == "table" and name is not None and name.startswith("durable_"))
