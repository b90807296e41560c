"""Answers the requests of one connection."""

from __future__ import annotations

import faulthandler
import os
import socket
import sys
from contextlib import suppress

from . import wire
from .arguments import values_of
from .functions import ROLES
from .loading import load
from .results import column_of
from .wire import STRING, Column, FailureError, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_FOLDER = os.path.dirname(__file__) + os.sep
_MOST_FRAMES = 20


def _pairs(column: Column) -> dict[str, str]:
    texts = values_of(column)
    return dict(zip(texts[::2], texts[1::2]))


def _describe(request: Request) -> list[Column]:
    definition, _, result, *parameters = request.columns
    pairs = _pairs(definition)
    function = load(pairs)
    if "variadic" not in pairs:
        ROLES[pairs["role"]](function, result.type, [parameter.type for parameter in parameters])
    answer = ["role", pairs["role"]]
    if isinstance(function.__doc__, str):
        from inspect import cleandoc

        summary, _, rest = cleandoc(function.__doc__).partition("\n")
        answer += "help", summary, "extended_help", rest.strip("\n")
    return [column_of(answer, STRING)]


def _answer(request: Request, instances: dict[int, Any]) -> list[Column]:
    if request.kind == wire.CALL:
        return [instances[request.instance].call(request.columns, request.rows)]
    if request.kind == wire.FOLD:
        return [instances[request.instance].fold(*request.columns)]
    if request.kind == wire.FINISH:
        return [instances[request.instance].finish(*request.columns)]
    if request.kind == wire.DESCRIBE:
        return _describe(request)
    if request.kind == wire.OPEN:
        definition, _, result, *arguments = request.columns
        pairs = _pairs(definition)
        instances[request.instance] = ROLES[pairs["role"]](load(pairs), result.type, [each.type for each in arguments])
        return [column_of([], STRING), column_of([], result.type)]
    instances.pop(request.instance, None)
    return []


def _explain(error: BaseException) -> str:
    """The exception, and then the frames that are not ours."""
    import traceback

    lines = [line.rstrip("\n") for line in traceback.format_exception_only(type(error), error)]
    if isinstance(error, SyntaxError):
        lines.insert(0, lines.pop())
    if isinstance(error, SystemExit):
        lines = [f"it called sys.exit({'' if error.code is None else repr(error.code)})"]
    frames = traceback.extract_tb(error.__traceback__)
    ours = (_OWN_FOLDER, "<frozen importlib", os.path.join(os.path.dirname(os.__file__), "importlib"))
    shown = traceback.format_list([frame for frame in frames if not frame.filename.startswith(ours)])
    lines += [text.rstrip("\n") for text in shown[-_MOST_FRAMES:]]
    if error.__cause__:
        lines += ["caused by " + traceback.format_exception_only(type(error.__cause__), error.__cause__)[-1].rstrip()]
    if isinstance(error, ModuleNotFoundError):
        lines.append(
            f"  hint: Python {sys.version.split()[0]} lacks it; name its package in a `# /// script` header, "
            'in SET rowpipe.python.requirements=FILE or in an "environment", or ADD FILE your own module'
        )
    return "\n".join(lines)


def _reply(request: Request, instances: dict[int, Any]) -> bytes:
    try:
        rows = request.rows if request.kind in (wire.CALL, wire.FOLD, wire.FINISH) else 0
        return wire.message(wire.DONE, request.instance, rows, _answer(request, instances))
    except FailureError as failure:
        text, row = _explain(failure.__cause__) if failure.__cause__ else str(failure), failure.row
    except BaseException as error:
        text, row = _explain(error), -1
    text = text.encode(errors="backslashreplace").decode()
    return wire.message(wire.FAILURE, request.instance, row + 1, [column_of([text], STRING)])


def serve(import_folders: list[str]) -> None:
    with socket.socket(fileno=os.dup(0)) as listener:
        connection, _ = listener.accept()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.version_info >= (3, 14):
        faulthandler.enable(all_threads=False, c_stack=False)
    else:
        faulthandler.enable(all_threads=False)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    sys.path[:0] = [*import_folders, os.getcwd()]
    instances: dict[int, Any] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            reply = _reply(Request(connection), instances)
            for stream in (sys.stdout, sys.stderr):
                with suppress(Exception):  # The function may have closed or replaced it.
                    stream.flush()
            connection.sendall(reply)
    os._exit(0)  # The function's threads are not waited for.
