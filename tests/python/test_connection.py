import contextlib
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from pictures import part
from servers import Server

import bocage

READER, WRITER = "r" * 32, "w" * 32


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout tls-key -out tls-cert".split(),
        cwd=folder,
        check=True,
    )
    (folder / "reader-tokens").write_text(READER)
    (folder / "writer-tokens").write_text(WRITER)
    with Server(folder / "db", *[f"--{file.name}={file}" for file in folder.iterdir()]) as server:
        yield server.address, folder / "tls-cert"


@pytest.fixture
def silent_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_a_token_opens_what_its_role_may_do(guarded):
    address, ca = guarded
    reader = bocage.connect(address, ca=ca, token=READER)

    assert bocage.connect(address, ca=ca, token=f"{WRITER}\r\n").add(part("nut", 0)).added
    assert len(list(reader.images())) == 1
    assert reader.duplicates() == []
    assert len(reader.command("images", "list")) == 1
    with pytest.raises(bocage.AccessDeniedError, match="writer") as refused:
        reader.add(part("nut", 1))
    assert refused.value.reason == "READ_ONLY_TOKEN"
    with pytest.raises(bocage.AccessDeniedError, match="token"):
        bocage.connect(address, ca=ca).duplicates()


def test_errors_have_reasons(client):
    client.add(part("nut", 0))

    with pytest.raises(bocage.NotFoundError) as missing:
        client.search(id="absent")
    with pytest.raises(bocage.InvalidArgumentError) as unreadable:
        client.search(b"not an image")

    assert missing.value.reason == "IMAGE_NOT_FOUND"
    assert unreadable.value.reason == "INVALID_ARGUMENT"


@pytest.mark.parametrize("tls", [False, True])
def test_a_server_that_nobody_vouches_for_is_not_reached(guarded, tls):
    with pytest.raises(bocage.UnavailableError, match="TLS"):
        bocage.connect(guarded[0], token=READER, tls=tls).model()


def test_a_token_leaves_loopback_unencrypted_only_if_asked(monkeypatch):
    opened = []
    monkeypatch.setattr(grpc, "insecure_channel", lambda target, options: opened.append(target))

    for address in ["192.0.2.1:1", "127.0.0.1.invalid:1", "[2001:db8::1]:1"]:
        with pytest.raises(bocage.InvalidArgumentError, match="unencrypted"):
            bocage.connect(address, token=READER)
    assert opened == []
    for address in ["localhost:1", "127.1.2.3:1", "[::1]:1"]:
        bocage.connect(address, token=READER)
    bocage.connect("192.0.2.1:1", token=READER, insecure=True)
    assert len(opened) == 4


def test_slips_are_refused_without_showing_the_token(server):
    for address in ["localhost", f"http://{server.address}", ":1", "localhost:70000"]:
        with pytest.raises(bocage.InvalidArgumentError, match="HOST:PORT"):
            bocage.connect(address)
    for token in ["", f"{READER}\n{WRITER}"]:
        with pytest.raises(bocage.InvalidArgumentError, match="one word") as raised:
            bocage.connect(server.address, token=token)
        assert READER not in str(raised.value)
    with pytest.raises(bocage.InvalidArgumentError, match="no certificate"):
        bocage.connect(server.address, ca=__file__)


def test_a_proxy_in_the_environment_is_not_used(tmp_path, silent_port, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://127.0.0.1:{silent_port}")
    monkeypatch.setenv("no_grpc_proxy", "nothing.invalid")

    with Server(tmp_path) as server:
        assert list(bocage.connect(server.address).images()) == []


def test_a_server_that_says_nothing_times_out(silent_port):
    with pytest.raises(bocage.DeadlineExceededError):
        bocage.connect(f"127.0.0.1:{silent_port}", timeout=0.1).model()


def test_calls_wait_their_turn_at_an_overloaded_server(tmp_path):
    with Server(tmp_path, "--max-calls", 1) as server, ThreadPoolExecutor(8) as threads:
        client = bocage.connect(server.address)
        reports = threads.map(lambda n: client.add(part("nut", n)), range(24))

        assert [len(report.added) for report in reports] == [1] * 24


def test_large_requests_wait_their_turn_for_a_servers_memory(tmp_path):
    file = tmp_path / "large.png"
    part("nut", 0).save(file)
    file.write_bytes(file.read_bytes() + bytes(6 << 20))
    with Server(tmp_path / "db", "--request-mb", 8) as server, ThreadPoolExecutor(12) as threads:
        reports = threads.map(
            lambda n: bocage.connect(server.address, f"c{n}").add(file), range(12)
        )

        assert [len(report.added) for report in reports] == [1] * 12


@contextlib.contextmanager
def refusing_server(trailer):
    """Yields its address, and a list with an item for each call."""
    calls = []

    def refuse(request, context):
        calls.append(request)
        context.set_trailing_metadata(trailer)
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "no room")

    methods = {"GetModel": grpc.unary_unary_rpc_method_handler(refuse)}
    service = grpc.method_handlers_generic_handler("bocage.v1.ModelService", methods)
    server = grpc.server(ThreadPoolExecutor(1), [service])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}", calls
    finally:
        server.stop(None)


def test_a_refusal_that_is_not_for_load_is_final():
    with refusing_server([]) as (address, calls):
        with pytest.raises(bocage.ResourceExhaustedError, match="no room"):
            bocage.connect(address).model()
        assert len(calls) == 1


def test_patience_with_a_busy_server_ends(monkeypatch):
    monkeypatch.setattr(bocage._connection, "_MAX_RETRY_SECONDS", 0.2)

    with refusing_server([("grpc-retry-pushback-ms", "50")]) as (address, _):
        with pytest.raises(bocage.ResourceExhaustedError):
            bocage.connect(address).model()
