"""Functions of the type PYTHON_UDF."""

import random
import re
import sys
import zipfile

import pytest
from conftest import CHECKOUT
from function_values import TYPED_VALUES, typed_table
from test_cleanup import is_running
from test_python_library import pythons  # noqa: F401

NUMBERS = "(SELECT pos AS n FROM (SELECT posexplode(split(space(4999), ' ')) AS (pos, blank)) p) numbers"


def create(signature, code, kind="", symbol="f", **properties):
    listed = ", ".join(f'"{name}" = "{value}"' for name, value in {"symbol": symbol, **properties}.items())
    body = f" AS $$\n{code}\n$$" if code else ""
    return f'CREATE TEMPORARY {kind} FUNCTION {signature} PROPERTIES ("type" = "PYTHON_UDF", {listed}){body};\n'


@pytest.fixture
def frames(pythons):  # noqa: F811
    return pythons["frames"].parents[1]


@pytest.mark.parametrize("python", ["old-python", "frames"])
def test_every_type_comes_back_as_it_went(rowpipe, pythons, python):  # noqa: F811
    environment = pythons[python].parents[1]
    job = "".join(
        create(f"same{at}({type_}) RETURNS {type_}", "def f(x): return x", environment=environment)
        for at, type_ in enumerate(TYPED_VALUES)
    )
    columns = [f"c{at}" for at in range(len(TYPED_VALUES))]
    calls = [f"same{at}(c{at})" for at in range(len(TYPED_VALUES))]
    expected = rowpipe.sql(f"SELECT {', '.join(columns)} FROM {typed_table()}").rows
    assert rowpipe.sql(f"{job} SELECT {', '.join(calls)} FROM {typed_table()}").rows == expected


def test_arguments_are_pythons_own_values(rowpipe):
    types = "BOOLEAN, DECIMAL(5,2), BINARY, DATE, TIMESTAMP, MAP<INT,ARRAY<DOUBLE>>, STRUCT<a:STRING>, INT"
    given = (
        "true, -1.5, 'é', '1969-12-31', '1969-12-31 23:59:59.9999999', map(1, array(2d)), named_struct('a', 'b'), NULL"
    )
    given = given.replace("'é'", "CAST('é' AS BINARY)")
    assert rowpipe.sql(
        create(f"f({types}) RETURNS STRING", "def f(*x): return repr(x)") + f"SELECT f({given})"
    ).lines == [
        r"(True, Decimal('-1.50'), b'\xc3\xa9', datetime.date(1969, 12, 31), "
        "datetime.datetime(1969, 12, 31, 23, 59, 59, 999999), {1: [2.0]}, {'a': 'b'}, None)"
    ]


def test_random_text_keeps_its_bytes_and_its_rows(rowpipe):
    chance = random.Random(7)
    pieces = [
        [b"a", b"bc"],
        [b"a", "é".encode(), "深".encode(), "🙂".encode()],
        [b"a", b"\xff", b"\xc3", b"\xa9"],
        [b"\0", "é".encode()],
    ]
    texts = [
        b"\\N" if chance.random() < 0.1 else b"".join(chance.choices(kinds, k=chance.randrange(4)))
        for kinds in pieces
        for _ in range(4500)
    ]
    rowpipe.write("t/rows", b"".join(text + b"\n" for text in texts))
    job = create("f(STRING) RETURNS STRING", "def f(x): return x and x + '.'")
    job += "CREATE EXTERNAL TABLE t (s STRING) LOCATION 't';"
    assert set(rowpipe.sql(job + "SELECT hex(f(s)) <=> hex(if(s = '', s, concat(s, '.'))) FROM t").lines) == {"true"}


@pytest.mark.parametrize(
    ("type_", "value", "printed"),
    [
        ("INT", "3.0", "3"),
        ("DOUBLE", "Decimal('1.5')", "1.5"),
        ("FLOAT", "0.1", "0.1"),
        ("DECIMAL(4,2)", "-2.675", "-2.68"),
        ("DECIMAL(38,0)", "10**38 - 1", "9" * 38),
        ("STRING", "b'ab'", "ab"),
        ("TIMESTAMP", "datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=2)))", "2023-12-31 22:00:00"),
        ("ARRAY<INT>", "(n for n in (1, None))", "[1,null]"),
        ("MAP<STRING,INT>", "[('a', 1)]", '{"a":1}'),
        ("STRUCT<a:INT,b:INT>", "{'B': 2}", '{"a":null,"b":2}'),
    ],
)
def test_results_are_converted(rowpipe, type_, value, printed):
    code = f"from datetime import *\nfrom decimal import *\ndef f(): return {value}"
    assert rowpipe.sql(create(f"f() RETURNS {type_}", code) + "SELECT f()").lines == [printed]


@pytest.mark.parametrize(
    ("type_", "value", "fault"),
    [
        ("INT", "2**31", "2147483648 where INT is declared: it is out of range"),
        ("BIGINT", "2**63", "out of range"),
        ("INT", "1.5", "it has a fraction"),
        ("INT", "'1'", "'1' where INT is declared: it is of class str"),
        ("DOUBLE", "'1'", "of class str"),
        ("FLOAT", "1e300", "out of range"),
        ("BOOLEAN", "1", "of class int"),
        ("STRING", "1", "of class int"),
        ("STRING", "'\\ud800'", "surrogates not allowed"),
        ("VARCHAR(2)", "'abc'", "too long"),
        ("DECIMAL(3,1)", "99.96", "out of range"),
        ("DATE", "__import__('datetime').datetime(2024, 1, 1, 5)", "time of day"),
        ("ARRAY<STRING>", "'ab'", "of class str"),
        ("ARRAY<ARRAY<TINYINT>>", "[[], [1, 128]]", "128 where TINYINT"),
        ("MAP<INT,INT>", "{None: 1}", "None as a key"),
        ("STRUCT<a:INT>", "{'b': 1}", "no field b"),
        ("STRUCT<a:INT>", "1, 2", "has 2 fields"),
    ],
)
def test_a_result_of_another_type_is_refused_with_its_row(rowpipe, type_, value, fault):
    job = create(f"f(INT) RETURNS {type_}", f"def f(n):\n  if n == 3000: return {value}")
    error = rowpipe.sql_fails(job + f"SELECT f(n) FROM {NUMBERS}").err
    assert fault in error
    assert "arguments: 3000\n" in error


@pytest.mark.parametrize(
    ("action", "cause", "knows_row"),
    [
        ("1 / 0", "ZeroDivisionError", True),
        ("next(iter(()))", "StopIteration", True),
        ("sys.exit(0)", "it called sys.exit(0)", True),
        ("bytearray(1 << 60)", "MemoryError", True),
        ("input()", "EOFError", True),
        ("ctypes.string_at(0)", "signal 11", False),
    ],
)
def test_a_failure_shows_the_users_frames(rowpipe, action, cause, knows_row):
    code = f"import ctypes, sys\ndef inner():\n  {action}\ndef f(n):\n  return inner() if n == 3000 else n"
    error = rowpipe.sql_fails(create("mine(INT) RETURNS INT", code) + f"SELECT mine(n) FROM {NUMBERS}").err
    assert re.search(f"function mine .* failed: .*{re.escape(cause)}", error)
    assert re.search('"<function mine>", line 3,? in inner', error)
    assert "_host" not in error
    assert ("arguments: 3000\n" in error) == knows_row


@pytest.mark.parametrize(
    ("kind", "code", "fault"),
    [
        ("", "def f(:", "SyntaxError"),
        ("", "def g(x): pass", "its code has no function or class f"),
        ("", "def f(x, y): pass", "f(x, y) cannot take 1 argument"),
        ("", "import no_such_module", "No module named 'no_such_module'"),
        ("AGGREGATE", "def f(x): pass", "must be a class"),
        ("AGGREGATE", "class f:\n  def accumulate(self, x): pass", "no merge and no finish and no aggregate_state"),
    ],
)
def test_bad_code_is_refused_when_it_is_created(rowpipe, kind, code, fault):
    assert fault in rowpipe.sql_fails(create("f(INT) RETURNS INT", code, kind)).err


def test_prints_go_to_standard_error_and_the_docstring_is_the_help(rowpipe):
    code = "    def f(x):\n        'Says so.'\n        print('seen é', x, end='')\n        return x"
    result = rowpipe.sql(create("f(INT) RETURNS INT", code) + "SELECT f(1); DESCRIBE FUNCTION f")
    assert result.lines == ["1", "f(INT) RETURNS INT", "Says so."]
    assert "seen é 1" in result.err


@pytest.mark.parametrize(
    ("imports", "parameters", "body"),
    [
        ("", "x: list, by", "[None if n is None else n * by for n in x]"),
        ("import pandas as pd", "x: pd.Series, by: int", "x * by"),
        ("from __future__ import annotations\nfrom pandas import Series", "x: Series, by", "x.astype(float) * by"),
        ("import polars as pl", "x: pl.Series, by: pl.Series", "x * by"),
        ("import pyarrow as pa, pyarrow.compute as pc", "x: pa.Array, by: pa.Array", "pc.multiply(x, by)"),
    ],
)
def test_annotations_ask_for_batches(rowpipe, frames, imports, parameters, body):
    job = create("f(INT, INT) RETURNS INT", f"{imports}\ndef f({parameters}): return {body}", environment=frames)
    rows = rowpipe.sql(job + f"SELECT f(nullif(n, 7), CAST(n / 1000 AS INT)) FROM {NUMBERS}").lines
    assert rows == ["NULL" if n == 7 else str(n * (n // 1000)) for n in range(5000)]


def test_a_list_is_one_row_of_an_array_and_a_batch_must_keep_its_length(rowpipe):
    job = create("f(ARRAY<INT>) RETURNS INT", "def f(x: list): return sum(x)")
    assert rowpipe.sql(job + "SELECT f(array(1, 2))").lines == ["3"]
    job = create("f(INT) RETURNS INT", "def f(x: list): return x[1:]")
    assert "it gave 0 values for a batch of 1 rows" in rowpipe.sql_fails(job + "SELECT f(1)").err


MEAN = """
class Sums:
    total = weight = 0
class f:
    def __init__(self): self.sums = Sums()
    @property
    def aggregate_state(self): return self.sums
    def accumulate(self, value, weight):
        self.sums.total += value * weight
        self.sums.weight += weight
    def merge(self, other):
        self.sums.total += other.total
        self.sums.weight += other.weight
    def finish(self): return self.sums.total / self.sums.weight if self.sums.weight else None
"""


@pytest.mark.parametrize(
    "query",
    [
        "SELECT {} FROM t",
        "SELECT {} FROM t WHERE n < 0",
        "SELECT n % 7 AS k, {} FROM t GROUP BY n % 7 ORDER BY k",
        "SELECT n % 50000 AS k, {} FROM t GROUP BY n % 50000 ORDER BY k",
    ],
)
def test_an_aggregate_agrees_with_built_in_ones(rowpipe, query):
    rowpipe.write("t/rows", "".join(f"{n}\n" for n in range(200_000)))
    job = create("f(BIGINT, INT) RETURNS DOUBLE", MEAN, "AGGREGATE")
    job += "CREATE TEMPORARY EXTERNAL TABLE t (n INT) LOCATION 't';"
    expected = rowpipe.sql(job + query.format("sum(n * (n % 3 + 1L)) / sum(n % 3 + 1)")).rows
    assert rowpipe.sql(job + query.format("f(n, n % 3 + 1)"), "-j", 3).rows == expected


def test_an_aggregate_blames_its_row(rowpipe):
    job = create("f(BIGINT, INT) RETURNS DOUBLE", MEAN, "AGGREGATE")
    error = rowpipe.sql_fails(job + f"SELECT f(n, nullif(n, 3000)) FROM {NUMBERS} GROUP BY n % 5").err
    assert "arguments: 3000, NULL\n" in error
    assert "in accumulate" in error


@pytest.mark.parametrize(
    ("element", "body", "columns", "rows"),
    [
        ("INT", "yield from range(n)", "a", [["2", "0"], ["2", "1"]]),
        ("INT", "yield from zip(range(n))", "a", [["2", "0"], ["2", "1"]]),
        ("INT", "return [5] if n else None", "a", [["2", "5"]]),
        ("STRUCT<a:INT,b:STRING>", "yield from enumerate('xy'[:n])", "a, b", [["2", "0", "x"], ["2", "1", "y"]]),
    ],
)
def test_a_table_function(rowpipe, element, body, columns, rows):
    job = create(f"f(INT) RETURNS ARRAY<{element}>", f"def f(n): {body}", "TABLES")
    assert rowpipe.sql(job + f"SELECT * FROM (VALUES (0), (2)) t (n) LATERAL VIEW f(n) v AS {columns}").rows == rows


def test_code_in_files_and_zips_with_modules_of_one_name(rowpipe):
    job = "ADD FILE helper.py;"
    rowpipe.write("helper.py", "WORD = 'added'")
    rowpipe.write("json.py", "import json, helper\ndef f(): return json.dumps(helper.WORD)")
    job += create("plain() RETURNS STRING", "", symbol="json.f", file="json.py")
    for name in ("one", "two"):
        with zipfile.ZipFile(rowpipe.folder / f"{name}.zip", "w") as archive:
            archive.writestr("pack/__init__.py", "")
            archive.writestr("pack/word", name)
            archive.writestr("pack/udf.py", "def f(): return open(__file__.replace('udf.py', 'word')).read()")
        job += create(f"{name}() RETURNS STRING", "", symbol="pack.udf.f", file=f"{name}.zip")
    assert rowpipe.sql(job + "SELECT plain(), one(), two()").rows == [['"added"', "one", "two"]]


def test_the_python_on_path_serves_its_runtime_version_with_scripts_defaults(rowpipe):
    code = "import os, sys\ndef f(): return sys.executable + ' ' + os.environ['OMP_NUM_THREADS']"
    job = create("f() RETURNS STRING", code, runtime_version=f"3.{sys.version_info.minor}.99")
    rowpipe.env.pop("OMP_NUM_THREADS", None)
    result = rowpipe.sql(job + "SELECT f()", "-j", 1024, env={"PATH": str(CHECKOUT / ".deps/bin")})
    assert result.lines == [f"{CHECKOUT}/.deps/bin/python3 1"]
    assert "at least 3.8" in rowpipe.sql_fails(create("f() RETURNS STRING", code, runtime_version="2.7.18")).err


def test_an_added_archive_is_the_environment(rowpipe):
    with zipfile.ZipFile(rowpipe.folder / "env.zip", "w") as archive:
        python = zipfile.ZipInfo("top/bin/python")
        python.external_attr = 0o100755 << 16
        archive.writestr(python, f'#!/bin/sh\nWHICH=packed exec {sys.executable} "$@"\n')
    code = "import os\ndef f(): return os.environ['WHICH']"
    job = "ADD ARCHIVE env.zip#mine;" + create("f() RETURNS STRING", code, environment="mine")
    job += create("g() RETURNS STRING", code, environment="env.zip")
    assert rowpipe.sql(job + "SELECT f(), g()").rows == [["packed", "packed"]]
    assert "is not an added archive" in rowpipe.sql_fails(create("f() RETURNS STRING", code, environment="none")).err


def test_a_functions_daemon_outlives_a_stopped_script_but_not_the_session(rowpipe):
    code = "import subprocess\ndef f():\n  return subprocess.Popen(['sleep', '1000'], start_new_session=True).pid"
    alive = "import os\ndef f(pid):\n  return 'sleep' in open(f'/proc/{pid}/cmdline').read()"
    script = create("daemon() RETURNS INT", code) + create("alive(INT) RETURNS BOOLEAN", alive)
    script += """CREATE TEMPORARY TABLE t AS SELECT daemon() AS pid;
        SELECT * FROM (SELECT TRANSFORM (1) USING 'yes' AS a) s LIMIT 1; SELECT pid, alive(pid) FROM t"""
    pid, was_alive = rowpipe.sql(script).rows[-1]
    assert was_alive == "true"
    rowpipe.wait_until(lambda: not is_running(int(pid)))


@pytest.mark.parametrize("way", ["flag", "setting", "variable"])
def test_hosts_and_temporary_tables_lie_in_the_temporary_folder(rowpipe, way):
    folder = rowpipe.folder / "not/yet"
    script = f"SET rowpipe.temp.dir={folder};" if way == "setting" else ""
    script += create("place() RETURNS STRING", "import os\ndef f():\n  return os.getcwd()")
    script += "CREATE TEMPORARY TABLE t AS SELECT place() AS p; SELECT p, INPUT__FILE__NAME FROM t"
    flags = ["--temp-dir", folder] if way == "flag" else []
    [(host, table)] = rowpipe.sql(script, *flags, env={"TMPDIR": str(folder)} if way == "variable" else {}).rows
    assert host.startswith(f"{folder}/")
    assert table.startswith(f"file:{folder}/")
    assert not any(folder.iterdir())


def test_a_change_deep_in_an_added_folder_reaches_the_next_statement(rowpipe):
    rowpipe.write("lib/deep/word", "old")
    rowpipe.write("word", "new")
    function = create("f(INT) RETURNS STRING", "def f(x): return open('lib/deep/word').read()")
    job = f"ADD FILE lib; {function} SELECT f(1); dfs -put -f word lib/deep/word; SELECT f(1)"
    assert rowpipe.sql(job).lines == ["old", "new"]


def test_a_table_function_may_change_what_it_has_yielded(rowpipe):
    code = "def f(s):\n  seen = []\n  for word in s.split():\n    seen.append(word)\n    yield len(seen), seen"
    job = create("f(STRING) RETURNS ARRAY<STRUCT<n:INT,seen:ARRAY<STRING>>>", code, "TABLES")
    assert rowpipe.sql(job + "SELECT f('a b')").rows == [["1", '["a"]'], ["2", '["a","b"]']]


def test_a_null_among_numpys_floats_stays_null_and_costs_no_digits(rowpipe, frames):
    code = "import numpy as np, pandas as pd\ndef f(s: pd.Series): return np.asarray(s.astype('float64'))"
    query = "SELECT f(n) FROM (SELECT explode(array({}, NULL)) n) t"
    job = create("f(BIGINT) RETURNS BIGINT", code, environment=frames)
    assert rowpipe.sql(job + query.format("7L")).lines == ["7", "NULL"]
    assert "has lost digits" in rowpipe.sql_fails(job + query.format("1234567890123456789L")).err
