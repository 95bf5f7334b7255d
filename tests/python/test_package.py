import shutil
import subprocess
import sys
from pathlib import Path

from servers import BINARY

PACKAGE = Path(__file__).parents[2] / "client/python"


def test_pip_installs_a_typed_package_of_the_binarys_version(tmp_path):
    source, site = shutil.copytree(PACKAGE, tmp_path / "source"), tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.check_call([sys.executable, "-m", "pip", "install", *offline, "-t", site, source])
    program = (
        "import bocage, importlib.metadata, sys;"
        "print('bocage', importlib.metadata.version('bocage'));"
        "assert not {'numpy', 'PIL', 'sklearn'} & set(sys.modules)"
    )

    told = subprocess.check_output([sys.executable, "-Ec", program], cwd=site)

    assert told == subprocess.check_output([BINARY, "--version"])
    assert (site / "bocage/py.typed").exists() and (site / "bocage/v1/search_pb2.pyi").exists()
