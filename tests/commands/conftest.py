import pytest
from commands import Commands
from pictures import furnish


@pytest.fixture
def bocage(tmp_path):
    return Commands(tmp_path)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """In the docs' folder, with a model that is also in parts.bocage. Tests only read it."""
    commands = Commands(tmp_path_factory.mktemp("trained"))
    furnish(commands.folder)
    commands("train", "photos", "--trees", 20)
    commands("models", "export", "--out", "parts.bocage")
    return commands


@pytest.fixture
def model(trained):
    return trained.folder / "parts.bocage"
