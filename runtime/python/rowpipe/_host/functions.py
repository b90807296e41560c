"""The kinds of function: how each is called on a batch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from itertools import groupby, islice, repeat
from operator import length_hint

from .._encode import refuse_frame, settled
from .arguments import values_of
from .results import column_of
from .signature import check_arity, containers
from .wire import BINARY, Column, FailureError, WireType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _by_row(function: Any, columns: list[list[Any]], rows: int) -> list[Any]:
    # A comprehension calls Python's functions quicker than map() does, and lets StopIteration through.
    first = iter(columns[0] if columns else range(rows))
    try:
        if len(columns) == 1:
            return [function(a) for a in first]
        if len(columns) == 2:
            return [function(a, b) for a, b in zip(first, columns[1])]
        if columns:
            return [function(*row) for row in zip(first, *columns[1:])]
        return [function() for _ in first]
    except BaseException as error:
        raise FailureError("", rows - length_hint(first) - 1) from error


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


class Scalar:
    def __init__(self, function: Any, result: WireType, types: list[WireType]) -> None:
        self.function, self.result, self.types = function, result, types
        self.containers = containers(function, types)

    def call(self, columns: list[Column], rows: int) -> Column:
        arguments = list(map(values_of, columns))
        if not self.containers:
            return column_of(_by_row(self.function, arguments, rows), self.result)
        # A parameter that takes no batch gets one value, so the batch is cut wherever that changes.
        single = [values for values, container in zip(arguments, self.containers) if not container]
        results: list[Any] = []
        for length in [len(list(run)) for _, run in groupby(zip(*single))] if single else [rows]:
            results += self._on_batch([values[len(results) : len(results) + length] for values in arguments], length)
        return column_of(results, self.result)

    def _on_batch(self, arguments: list[Any], rows: int) -> list[Any]:
        for at, (container, type_) in enumerate(zip(self.containers, self.types)):
            if not container:
                arguments[at] = arguments[at][0]
            elif container != "list":
                arguments[at] = import_module(f"rowpipe._{container}").series(arguments[at], type_)
        batch = self.function(*arguments)
        if not _is_many(batch) or len(getattr(batch, "shape", ())) > 1 + bool(self.result.parts):
            raise FailureError(f"it must give a value for each row of the batch, and gave a {type(batch).__name__}")
        if "pandas" in self.containers and type(batch).__name__ == "ndarray" and batch.ndim == 1:
            batch = import_module("pandas").Series(batch)  # Its NaN came of a NULL.
        library = type(batch).__module__.partition(".")[0]
        of_frames = library in ("pandas", "polars", "pyarrow")
        values: list[Any] = import_module(f"rowpipe._{library}").values(batch) if of_frames else list(batch)
        if len(values) != rows:
            raise FailureError(f"it gave {len(values)} values for a batch of {rows} rows")
        return values


class Table:
    def __init__(self, function: Any, result: WireType, types: list[WireType]) -> None:
        self.function, self.result = function, result
        check_arity(function, len(types))

    def call(self, columns: list[Column], rows: int) -> Column:
        return column_of(_by_row(self._rows, list(map(values_of, columns)), rows), self.result)

    def _rows(self, *arguments: Any) -> list[Any]:
        """A row of one column may be bare, or a tuple."""
        given = self.function(*arguments)
        refuse_frame(given)
        many = _is_many(given) and type(given) is not tuple
        rows = [] if given is None else list(map(settled, given if many else [given]))
        element = self.result.parts[0]
        if element.name != "struct":
            return [row[0] if type(row) is tuple and len(row) == 1 else row for row in rows]
        return rows if len(element.parts) > 1 else [row if isinstance(row, (tuple, dict)) else (row,) for row in rows]


class Aggregate:
    def __init__(self, class_: Any, result: WireType, types: list[WireType]) -> None:
        self.class_, self.result = class_, result
        if not isinstance(class_, type):
            raise FailureError("an aggregate's symbol must be a class")
        sample = class_()
        missing = [name for name in ("accumulate", "merge", "finish", "aggregate_state") if name not in dir(sample)]
        if missing:
            raise FailureError(f"the class {class_.__name__} has no {' and no '.join(missing)}")
        if callable(getattr(class_, "aggregate_state", None)):
            raise FailureError(f"{class_.__name__}.aggregate_state must be a @property")
        check_arity(sample.accumulate, len(types))

    def fold(self, groups: Column) -> Column:
        from pickle import dumps

        states = self._accumulated(groups, repeat(()), lambda group: dumps(group.aggregate_state, -1))
        return self._packed(states, BINARY)

    def finish(self, partials: Column, groups: Column) -> Column:
        from pickle import loads

        states = (map(loads, pickles or ()) for pickles in values_of(partials))
        return self._packed(self._accumulated(groups, states, lambda group: group.finish()), self.result)

    @staticmethod
    def _packed(values: list[Any], type_: WireType) -> Column:
        try:
            return column_of(values, type_)
        except FailureError as failure:
            failure.row = -1  # That is a group.
            raise

    def _accumulated(self, groups: Column, states: Iterable[Iterable[Any]], outcome: Any) -> list[Any]:
        structs, bounds = groups.members[0], groups.bounds()
        columns = list(map(values_of, structs.members))
        first = iter(columns[0] if columns else range(structs.rows))
        rows = zip(first, *columns[1:])
        outcomes = []
        for start, end, earlier in zip(bounds, bounds[1:], states):
            group = self.class_()
            for state in earlier:
                group.merge(state)
            accumulate = group.accumulate
            try:
                if len(columns) == 1:
                    for value in islice(first, end - start):
                        accumulate(value)
                else:
                    for row in islice(rows, end - start):
                        accumulate(*row[: len(columns)])
            except BaseException as error:
                raise FailureError("", structs.rows - length_hint(first) - 1) from error
            outcomes.append(outcome(group))
        return outcomes


ROLES: dict[str, Any] = {"scalar": Scalar, "table": Table, "aggregate": Aggregate}
