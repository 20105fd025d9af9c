"""The services Plugin and Observer, over go-plugin's handshake and gRPC.

Messages are made at run time from the protocol's descriptors. Generated code would need one release of protobuf.
"""

import itertools
import mmap
import os
import queue
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from importlib import resources
from typing import Any, NoReturn

import grpc
import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

from ._observer import BadInput
from ._options import Option, resolve
from ._process import Host
from ._responder import Responder

_PROTOCOL_VERSION = 1
_MEMORY_FILE = 3
_USERS_TO_MEND = FileNotFoundError, ImportError
# Protobuf 4 crashes on a field whose class has been collected.
_KEPT: list[type] = []

Reply = dict[str, Any]


@dataclass
class Plugin:
    """Has a method for each call, which returns the fields of its reply."""

    name: str
    version: str
    summary: str
    options: dict[str, Option]
    load: Callable[[dict[str, object]], Responder]
    opened: dict[int, Responder] = field(default_factory=dict)
    handles: Iterator[int] = field(default_factory=itertools.count)
    memory: mmap.mmap | None = None

    def describe(self, _: Any) -> Reply:
        options = [
            {"name": each.name, "type": each.type, "default": each.default, "help": each.help}
            for each in self.options.values()
        ]
        return {
            "kind": "observer",
            "name": self.name,
            "version": self.version,
            "summary": self.summary,
            "options": options,
        }

    def resolve(self, request: Any) -> Reply:
        return {"options": resolve(self.options, json_format.MessageToDict(request.options))}

    def open(self, request: Any) -> Reply:
        handle = next(self.handles)
        responder = self.opened[handle] = self.load(json_format.MessageToDict(request.options))
        observer = responder.observer
        return {
            "handle": handle,
            "size": int(observer.size),
            "channels": int(observer.channels),
            "batch": int(observer.batch),
            "layers": [{"name": name, "shape": list(shape)} for name, shape in responder.shapes.items()],
            "classes": [str(name) for name in observer.classes],
            "parameters": responder.parameters,
            "digest": responder.digest(),
            "code_digest": responder.code_digest(),
        }

    def respond(self, request: Any) -> Reply:
        responder, at = self.opened[request.handle], request.values_at
        if at and (self.memory is None or len(self.memory) < self.memory.size()):
            self.memory = mmap.mmap(_MEMORY_FILE, 0)
        shape = request.count, responder.observer.size, responder.observer.size, request.channels
        found = responder.respond(np.ndarray(shape, np.uint8, self.memory if at else request.pixels), {*request.layers})
        arrays = [found[name] for name in request.layers]
        reply: Reply = {"shapes": [{"lengths": list(array.shape)} for array in arrays]}
        if not at:
            return reply | {"values": b"".join(array.tobytes() for array in arrays)}
        for array in arrays:
            np.ndarray(array.shape, np.float32, self.memory, at)[...] = array
            at += array.nbytes
        return reply

    def close(self, request: Any) -> Reply:
        del self.opened[request.handle]
        return {}


class _MainThread(Executor):
    """Runs calls in turn where the script ran. PyTorch keeps its device and its modes for each thread."""

    def __init__(self) -> None:
        self.waiting: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self.waiting.put(lambda: future.set_result(function(*args, **kwargs)))
        return future


def _handler(method: Any, answer: Callable[[Any], Reply]) -> Any:
    request_type, reply_type = map(message_factory.GetMessageClass, (method.input_type, method.output_type))

    def handle(request: Any, context: Any) -> bytes:
        try:
            return _encode(reply_type(), answer(request))
        except BadInput as error:
            code, words = grpc.StatusCode.INVALID_ARGUMENT, str(error)
        except BaseException as error:  # noqa: BLE001
            _print_traceback(error)
            code = grpc.StatusCode.INVALID_ARGUMENT if isinstance(error, _USERS_TO_MEND) else grpc.StatusCode.UNKNOWN
            words = f"{type(error).__name__}: {error}"
        # The message travels in a header, which is short and must be UTF-8.
        context.abort(code, words[:600].encode(errors="replace").decode())
        raise AssertionError("abort raises")

    return grpc.unary_unary_rpc_method_handler(handle, request_type.FromString)


def _encode(message: Any, fields: Reply) -> bytes:
    # ParseDict would want bytes as text.
    if "values" in fields:
        message.values = fields.pop("values")
    json_format.ParseDict(fields, message)
    return bytes(message.SerializeToString())


def _print_traceback(error: BaseException) -> None:
    """Starts at the script's own code, if the error arose there."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _classes(messages: Iterable[Any]) -> Iterator[type]:
    for message in messages:
        yield message_factory.GetMessageClass(message)
        yield from _classes(message.nested_types)


def _handlers(plugin: Plugin) -> Iterator[Any]:
    pool = descriptor_pool.DescriptorPool()
    described = resources.files(__package__).joinpath("protocol.binpb").read_bytes()
    for file in descriptor_pb2.FileDescriptorSet.FromString(described).file:
        pool.AddSerializedFile(file.SerializeToString())
        _KEPT.extend(_classes(pool.FindFileByName(file.name).message_types_by_name.values()))
    for name in "percept.v1.Plugin", "percept.v1.Observer":
        served = [method for method in pool.FindServiceByName(name).methods if hasattr(plugin, method.name.lower())]
        handlers = {method.name: _handler(method, getattr(plugin, method.name.lower())) for method in served}
        yield grpc.method_handlers_generic_handler(name, handlers)


def listen(host: Host, plugin: Plugin) -> NoReturn:
    calls = _MainThread()
    server = grpc.server(calls, list(_handlers(plugin)), options=[("grpc.max_receive_message_length", -1)])
    # The host made the folder, for this user alone.
    socket = os.path.join(host.sockets, "observer")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    os.write(host.handshake, os.fsencode(f"1|{_PROTOCOL_VERSION}|unix|{socket}|grpc\n"))
    while True:
        calls.waiting.get()()
        sys.stdout.flush()
