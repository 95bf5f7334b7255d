"""Which of a folder's files are images, and what labels its sub-folders give.

The commands and the console follow the same rules, and tests/cases/folders.json tests all three.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from bocage._errors import InvalidArgumentError
from bocage._files import as_text
from bocage._results import Failure

# The names on the way to a folder.
_Branch = tuple[str, ...]

_IMAGE_NAME = re.compile(
    r"\.(jpe?g|jpe|jfif|png|webp|tiff?|gif|bmp|p[bgpn]m|hei[cf]|hif|avif|jxl|jp2|j2[kc]|jpx)\Z",
    re.IGNORECASE,
)
_IMAGE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|GIF8|II[*+]\0|MM\0[*+]|BM.{13}\0|P[1-6]\s"
    rb"|....ftyp(he[iv]|m.f1|avi)|\xff\n|\0\0\0\f(JXL |jP  )|\xffO\xffQ",
    re.DOTALL,
)
_SNIFFED_BYTES = 16
_RAW_NAME = re.compile(
    r"\.(3fr|arw|cr[23w]|dcr|dng|erf|fff|gpr|iiq|kdc|mef|mos|nef|nrw|orf|pef|raf|rw[2l]|sr[2fw])\Z",
    re.IGNORECASE,
)
_LEFTOVER_NAME = re.compile(r"\.(jpg_original|bak|tmp|part|crdownload)\Z", re.IGNORECASE)
_SIDE_NAME = re.compile(
    r"\.(thm|ovr|xmp|aae|json|xml|ya?ml|txt|[ct]sv|md|names|labels|cache)\Z", re.IGNORECASE
)
_TEXT_NAME = re.compile(r"\.(json|xml|txt|[ct]sv)\Z", re.IGNORECASE)
# Systems keep thumbnails and deleted files under these names, and Bocage its drawings.
_HIDDEN_NAME = re.compile(
    r"\..*|.*\.explained\.png|.*\.(detected|matched)\.jpg"
    r"|(?i:@eadir|[@#]recycle|@recently-snapshot|#snapshot"
    r"|\$recycle\.bin|recycler|lost\+found|system volume information|__macosx|(eh)?thumbs\.db"
    r"|desktop\.ini|icon\r|bocage\.db)",
    re.DOTALL,
)
_SET_ENDING = r"[ _-]?(images|data)?[ _-]?(set)?[ _-]?[0-9]*"
_TRAINING_NAME = re.compile(r"train(ing)?" + _SET_ENDING, re.IGNORECASE)
_HELD_OUT_NAME = re.compile(
    r"(test(ing)?|val(id(ation)?)?|eval(uation)?)" + _SET_ENDING, re.IGNORECASE
)


def _cause_to_leave_out(path: Path) -> str:
    if not path.is_file():  # Opening a pipe would wait for ever.
        return "not an ordinary file"
    if _IMAGE_NAME.search(path.name):
        return ""
    if _RAW_NAME.search(path.name):
        return "a camera's RAW file; export it as JPEG"
    if _LEFTOVER_NAME.search(path.name):
        return "a backup or an unfinished download"
    with path.open("rb") as file:
        is_image = _IMAGE_START.match(file.read(_SNIFFED_BYTES))
    return "" if is_image else "not of a format that Bocage reads"


def _is_set(name: str) -> bool:
    return bool(_TRAINING_NAME.fullmatch(name) or _HELD_OUT_NAME.fullmatch(name))


def _names_kinds(branches: set[_Branch], level: int) -> bool:
    """Whether the folders at `level`, counted from 0, divide those above them into kinds."""
    parent_of: dict[bytes, _Branch] = {}
    for branch in branches:
        if len(branch) <= level or re.search("[0-9]", branch[level]) or _is_set(branch[level]):
            return False
        name = as_text(branch[level]).encode().lower()
        if parent_of.setdefault(name, branch[:level]) != branch[:level]:
            return False
    return len(parent_of) > len(set(parent_of.values()))


@dataclass
class Folder:
    """What a folder holds at any depth, in order of name. Links are followed, but not upwards."""

    root: Path
    images: list[Path] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)  # Could not be looked at.
    left_out: list[Failure] = field(default_factory=list)
    has_text_files: bool = False  # Such as annotations are.
    _folders: list[_Branch] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._visit(self.root, frozenset())

    def holds_sets(self) -> bool:
        """Beside car/, train/ is a class. Beside test/, it is a set."""
        branches = self._branches()
        training = [branch for branch in branches if _TRAINING_NAME.fullmatch(branch[0])]
        others = [branch for branch in branches if not _is_set(branch[0])]
        has_held_out = len(training) + len(others) < len(branches)
        if not training:
            return has_held_out and not others
        training_classes = sum(len(branch) > 1 for branch in training)
        has_flat_others = all(len(branch) == 1 for branch in others)
        return has_held_out or not others or (training_classes > 1 and has_flat_others)

    def guess_label_depth(self) -> int:
        """A deeper level counts if it looks like kinds (animals/cats), not batches (cats/day1)."""
        branches, depth = self._branches(), 1
        while _names_kinds(branches, depth):
            depth += 1
        return depth

    def label_of(self, image: Path, depth: int) -> str:
        return as_text("/".join(self._branch_of(image)[:depth]))

    def empty_classes(self, depth: int) -> list[str]:
        used = {branch[:end] for branch in self._branches() for end in range(1, depth + 1)}
        classes = {folder[:depth] for folder in self._folders} - used
        return sorted(as_text("/".join(branch)) for branch in classes)

    def _branch_of(self, image: Path) -> _Branch:
        return image.parts[len(self.root.parts) : -1]

    def _branches(self) -> set[_Branch]:
        return set(map(self._branch_of, self.images)) - {()}

    def _leave_out(self, path: Path, cause: str) -> None:
        self.left_out.append(Failure(as_text(path), InvalidArgumentError(cause)))

    def _visit(self, folder: Path, ancestors: frozenset[Path]) -> None:
        real = folder.resolve()
        if any(ancestor.is_relative_to(real) for ancestor in ancestors):
            return self._leave_out(folder, "it links to a folder above")
        if ancestors:
            self._folders.append(folder.parts[len(self.root.parts) :])
        try:
            paths = sorted(
                path for path in folder.iterdir() if not _HIDDEN_NAME.fullmatch(path.name)
            )
        except OSError as error:
            return self.failed.append(Failure(as_text(folder), error))
        for path in paths:
            try:
                path.stat()  # Raises for a dangling link.
                if path.is_dir():
                    self._visit(path, ancestors | {real})
                elif _SIDE_NAME.search(path.name):
                    self.has_text_files |= bool(_TEXT_NAME.search(path.name))
                elif cause := _cause_to_leave_out(path):
                    self._leave_out(path, cause)
                else:
                    self.images.append(path)
            except OSError as error:
                self.failed.append(Failure(as_text(path), error))
