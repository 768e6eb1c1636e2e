"""Both clients' `delete`, against a real fleet."""

from uuid import uuid4

import observed
import pytest
from test_client import client  # noqa: F401
from test_going_back import fleet  # noqa: F401

from durable_worker import ApiError, Deletion, UnknownRun


def test_a_handle_deletes_its_own_run_and_a_live_one_only_with_terminate(client):  # noqa: F811
    first = client.start(observed.measure, "a")
    first.result(90)
    second = client.start(observed.keys, id=first.id, reuse_id=True)
    assert second.delete(dry_run=True).former == 1
    assert first.delete().former == 1
    with pytest.raises(ApiError, match="is live"):
        second.delete()
    assert second.delete(terminate=True) == Deletion([second.id], children=0, former=0, live=1)
    with pytest.raises(UnknownRun):
        client.run(second.id).delete()


def test_only_what_matches_is_deleted_and_nothing_empty_or_unknown_is_left_out(client):  # noqa: F811
    customer = {"customer": f"é &={uuid4()}"}
    ours, other = (client.start(observed.measure, "a", labels=it) for it in (customer, {"customer": 0}))
    assert ours.result(90) == other.result(90)
    empty = [{"labels": it} for it in (None, {}, {"customer": None}, {"customer": ""})]
    for options in [*empty, *({"status": it} for it in (None, "", [])), {"dry_run": None}, {"terminate": "no"}]:
        with pytest.raises((TypeError, ValueError), match="nothing was deleted"):
            client.delete(workflow="measure", **options)
    for name in ("dryrun", "limit"):
        with pytest.raises(ApiError, match=name):
            client.delete(workflow="measure", **{name: "1"})
    with pytest.raises(ValueError, match="say which runs"):
        client.delete(terminate=True)
    assert client.delete(labels=customer, status="failed").runs == []
    assert (
        client.delete(labels=customer, dry_run=True) == client.delete(labels=customer) == Deletion([ours.id], 0, 0, 0)
    )
    assert (client.find(labels=customer), other.result(90)) == ([], 1)
