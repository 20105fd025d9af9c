"""The one call that a script makes."""

import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from . import _options
from ._observer import Observer
from ._process import HOST
from ._responder import Responder


def serve(observer: Observer | Callable[..., Observer], *, version: str = "0") -> NoReturn:
    """Serves a model until Percept ends. In a script that Percept did not start, it lists the model's layers.

    Give it a function that returns an Observer, and that function's parameters are the plugin's options:

        def load(width: Annotated[int, "channels of the first layer"] = 16) -> Observer: ...
    """
    if isinstance(observer, Observer):
        ready = observer
        serve(lambda: ready, version=version)
    if not inspect.isroutine(observer):
        raise TypeError("serve takes an Observer, such as Observer(model, size=224), or a function that returns one")
    options, script = _options.declare(observer), Path(sys.argv[0])

    def load(given: dict[str, object]) -> Responder:
        values = _options.resolve(options, given)
        loaded = observer(**{name: options[name].argument(value) for name, value in values.items()})
        if not isinstance(loaded, Observer):
            raise TypeError(f"{observer.__name__} must return an Observer, not {type(loaded).__name__}")
        return Responder(loaded)

    if HOST is None:
        for name, shape in load({}).shapes.items():
            print(name, list(shape))
        print(f"Score it with: percept evaluate --observer {script} --data FOLDER", file=sys.stderr)
        sys.exit(0)
    kind, _, name = HOST.request.partition("/")
    if kind != "observer":
        stem = re.sub("[^a-z0-9_-]+", "-", script.stem.lower().removeprefix("percept-observer-")).strip("_-")
        print(f"This script is the Percept plugin percept-observer-{stem or 'script'}", file=sys.stderr)
        HOST.leave(1)

    # gRPC starts threads, so it is loaded only once the script has had its chance to fork.
    from ._server import Plugin, listen

    summary = (inspect.getdoc(observer) or inspect.getdoc(sys.modules["__main__"]) or "").partition("\n")[0]
    listen(HOST, Plugin(name, version, summary, options, load))
