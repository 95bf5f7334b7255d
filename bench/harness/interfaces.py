"""The four ways to reach a server, each used as its own page of the docs shows."""

import base64
import json
import subprocess
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

import bocage
import grpc
from bocage.v1 import images_pb2, recognition_pb2, search_pb2

Task = Literal["classify", "detect", "search", "add"]

# As the commands and the Python client batch.
MAX_BATCH_FILES = 256
ENOUGH_BATCH_BYTES = 48_000_000
# A JSON body holds 8 MiB, and base64 adds a third.
ENOUGH_JSON_BYTES = 4_000_000
LARGE_FILE_BYTES = 1_000_000


class Job(NamedTuple):
    task: Task
    collection: str
    files: list[Path]


# Does a job in as few calls as it can, and returns how many images were answered.
Interface = Callable[[Job], int]


def _batches(files: list[Path], enough_bytes: int) -> Iterator[dict[str, bytes]]:
    """The files' contents, by id."""
    batch: dict[str, bytes] = {}
    size = 0
    for file in files:
        batch[str(file)] = content = file.read_bytes()
        size += len(content)
        if size >= enough_bytes or len(batch) == MAX_BATCH_FILES or file == files[-1]:
            yield batch
            batch, size = {}, 0


def through_commands(program: Path, address: str) -> Interface:
    def do(job: Job) -> int:
        options = "--server", address, "--collection", job.collection, "--json"
        return subprocess.check_output([program, job.task, *job.files, *options]).count(b"\n")

    return do


def through_python(address: str) -> Interface:
    clients: dict[str, bocage.Client] = {}

    def do(job: Job) -> int:
        if job.collection not in clients:
            clients[job.collection] = bocage.connect(address, job.collection)
        client = clients[job.collection]
        if job.task == "add":
            return len(client.add(job.files).added)
        if len(job.files) == 1:
            getattr(client, job.task)(job.files[0])
            return 1
        answers = getattr(client, f"{job.task}_many")(job.files)
        return sum(not isinstance(answer, bocage.Failure) for answer in answers)

    return do


def through_grpc(address: str) -> Interface:
    """With nothing but the generated messages."""
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])

    def call(method: str, request: Any, response: Any) -> Any:
        sent = request.SerializeToString()
        stub = channel.unary_unary(f"/bocage.v1.{method}", None, response.FromString)
        return stub(sent, metadata=[("bocage-request-bytes", str(len(sent)))])

    def send(task: Task, name: str, batch: dict[str, bytes]) -> Any:
        if task == "classify":
            request = recognition_pb2.BatchClassifyRequest(collection=name, contents=batch.values())
            response = recognition_pb2.BatchClassifyResponse
            return call("RecognitionService/BatchClassify", request, response).classifications
        if task == "detect":
            request = recognition_pb2.BatchDetectRequest(collection=name, contents=batch.values())
            response = recognition_pb2.BatchDetectResponse
            return call("RecognitionService/BatchDetect", request, response).detections
        if task == "search":
            queries = [{"content": content} for content in batch.values()]
            request = search_pb2.BatchSearchRequest(collection=name, queries=queries)
            return call(
                "SearchService/BatchSearch", request, search_pb2.BatchSearchResponse
            ).results
        images = [{"id": file, "content": content} for file, content in batch.items()]
        request = images_pb2.BatchAddImagesRequest(parent=name, images=images)
        return call(
            "ImageService/BatchAddImages", request, images_pb2.BatchAddImagesResponse
        ).results

    def do(job: Job) -> int:
        name, batches = f"collections/{job.collection}", _batches(job.files, ENOUGH_BATCH_BYTES)
        return sum(not it.error.code for batch in batches for it in send(job.task, name, batch))

    return do


def through_http(address: str) -> Interface:
    """A lone or large file is a request's body; small ones go together, as JSON."""

    def post(connection: HTTPConnection, path: str, body: bytes) -> Any:
        connection.request("POST", path, body)
        response = connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise OSError(f"{path}: {answer}")
        return answer

    def as_json(task: Task, batch: dict[str, bytes]) -> tuple[str, object, str]:
        """The method, its request, and the key of its answers."""
        texts = {file: base64.b64encode(content).decode() for file, content in batch.items()}
        if task == "add":
            images = [{"id": file, "content": text} for file, text in texts.items()]
            return "/images:batchAdd", {"images": images}, "results"
        if task == "search":
            return (
                ":batchSearch",
                {"queries": [{"content": it} for it in texts.values()]},
                "results",
            )
        key = "classifications" if task == "classify" else "detections"
        return f":batch{task.title()}", {"contents": list(texts.values())}, key

    kept = HTTPConnection(address)

    def do(job: Job) -> int:
        base, answered = f"/v1/collections/{job.collection}", 0
        if len(job.files) == 1 or job.files[0].stat().st_size > LARGE_FILE_BYTES:
            for file in job.files:
                method = (
                    f"/images:add?id={quote(str(file))}" if job.task == "add" else f":{job.task}"
                )
                post(kept, base + method, file.read_bytes())
            return len(job.files)
        for batch in _batches(job.files, ENOUGH_JSON_BYTES):
            method, request, key = as_json(job.task, batch)
            answers = post(kept, base + method, json.dumps(request).encode())[key]
            answered += sum("error" not in answer for answer in answers)
        return answered

    return do
