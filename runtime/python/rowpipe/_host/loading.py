"""Finding the user's function or class."""

from __future__ import annotations

import linecache
import os
import sys
from functools import lru_cache
from importlib import import_module
from types import ModuleType
from zlib import crc32

from .wire import FailureError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@lru_cache(maxsize=None)
def _module_of(source: str, file: str) -> ModuleType:
    # The name is the same in every host, since pickled states refer to their classes by it.
    module = ModuleType(f"function_{crc32((file + source).encode(errors='surrogateescape')):08x}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
    return module


def _inline(source: str) -> str:
    source = source[1:] if source.startswith("\n") else source
    if not source.lstrip("\r\n").startswith((" ", "\t")):
        return source
    from textwrap import dedent

    return dedent(source)


def _imported(path: list[str]) -> tuple[ModuleType, list[str]]:
    """The module that a symbol starts with, and the rest of the symbol."""
    if len(path) < 2:
        raise FailureError(f'its symbol must be such as "module.{path[0]}"')
    module, rest = import_module(path[0]), path[1:]
    while len(rest) > 1 and hasattr(module, "__path__"):
        module = import_module(f"{module.__name__}.{rest.pop(0)}")
    return module, rest


def load(definition: dict[str, str]) -> Any:
    path, file = definition["symbol"].split("."), definition.get("file", "")
    if source := definition.get("source"):
        module, place = _module_of(_inline(source), f"<function {definition['name']}>"), "its code"
    elif file.endswith(".py"):
        from importlib.util import decode_source

        with open(file, "rb") as stream:
            module, place = _module_of(decode_source(stream.read()), file), file
        if len(path) > 1 and path[0] + ".py" == os.path.basename(file):
            del path[0]
    else:
        module, path = _imported(path)
        place = f"the module {module.__name__}"
    found: Any = module
    for name in path:
        found = getattr(found, name, None)
    if not callable(found):
        raise FailureError(f"{place} has no function or class {'.'.join(path)}")
    return found
