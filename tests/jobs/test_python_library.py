"""Scripts that import rowpipe, under each front end."""

import os
import shutil
import subprocess

import pytest
from conftest import CHECKOUT

LIBRARY = CHECKOUT / "runtime/python"
COPY = "import rowpipe; rowpipe.write(rowpipe.rows())"
SUM = """
import rowpipe
class Sum(rowpipe.Aggregate):
    total = 0
    def iterate(self, value): self.total += int(value)
    def partial(self): return self.total
    merge = iterate
    terminate = partial
rowpipe.aggregate(Sum, 0)
"""
TYPED = r"""
SELECT 7 AS id, 'a\\b\002c' AS s, CAST(NULL AS DOUBLE) AS x, array(map(1, 'é'), map(2, NULL)) AS nest,
  named_struct('d', DATE '2024-02-29', 'n', 1.50) AS r, TIMESTAMP '2024-01-02 03:04:05.6' AS at
"""
TYPED_AS = "(id INT, s STRING, x DOUBLE, nest ARRAY<MAP<INT,STRING>>, r STRUCT<d:DATE,n:DECIMAL(3,2)>, at TIMESTAMP)"


@pytest.fixture(scope="session")
def pythons():
    subprocess.check_call([CHECKOUT / "scripts/setup", "pythons"])
    return {name: CHECKOUT / ".deps" / name / "bin/python" for name in ("old-python", "frames")}


@pytest.mark.parametrize("name", ["old-python", "frames"])
def test_the_library_without_an_engine(pythons, name):
    command = [pythons[name], "-W", "error", "-m", "unittest", "discover", CHECKOUT / "tests/python"]
    subprocess.check_call(command, env=os.environ | {"PYTHONPATH": str(LIBRARY)})


def test_a_script_gets_names_and_types(rowpipe):
    script = "for row in rowpipe.rows(): rowpipe.count('rows', 'seen'); rowpipe.emit(repr(row._asdict()))"
    rowpipe.write("show.py", "import rowpipe\n" + script)
    result = rowpipe("-e", f"ADD FILE show.py; SELECT TRANSFORM(*) USING 'python3 show.py' AS shown FROM ({TYPED}) t")
    assert result.lines == [
        r"{'id': 7, 's': 'a\\b\x02c', 'x': None, 'nest': [{1: 'é'}, {2: None}], "
        "'r': {'d': datetime.date(2024, 2, 29), 'n': Decimal('1.5')}, "
        "'at': datetime.datetime(2024, 1, 2, 3, 4, 5, 600000)}"
    ]
    assert "seen" in result.err


def test_columns_have_the_names_that_the_transform_uses(rowpipe):
    rowpipe.write("names.py", "import rowpipe; rowpipe.write(list(row._asdict()) for row in rowpipe.rows())")
    query = "SELECT TRANSFORM(b, b2, a + 1, t.`odd name`) USING 'python3 names.py' AS (p, q, r, s)"
    source = "(SELECT x AS a, y AS b, y AS b2, z AS `odd name` FROM (VALUES (1, 2, 3)) v (x, y, z) CLUSTER BY a) t"
    assert rowpipe.sql(f"ADD FILE names.py; {query} FROM {source}").rows == [["b", "b2", "_c2", "odd name"]]


@pytest.mark.parametrize(
    ("before", "row_format"),
    [
        ("", ""),
        ("SET hive.transform.escape.input=true;", ""),
        ("", "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' NULL DEFINED AS 'nil'"),
        ("", r"ROW FORMAT DELIMITED FIELDS TERMINATED BY 'c' ESCAPED BY '\\'"),
    ],
)
def test_rows_survive_in_each_format(rowpipe, before, row_format):
    rowpipe.write("copy_rows.py", COPY)
    query = f"SELECT TRANSFORM(*) {row_format} USING 'python3 copy_rows.py' AS {TYPED_AS} {row_format} FROM ({TYPED}) t"
    assert rowpipe.sql(f"{before} ADD FILE copy_rows.py; {query}").out == rowpipe.sql(TYPED).out


def test_a_null_in_a_columnar_file_is_none(rowpipe):
    rowpipe.sql(f"CREATE TABLE t STORED AS PARQUET LOCATION '{rowpipe.folder}/t' AS SELECT '' a, string(NULL) b")
    rowpipe.write("m.py", "import rowpipe\nfor row in rowpipe.rows(): rowpipe.emit(repr(row.a), repr(row.b), row.b)")
    assert rowpipe("run", "t", "--map", "python3 m.py").rows == [["''", "None", "\\N"]]


def test_a_header_names_the_columns(rowpipe):
    rowpipe.write("pick.py", "import rowpipe; rowpipe.write((row['Last Name'], row.id) for row in rowpipe.rows())")
    result = rowpipe("run", "--header", "--map", "python3 pick.py", stdin="id\tLast Name\n1\t\\N\n")
    assert result.rows == [["\\N", "1"]]


@pytest.mark.parametrize("command", ["run", "streaming"])
def test_an_aggregate_is_its_own_combiner(rowpipe, command):
    rowpipe.write("sum.py", SUM)
    rowpipe.write("in", "".join(f"k{n % 3}\t{n}\n" for n in range(1000)))
    partial, final = "python3 sum.py --partial", "python3 sum.py"
    if command == "run":
        rowpipe("run", "in", "--jobs", 2, "--combine", partial, "--reduce", final, "-o", "out/")
    else:
        steps = ["-mapper", "cat", "-combiner", partial, "-reducer", final]
        rowpipe("streaming", "-files", "sum.py", "-input", "in", "-output", "out", *steps)
    lines = [line for part in rowpipe.folder.glob("out/part-*") for line in part.read_text().splitlines()]
    assert sorted(lines) == [f"k{key}\t{sum(range(key, 1000, 3))}" for key in range(3)]


def test_the_library_ships_as_a_zip_to_an_engine_that_lacks_it(rowpipe, pythons):
    shutil.make_archive(rowpipe.folder / "rowpipe", "zip", LIBRARY, "rowpipe")
    command = [pythons["old-python"], "-c", "import rowpipe; rowpipe.write(rowpipe.rows('a array<int>, b'))"]
    output = subprocess.check_output(
        command, input=b"[1,2]\t\\N\n", cwd=rowpipe.folder, env={"PYTHONPATH": "rowpipe.zip"}
    )
    assert output == b"1\x022\t\\N\n"


@pytest.mark.parametrize("script", ["sessions", "split_addr"])
def test_the_benchmarks_scripts_agree(rowpipe, pythons, script):
    rows = "".join(f"u{n // 7}\t{n * n}\n" if script == "sessions" else f"{n}\té{n}|{n}\n" for n in range(3000))
    path = CHECKOUT / "tools/bench/scripts" / script
    outputs = {
        rowpipe("run", "--map", f"{pythons['frames']} {path}{way}.py", stdin=rows).out
        for way in ("", "_rows", "_polars")
    }
    assert len(outputs) == 1


def test_the_library_undoes_and_makes_the_escapes_of_run(rowpipe):
    rowpipe.write(
        "loud.py", "import rowpipe; rowpipe.write((s and s.upper() + '\\\\t', len(s or '')) for _, s in rowpipe.rows())"
    )
    rowpipe.write("notes.csv", '1,"two\nlines"\n2,C:\\new\n')
    result = rowpipe("run", "notes.csv", "--csv", "--map", "python3 loud.py")
    assert result.out == '"TWO\nLINES\\t",9\nC:\\NEW\\t,6\n'
    rowpipe.sql(r"""INSERT OVERWRITE DIRECTORY 'typed' STORED AS PARQUET
        SELECT 1, s FROM (SELECT explode(array('a\nb', '\\N', NULL)) s) t""")
    result = rowpipe("run", "typed", "--escape-input", "--map", "python3 loud.py")
    assert result.rows == [[r"A\nB\\t", "3"], [r"\\N\\t", "2"], [r"\N", "0"]]


def test_the_library_follows_streamings_separators(rowpipe):
    rowpipe.write("in", "a\t1\na\t2\n")
    rowpipe.write("same.py", COPY)
    rowpipe.write("count.py", "import rowpipe; rowpipe.write((k, len(list(g))) for k, g in rowpipe.groups(0))")
    flags = ["-D", "stream.map.output.field.separator=,", "-D", "stream.reduce.input.field.separator=;"]
    flags += ["-files", "same.py,count.py", "-mapper", "python3 same.py", "-reducer", "python3 count.py"]
    rowpipe("streaming", *flags, "-input", "in", "-output", "out")
    assert (rowpipe.folder / "out/part-00000").read_text() == "a\t2\n"
