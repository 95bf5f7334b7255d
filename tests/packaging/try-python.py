"""As try-out, from Python: with the server at the given address, or else with one of its own."""

import sys
import tempfile

import bocage

with tempfile.TemporaryDirectory() as folder:
    with bocage.connect(sys.argv[1]) if sys.argv[1:] else bocage.open(f"{folder}/db") as client:
        client.train("photos", backgrounds="rooms", trees=20)
        assert client.classify("new.heic").label == "nut"
        assert client.search("new.heic")[0].label == "nut"
        assert "bolt" in [found.label for found in client.detect("bench.jpg").objects]
