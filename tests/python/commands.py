import csv
import json
import subprocess

from servers import BINARY, ENVIRONMENT


class Commands:
    """Runs `bocage` in a folder, on the database there."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, status=0, stdin=subprocess.DEVNULL, variables=None):
        done = subprocess.run(
            [BINARY, *map(str, words)],
            cwd=self.folder,
            env=ENVIRONMENT | (variables or {}),
            stdin=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, **options):
        return [json.loads(line) for line in self(*words, "--json", **options).stdout.splitlines()]

    def csv(self, *words, **options):
        return list(csv.DictReader(self(*words, "--csv", **options).stdout.splitlines()))
