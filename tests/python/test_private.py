"""The private server of `open` and `load`, and how long it lives."""

import gc
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from pictures import part
from servers import BINARY, Server, ends, run

import bocage


@pytest.fixture(scope="module")
def forks():
    """With Debian 13's grpcio, no program can fork once it has made a call."""
    program = """
        import contextlib, grpc, os, time
        with contextlib.suppress(grpc.RpcError):
            grpc.insecure_channel("unix:/dev/null").unary_unary("/a/b")(b"", timeout=1)
        time.sleep(0.3)
        os.fork()
        os._exit(0)
    """
    try:
        subprocess.run([sys.executable, "-c", textwrap.dedent(program)], timeout=10)
    except subprocess.TimeoutExpired:
        pytest.skip("this grpcio hangs in every fork")


def server_of(client):
    return client._connection._server


@contextmanager
def owner(program, *arguments):
    """Runs a program that opens `db`, and gives it with its server's process id and folder."""
    start = """
        import os, sys, time, bocage
        db = bocage.open(sys.argv[1])
        db.collections()
        server = db._connection._server
        print(server._process.pid, server._folder, flush=True)
    """
    code = textwrap.dedent(start) + textwrap.dedent(program)
    command = [sys.executable, "-c", code, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        pid, folder = process.stdout.readline().split()
        yield process, pid, Path(folder)


def test_a_database_is_trained_kept_and_left_free(tmp_path, photos):
    with bocage.open(tmp_path / "parts.db") as db:
        model = db.train(photos, trees=10)
        assert db.classify(part("nut", 50)).label == "nut"

    assert (
        run("models", "show", "--db", tmp_path / "parts.db")[0]["fingerprint"] == model.fingerprint
    )
    with pytest.raises(bocage.InvalidArgumentError, match="closed"):
        db.model()


def test_an_exported_model_answers_as_it_did_and_leaves_nothing_behind(trained, tmp_path):
    content = trained.export_model(tmp_path / "parts.bocage")

    for exported in (tmp_path / "parts.bocage", content):
        with bocage.load(exported) as model:
            assert model.classify(part("nut", 50)).top == trained.classify(part("nut", 50)).top
            folder = server_of(model)._folder
        assert not os.path.exists(folder)
    with pytest.raises(bocage.InvalidArgumentError):
        bocage.load(content[:-1])
    with pytest.raises(FileNotFoundError):
        bocage.load(tmp_path / "gone.bocage")


def test_it_listens_only_in_a_folder_that_is_its_users_alone():
    with bocage.open(None) as db:
        folder, pid = Path(server_of(db)._folder), server_of(db)._process.pid
        held = {os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()}
        tables = [table.read_text() for table in Path(f"/proc/{pid}/net").glob("tcp*")]

        assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and (folder / "socket").is_socket()
        ports = {f"socket:[{row.split()[9]}]" for it in tables for row in it.splitlines()[1:]}
        assert not held & ports


@pytest.mark.parametrize("name", ["a b%41?#é", "long" * 30])
def test_any_temporary_folder_will_do(name, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        os.mkdir(odd := os.path.join(scratch, name))
        monkeypatch.setattr(tempfile, "tempdir", odd)
        with bocage.open(None) as db:
            db.add(bocage.NewImage(part("nut", 0), id="nut"))
            assert [line["id"] for line in db.command("images", "list")] == ["nut"]


def test_it_ends_when_its_owner_is_killed_though_a_fork_lives_on(tmp_path, photos, forks):
    program = """
        def fork_and_wait(progress):
            if os.fork():
                print("training", flush=True)
            sys.stdin.read()
            os._exit(0)
        db.train(sys.argv[2], trees=5000, progress=fork_and_wait)
    """
    with owner(program, tmp_path / "db", photos) as (process, server, folder):
        assert process.stdout.readline() == "training\n"
        process.kill()

        assert ends(server) and not folder.exists()
        with bocage.open(tmp_path / "db") as db:
            assert len(list(db.images())) == 18
            assert [it["state"] for it in db.command("runs", "list")] == ["interrupted"]


def test_it_ends_with_a_program_that_never_closed_it(tmp_path):
    with owner("sys.stdin.read()", tmp_path / "db") as (process, server, folder):
        process.stdin.close()

        assert process.wait() == 0 and ends(server) and not folder.exists()


def test_ctrl_c_cancels_training_and_spares_the_server(tmp_path, photos):
    program = """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            db.train(sys.argv[2], trees=5000, progress=lambda now: print("training", flush=True))
        except KeyboardInterrupt:
            print(db.command("runs", "list")[0]["state"], len(list(db.images())))
    """
    with owner(program, tmp_path / "db", photos) as (process, server, folder):
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)

        assert process.stdout.readlines()[-1] == "cancelled 18\n"


def test_a_fork_may_not_use_it_and_does_not_end_it(tmp_path, forks):
    program = """
        if os.fork() == 0:
            try:
                db.collections()
            except bocage.FailedPreconditionError as error:
                print(error, flush=True)
            db.close()
            sys.exit()
        print(os.wait()[1], db.collections())
        sys.stdin.read()
    """
    with owner(program, tmp_path / "db") as (process, server, folder):
        assert "after a fork" in process.stdout.readline()
        assert process.stdout.readline() == "0 []\n"


def test_it_outlives_the_thread_that_opened_it_but_not_its_last_reference():
    opened = []
    thread = threading.Thread(target=lambda: opened.append(bocage.open(None)))
    thread.start()
    thread.join()
    server = server_of(opened[0])

    assert opened[0].add(part("nut", 0)).added
    opened.clear()
    gc.collect()
    assert server._process.returncode == 0


def test_a_programs_clients_share_a_database(tmp_path):
    def add(number):
        with bocage.open(tmp_path / "db", f"part-{number % 2}") as db:
            db.add(part("nut", number))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(8)))
    (tmp_path / "link").symlink_to("db")
    with bocage.open(tmp_path / "db", "part-0") as db:
        bocage.open(tmp_path / "link").close()

        assert db.collections() == ["part-0", "part-1"] and len(list(db.images())) == 4


def test_a_database_that_was_deleted_while_open_starts_afresh(tmp_path):
    old = bocage.open(tmp_path / "db")
    old.add(part("nut", 0))
    shutil.rmtree(tmp_path / "db")

    with bocage.open(tmp_path / "db") as new:
        new.add(part("bolt", 0))
        old.close()

    assert run("check", "--db", tmp_path / "db")[0]["images"] == 1


def test_a_database_has_one_writer_or_many_readers(tmp_path, photos):
    with Server(tmp_path / "db"), pytest.raises(bocage.FailedPreconditionError) as locked:
        bocage.open(tmp_path / "db")
    assert locked.value.reason == "DATABASE_LOCKED" and "bocage.connect" in str(locked.value)

    run("add", photos, "--db", tmp_path / "db")
    with bocage.open(tmp_path / "db", read_only=True) as db:
        assert len(run("images", "list", "--db", tmp_path / "db")) == 18
        assert db.search(part("nut", 0))[0].label == "nut"
        for change in (lambda: db.add(part("nut", 50)), db.train):
            with pytest.raises(bocage.FailedPreconditionError, match="read-only"):
                change()


def test_what_is_no_database_is_refused(photos, tmp_path):
    with pytest.raises(bocage.FailedPreconditionError, match="holds other files"):
        bocage.open(photos)
    with pytest.raises(bocage.FailedPreconditionError) as missing:
        bocage.open(tmp_path / "gone", read_only=True)
    assert missing.value.reason == "NO_DATABASE"
    with pytest.raises(bocage.InvalidArgumentError, match="empty"):
        bocage.open("")
    with pytest.raises(bocage.Error, match="--threads"):
        bocage.open(None, threads=0)


def test_a_server_that_was_killed_is_told_of_and_started_again(tmp_path, photos):
    with bocage.open(tmp_path / "db") as db:
        server = server_of(db)
        with pytest.raises(bocage.UnavailableError, match="ended with status -9"):
            db.train(photos, trees=5000, progress=lambda now: server._process.kill())
        with bocage.open(tmp_path / "db") as again:
            assert len(list(again.images())) == 18
    assert not os.path.exists(server._folder)


def test_the_users_own_variables_do_not_reach_it(tmp_path, monkeypatch):
    monkeypatch.setenv("BOCAGE_DB", str(tmp_path / "theirs"))
    with bocage.open(None) as db:
        assert db.add(part("nut", 0)).added == [db.command("images", "list")[0]["id"]]
    assert not (tmp_path / "theirs").exists()


def test_the_program_is_named_or_bundled_or_on_the_path(tmp_path, monkeypatch):
    bundled, on_path = tmp_path / "package/bin/bocage", tmp_path / "path/bocage"
    monkeypatch.setattr(bocage._program, "__file__", str(tmp_path / "package/_program.py"))
    monkeypatch.setenv("PATH", str(on_path.parent))
    monkeypatch.delenv("BOCAGE_PROGRAM")
    with pytest.raises(bocage.ProgramNotFoundError, match="install the wheel"):
        bocage.open(None)

    for program in (on_path, bundled):
        program.parent.mkdir(parents=True)
        program.symlink_to(BINARY)
        assert bocage._program.find() == str(program)
    monkeypatch.setenv("BOCAGE_PROGRAM", BINARY)
    assert bocage._program.find() == BINARY
    monkeypatch.setenv("BOCAGE_PROGRAM", str(tmp_path / "gone"))
    with pytest.raises(bocage.ProgramNotFoundError, match="BOCAGE_PROGRAM"):
        bocage.open(None)
