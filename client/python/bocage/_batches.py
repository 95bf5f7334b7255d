"""Asks about many images, a batch at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from bocage._errors import from_proto
from bocage._pictures import attach_query
from bocage._results import Answers, Failure
from bocage._sources import Batch
from bocage.v1.recognition_pb2 import Classification, Detections
from bocage.v1.search_pb2 import SearchResult

_Answer = TypeVar("_Answer", Classification, Detections, SearchResult)
_Result = TypeVar("_Result")
_Shared = TypeVar("_Shared")


def ask_in_batches(
    batches: Iterable[Batch],
    send: Callable[[list[bytes]], tuple[Sequence[_Answer], _Shared]],
    convert: Callable[[str, _Answer, _Shared], _Result],
) -> Answers[_Result]:
    """`send` returns an answer for each file, and what they share, such as their model's name."""
    results: Answers[_Result] = Answers()
    for batch in batches:
        answers, shared = send([item[1] for item in batch if not isinstance(item, Failure)])
        remaining = iter(answers)
        for item in batch:
            if isinstance(item, Failure):
                results.append(item)
                continue
            (source, content), answer = item, next(remaining)
            if answer.error.code:
                results.append(Failure(source.name, from_proto(answer.error)))
            else:
                result = convert(source.name, answer, shared)
                results.append(attach_query(result, source.path, content))
    return results
