"""The private servers of `open` and `load`. cli/commands/private_server.cc is their other half."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from bocage import _program
from bocage._errors import Error, ProgramNotFoundError, make_error

# A socket's whole path must fit in about 100 bytes.
_MAX_TEMPORARY_PATH_BYTES = 70
_MAX_QUOTED_LOG_BYTES = 2000
_ADVICE = {
    "DATABASE_LOCKED": "; close it there or, if that is a server, use bocage.connect",
    "FOLDER_NOT_EMPTY": "; give a new or empty folder",
}

# A database has one writer, so this process's clients of it share one server. The garbage collector
# may close a client while the lock is held, so it is reentrant.
_shared: dict[tuple[Path, bool], PrivateServer] = {}
_lock = threading.RLock()


def _forget_parents_servers() -> None:
    global _lock
    _lock = threading.RLock()
    _shared.clear()


if hasattr(os, "register_at_fork"):  # The client alone also runs on Windows.
    os.register_at_fork(after_in_child=_forget_parents_servers)


def _identity_of(folder: Path | None) -> tuple[int, int] | None:
    if folder is None or not folder.exists():
        return None
    state = folder.stat()
    return state.st_dev, state.st_ino


class PrivateServer:
    """A process that serves one database on a Unix socket, until its last user releases it."""

    def __init__(self, database: Path | None, read_only: bool, threads: int | None) -> None:
        self._users = 1
        self._database = database
        self._folder: str | None = None
        self._log = tempfile.TemporaryFile()
        temporary = tempfile.gettempdir()
        fits = len(os.fsencode(temporary)) <= _MAX_TEMPORARY_PATH_BYTES
        options = _program.flags(db=database, read_only=read_only, threads=threads)
        try:
            self._process = subprocess.Popen(
                [_program.find(), "private-server", *options],
                env={**_program.environment(), "TMPDIR": temporary if fits else "/tmp"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                bufsize=0,
                # A terminal or a notebook sends Ctrl-C to its whole process group.
                start_new_session=True,
            )
        except BaseException:
            self._log.close()
            raise
        try:
            self.address = self._await_address()
        except BaseException:
            self._stop()
            raise
        self._identity = _identity_of(database)

    @staticmethod
    def share(database: Path, read_only: bool, threads: int | None) -> PrivateServer:
        """The server of a database, which is started unless this process has it already."""
        key = database.resolve(), read_only
        with _lock:
            if (server := _shared.get(key)) is not None:
                server._users += 1
                server._kill_if_folder_is_gone()
                if server._process.poll() is None:
                    return server
                server.release()
            _shared[key] = server = PrivateServer(*key, threads)
            return server

    def release(self) -> None:
        """The last call returns once the database is free."""
        with _lock:
            self._users -= 1
            if self._users > 0:
                return
            for key, server in list(_shared.items()):
                if server is self:
                    del _shared[key]
            self._kill_if_folder_is_gone()
            self._stop()

    def describe_end(self) -> str:
        """Why it does not answer."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode
        ending = "cannot be reached" if status is None else f"has ended with status {status}"
        log = b"" if self._log.closed else os.pread(self._log.fileno(), _MAX_QUOTED_LOG_BYTES, 0)
        return f"the private server {ending}\n{log.decode(errors='replace')}".strip()

    def _await_address(self) -> str:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            line = output.readline()
        if not line.startswith(b"{"):
            cause = self.describe_end()
            if "not expected" in cause:  # As a release without the command says.
                raise ProgramNotFoundError(f"{_program.find()} is older than this package")
            raise Error(cause)
        told = json.loads(line)
        if "error" in told:
            message = told["error"] + _ADVICE.get(told["reason"], "")
            raise make_error(told["code"], message, told["reason"])
        self._folder = told["folder"]
        return str(told["address"])

    def _kill_if_folder_is_gone(self) -> None:
        """It must not live to tidy up the files of a new database in the same place."""
        if _identity_of(self._database) != self._identity:
            self._process.kill()
            self._process.wait()

    def _stop(self) -> None:
        assert self._process.stdin is not None
        # Closing alone would not do, as a forked child may hold the pipe too.
        with contextlib.suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(b"\n")
        self._process.wait()
        self._log.close()
        if self._folder is not None and self._process.returncode < 0:  # It was killed.
            shutil.rmtree(self._folder, ignore_errors=True)
