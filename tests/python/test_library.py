"""The library through rowpipe.testing. It needs only unittest, so that it runs on the oldest Python too."""

import base64
import io
import math
import os
import pickle
import random
import sys
import unittest
from collections import Counter
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from importlib.util import find_spec
from itertools import groupby
from unittest import mock

import rowpipe
from rowpipe.testing import run

LIBRARIES = [name for name in ("pandas", "polars", "pyarrow") if find_spec(name)]
SCHEMA = (
    "n bigint, x double, s string, b boolean, d decimal(30,10), day date, at timestamp, "
    "a array<string>, m map<int,array<decimal(5,2)>>, r struct<f:int,g:date>"
)


def random_rows(count, letters, seed=1):
    rng = random.Random(seed)

    def maybe(value):
        return None if rng.random() < 0.1 else value

    def text():
        return "".join(rng.choices(letters, k=rng.randrange(6)))

    def row():
        at = datetime(9999, 12, 31) - timedelta(microseconds=rng.randrange(10**17))
        decimals = [maybe(Decimal(rng.randrange(999)) / 100) for _ in range(rng.randrange(3))]
        return (
            rng.randrange(-(2**63), 2**63),
            rng.choice([rng.random() * 10 ** rng.randrange(-30, 30), math.inf, -math.inf]),
            text(),
            rng.random() < 0.5,
            Decimal(rng.randrange(10**25)).scaleb(-10),
            at.date(),
            at,
            [maybe(text()) for _ in range(rng.randrange(3))],
            {rng.randrange(9): maybe(decimals)},
            {"f": maybe(1), "g": at.date()},
        )

    return [tuple(map(maybe, row())) for _ in range(count)]


def on_hive(script, data, **variables):
    """What the script prints for these bytes where no engine describes them."""
    stdout = io.TextIOWrapper(io.BytesIO())
    with mock.patch.dict(os.environ, variables), mock.patch.multiple(
        sys, stdin=io.TextIOWrapper(io.BytesIO(data)), stdout=stdout
    ):
        script()
    return stdout.buffer.getvalue()


def copy():
    rowpipe.write(rowpipe.rows())


def written(rows, schema=None):
    return on_hive(lambda: rowpipe.write(rows, schema), b"")


class Rows(unittest.TestCase):
    def test_a_structs_fields_match_in_any_case_or_else_by_place(self):
        def script():
            rowpipe.write(repr(row) for row in rowpipe.values(schema="s struct<userId:int,n:string>"))

        for line in b'{"userid":7,"n":"x"}\n', b'{"n":"x","USERID":7}\n', b'{"a":7,"b":"x"}\n':
            assert on_hive(script, line) == b"({'userId': 7, 'n': 'x'},)\n"

    def test_a_date_is_a_timestamp_at_midnight(self):
        assert on_hive(lambda: rowpipe.write([date(2020, 1, 2)], "t timestamp"), b"") == b"2020-01-02 00:00:00\n"

    def test_every_type_survives(self):
        rows = random_rows(2000, 'ab ,:"{[\\é深\udcff')
        assert run(copy, rows, SCHEMA, SCHEMA).rows == rows

    def test_hives_spellings_are_read(self):
        schema = "m map<int,double>, u uniontype<int,string>, t timestamp, b array<binary>, x float, c char(3)"
        line = b'{1:NaN,null:1.0E7}\t{1:"a"}\t2024-01-02 03:04:05.123456789\t[abc]\t-Infinity\tx  \n'
        found = []
        on_hive(lambda: found.extend(rowpipe.rows(schema)), line)
        assert math.isnan(found[0].m.pop(1))
        at = datetime(2024, 1, 2, 3, 4, 5, 123456)
        assert found == [({None: 1e7}, (1, "a"), at, [b"abc"], -math.inf, "x  ")]

    def test_values_are_spelled_as_hive_reads_them(self):
        noon = datetime(2024, 1, 2, 12, tzinfo=timezone(timedelta(hours=2)))
        row = (None, True, math.nan, Decimal("1E+3"), b"\xff", noon, date(2024, 1, 2), [1, None], {"k": [1, 2]})
        spelled = b"\\N\ttrue\tNaN\t1000\t/w==\t2024-01-02 10:00:00\t2024-01-02\t1\x02\\N\tk\x031\x042\n"
        assert written([row]) == spelled
        schema = "s struct<a:int,b:int>, json string, n int, flag boolean"
        assert written([({"b": 1}, {"k": [1]}, True, 0)], schema) == b'\\N\x021\t{"k":[1]}\t1\tfalse\n'

    def test_columns_have_names(self):
        def script():
            for row in rowpipe.rows():
                rowpipe.emit(row.count, row["first name"], row._c2, row["COUNT"], row[-1], row._asdict()["class"])

        assert run(script, [(1, "a", 2, "c")], "count int, `first name`, _c2 int, class").rows == [tuple("1a21cc")]
        with self.assertRaisesRegex(KeyError, "no column 'b' among a"):
            run(lambda: rowpipe.values("b"), [("x",)], "a")

    def test_dicts_and_lone_values_are_rows(self):
        assert written([{"b": 1}, {"A": 2, "b": 3}], "a, b") == b"\\N\t1\n2\t3\n"
        assert written(["ab", 3, None]) == b"ab\n3\n\\N\n"

    def test_a_row_that_would_shift_columns_is_refused(self):
        for rows, message in [
            ([("a", "b\tc")], "column y"),
            ([("a\n", 1)], "column x"),
            ([("a\r", 1.5)], "column x"),
            ([("a", ["b\x02c"])], "separator of the collection"),
            ([("a\tb",)], "has 1 values, not the 2"),
            ([("a", "b"), ("a", "b", "c")], "has 3 values"),
        ]:
            with self.subTest(rows), self.assertRaisesRegex(ValueError, message):
                written(rows, "x, y array<string>")

    def test_hives_escaping_is_followed(self):
        found = []

        def script():
            found.extend(rowpipe.rows("a, b, c"))
            rowpipe.write(found)

        line = b"x\\ty\\n\t\\\\N\t\\\\t\n"
        assert on_hive(script, line, hive_transform_escape_input="true") == line
        assert found == [("x\ty\n", None, "\\t")]

    def test_bad_input_is_named(self):
        for data, message in [(b"1\ta\nx\tb\n", "column n .* 'x'"), (b"1\n2\ta\tb\n", "has 1 fields")]:
            with self.subTest(data), self.assertRaisesRegex(ValueError, message):
                on_hive(lambda: list(rowpipe.rows("n int, s")), data)

    def test_files_as_people_save_them(self):
        data = b"\xef\xbb\xbf1\ta\r\n\r\n\tb"
        assert on_hive(lambda: rowpipe.write(rowpipe.rows("n int, s")), data) == b"1\ta\n\\N\tb\n"

    def test_prints_and_counters_stay_out_of_the_rows(self):
        def chatty():
            for value in rowpipe.values(0):
                print("at", value)
                rowpipe.count("rows, all", "seen", 2)
                yield value

        assert run(lambda: rowpipe.write(chatty()), "ab") == (
            [("a",), ("b",)],
            {("rows  all", "seen"): 4},
            "at a\nat b\n",
        )

    def test_no_rows(self):
        assert run(lambda: rowpipe.write(rowpipe.groups("unnamed", "column")), []).rows == []


def keyed_rows():
    rng = random.Random(2)
    sizes = [rng.choice([1, 2, 7, 5000]) for _ in range(24)]
    return [
        (f"k{key // 2}", key % 2 or None, rng.randrange(100)) for key, size in enumerate(sizes) for _ in range(size)
    ]


KEYED = "k, j int, v int"
SUMS = [(*key, sum(row[2] for row in rows)) for key, rows in groupby(keyed_rows(), lambda row: row[:2])]


class Histogram(rowpipe.Aggregate):
    def __init__(self):
        self.seen = Counter()

    def iterate(self, value):
        self.seen[value] += 1

    def partial(self):
        return self.seen

    def merge(self, state):
        self.seen += state

    def terminate(self):
        return sum(value * times for value, times in self.seen.items())


class Groups(unittest.TestCase):
    def test_a_row_is_written_as_it_was_when_it_was_given(self):
        def lazy():
            rowpipe.write((key, (2 * v for v in values)) for key, values in rowpipe.groups("k", "v"))

        def reused():
            row = {"k": "", "a": []}
            for row["k"], value in rowpipe.values():
                row["a"].append(value)
                yield row

        given, schemas = [("a", 1), ("a", 2), ("b", 3)], ("k, v int", "k, a array<int>")
        assert run(lazy, given, *schemas).rows == [("a", [2, 4]), ("b", [6])]
        expected = [("a", [1]), ("a", [1, 2]), ("b", [1, 2, 3])]
        assert run(lambda: rowpipe.write(reused()), given, *schemas).rows == expected

    def test_groups_span_blocks(self):
        def script():
            rowpipe.write((*key, sum(row.v for row in rows)) for key, rows in rowpipe.groups(["k", "j"]))

        assert run(script, keyed_rows(), KEYED, KEYED).rows == SUMS

    def test_nan_is_one_key_and_groups_may_be_left_unread(self):
        result = run(lambda: rowpipe.write(key for key, _ in rowpipe.groups(0)), [1, math.nan, math.nan], "x double")
        assert result.rows == [("1.0",), ("NaN",)]

    def test_a_combiner_may_run_any_number_of_times(self):
        def script():
            rowpipe.aggregate(Histogram, ["k", "j"], schema=KEYED)

        def combined(rows):
            return run(script, rows, args=["--partial"]).rows

        rows = keyed_rows()
        mixed = rows[::3] + combined(rows[1::3]) + combined(combined(rows[2::6]) + rows[5::6])
        order = {(k, str(j or "\\N")): at for at, (k, j, _) in enumerate(SUMS)}
        mixed.sort(key=lambda row: order[row[0], str(row[1] or "\\N")])
        assert run(script, mixed, output=KEYED).rows == SUMS

    def test_an_aggregate_of_everything(self):
        assert run(lambda: rowpipe.aggregate(Histogram), [1, 2, 2], "v int", "total int").rows == [(5,)]

    def test_a_state_can_name_no_function(self):
        state = "rowpipe~partial~" + base64.b64encode(pickle.dumps(os.getcwd)).decode()
        with self.assertRaisesRegex(ValueError, "not a posix.getcwd"):
            run(lambda: rowpipe.aggregate(Histogram, 0), [("k", state)])


@unittest.skipUnless(LIBRARIES, "no library of frames is installed")
class Frames(unittest.TestCase):
    def each(self, check):
        for library in LIBRARIES:
            with self.subTest(library):
                check(library)

    def test_every_type_survives(self):
        def check(library):
            def script():
                rowpipe.write_frames(rowpipe.frames(library, batch_bytes=20_000))

            rows = random_rows(300, 'ab ,"\\é深')
            assert run(script, rows, SCHEMA, SCHEMA).rows == rows
            for columns in ([0, 1, 2], [2], [2, 0]):
                simple = [tuple(row[at] for at in columns) for row in rows]
                schema = ",".join(SCHEMA.split(", ")[at] for at in columns)
                assert run(script, simple, schema, schema).rows == simple
            odd = [("x^", "NA"), ("\ufeff", '"'), ("#", "")]
            assert run(script, odd, "a, b").rows == odd

        self.each(check)

    def test_batches_hold_whole_groups(self):
        def check(library):
            seen = []

            def script():
                for frame in rowpipe.frames(library, ["k", "j"], batch_bytes=3000):
                    seen.append(len(frame))

            run(script, keyed_rows(), KEYED)
            rows = iter(keyed_rows())
            keys = [key for length in seen for key in {next(rows)[:2] for _ in range(length)}]
            assert len(keys) == len(SUMS)
            assert next(rows, None) is None
            assert len(seen) > 3

        self.each(check)

    def test_a_frame_for_each_group(self):
        def check(library):
            def script():
                groups = rowpipe.group_frames(library, ["k", "j"])
                rowpipe.write((*key, frame["v"].to_numpy().sum()) for key, frame in groups)

            assert run(script, keyed_rows(), KEYED, KEYED).rows == SUMS

        self.each(check)

    def test_malformed_rows_are_refused_both_ways(self):
        def check(library):
            def script():
                rowpipe.write_frames(rowpipe.frames(library, schema="a, b"), "b, a")

            assert on_hive(script, b"1\t2\n") == b"2\t1\n"
            for data in (b"1\t2\n3\n", b"1\t2\n3\t4\t5\n"):
                with self.assertRaisesRegex(ValueError, "fields, not the 2"):
                    on_hive(script, data)
            commas = "separators=2c0203 escaping=none"
            with self.assertRaisesRegex(ValueError, "column b: .* holds a separator"):
                on_hive(script, b"1\t2,3\n", ROWPIPE_OUTPUT_FORMAT=commas)

        self.each(check)

    def test_a_frame_is_not_taken_for_rows(self):
        def check(library):
            for script in (
                lambda: rowpipe.write(next(rowpipe.frames(library))),
                lambda: rowpipe.write(rowpipe.frames(library)),
            ):
                with self.assertRaisesRegex(ValueError, "write_frames"):
                    on_hive(script, b"1\t2\n")

        self.each(check)

    @unittest.skipUnless("pandas" in LIBRARIES, "needs pandas")
    def test_an_index_is_written_unless_it_repeats_a_column(self):
        def through(change):
            frames = map(change, rowpipe.frames("pandas", schema="k"))
            rowpipe.write_frames(frames)

        assert on_hive(lambda: through(lambda frame: frame.groupby("k")["k"].count()), b"a\na\n") == b"a\t2\n"
        assert on_hive(lambda: through(lambda frame: frame.set_index("k", drop=False)), b"a\n") == b"a\n"

    @unittest.skipUnless("pandas" in LIBRARIES, "needs NumPy")
    def test_an_array_of_numpys_times(self):
        import numpy as np

        row = (np.array(["2020-01-02"], "M8[ns]"),)
        assert on_hive(lambda: rowpipe.write([row], "a array<timestamp>"), b"") == b"2020-01-02 00:00:00\n"
