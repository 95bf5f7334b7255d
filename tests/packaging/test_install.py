"""Checks what `cmake --install` leaves."""

import gzip
import os
import re
import shlex
import shutil
import subprocess

import pytest
from examples import Example, find
from PIL import Image
from reader import Reader

CMAKE = os.environ.get("TESTED_CMAKE", "cmake")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    build = os.path.dirname(os.environ["TESTED_BINARY"])
    subprocess.check_call([CMAKE, "--install", build, "--prefix", folder / "first"])
    # Nothing in it may depend on where it is.
    return (folder / "first").rename(folder / "moved")


# Puts the docs' program, and so the client, in a shared library.
AS_SHARED_LIBRARY = """
add_library(shared SHARED main.cc)
target_link_libraries(shared PRIVATE Bocage::client)
target_link_options(shared PRIVATE LINKER:--no-undefined)
file(TOUCH empty.cc)
add_executable(classify_shared empty.cc)
target_link_libraries(classify_shared PRIVATE shared)
"""


def test_the_docs_project_builds_against_it_and_classifies(prefix, tmp_path):
    blocks = {example.language: example.code for example in find("docs/api.md")}
    project = tmp_path / "project"
    project.mkdir()
    (project / "CMakeLists.txt").write_text(blocks["cmake"] + AS_SHARED_LIBRARY)
    (project / "main.cc").write_text(blocks["cpp"])
    options = ["-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.check_call([CMAKE, "-S", project, "-B", project / "build", *options])
    subprocess.check_call([CMAKE, "--build", project / "build"])

    with Reader(tmp_path) as reader:
        reader.follow(Example("set-up", "sh", "bocage train photos\nbocage serve"))
        for program in "classify", "classify_shared":
            command = f"{shlex.quote(str(project))}/build/{program} 127.0.0.1:7411 new.jpg"
            assert reader.follow(Example(program, "sh", command)) == "nut\n"


def add(prefix, image):
    """Adds an image to a database beside it. The loader tells what it loads on standard error."""
    command = [prefix / "bin/bocage", "add", image]
    environment = {**os.environ, "LD_DEBUG": "files"}
    return subprocess.run(
        command, cwd=image.parent, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("name, needs_vips", [("a.jpg", False), ("a.png", False), ("a.tif", True)])
def test_a_command_loads_only_the_decoders_that_it_needs(prefix, tmp_path, name, needs_vips):
    Image.radial_gradient("L").save(tmp_path / name)
    added = add(prefix, tmp_path / name)
    assert added.returncode == 0
    assert ("file=libvips.so" in added.stderr) == needs_vips
    assert "vips-modules" not in added.stderr


def test_a_missing_module_is_not_blamed_on_the_image(prefix, tmp_path):
    shutil.copytree(prefix / "bin", tmp_path / "bin")
    Image.radial_gradient("L").save(tmp_path / "a.tif")
    added = add(tmp_path, tmp_path / "a.tif")
    assert added.returncode == 1
    assert "the installation is incomplete: libbocage-vips.so" in added.stderr


def test_no_library_is_taken_from_the_working_folder(tmp_path):
    (tmp_path / "libstdc++.so.6").touch()
    subprocess.check_call([os.environ["TESTED_BINARY"], "--version"], cwd=tmp_path)


def test_headers_keep_to_one_folder(prefix):
    assert os.listdir(prefix / "include") == ["bocage"]


def test_the_man_page_has_every_command_and_option(prefix):
    page = gzip.decompress((prefix / "share/man/man1/bocage.1.gz").read_bytes()).decode()
    page = page.replace("\\&", "").replace("\\-", "-")

    def check(words):
        told = subprocess.check_output([prefix / "bin/bocage", *words, "--help"], text=True)
        commands = "".join(re.findall(r"^(?:\w+ c|C)ommands.*:\n((?:  .*\n)+)", told, re.MULTILINE))
        for command in re.findall(r"^  (\S+)", commands, re.MULTILINE):
            check([*words, command])
        if not commands:
            assert f'.SS "{" ".join(words)}"' in page
            for option in re.findall(r"^  (--[\w-]+)", told, re.MULTILINE):
                assert f".TP\n\\fB{option}" in page

    check([])
    assert not re.search(r"@\w+@|[\x01-\x03]", page)
