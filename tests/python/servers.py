"""Real `bocage` processes."""

import json
import os
import subprocess
import threading
import time
from pathlib import Path

BINARY = os.environ["TESTED_BINARY"]
# Whoever runs the tests may have options of their own set.
ENVIRONMENT = {name: text for name, text in os.environ.items() if not name.startswith("BOCAGE_")}
ENVIRONMENT["BOCAGE_PROGRAM"] = os.environ["BOCAGE_PROGRAM"] = BINARY


def run(*words):
    """What a command prints with --json."""
    output = subprocess.check_output([BINARY, *map(str, words), "--json"], env=ENVIRONMENT)
    return [json.loads(line) for line in output.splitlines()]


def ends(pid, seconds=60):
    """Whether a process that is not our child ends in time."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            status = Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return True
        # Until it is reaped it stays listed, and its files are open while any other thread lives.
        if "State:\tZ" in status and "Threads:\t1\n" in status:
            return True
        time.sleep(0.01)
    return False


class Server:
    def __init__(self, database, *options, address="127.0.0.1:0"):
        command = [BINARY, "serve", "--db", database, "--listen", address, "--log-format", "json"]
        self._process = subprocess.Popen(
            [*map(str, command + list(options))], stderr=subprocess.PIPE, env=ENVIRONMENT
        )
        for line in self._process.stderr:
            assert line.startswith(b"{"), line
            if b"serving gRPC" in line:
                self.address = json.loads(line)["address"]
                threading.Thread(target=self._process.stderr.read, daemon=True).start()
                return
        raise RuntimeError("the server did not start")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
