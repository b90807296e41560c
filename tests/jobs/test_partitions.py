"""Partitions: writing them, finding them, changing them, and what must never be deleted with them."""

import gzip
from pathlib import Path

import pytest

DAILY = "CREATE TABLE t (a INT) PARTITIONED BY (dt STRING, hr INT);"
FILLED = DAILY + "INSERT INTO t VALUES (1, 'x', 1), (2, 'x', 2), (3, 'y', 1), (4, NULL, NULL);"
NULLS = "dt=__HIVE_DEFAULT_PARTITION__/hr=__HIVE_DEFAULT_PARTITION__"


def rows(rowpipe, query="SELECT * FROM t"):
    return sorted(line.replace("\t", " ") for line in rowpipe.sql(query).lines)


def tree(folder: Path):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_static_and_dynamic_values_make_hives_folders(rowpipe):
    rowpipe.sql(f"""{FILLED} INSERT INTO t PARTITION (hr='07', dt='a/b:c') VALUES (5);
        INSERT INTO t PARTITION (dt='x', hr) (hr, a) VALUES (1, 6);
        INSERT OVERWRITE TABLE t PARTITION (dt='z', hr=0) SELECT a FROM t WHERE a < 0""")
    names = [NULLS, "dt=a%2Fb%3Ac/hr=7", "dt=x/hr=1", "dt=x/hr=2", "dt=y/hr=1", "dt=z/hr=0"]
    assert rowpipe.sql("SHOW PARTITIONS t").lines == names
    assert all((rowpipe.warehouse / "t" / name).is_dir() for name in names)
    assert rows(rowpipe) == ["1 x 1", "2 x 2", "3 y 1", "4 NULL NULL", "5 a/b:c 7", "6 x 1"]
    assert rowpipe.sql("SHOW PARTITIONS t PARTITION (hr=1)").lines == ["dt=x/hr=1", "dt=y/hr=1"]
    for test in "dt = {}", "{} = dt", "dt IN ('none', {})":
        assert rows(rowpipe, "SELECT a FROM t WHERE " + test.format("'__HIVE_DEFAULT_PARTITION__'")) == ["4"]


def test_an_overwrite_replaces_only_the_partitions_that_get_rows(rowpipe):
    rowpipe.sql(f"""{FILLED} INSERT OVERWRITE TABLE t PARTITION (dt, hr) SELECT a * 10, dt, hr FROM t WHERE a = 2;
        INSERT OVERWRITE TABLE t PARTITION (dt='y', hr=1) IF NOT EXISTS SELECT 7;
        FROM (SELECT 8 a) s INSERT OVERWRITE TABLE t PARTITION (dt='y', hr=2) IF NOT EXISTS SELECT a
          INSERT OVERWRITE TABLE t PARTITION (dt='x', hr=1) SELECT a + 1""")
    assert rows(rowpipe) == ["20 x 2", "3 y 1", "4 NULL NULL", "8 y 2", "9 x 1"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("INSERT INTO t PARTITION (dt='x') SELECT 1", "leaves out hr"),
        ("INSERT INTO t PARTITION (dt, hr=1) SELECT 1, 'x'", "before it need one"),
        ("INSERT INTO t PARTITION (hr, dt) SELECT 1, 1, 'x'", "table's order"),
        ("INSERT INTO t PARTITION (dt='x', a=1) SELECT 1", "a is not a partition column"),
        ("INSERT INTO t PARTITION (dt='x', hr='noon') SELECT 1", "'noon' is not"),
        ("INSERT INTO t PARTITION (dt='', hr=1) SELECT 1", "is empty"),
        ("INSERT INTO t PARTITION (dt=2024-03-01, hr=1) SELECT 1", "in quotes"),
        ("INSERT INTO t PARTITION (dt='${day}', hr=1) SELECT 1", "day"),
        ("INSERT INTO t (a, dt) SELECT 1, 'x'", "leaves out the partition column hr"),
        ("INSERT INTO t SELECT 1", "takes 3"),
        ("SET hive.exec.dynamic.partition=false; INSERT INTO t SELECT 1, 'x', 1", "turned off"),
        ("SET hive.exec.dynamic.partition.mode=strict; INSERT INTO t SELECT 1, 'x', 1", "strict mode"),
        ("SET hive.exec.max.dynamic.partitions=1; INSERT INTO t VALUES (1, 'x', 1), (1, 'x', 2)", "partitions"),
        ("LOAD DATA LOCAL INPATH '.' INTO TABLE t", "needs a value"),
        ("ALTER TABLE t CHANGE dt day STRING", "partition column"),
        ("ALTER TABLE t ADD PARTITION (dt='x', hr=1) PARTITION (dt='x', hr=1)", "already exists"),
        ("CREATE TABLE u (a INT) PARTITIONED BY (a INT)", "two columns named a"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(rowpipe, statement, message):
    assert message in rowpipe.sql_fails(DAILY + statement).err
    assert rowpipe.sql("SHOW PARTITIONS t").lines == list((rowpipe.warehouse / "t").iterdir()) == []


@pytest.mark.parametrize(
    "storage",
    [
        "",
        "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS 'none'",
        r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '-' ESCAPED BY '\\'",
        "STORED AS ORC",
        "STORED AS PARQUET",
    ],
)
def test_any_value_is_read_back_and_stays_in_its_table(rowpipe, storage):
    values = ["..", "../../x", "/", "a,b", "none", r"\N", "a\tb", "a\nb", "a\x01b", "%2F", "a=b", "é *", "_x", "\\"]
    listed = ", ".join(
        f"({n}, decode(unhex('{value.encode().hex()}'), 'UTF-8'), -{n})" for n, value in enumerate(values)
    )
    rowpipe.sql(f"""CREATE TABLE t (a INT) PARTITIONED BY (p STRING, q DECIMAL(4,1)) {storage};
        INSERT OVERWRITE TABLE t VALUES {listed}""")
    expected = [[str(n), value.encode().hex().upper(), f"{-n}.0"] for n, value in enumerate(values)]
    assert rowpipe.sql("SELECT a, hex(p), q FROM t ORDER BY a").rows == expected
    assert rowpipe.sql("SELECT count(*), count(DISTINCT p) FROM t").rows == [[str(len(values))] * 2]
    before = rowpipe.sql("SHOW PARTITIONS t").lines
    assert rowpipe.sql("MSCK TABLE t").err == ""
    assert len(rowpipe.sql("ALTER TABLE t DROP PARTITION (p='..'); SHOW PARTITIONS t").lines) == len(before) - 1
    rowpipe.sql("ALTER TABLE t DROP PARTITION (q < 1)")
    assert list((rowpipe.warehouse / "t").iterdir()) == []


def test_msck_finds_folders_and_reports_on_stderr(rowpipe):
    for name in ("dt=x/hr=1", "DT=y/hr=07", "dt=z/hr=noon", "_temporary/hr=1", "dt=x/hr=2/deeper"):
        rowpipe.write(f"data/{name}/rows", "5\n")
    rowpipe.sql(DAILY.replace("TABLE", "EXTERNAL TABLE").replace(";", " LOCATION 'data';"))
    checked = rowpipe.sql("MSCK TABLE t; SELECT * FROM t")
    assert checked.lines == []
    assert "3 partitions not in the catalog" in checked.err
    assert "dt=z/hr=noon" in checked.err
    assert rowpipe.sql("MSCK REPAIR TABLE t").lines == []
    assert rows(rowpipe) == ["5 x 1", "5 x 2", "5 y 7"]
    rowpipe.sql("INSERT OVERWRITE TABLE t VALUES (6, 'y', 7)")
    assert [path.read_text() for path in (rowpipe.folder / "data/DT=y/hr=07").iterdir()] == ["6\n"]
    (rowpipe.folder / "data/dt=x").rename(rowpipe.folder / "data/dt=w")
    assert rows(rowpipe) == ["6 y 7"]
    assert rows(rowpipe, "MSCK REPAIR TABLE t SYNC PARTITIONS; SHOW PARTITIONS t") == [
        "dt=w/hr=1",
        "dt=w/hr=2",
        "dt=y/hr=7",
    ]


def test_drop_truncate_and_rename_a_partition(rowpipe):
    rowpipe.sql(f"""{FILLED} TRUNCATE TABLE t PARTITION (hr=2);
        ALTER TABLE t PARTITION (dt='y', hr=1) RENAME TO PARTITION (dt='w', hr=9);
        ALTER TABLE t DROP IF EXISTS PARTITION (dt='__HIVE_DEFAULT_PARTITION__'), PARTITION (dt='none')""")
    assert rows(rowpipe) == ["1 x 1", "3 w 9"]
    assert rowpipe.sql("SHOW PARTITIONS t").lines == ["dt=w/hr=9", "dt=x/hr=1", "dt=x/hr=2"]
    assert sorted(path.name for path in (rowpipe.warehouse / "t").iterdir()) == ["dt=w", "dt=x"]
    assert len(rowpipe.sql("TRUNCATE TABLE t; SELECT * FROM t; SHOW PARTITIONS t").lines) == 3


@pytest.mark.parametrize("by_link", [False, True])
@pytest.mark.parametrize(
    ("statement", "left"),
    [
        ("INSERT OVERWRITE TABLE t PARTITION (p='x') SELECT 2", ["2 x"]),
        ("INSERT OVERWRITE TABLE t SELECT 2, 'x'", ["2 x"]),
        ("LOAD DATA LOCAL INPATH 'other' OVERWRITE INTO TABLE t PARTITION (p='x')", ["3 x"]),
        ("TRUNCATE TABLE t", []),
        ("ALTER TABLE t DROP PARTITION (p='x')", []),
        ("DROP TABLE t; CREATE TABLE t (a INT)", []),
    ],
)
def test_a_partition_elsewhere_keeps_its_files(rowpipe, by_link, statement, left):
    outside = rowpipe.write("outside/rows", "1\n").parent
    rowpipe.write("other", "3\n")
    rowpipe.sql("CREATE TABLE t (a INT) PARTITIONED BY (p STRING)")
    if by_link:
        (rowpipe.warehouse / "t/p=x").symlink_to(outside)
    location = "" if by_link else "LOCATION 'outside'"
    assert rows(rowpipe, f"ALTER TABLE t ADD PARTITION (p='x') {location}; SELECT * FROM t") == ["1 x"]
    assert rows(rowpipe, statement + "; SELECT * FROM t") == left
    assert tree(outside) == {"rows": b"1\n"}


@pytest.mark.parametrize("location", ["dt=x/hr=1", "dt=x", ".", "dt=x/hr=1/inner"])
def test_a_partition_never_takes_anothers_files(rowpipe, location):
    add = f"ALTER TABLE t ADD PARTITION (dt='latest', hr=0) LOCATION '{rowpipe.warehouse}/t/{location}';"
    rowpipe.sql(f"""{FILLED} {add} ALTER TABLE t DROP PARTITION (dt='latest');
        {add} INSERT OVERWRITE TABLE t PARTITION (dt='latest', hr=0) SELECT 9""")
    assert rows(rowpipe) == ["1 x 1", "2 x 2", "3 y 1", "4 NULL NULL", "9 latest 0"]


def test_old_partitions_keep_their_format_and_place(rowpipe):
    rowpipe.sql(f"""{FILLED} ALTER TABLE t SET FILEFORMAT ORC; ALTER TABLE t SET LOCATION 'new';
        ALTER TABLE t ADD COLUMNS (b STRING); INSERT INTO t VALUES (5, 'orc', 'z', 1);
        INSERT INTO t PARTITION (dt='x', hr=1) VALUES (6, 'text')""")
    assert rows(rowpipe, "SELECT * FROM t WHERE hr = 1") == ["1 NULL x 1", "3 NULL y 1", "5 orc z 1", "6 text x 1"]
    assert next((rowpipe.folder / "new/dt=z/hr=1").iterdir()).read_bytes().startswith(b"ORC")
    assert "another format" in rowpipe.sql_fails("INSERT INTO t VALUES (7, '', 'y', 1)").err
    rowpipe.sql("INSERT OVERWRITE TABLE t SELECT * FROM t")
    assert rowpipe.sql("SELECT count(*) FROM t; SELECT count(*) FROM orc.`new`").lines == ["6", "6"]


def test_create_as_and_like_and_temporary_tables(rowpipe):
    script = """CREATE TEMPORARY TABLE t PARTITIONED BY (p) AS SELECT 'x' p, 1 a UNION ALL SELECT 'y', 2;
        CREATE TEMPORARY TABLE u LIKE t; INSERT INTO u SELECT * FROM t WHERE p > 'x';
        ALTER TABLE u RENAME TO v; SHOW PARTITIONS t; SELECT * FROM v"""
    assert rowpipe.sql(script).lines == ["p=x", "p=y", "2\ty"]
    assert not rowpipe.warehouse.exists()


def test_load_and_compressed_output(rowpipe):
    source = rowpipe.write("rows", "1\n")
    rowpipe.sql(f"""{DAILY} LOAD DATA INPATH 'rows' INTO TABLE t PARTITION (dt='x', hr=1);
        SET hive.exec.compress.output=true; SET mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec;
        INSERT INTO t VALUES (2, 'y', 2); INSERT OVERWRITE DIRECTORY 'out' SELECT a FROM t WHERE dt = 'x'""")
    assert not source.exists()
    assert rows(rowpipe) == ["1 x 1", "2 y 2"]
    assert gzip.decompress((rowpipe.warehouse / "t/dt=y/hr=2/000000_0.gz").read_bytes()) == b"2\n"
    assert gzip.decompress((rowpipe.folder / "out/000000_0.gz").read_bytes()) == b"1\n"


@pytest.mark.parametrize(
    "trial",
    [("--sample", 2), ("--show-input", 2), ("--hiveconf", "rowpipe.sample=2"), ("--hiveconf", "rowpipe.show.input=2")],
)
def test_a_trial_changes_nothing_but_sees_its_own_work(rowpipe, trial):
    rowpipe.write("rows", "7\n")
    rowpipe.write("out/old", "")
    rowpipe.sql(FILLED + "CREATE TABLE plain AS SELECT 1 a; CREATE TABLE gone AS SELECT 1 a")
    before = tree(rowpipe.folder.parent)
    script = """!rm rows; DROP TABLE gone; CREATE DATABASE d LOCATION 'db'; CREATE TABLE d.e (a INT) LOCATION 'e';
        INSERT INTO d.e VALUES (1); TRUNCATE TABLE plain; ALTER TABLE plain RENAME TO loaded;
        LOAD DATA INPATH 'rows' INTO TABLE loaded; ALTER TABLE t DROP PARTITION (dt='x');
        ALTER TABLE t ADD PARTITION (dt='n', hr=1);
        ALTER TABLE t PARTITION (dt='y', hr=1) RENAME TO PARTITION (dt='v', hr=1);
        INSERT OVERWRITE TABLE t SELECT a, 'w', 1 FROM loaded; INSERT OVERWRITE DIRECTORY 'out' SELECT 1;
        CREATE TABLE staged AS SELECT a FROM t WHERE dt > 'a'; DROP DATABASE d CASCADE;
        INSERT OVERWRITE TABLE loaded SELECT TRANSFORM(a) USING 'cat' AS a FROM staged"""
    result = rowpipe.sql(script, *trial)
    assert [line[0] for line in result.lines[-2:]] == ["3", "7"]
    assert "skipped !rm rows" in result.err
    assert tree(rowpipe.folder.parent) == before


@pytest.mark.parametrize("kind", ["", "TEMPORARY"])
@pytest.mark.parametrize("ending", ["SET rowpipe.sample=off", "RESET"])
def test_a_trial_that_a_setting_begins_and_ends_leaves_no_trace(rowpipe, kind, ending):
    script = f"""CREATE {kind} TABLE t (a INT); INSERT INTO t VALUES (1), (2); CREATE {kind} TABLE gone AS SELECT 5 a;
        SET rowpipe.sample=1; INSERT OVERWRITE TABLE t SELECT a + 10 FROM t; SELECT 'trial', a FROM t; DROP TABLE gone;
        {ending}; INSERT INTO t SELECT a FROM gone; SELECT a FROM t ORDER BY a;
        SET rowpipe.sample=9; SELECT sum(a) FROM t"""
    assert rowpipe.sql(script).lines == ["11", "trial\t11", "1", "2", "5", "8"]


@pytest.mark.parametrize(
    ("column", "values", "test", "cause"),
    [
        ("INT", "2), (3", ">= 2.5", "is int, which '2.5' is not"),
        ("DECIMAL(3,1)", "1.1), (1.2", "= 1.14", "which '1.14' is not"),
        ("DATE", "'2024-01-01'), ('2024-01-02'", ">= '2024-01-01 12:00:00'", "12:00:00' is not"),
        ("STRING", "'3'), ('10'", "< 3 + 2", "one answer as text"),
        ("VARCHAR(2)", "'US'), ('UK'", "= 'USA'", "which 'USA' is not"),
        ("STRING", "'8'), ('10'", "< 9", "one answer as text and another as numbers"),
    ],
)
def test_a_value_that_would_name_another_partition_is_refused(rowpipe, column, values, test, cause):
    rowpipe.sql(
        f"CREATE TABLE t (a INT) PARTITIONED BY (p {column}); INSERT INTO t VALUES (0, {values.replace('(', '(0, ')})"
    )
    assert cause in rowpipe.sql_fails(f"ALTER TABLE t DROP PARTITION (p {test})").err
    assert rows(rowpipe, "SELECT count(*) FROM t") == ["2"]


def test_a_bare_number_may_bound_partitions_of_its_own_length(rowpipe):
    rowpipe.sql("""CREATE TABLE t (a INT) PARTITIONED BY (dt STRING);
        INSERT INTO t VALUES (1, '20231231'), (2, '20240101');
        ALTER TABLE t DROP PARTITION (dt < 20240101)""")
    assert rows(rowpipe) == ["2 20240101"]
