import subprocess

import pytest
from pictures import scene
from servers import BINARY, ENVIRONMENT, Server

import bocage


@pytest.fixture
def served(tmp_path):
    """A client, and a function that starts a worker."""
    workers = []

    def start_worker():
        command = [BINARY, "worker", "--coordinator", server.address, "--threads", "1"]
        workers.append(subprocess.Popen(command, stderr=subprocess.PIPE, env=ENVIRONMENT))
        return workers[-1]

    with (
        Server(tmp_path / "db", "--local-workers", 0, "--lease-seconds", 3600) as server,
        bocage.connect(server.address) as client,
    ):
        # A worker that is killed counts as connected until its lease ends.
        killed = start_worker()
        assert any(b"reached the coordinator" in line for line in killed.stderr)
        killed.kill()
        yield client, start_worker
    for worker in workers:
        worker.kill()
        worker.communicate()


def test_a_search_tells_of_the_images_that_add_did_not_wait_for(served):
    client, start_worker = served
    client.add([scene(1), scene(2)], wait=False)

    with pytest.warns(bocage.IncompleteIndexWarning, match="not searched: 2"):
        partial, [in_batch] = client.search(scene(3)), client.search_many([scene(3)])
    assert (len(partial), partial.unindexed, in_batch.unindexed) == (0, 2, 2)
    assert len(client.search(scene(3), complete=True)) == 2

    start_worker()
    client.reindex(unindexed=True)
    assert client.search(scene(3)).unindexed == 0


def test_a_large_add_returns_once_the_workers_have_indexed_it(served):
    client, start_worker = served
    start_worker()
    client.add([scene(seed).resize((64, 48)) for seed in range(70)])

    matches = client.search(scene(100), k=100)
    assert (len(matches), matches.unindexed) == (70, 0)
