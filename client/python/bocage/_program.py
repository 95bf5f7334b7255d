"""Finds and runs the program `bocage`, which does whatever needs more than a server's calls."""

import json
import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bocage._errors import CommandError, ProgramNotFoundError

Json = dict[str, Any]

_FAILURE_PREFIX = "bocage: "
_PROGRESS = re.compile(r"[\w ]+ \d+/\d+(, .* left)?")
_USAGE_STATUS = 2
_UNKNOWN_IMAGE_STATUS = 3


def find() -> str:
    if (named := os.environ.get("BOCAGE_PROGRAM")) is not None:
        if found := shutil.which(named):
            return found
        raise ProgramNotFoundError(f"BOCAGE_PROGRAM is {named!r}, which is not a program")
    bundled = Path(__file__).parent / "bin/bocage"
    if found := shutil.which(str(bundled)) or shutil.which("bocage"):
        return found
    raise ProgramNotFoundError(
        "this needs the program `bocage`, and only the Python client is installed; install the "
        "wheel that has the program or the Debian package, or set BOCAGE_PROGRAM to the program"
    )


def environment() -> dict[str, str]:
    """An option that was set for the user's own commands, such as BOCAGE_DB, is not for ours."""
    return {
        name: text
        for name, text in os.environ.items()
        if not name.startswith("BOCAGE_") or name == "BOCAGE_ONNXRUNTIME"
    }


@dataclass(frozen=True)
class Outcome:
    """What a command printed, and how it ended."""

    status: int
    lines: list[Json]
    failures: list[str]
    notes: list[str]

    @property
    def succeeded(self) -> bool:
        return self.status in (0, _UNKNOWN_IMAGE_STATUS)

    @property
    def was_misused(self) -> bool:
        return self.status == _USAGE_STATUS

    def error(self) -> CommandError:
        message = "\n".join(self.failures or self.notes) or f"bocage ended with {self.status}"
        return CommandError(message, self.lines)

    def log_notes(self) -> None:
        for note in self.notes:
            if not _PROGRESS.fullmatch(note):
                logging.getLogger("bocage").warning("%s", note)


def run(words: Iterable[object], variables: Mapping[str, str] | None = None) -> Outcome:
    """`variables` give options, and unlike flags are ignored by a command that lacks them."""
    done = subprocess.run(
        [find(), *(os.fsdecode(it) if isinstance(it, os.PathLike) else str(it) for it in words)],
        env={**environment(), **(variables or {}), "BOCAGE_JSON": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    told = [line.decode(errors="replace") for line in done.stderr.splitlines()]
    try:
        lines = [json.loads(line) for line in done.stdout.splitlines()]
    except ValueError:
        raise CommandError("the command printed something other than JSON", []) from None
    return Outcome(
        done.returncode,
        lines,
        failures=[it[len(_FAILURE_PREFIX) :] for it in told if it.startswith(_FAILURE_PREFIX)],
        notes=[it for it in told if not it.startswith(_FAILURE_PREFIX)],
    )


def flags(**options: object) -> list[str]:
    """`min_size=8` gives --min-size=8, and `boxes=True` --boxes. None and False give nothing."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]
