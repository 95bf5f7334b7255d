"""Someone who types examples into a terminal, in a folder of made-up pictures."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from pictures import furnish
from servers import ENVIRONMENT, ends

LOCAL_ADDRESS = re.compile(r"(127\.0\.0\.1|0\.0\.0\.0|localhost):(\d+)")
ANY_HOST = re.compile(r"(?<=://)[^\s/:\"']+|[\w.-]+(?=:\d{4,5}\b)")
STARTS_COORDINATOR = re.compile(r"^bocage serve(?!.*--follow)", re.MULTILINE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Reader:
    """Variables last from one example to the next, and servers until an example starts another."""

    def __init__(self, scratch):
        self.folder = scratch / "work"
        self._state = scratch
        self._ports = defaultdict(free_port)
        furnish(self.folder)
        (scratch / "variables").touch()
        (scratch / "servers").touch()
        (scratch / ".curlrc").write_text("fail-with-body\nno-progress-meter\nnoproxy = *\n")
        default_address = self.localise("127.0.0.1:7411")
        self._environment = ENVIRONMENT | {
            "PATH": f"{Path(__file__).parent / 'bin'}:{os.environ['PATH']}",
            "READER_STATE": str(scratch),
            "CURL_HOME": str(scratch),
            "BOCAGE_LISTEN": default_address,
            "BOCAGE_COORDINATOR": default_address,
            "BOCAGE_TREES": "10",
        }

    def localise(self, code):
        """Moves each address to a free port of loopback."""
        others = set(ANY_HOST.findall(code)) - {"127.0.0.1", "0.0.0.0", "localhost"}
        assert not others, f"an example that names {others} needs `no-run` on its fence"
        return LOCAL_ADDRESS.sub(
            lambda found: f"{found[1].replace('0.0.0.0', '127.0.0.1')}:{self._ports[found[2]]}",
            code,
        )

    def follow(self, example):
        """Returns what the example prints, and fails if any of its commands does."""
        print(f"--- {example.place}\n{example.code}")
        code = self.localise(example.code)
        if example.language == "python":
            command = [sys.executable, "-W", "error::UserWarning", "-c", code]
        else:
            if STARTS_COORDINATOR.search(code):
                self.stop_servers()
            # bin/bocage returns once a server is ready, and leaves it running.
            code = re.sub(r" &(?= *(#.*)?$)", "", code, flags=re.MULTILINE)
            variables = '"$READER_STATE/variables"'
            script = f"source {variables}\nset -a\n{code}\nexport -p >{variables}"
            command = ["bash", "-eu", "-o", "pipefail", "-c", script]
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=300,
        )
        output = done.stdout.decode(errors="replace")
        print(output)
        assert done.returncode == 0, f"the example at {example.place} failed"
        return output

    def stop_servers(self):
        servers = self._state / "servers"
        for pid in servers.read_text().split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
            assert ends(pid)
        servers.write_text("")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop_servers()
