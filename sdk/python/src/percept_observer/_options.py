"""Reads a plugin's options from the parameters of its function."""

import difflib
import inspect
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from ._observer import BadInput

Value = int | float | bool | str

_TYPES: dict[object, str] = {int: "int", float: "float", bool: "bool", str: "string", Path: "path", Path | None: "path"}
_WANTED = {
    "int": "a whole number below 2^53",
    "float": "a number",
    "bool": "true or false",
    "string": "text in quotes",
    "path": "a path in quotes",
}
_TRUTHS = {"true": True, "t": True, "1": True, "1.0": True, "false": False, "f": False, "0": False, "0.0": False}


@dataclass(frozen=True)
class Option:
    name: str
    type: str
    default: Value
    help: str
    choices: tuple[object, ...]

    def parse(self, given: object) -> Value:
        """Takes a config's typed value, or the text of a flag."""
        value = _convert(self.type, given)
        if value is None:
            raise BadInput(f"option {self.name} must be {_WANTED[self.type]}, not {given!r:.100}")
        if self.choices and value not in self.choices:
            raise BadInput(f"option {self.name} must be {_either(self.choices)}, not {given!r:.100}")
        return value

    def argument(self, value: Value) -> object:
        return value if self.type != "path" else Path(str(value)) if value else None


def _convert(kind: str, given: object) -> Value | None:
    if kind == "bool":
        return _TRUTHS.get(str(given).strip().lower())
    if kind in ("string", "path"):
        if not isinstance(given, str):
            return None
        return os.path.abspath(given) if kind == "path" and given else given
    try:
        number = float(str(given))
    except ValueError:
        return None
    if kind == "int":
        return int(number) if number.is_integer() and abs(number) < 2**53 else None
    return number if math.isfinite(number) else None


def _either(choices: tuple[object, ...]) -> str:
    return " or ".join(map(str, choices))


def declare(load: Callable[..., Any]) -> dict[str, Option]:
    hints = get_type_hints(load, include_extras=True)
    return {name: _declare(each, hints.get(name)) for name, each in inspect.signature(load).parameters.items()}


def _declare(parameter: inspect.Parameter, hint: Any) -> Option:
    name, default, words = parameter.name, parameter.default, ""
    # Python 3.10 wraps the hint of a parameter whose default is None in Optional.
    hint = next((each for each in get_args(hint) if get_origin(each) is Annotated), hint)
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
        words = next((note for note in notes if isinstance(note, str)), "")
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    if hint is None or choices:
        hint = Path if isinstance(default, Path) else type(default)
    kind = _TYPES.get(hint)
    if kind is None or default is parameter.empty or name != name.lower():
        raise TypeError(
            f"the parameter {name} is an option, so it needs a name in lower case, a default, "
            "and the type int, float, bool, str, Path or Literal"
        )
    if choices:
        words = f"{words} ({_either(choices)})".lstrip()
    return Option(name, kind, str(default or "") if kind == "path" else default, words, choices)


def resolve(options: Mapping[str, Option], given: Mapping[str, object]) -> dict[str, Value]:
    for name in sorted(given.keys() - options.keys()):
        near = difflib.get_close_matches(name, options, 1)
        known = f"the options are {', '.join(options)}" if options else "there are none"
        raise BadInput(f'unknown option "{name}": ' + (f'did you mean "{near[0]}"?' if near else known))
    return {name: option.parse(given.get(name, option.default)) for name, option in options.items()}
