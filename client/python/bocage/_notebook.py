"""Results as HTML. Every text that may be a user's goes through `_text`."""

import base64
import html
from collections.abc import Iterable, Sequence
from functools import singledispatch

from bocage._audit import Audit
from bocage._evaluation import DetectionEvaluation, Evaluation
from bocage._matches import Duplicate, Groups, Match, Matches
from bocage._pictures import thumbnail_of
from bocage._results import Answers, Classification, Detections, Failure, Model, StoredImage

_SMALL_SIDE = 160
_LARGE_SIDE = 640
# A notebook saves what it shows, so a long list is cut.
_MAX_FIGURES = 24
_MAX_GROUPS = 10
_MAX_ROWS = 50
_COLOURS = ["#d62728", "#1f77b4", "#2ca02c", "#9467bd", "#c55a00", "#007c89", "#b5179e", "#6b4f2a"]


def render(result: object) -> str:
    # The classes keep MathJax from typesetting what lies between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_html(result)}</div>'


def _text(value: object) -> str:
    """Control characters, bidirectional ones too, are shown as escapes."""
    return html.escape("".join(it if it.isprintable() else ascii(it)[1:-1] for it in str(value)))


def _share(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def _paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows[:_MAX_ROWS])
    return f"<table>{row('th', headings)}{body}</table>" + _more(len(rows) - _MAX_ROWS)


def _more(count: int) -> str:
    return _paragraph(f"and {count} more") if count > 0 else ""


def _figure(picture: bytes | None, caption: Iterable[object], side: int, overlay: str = "") -> str:
    image = ""
    if picture:
        kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
        image = (
            '<div style="position:relative;display:inline-block">'
            f'<img alt="" style="display:block;margin:0;max-width:100%;max-height:{side}px" '
            f'src="data:image/{kind};base64,{base64.b64encode(picture).decode()}">{overlay}</div>'
        )
    lines = "<br>".join(_text(line) for line in caption if line)
    return (
        f'<figure style="margin:0;width:{side}px;max-width:100%">{image}'
        f'<figcaption style="font-size:85%;overflow-wrap:anywhere">{lines}</figcaption></figure>'
    )


def _gallery(figures: Iterable[str], total: int) -> str:
    style = "display:flex;flex-wrap:wrap;gap:12px;margin:8px 0"
    return f'<div style="{style}">{"".join(figures)}</div>' + _more(total - _MAX_FIGURES)


def _page(page: str) -> str:
    style = "width:100%;height:600px;border:0"
    return f'<iframe sandbox="" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@singledispatch
def _html(result: object) -> str:
    return f"<pre>{_text(result)}</pre>"


@_html.register
def _failure(failure: Failure) -> str:
    return _figure(None, ["failed", failure], _SMALL_SIDE)


@_html.register
def _classification(answer: Classification) -> str:
    picture = answer.explanation or thumbnail_of(answer, "", _SMALL_SIDE)
    guesses = [f"{label} {confidence:.0%}" for label, confidence in answer.top[:3]]
    return _figure(picture, [answer.unknown and "unknown", *guesses, answer.image], _SMALL_SIDE)


def _boxes(boxes: Sequence[tuple[str, str, Sequence[float]]], width: int, height: int) -> str:
    """Each has a label, which gives its colour, a text, and its x, y, width and height."""
    labels = sorted({label for label, _, _ in boxes})
    drawn = []
    for label, text, (x, y, across, down) in boxes:
        colour = _COLOURS[labels.index(label) % len(_COLOURS)]
        drawn.append(
            f'<div style="position:absolute;box-sizing:border-box;left:{x / width:.2%};'
            f"top:{y / height:.2%};width:{across / width:.2%};height:{down / height:.2%};"
            f'border:2px solid {colour};font-size:11px;line-height:1.2;white-space:nowrap">'
            f'<span style="background:{colour};color:white">{_text(text)}</span></div>'
        )
    return "".join(drawn)


@_html.register
def _detections(scene: Detections, side: int = _LARGE_SIDE) -> str:
    counts = ", ".join(f"{count} {label}" for label, count in scene.counts.most_common())
    boxes = [(it.label, f"{it.label} {it.confidence:.0%}", it.box) for it in scene.objects]
    overlay = "" if scene.drawing else _boxes(boxes, scene.width, scene.height)
    picture = scene.drawing or thumbnail_of(scene, "", side)
    return _figure(picture, [counts or "no objects", scene.image], side, overlay)


@_html.register
def _stored_image(image: StoredImage) -> str:
    about = ""
    if isinstance(image, Match):
        about = f"{image.kind or ''} {image.score:.2f}"
    elif isinstance(image, Duplicate):
        about = ", ".join([image.relation or "best", *image.changes])
    boxes = [(box.label, box.label, box[1:]) for box in image.boxes or []]
    side = 2 * _SMALL_SIDE if boxes else _SMALL_SIDE
    overlay = _boxes(boxes, image.width, image.height)
    return _figure(
        thumbnail_of(image, image.id, side), [about, image.label, image.id], side, overlay
    )


@_html.register(Answers)
def _answers(answers: Sequence[object]) -> str:
    figures = (
        _detections(it, _LARGE_SIDE // 2) if isinstance(it, Detections) else _html(it)
        for it in answers[:_MAX_FIGURES]
    )
    return _gallery(figures, len(answers))


@_html.register
def _matches(matches: Matches) -> str:
    side = _LARGE_SIDE if matches.drawing else _SMALL_SIDE
    query = _figure(matches.drawing or thumbnail_of(matches, "", side), ["the query"], side)
    figures = [query, *map(_html, matches[:_MAX_FIGURES])]
    return _gallery(figures, len(matches)) + ("" if matches else _paragraph("no matches"))


@_html.register
def _groups(groups: Groups) -> str:
    shown = [_gallery(map(_html, it[:_MAX_FIGURES]), len(it)) for it in groups[:_MAX_GROUPS]]
    return "<hr>".join(shown) + _more(len(groups) - _MAX_GROUPS) or _paragraph("no duplicates")


@_html.register
def _model(model: Model) -> str:
    parts = [_paragraph(f"{model.name}: {len(model.labels)} classes, {model.trees} trees")]
    if estimate := model.estimate:
        parts.append(_paragraph(f"{_share(estimate.accuracy)} of held-out images are right."))
        rows = [(it.label, it.images, _share(it.recall)) for it in estimate.classes]
        parts.append(_table(["class", "images", "recall"], rows))
        suspects = (
            _figure(
                thumbnail_of(model, it.id, _SMALL_SIDE),
                [f"labelled {it.label}", f"looks like {it.answer}", it.id],
                _SMALL_SIDE,
            )
            for it in estimate.mislabelled[:_MAX_FIGURES]
        )
        parts.append(_gallery(suspects, len(estimate.mislabelled)))
    if model.detector and (scored := model.detector.estimate):
        parts.append(_paragraph(f"Its mAP on held-out scenes is {_share(scored.map50)}."))
    return "".join(parts)


@_html.register(Evaluation)
@_html.register(DetectionEvaluation)
@_html.register(Audit)
def _report(result: Evaluation | DetectionEvaluation | Audit) -> str:
    return _page(result.page) if result.page else f"<pre>{_text(result)}</pre>"
