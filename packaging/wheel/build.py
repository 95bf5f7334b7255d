"""Makes a wheel of the Python package with the program and its libraries, on Debian.

    packaging/wheel/build.py BUILD_FOLDER OUTPUT_FOLDER
"""

import glob
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
BACKBONE_EXTRA = 'Provides-Extra: backbone\nRequires-Dist: onnxruntime>=1.16; extra == "backbone"\n'

# Every system that pip would install the wheel on has these.
SYSTEM = re.compile(r"ld-linux|lib(c|gcc_s|m|stdc\+\+)\.so")

# Debian's libraries link these for work that Bocage never asks of them. The loader insists on
# them, so each gets a stand-in with no code. That more than halves the wheel.
UNUSED = re.compile(
    r"lib(fftw3|imagequant|jbig)\.so"  # These are under the GPL.
    r"|lib(cfitsio|cgif|matio|OpenEXR-.*|rsvg-2)\.so"  # Formats that we do not read or write.
    r"|lib(GLX|X11|xcb.*|Xext|Xrender)\.so"  # Displays.
    r"|libicuuc\.so"  # 30 MB, for encodings that not even iconv knows.
)


def run(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def needed_by(file: Path) -> dict[str, Path]:
    """The libraries that `file` names itself, and where they are."""
    found = dict(re.findall(r"(\S+) => (/\S+)", run("ldd", file)))
    names = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", file))
    return {name: Path(found[name]) for name in names if not SYSTEM.match(name)}


def find_libraries(files: Iterable[Path]) -> dict[str, Path]:
    """All that `files` load, except what only the unused libraries would."""
    libraries: dict[str, Path] = {}
    pending = list(files)
    while pending:
        for name, path in needed_by(pending.pop()).items():
            if name not in libraries and not UNUSED.match(name):
                pending.append(path)
            libraries[name] = path
    return libraries


def symbols(which: str, *files: Path) -> dict[str, str]:
    """Each name, with its version or an empty one."""
    listed = run("nm", "--dynamic", "--just-symbols", which, *files)
    return dict(re.findall(r"^(\w+)@*(\S*)$", listed, re.MULTILINE))


def write_stand_ins(unused: dict[str, Path], users: list[Path], folder: Path, work: Path) -> None:
    compile_library = ["cc", "-shared", "-fPIC", "-Os", "-s", "-Wall", "-Wextra", "-Werror"]
    wanted = set(symbols("--undefined-only", *users))
    [ucnv_open] = [name for name in wanted if re.fullmatch(r"ucnv_open_\d+", name)] or ["ucnv_open"]
    support = folder / "libbocage-wheel.so"
    run(*compile_library, HERE / "support.c", f"-DUCNV_OPEN={ucnv_open}", "-o", support)
    wanted -= symbols("--defined-only", support).keys()

    for library, path in unused.items():
        source = "void bocage_report_absent(const char*);\n"
        versions: dict[str, str] = defaultdict(str)
        for name, version in symbols("--defined-only", path).items():
            if name in wanted:
                source += f"void {name}(void) {{ bocage_report_absent(__func__); }}\n"
                versions[version] += f"{name}; "
        script = "".join(f"{version} {{ {names} }};" for version, names in versions.items())
        (work / "stand_in.c").write_text(source)
        (work / "versions").write_text(script or "{};")
        link = f"-Wl,--no-as-needed,--version-script={work / 'versions'},-L{folder},-lbocage-wheel"
        run(*compile_library, work / "stand_in.c", link, "-o", folder / library)


def write_licenses(files: Iterable[Path], build: Path, folder: Path) -> None:
    # dpkg knows a file under /usr by one of its two names.
    patterns = ["*" + str(file.resolve()).removeprefix("/usr") for file in files]
    packages = set(re.findall(r"^[^:\s]+(?=:)", run("dpkg-query", "-S", *patterns), re.MULTILINE))
    packages.update((build / "static-packages.txt").read_text().split())
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package)
    row = "| ${Package} | ${source:Package} | ${source:Version} |\n"
    table = run("dpkg-query", "--show", "--showformat", row, *sorted(packages))
    (folder / "README.md").write_text((HERE / "licenses.md").read_text() + table)


def copy(file: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, target)
    return target


def add_program(build: Path, package: Path, licenses: Path, work: Path) -> None:
    run("cmake", "--install", build, "--component", "program", "--strip", "--prefix", work / "usr")
    # The program's RPATH names this folder, and holds for all that it loads.
    folder = package / "lib/bocage"
    ours = [
        copy(work / "usr" / name, package / name)
        for name in ("bin/bocage", "lib/bocage/libbocage-vips.so")
    ]
    patterns = re.findall("^/.*", (HERE.parent / "runtime-modules").read_text(), re.MULTILINE)
    modules = [Path(glob.glob(pattern)[0]) for pattern in patterns]
    libraries = find_libraries(ours + modules)
    unused = {name: path for name, path in libraries.items() if UNUSED.match(name)}
    bundled = {name: path for name, path in libraries.items() if name not in unused}
    bundled.update({f"{module.parent.name}/{module.name}": module for module in modules})

    theirs = [copy(path, folder / name) for name, path in bundled.items()]
    write_stand_ins(unused, ours + theirs, folder, work)
    copy(FONT, folder / "fonts" / FONT.name)
    for name in "fonts.conf", "loaders.cache":
        copy(HERE / name, folder / name)
    write_licenses([*bundled.values(), FONT], build, licenses)


def platform_tag(package: Path) -> str:
    files = [package / "bin/bocage", *package.rglob("*.so*")]
    versions = re.findall(r"GLIBC_2\.(\d+)", run("readelf", "--version-info", *files))
    return f"manylinux_2_{max(map(int, versions))}_{platform.machine()}"


def replace(file: Path, old: str, new: str) -> None:
    before, after = file.read_text().split(old, 1)
    file.write_text(before + new + after)


def make_wheel(build: Path, output: Path, work: Path) -> None:
    python = [sys.executable, "-m"]
    source = shutil.copytree(CHECKOUT / "client/python", work / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(*python, "pip", "wheel", *offline, "--wheel-dir", work, source)
    run(*python, "wheel", "unpack", "--dest", work / "unpacked", *work.glob("*.whl"))
    [root] = (work / "unpacked").iterdir()
    info = root / f"{root.name}.dist-info"

    add_program(build, root / "bocage", info / "licenses", work)
    copy(HERE / "bocage", root / f"{root.name}.data/scripts/bocage")
    replace(info / "METADATA", "Requires-Python:", BACKBONE_EXTRA + "Requires-Python:")
    replace(info / "WHEEL", "Root-Is-Purelib: true", "Root-Is-Purelib: false")
    replace(info / "WHEEL", "py3-none-any", f"py3-none-{platform_tag(root / 'bocage')}")
    output.mkdir(parents=True, exist_ok=True)
    run(*python, "wheel", "pack", "--dest-dir", output, root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make_wheel(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(scratch))
