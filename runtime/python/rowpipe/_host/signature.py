"""What a function's parameters say of how to call it."""

from __future__ import annotations

import inspect
import sys
from contextlib import suppress

from .wire import FailureError, WireType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGES = {"pd": "pandas", "pl": "polars", "pa": "pyarrow"}
_BATCHES = (("pandas", "Series"), ("polars", "Series"), ("pyarrow", "Array"))


def _bound(function: Any, count: int) -> list[inspect.Parameter]:
    """The parameter that gets each argument; none if the function is one of C's that does not tell."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        options["annotation_format"] = Format.FORWARDREF
    try:
        signature = inspect.signature(function, **options)
    except ValueError:
        return []
    try:
        signature.bind(*range(count))
    except TypeError as error:
        name = getattr(function, "__name__", "it")
        raise FailureError(f"{name}{signature} cannot take {count} argument{'s' * (count != 1)}: {error}") from None
    named = [each for each in signature.parameters.values() if each.kind <= each.VAR_POSITIONAL]
    return (named + named[-1:] * count)[:count]


def check_arity(function: Any, count: int) -> None:
    _bound(function, count)


def _container(annotation: Any, function: Any) -> str:
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if isinstance(annotation, str):
        annotation = annotation.partition("[")[0]
        with suppress(Exception):  # The name may be there only for type checkers.
            annotation = eval(annotation, inspect.unwrap(function).__globals__)
    annotation = getattr(annotation, "__origin__", annotation)
    if isinstance(annotation, type):
        annotation = f"{annotation.__module__}.{annotation.__name__}"
    first, *_, last = [*str(annotation).split(".")[:1], *str(annotation).split(".")]
    package = _PACKAGES.get(first, first)
    return package if (package, last) in _BATCHES else "list" if last.lower() == "list" else ""


def containers(function: Any, types: list[WireType]) -> list[str]:
    """For each argument, what holds its batch: "list", a frame library's name, or "" if it comes as one value."""
    found = [_container(parameter.annotation, function) for parameter in _bound(function, len(types))]
    # For an ARRAY, `list` only describes a row's value, unless another parameter asks for batches.
    batched = any(name and (name != "list" or type_.name != "array") for name, type_ in zip(found, types))
    return found if batched else []
