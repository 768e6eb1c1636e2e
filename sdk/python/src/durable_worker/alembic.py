"""For a database that has both your tables and the journal's, whose migrations Alembic generates."""

__all__ = ["include_name"]


def include_name(name: str | None, type_: str, parent_names: object) -> bool:
    """Pass it to `context.configure` in env.py. Otherwise `--autogenerate` drops each table with no model."""
    return not (type_ == "table" and name is not None and name.startswith("durable_"))
