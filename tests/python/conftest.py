import uuid

import pytest
from pictures import save_parts
from servers import Server

import bocage


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "db") as running:
        yield running


@pytest.fixture
def collection():
    return uuid.uuid4().hex


@pytest.fixture
def client(server, collection):
    with bocage.connect(server.address, collection) as connected:
        yield connected


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    return save_parts(tmp_path_factory.mktemp("photos"))


@pytest.fixture(scope="session")
def trained(server, photos):
    with bocage.connect(server.address, "trained") as connected:
        connected.train(photos, trees=20)
        yield connected
