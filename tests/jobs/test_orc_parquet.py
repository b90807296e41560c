"""ORC and Parquet tables, written and read by rowpipe. tools/compare/round-trips brings in Spark and Hive."""

import datetime
import random

import pytest

both = pytest.mark.parametrize("kind", ["orc", "parquet"])
SMALL_GROUPS = "'orc.stripe.size'='20000', 'parquet.block.size'='20000'"


def table(name, columns, kind, location=None, properties=""):
    properties = f" TBLPROPERTIES ({properties})" if properties else ""
    return f"CREATE EXTERNAL TABLE {name} ({columns}) STORED AS {kind} LOCATION '{location or name}'{properties};"


def store(rowpipe, kind, columns, rows, properties="", **options):
    """Makes the tables `seed`, as text, and `t`, and returns the one file of `t`."""
    rowpipe.write("seed/rows", "".join("\x01".join(map(str, row)) + "\n" for row in rows))
    tables = table("seed", columns, "textfile") + table("t", columns, kind, properties=properties)
    rowpipe.sql(tables + "INSERT INTO t SELECT * FROM seed", **options)
    (path,) = (rowpipe.folder / "t").glob("[!._]*")
    return path


def random_time(rng):
    year = rng.choice([1, 1000, 1583, 1899, 1969, 2024, 9999])
    moment = datetime.datetime(year, 1, 1, 12) + datetime.timedelta(
        days=rng.randrange(365), seconds=rng.randrange(9999)
    )
    return f"{moment}.{rng.choice([0, 1, 999_999, 1_000_000, 999_999_999]):09}"


def random_items(rng, separator, make):
    return separator.join(rng.choice([make(), make(), "\\N"]) for _ in range(rng.randrange(4)))


MAKERS = {
    "BOOLEAN": lambda rng: rng.choice(["true", "false"]),
    "TINYINT": lambda rng: rng.randint(-128, 127),
    "SMALLINT": lambda rng: rng.randint(-32768, 32767),
    "INT": lambda rng: rng.choice([-(2**31), 2**31 - 1, rng.randrange(100)]),
    "BIGINT": lambda rng: rng.choice([-(2**63), 2**63 - 1, rng.randrange(2**40)]),
    "FLOAT": lambda rng: rng.choice(["NaN", "-0.0", "Infinity", rng.random()]),
    "DOUBLE": lambda rng: rng.choice(["NaN", "4.9E-324", rng.uniform(-1e9, 1e9)]),
    "DECIMAL(2,2)": lambda rng: rng.randint(-99, 99) / 100,
    "DECIMAL(18,0)": lambda rng: rng.choice([10**18 - 1, 1 - 10**18, 0]),
    "DECIMAL(38,0)": lambda rng: rng.choice([10**38 - 1, 1 - 10**38, rng.randrange(10**25)]),
    "STRING": lambda rng: rng.choice(["", "a\\b", "tab\there", "caf\udce9", "日本", "x" * rng.randrange(200)]),
    "VARCHAR(3)": lambda rng: rng.choice(["", "ab ", "日本語です", "\udcff\udcfe"]),
    "CHAR(3)": lambda rng: rng.choice(["", "a", "日本", "long", "\udce9"]),
    "BINARY": lambda rng: rng.choice(["", "AAEC/w==", "CgkN"]),
    "DATE": lambda rng: rng.choice([random_time(rng)[:10], "1582-10-10"]),
    "TIMESTAMP": lambda rng: rng.choice([random_time(rng), "1969-12-31 23:59:59.5", "0001-01-01 00:00:00"]),
    "ARRAY<ARRAY<STRING>>": lambda rng: random_items(
        rng, "\x02", lambda: random_items(rng, "\x03", lambda: 'q"\udce9')
    ),
    "MAP<INT,TIMESTAMP>": lambda rng: random_items(rng, "\x02", lambda: f"{rng.randrange(9)}\x03{random_time(rng)}"),
    "STRUCT<a:CHAR(2),b:ARRAY<STRUCT<c:INT>>>": lambda rng: "z\x02" + random_items(rng, "\x03", lambda: "5"),
}


@both
@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles"])
def test_random_rows_come_back_however_they_are_cut(rowpipe, kind, zone):
    rng = random.Random(zone)
    columns = ", ".join(f"c{i} {name}" for i, name in enumerate(MAKERS))
    rows = [[make(rng) if rng.random() < 0.8 else "\\N" for make in MAKERS.values()] for _ in range(6000)]
    store(rowpipe, kind, columns, rows, "'orc.stripe.size'='200000', 'parquet.block.size'='200000'", env={"TZ": zone})
    for query in (
        "SELECT * FROM {}",
        "SELECT c18, c10, c3, c10 FROM {}",
        "SELECT hex(c10), hex(c11), hex(c13) FROM {}",
        "SET hive.transform.escape.input=true; SELECT TRANSFORM(*) USING 'cat' FROM {}",
    ):
        expected = rowpipe.sql(query.format("seed")).lines
        assert len(expected) >= len(rows)
        for jobs in (1, 7):
            assert rowpipe.sql(query.format("t"), "-j", jobs).lines == expected


@both
def test_a_cut_within_a_large_group(rowpipe, kind):
    rows = [(i, f"s{i}", "\x02".join("7" * (i % 4))) for i in range(70_000)]
    store(rowpipe, kind, "n INT, s STRING, a ARRAY<INT>", rows)
    assert rowpipe.sql("SELECT * FROM t", "-j", 3).lines == rowpipe.sql("SELECT * FROM seed").lines
    counts = rowpipe.sql("SELECT TRANSFORM(n) USING 'wc -l' AS (n) FROM t", "-j", 2).lines
    assert [int(count) for count in counts] == pytest.approx([35_000, 35_000], abs=100)


def test_a_cut_after_empty_strings(rowpipe):
    store(rowpipe, "orc", "s STRING, b BINARY", [("", "")] * 20 + [(i, "AAAA") for i in range(200)])
    assert rowpipe.sql("SELECT * FROM t", "-j", 16).lines == rowpipe.sql("SELECT * FROM seed").lines


@pytest.mark.parametrize(
    ("kind", "name", "codecs"),
    [
        ("orc", "orc.compress", ["NONE", "zlib", "SNAPPY", "LZ4", "ZSTD"]),
        ("parquet", "parquet.compression", ["UNCOMPRESSED", "gzip", "SNAPPY", "LZ4", "LZ4_RAW", "ZSTD", "BROTLI"]),
    ],
)
def test_codecs(rowpipe, kind, name, codecs):
    store(rowpipe, kind, "s STRING", [[f"the same old words {i}"] for i in range(3000)])
    sizes = []
    for codec in codecs:
        made = table(f"t_{codec}", "s STRING", kind, codec, f"'{name}'='{codec}'")
        query = f"INSERT INTO t_{codec} SELECT * FROM seed; SELECT count(DISTINCT s) FROM t_{codec}"
        assert rowpipe.sql(made + query).lines == ["3000"]
        sizes.append(sum(path.stat().st_size for path in (rowpipe.folder / codec).glob("[!._]*")))
    assert max(sizes[1:]) < sizes[0] / 2
    refused = rowpipe.sql_fails(table("u", "s STRING", kind, "u", f"'{name}'='LZO'") + "INSERT INTO u VALUES ('a')")
    assert f"{name} is 'LZO'" in refused.err


@both
def test_empty_tables_and_files(rowpipe, kind):
    rowpipe.write("t/000009_0", "")
    query = "INSERT INTO t SELECT 1 WHERE false; SELECT count(*) FROM t; SELECT * FROM t"
    assert rowpipe.sql(table("t", "n INT", kind) + query).lines == ["0"]


@both
def test_partition_columns(rowpipe, kind):
    made = f"CREATE TABLE t (n INT) PARTITIONED BY (s STRING, d DATE) STORED AS {kind};"
    rowpipe.sql(
        made
        + "INSERT INTO t PARTITION (s, d) VALUES (1, 'a/b', '2020-01-02'), (2, 'a/b', '2020-01-02'), (3, 'c', NULL)"
    )
    assert rowpipe.sql("SELECT TRANSFORM(d, n, s) USING 'cat' AS (d, n, s) FROM t").rows == [
        ["2020-01-02", "1", "a/b"],
        ["2020-01-02", "2", "a/b"],
        ["NULL", "3", "c"],
    ]
    assert rowpipe.sql("SELECT s, count(*) FROM t GROUP BY s ORDER BY s").rows == [["a/b", "2"], ["c", "1"]]


def test_unions_are_for_orc_only(rowpipe):
    store(rowpipe, "orc", "u UNIONTYPE<INT,STRING>", [["0\x021"], ["\\N"], ["1\x02x"], ["0\x02\\N"], ["0\x022"]])
    assert rowpipe.sql("SELECT * FROM t").lines == ["{0:1}", "NULL", '{1:"x"}', "{0:null}", "{0:2}"]
    assert "cannot be stored as Parquet" in rowpipe.sql_fails("CREATE TABLE p STORED AS PARQUET AS SELECT * FROM t").err


@both
def test_columns_match_by_name_and_may_be_new(rowpipe, kind):
    store(rowpipe, kind, "a INT, b STRING, s STRUCT<x:INT,y:INT>", [(1, "one", "2\x023")])
    later = table("later", "added DATE, s STRUCT<Y:BIGINT,z:INT>, B STRING, a INT", kind, "t")
    assert rowpipe.sql(later + "SELECT * FROM later; SELECT added FROM later").rows == [
        ["NULL", '{"y":3,"z":null}', "one", "1"],
        ["NULL"],
    ]


@both
def test_names_in_another_case(rowpipe, kind):
    path = store(rowpipe, kind, "userid STRUCT<userid:INT>", [[5]], "'orc.compress'='NONE'")
    path.write_bytes(path.read_bytes().replace(b"userid", b"UserID"))
    assert rowpipe.sql(f"SELECT userid.userid FROM t; SELECT userid.userid FROM {kind}.`t`").lines == ["5", "5"]


def test_renamed_orc_columns_keep_their_values(rowpipe):
    rowpipe.sql("CREATE TABLE t (a INT, b STRING) STORED AS ORC; INSERT INTO t VALUES (1, 'one')")
    steps = [
        ("CHANGE b c STRING", "2, 'two'"),
        ("REPLACE COLUMNS (a INT, d STRING)", "3, 'three'"),
        ("CHANGE d c STRING", "4, 'four'"),
        ("ADD COLUMNS (b STRING)", "5, 'five', 'new'"),
    ]
    rowpipe.sql("".join(f"ALTER TABLE t {change}; INSERT INTO t VALUES ({row});" for change, row in steps))
    expected = ["1\tone\tNULL", "2\ttwo\tNULL", "3\tthree\tNULL", "4\tfour\tNULL", "5\tfive\tnew"]
    assert rowpipe.sql("SELECT * FROM t").lines == expected
    assert rowpipe.sql("SELECT a FROM t WHERE c = 'one'").lines == ["1"]
    assert "another column named d" in rowpipe.sql_fails("ALTER TABLE t CHANGE a d INT").err


@pytest.mark.parametrize("kind", ["PARQUET", "JSONFILE"])
def test_a_rename_that_hides_values_warns(rowpipe, kind):
    result = rowpipe.sql(f"CREATE TABLE t (a INT, b INT) STORED AS {kind}; ALTER TABLE t CHANGE b c INT")
    assert "c is NULL in files that still call it b" in result.err


@both
@pytest.mark.parametrize("text", ["\n", "5\n", "55\n"])
def test_load_refuses_the_shortest_text(rowpipe, kind, text):
    file = rowpipe.write("rows", text)
    load = f"CREATE TABLE t (a INT) STORED AS {kind}; LOAD DATA INPATH 'rows' INTO TABLE t"
    assert "is not stored as" in rowpipe.sql_fails(load).err
    assert file.exists()


def test_old_orc_columns_match_by_position(rowpipe):
    store(rowpipe, "orc", "`_col0` INT, `_col1` STRING", [(1, "one")])
    assert rowpipe.sql(table("u", "n INT, s STRING, z INT", "orc", "t") + "SELECT s, z, n FROM u").lines == [
        "one\tNULL\t1"
    ]


@pytest.mark.parametrize(
    ("column", "properties", "expected"),
    [
        ("_col0", "", '{"b":2,"a":1}'),
        ("other", "'orc.force.positional.evolution'='true'", '{"b":2,"a":1}'),
        ("_col0", "'orc.force.positional.evolution.level'='2'", '{"b":1,"a":2}'),
    ],
)
def test_orc_fields_match_by_name_in_columns_that_match_by_position(rowpipe, column, properties, expected):
    store(rowpipe, "orc", f"`{column}` STRUCT<a:INT,b:INT>", [["1\x022"]])
    script = table("u", "s STRUCT<b:INT,a:INT>", "orc", "t", properties) + "SELECT s FROM u"
    assert rowpipe.sql(script).lines == [expected]


@pytest.mark.parametrize(
    ("kind", "name"), [("orc", "orc.force.positional.evolution"), ("parquet", "parquet.column.index.access")]
)
def test_other_names_need_a_property(rowpipe, kind, name):
    store(rowpipe, kind, "a INT", [[1]])
    assert name in rowpipe.sql_fails(table("u", "b INT", kind, "t") + "SELECT * FROM u").err
    assert rowpipe.sql(table("v", "b INT", kind, "t", f"'{name}'='true'") + "SELECT * FROM v").lines == ["1"]


@both
def test_changed_types(rowpipe, kind):
    changes = [
        ("TINYINT", "-5", "BIGINT", "-5"),
        ("INT", "7", "DOUBLE", "7.0"),
        ("INT", "7", "DECIMAL(5,2)", "7.00"),
        ("INT", "100", "TINYINT", "100"),
        ("STRING", "many", "INT", "NULL"),
        ("FLOAT", "1.5", "DOUBLE", "1.5"),
        ("DOUBLE", "1.5E10", "BIGINT", "15000000000"),
        ("DECIMAL(4,2)", "12.35", "DECIMAL(20,4)", "12.3500"),
        ("DECIMAL(4,2)", "12.35", "DECIMAL(4,1)", "12.4"),
        ("BIGINT", "12", "STRING", "12"),
        ("CHAR(5)", "ab", "STRING", "ab"),
        ("STRING", "abcdef", "VARCHAR(3)", "abc"),
        ("STRING", "a", "CHAR(3)", "a  "),
        ("STRING", "12", "INT", "12"),
        ("DATE", "2020-01-02", "TIMESTAMP", "2020-01-02 00:00:00"),
        ("TIMESTAMP", "1960-01-02 10:00:00", "DATE", "1960-01-02"),
        ("ARRAY<INT>", "1\x022", "ARRAY<STRING>", '["1","2"]'),
    ]
    before, values, after, shown = zip(*changes, strict=True)
    old, new = (", ".join(f"c{i} {name}" for i, name in enumerate(types)) for types in (before, after))
    store(rowpipe, kind, old, [values])
    assert rowpipe.sql(table("u", new, kind, "t") + "SELECT * FROM u").rows == [list(shown)]
    refused = rowpipe.sql_fails(table("v", "c0 ARRAY<INT>", kind, "t") + "SELECT * FROM v")
    assert "column c0 is tinyint in " in refused.err


@both
def test_a_number_that_does_not_fit_is_an_error(rowpipe, kind):
    store(rowpipe, kind, "n INT, x DOUBLE", [(1, 2.0), (300, 2.5)])
    rowpipe.sql(table("u", "n TINYINT, x INT", kind, "t"))
    assert "column n of row 2 holds 300, which does not fit tinyint" in rowpipe.sql_fails("SELECT n FROM u").err
    assert "column x of row 2 holds 2.5, which does not fit int" in rowpipe.sql_fails("SELECT x FROM u").err


def damage(path, share):
    """Overwrites some bytes, that far into the file."""
    data = bytearray(path.read_bytes())
    start = int(len(data) * share)
    data[start : start + len(data) // 10] = b"\xff" * (len(data) // 10)
    path.write_bytes(data)


@both
def test_groups_that_cannot_match_are_not_read(rowpipe, kind):
    start = datetime.datetime(2000, 1, 1)
    rows = [(i, f"k{i:06}", (start + datetime.timedelta(days=i)).date(), f"{i}.5") for i in range(40_000)]
    damage(store(rowpipe, kind, "n INT, s STRING, d DATE, x DECIMAL(9,2)", rows, SMALL_GROUPS), 0.4)
    rowpipe.sql_fails("SELECT * FROM t WHERE n <> 5")
    for condition in ("n = 39999", "n < 2", "n >= 39998", "s <= 'k000001'", "d = DATE '2000-01-02'", "x > 39998.5"):
        expected = rowpipe.sql(f"SELECT * FROM seed WHERE {condition}").lines
        assert expected
        assert rowpipe.sql(f"SELECT * FROM t WHERE {condition}").lines == expected
    assert rowpipe.sql("SELECT count(*) FROM t").lines == ["40000"]


@both
def test_skipping_groups_loses_no_row(rowpipe, kind):
    rng = random.Random(1)
    rows = [(i // 3, rng.choice(["NaN", "\\N", i]), "é" * (i // 5000) + "z", rng.random()) for i in range(20_000)]
    store(rowpipe, kind, "n INT, x DOUBLE, s STRING, r DOUBLE", rows, SMALL_GROUPS)
    values = {"n": [0, 341, 1365, 6666], "x": [-1, 10_000, 30_000], "s": ["'z'", "'ééz'"]}
    conditions = [f"{name} {test} {value}" for name in values for value in values[name] for test in ("=", "<=", ">")]
    query = "".join(f"SELECT count(*) FROM {{0}} WHERE {condition};" for condition in conditions)
    assert rowpipe.sql(query.format("t")).lines == rowpipe.sql(query.format("seed")).lines


@both
def test_columns_that_are_not_used_are_not_read(rowpipe, kind):
    rng = random.Random(1)
    damage(store(rowpipe, kind, "n INT, s STRING", [(i, rng.randbytes(50).hex()) for i in range(3000)]), 0.1)
    assert rowpipe.sql("SELECT max(n) FROM t").lines == ["2999"]


@both
def test_a_bad_file_is_named(rowpipe, kind):
    path = store(rowpipe, kind, "s STRING", [[f"row {i}"] for i in range(5000)], "'orc.compress'='ZLIB'")
    whole = path.read_bytes()
    for data in (whole[:3], whole[: len(whole) // 2], whole[:-1], whole[:8] + b"\xff" * 900 + whole[908:], b"text\n"):
        path.write_bytes(data)
        result = rowpipe.sql_fails("SELECT * FROM t")
        assert path.name in result.err
        assert not result.out


def test_the_other_format_is_named(rowpipe):
    store(rowpipe, "parquet", "n INT", [[1]])
    assert "is Parquet, but is being read as ORC" in rowpipe.sql_fails("SELECT * FROM orc.`t`").err


def test_transactional_files_are_refused(rowpipe):
    wrapper = "operation INT, originalTransaction BIGINT, bucket INT, rowId BIGINT, currentTransaction BIGINT"
    store(rowpipe, "orc", f"{wrapper}, `row` STRUCT<n:INT>", [(0, 1, 0, 0, 1, 5)])
    assert "transactional (ACID)" in rowpipe.sql_fails(table("u", "n INT", "orc", "t") + "SELECT count(*) FROM u").err


def test_insert_only_transactional_folders_are_refused(rowpipe):
    rowpipe.write("acid/delta_0000001_0000001_0000/000000_0", store(rowpipe, "parquet", "n INT", [[1]]).read_bytes())
    assert "transactional (ACID)" in rowpipe.sql_fails("SELECT * FROM parquet.`acid`").err


@pytest.mark.parametrize(("zone", "hour"), [(b"CET", 13), (b"PST", 13), (b"+08", 12)])
def test_orc_calendar_and_writers_zone(rowpipe, zone, hour):
    path = store(
        rowpipe, "orc", "d DATE, t TIMESTAMP", [("1000-01-06", "2020-07-01 12:00:00")], "'orc.compress'='NONE'"
    )
    data = path.read_bytes()
    footer_end = len(data) - 1 - data[-1]
    assert data[footer_end - 2 : footer_end] == b"\x58\x02"
    path.write_bytes(data[: footer_end - 1].replace(b"GMT", zone) + b"\x01" + data[footer_end:])
    # Times count from a midnight in winter, so in summer the same count is an hour later.
    assert rowpipe.sql("SELECT * FROM t", env={"TZ": "Asia/Tokyo", "TZDIR": "none"}).lines == [
        f"1000-01-01\t2020-07-01 {hour}:00:00"
    ]


def test_parquet_refuses_a_time_that_it_would_change(rowpipe):
    insert = "INSERT INTO t VALUES ('2021-03-14 02:30:00'); SELECT * FROM t"
    options = {"env": {"TZ": "America/New_York"}}
    assert "2021-03-14 02:30:00" in rowpipe.sql_fails(table("t", "t TIMESTAMP", "parquet") + insert, **options).err
    assert rowpipe.sql("SET hive.local.time.zone=UTC;" + insert, **options).lines == ["2021-03-14 02:30:00"]


@both
def test_a_delimiter_in_a_value_names_the_file_and_row(rowpipe, kind):
    path = store(rowpipe, kind, "s STRING, n INT", [("a\tb" if i == 2500 else "ok", i) for i in range(1, 3000)])
    error = rowpipe.sql_fails("SELECT TRANSFORM(s, n) USING 'cat' FROM t", "-j", 2).err
    assert f"{path.name}: column s of row 2500 holds the separator" in error


@both
def test_run_reads_them_as_lines(rowpipe, kind):
    path = store(rowpipe, kind, "s STRING, n INT, a ARRAY<INT>", [("b", 1, "1\x022"), ("a", "\\N", "")])
    assert rowpipe("run", path, "--sort-by", 1).lines == ["a\t\\N\t[]", "b\t1\t[1,2]"]
    rowpipe.sql("INSERT INTO t SELECT 'x\\ty', 2, array(3)")
    assert "--escape-input" in rowpipe.fails("run", "t").err
    assert "x\\ty\t2\t[3]" in rowpipe("run", "t", "--escape-input").lines
    rowpipe.sql(table("narrow", "n INT", kind) + "INSERT INTO narrow VALUES (7)")
    assert rowpipe("run", path, "narrow").lines[-1] == "\\N\t7\t\\N"
    assert "has columns that the first input lacks" in rowpipe.fails("run", "narrow", path).err


def test_a_dropped_orc_column_stays_apart_from_renamed_ones(rowpipe):
    result = rowpipe.sql("""CREATE TABLE t (a INT, b STRING) STORED AS ORC;
        ALTER TABLE t CHANGE b c STRING; ALTER TABLE t REPLACE COLUMNS (a INT); ALTER TABLE t ADD COLUMNS (b STRING);
        INSERT INTO t VALUES (2, 'new'); SELECT * FROM t""")
    assert result.rows == [["2", "new"]]
    assert "another column named c" in rowpipe.sql_fails("ALTER TABLE t CHANGE a c INT").err


@both
@pytest.mark.parametrize(
    ("first", "later", "shown"),
    [
        ("10BD", "0.49BD", None),
        ("1L", "'A7'", None),
        ("DATE '2020-01-01'", "TIMESTAMP '2020-01-01 05:00:00'", None),
        ("float(1)", "16777217D", None),
        ("float(1)", "0.1D", None),
        ("1.25BD", "2.5BD", "2.50"),
        ("'a'", "7", "7"),
    ],
)
def test_the_first_files_type_changes_no_value(rowpipe, kind, first, later, shown):
    write = "INSERT OVERWRITE DIRECTORY 'in/{}' STORED AS " + kind + " SELECT {} AS n;"
    rowpipe.sql(write.format("a", first) + write.format("b", later))
    for arguments in ["-e", f"SELECT * FROM {kind}.`in/*`"], ["run", "in/a", "in/b"]:
        if shown:
            assert rowpipe(*arguments).lines[1] == shown
        else:
            assert "does not fit the first file's" in rowpipe.fails(*arguments).err


@pytest.mark.parametrize(("kind", "widened"), [("orc", "0.1"), ("parquet", "0.10000000149011612")])
def test_floats_widen_as_in_hive_and_misfits_are_told(rowpipe, kind, widened):
    store(rowpipe, kind, "f FLOAT, d DOUBLE, s STRING", [(0.1, 1e300, "N/A")])
    result = rowpipe.sql(table("u", "f DOUBLE, d FLOAT, s INT", kind, "t") + "SELECT f, s FROM u")
    assert result.rows == [[widened, "NULL"]]
    assert '1 field of the wrong type, read as NULL; first: "N/A"' in result.err
    assert "does not fit float" in rowpipe.sql_fails("SELECT d FROM u").err


def test_folders_give_their_columns_though_the_files_hold_one(rowpipe):
    rowpipe.sql("INSERT OVERWRITE DIRECTORY 'in/y=2020/k=1' STORED AS PARQUET SELECT 1 k, 'a' v")
    rowpipe.sql("CREATE TABLE t STORED AS PARQUET AS SELECT 1 k, 'a' v")
    (stored,) = (rowpipe.warehouse / "t").glob("[!._]*")
    stored.replace(next((rowpipe.folder / "in/y=2020/k=1").glob("[!._]*")))
    assert rowpipe.sql("SELECT y, k, v FROM parquet.`in`").rows == [["2020", "1", "a"]]
