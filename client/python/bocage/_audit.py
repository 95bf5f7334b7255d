"""Checks a data set, with the command `audit`."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from bocage import _program
from bocage._pictures import Shown


@dataclass(frozen=True)
class AuditedImage:
    """An image of a finding, with the set, such as train, that it is in."""

    image: str
    set: str | None
    label: str | None
    detail: str | None


@dataclass(frozen=True)
class Finding:
    """A fault of some images or, if it has none, of the class `label`."""

    kind: str
    images: list[AuditedImage]
    label: str | None
    detail: str | None


@dataclass(frozen=True)
class Audit(Shown):
    """`counts` has the number of findings of each kind, or None for one that was not checked."""

    counts: dict[str, int | None]
    findings: list[Finding] = field(repr=False)
    notes: list[str]
    page: str = field(repr=False, compare=False)  # The report's HTML.


def _to_finding(told: _program.Json) -> Finding:
    images = [
        AuditedImage(it["image"], it.get("set"), it.get("label"), it.get("detail"))
        for it in told.get("images", [])
    ]
    return Finding(told["kind"], images, told.get("label"), told.get("detail"))


def audit(
    data: str | os.PathLike[str],
    *,
    report: str | os.PathLike[str] | None = None,
    backbone: str | os.PathLike[str] | None = None,
    label_depth: int | None = None,
    boxes: bool = False,
    labels: bool = True,
) -> Audit:
    """Finds the unreadable files, duplicates, leaks and likely wrong labels of a folder or list.

    `report` is a web page to write. `labels=False` says that the folders are not classes.
    """
    with tempfile.TemporaryDirectory(prefix="bocage-") as scratch:
        page = Path(scratch, "audit.html") if report is None else Path(report)
        options = _program.flags(
            report=page,
            backbone=backbone and os.fspath(backbone),
            label_depth=label_depth,
            boxes=boxes,
            no_labels=not labels,
        )
        outcome = _program.run(["audit", *options, "--", data])
        if not (outcome.succeeded and outcome.lines):
            raise outcome.error()
        told = outcome.lines[-1]
        findings = [_to_finding(it) for it in told["findings"]]
        return Audit(told["counts"], findings, told["notes"], page.read_text(encoding="utf-8"))
