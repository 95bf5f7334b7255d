"""Checks what `cmake --install` leaves."""

import gzip
import os
import re
import shlex
import subprocess

import pytest
from examples import Example, find
from reader import Reader

CMAKE = os.environ.get("TESTED_CMAKE", "cmake")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    build = os.path.dirname(os.environ["TESTED_BINARY"])
    subprocess.check_call([CMAKE, "--install", build, "--prefix", folder / "first"])
    # Nothing in it may depend on where it is.
    return (folder / "first").rename(folder / "moved")


def test_the_docs_project_builds_against_it_and_classifies(prefix, tmp_path):
    blocks = {example.language: example.code for example in find("docs/api.md")}
    project = tmp_path / "project"
    project.mkdir()
    (project / "CMakeLists.txt").write_text(blocks["cmake"])
    (project / "main.cc").write_text(blocks["cpp"])
    options = ["-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.check_call([CMAKE, "-S", project, "-B", project / "build", *options])
    subprocess.check_call([CMAKE, "--build", project / "build"])

    with Reader(tmp_path) as reader:
        reader.follow(Example("set-up", "sh", "bocage train photos\nbocage serve"))
        command = f"{shlex.quote(str(project))}/build/classify 127.0.0.1:7411 new.jpg"
        assert reader.follow(Example("its program", "sh", command)) == "nut\n"


def test_headers_keep_to_one_folder(prefix):
    assert os.listdir(prefix / "include") == ["bocage"]


def test_the_man_page_has_every_command_and_option(prefix):
    page = gzip.decompress((prefix / "share/man/man1/bocage.1.gz").read_bytes()).decode()
    page = page.replace("\\&", "").replace("\\-", "-")

    def check(words):
        told = subprocess.check_output([prefix / "bin/bocage", *words, "--help"], text=True)
        commands = told.partition("\nCommands:\n")[2].partition("\n\n")[0]
        for command in re.findall(r"^  (\S+)", commands, re.MULTILINE):
            check([*words, command])
        if not commands:
            assert f'.SS "{" ".join(words)}"' in page
            for option in re.findall(r"^  (--[\w-]+)", told, re.MULTILINE):
                assert f".TP\n\\fB{option}" in page

    check([])
    assert not re.search(r"@\w+@|[\x01-\x03]", page)
