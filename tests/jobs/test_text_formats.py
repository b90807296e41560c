"""Tables of CSV, JSON, patterns and long separators, beyond the recorded cases: faults, writing, and cut files."""

import csv
import io
import json
import random

import pytest

HIVE = "org.apache.hadoop.hive.serde2"
TEXT, CSV, JSON = f"{HIVE}.lazy.LazySimpleSerDe", f"{HIVE}.OpenCSVSerde", f"{HIVE}.JsonSerDe"
REGEX, LONG, OPENX = f"{HIVE}.RegexSerDe", f"{HIVE}.MultiDelimitSerDe", "org.openx.data.jsonserde.JsonSerDe"
RFC = {"rowpipe.csv.dialect": "rfc4180"}
PAIR = "a STRING, b STRING"


def table(serde, columns=PAIR, properties=None):
    """Declares t over the folder `t`."""
    pairs = ", ".join(
        f"'{name}' = {json.dumps(value, ensure_ascii=False)}" for name, value in (properties or {}).items()
    )
    return (
        f"CREATE TEMPORARY EXTERNAL TABLE t ({columns}) ROW FORMAT SERDE '{serde}' "
        f"{f'WITH SERDEPROPERTIES ({pairs})' if pairs else ''} LOCATION 't';"
    )


def written(rowpipe):
    return b"".join(path.read_bytes() for path in sorted((rowpipe.folder / "t").glob("0*")))


def values(result):
    """The rows of a query that selects one array."""
    return [json.loads(line) for line in result.lines]


def awkward_rows(seed, count, alphabet):
    draw = random.Random(seed)
    return [["".join(draw.choices(alphabet, k=draw.choice([0, 1, 2, 5, 40]))) for _ in "ab"] for _ in range(count)]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("serde", "properties", "alphabet"),
    [
        (CSV, {}, 'a ,"\\\té\x01\0'),
        (CSV, {"escapeChar": "\\"}, 'a ,"\\'),
        (CSV, {"quoteChar": "'", "escapeChar": "~", "separatorChar": "§"}, "a§¨'\"~\\"),
        (CSV, RFC, 'a ,"\\\t\r\n'),
        (CSV, RFC | {"separatorChar": "::", "escapeChar": "\\"}, 'a :"\\\n'),
        (JSON, {}, 'a"\\\t\r\n\x01é😀N'),
        (OPENX, {}, 'a"\\\n'),
        (LONG, {"field.delim": "<|>"}, "a|>\t\x01"),
        (TEXT, {"serialization.encoding": "UTF-16"}, "aé😀"),
        (TEXT, {"serialization.encoding": "ISO-8859-1", "field.delim": "þ"}, "aé¾"),
        (JSON, {"serialization.encoding": "Shift_JIS"}, 'a表"'),
    ],
)
def test_any_value_survives_a_round_trip(rowpipe, serde, properties, alphabet):
    rows = awkward_rows(1, 400, alphabet)
    rowpipe.write("in.json", "".join(json.dumps({"a": a, "b": b}) + "\n" for a, b in rows))
    job = "INSERT INTO t SELECT a, b FROM json.`in.json`; SELECT array(a, b) FROM t"
    assert values(rowpipe.sql(table(serde, PAIR, properties) + job)) == rows


@pytest.mark.parametrize(
    ("serde", "properties", "expected"),
    [
        (CSV, {}, b'"say ""hi""",\n'),
        (CSV, {"escapeChar": "\\", "skip.header.line.count": "1"}, b'a,b\n"say \\"hi\\"",\n'),
        (JSON, {}, b'{"a":"say \\"hi\\"","b":null}\n'),
        (OPENX, {"mapping.a": "Text"}, b'{"Text":"say \\"hi\\""}\n'),
        (LONG, {"field.delim": "||"}, b'say "hi"||\\N\n'),
        (
            "org.apache.hadoop.hive.contrib.serde2.RegexSerDe",
            {"input.regex": "(.*) (.*)", "output.format.string": "%2$s %s%%"},
            b'null say "hi"%\n',
        ),
    ],
)
def test_rows_are_written_as_hive_writes_them(rowpipe, serde, properties, expected):
    rowpipe.sql(table(serde, PAIR, properties) + """INSERT INTO t VALUES ('say "hi"', NULL)""")
    assert written(rowpipe) == expected


def test_written_json_is_strict(rowpipe):
    columns = "m MAP<INT,DOUBLE>, d DOUBLE, raw BINARY, s STRUCT<day:DATE>"
    row = "map(1, double('-Infinity')), double('NaN'), binary('hi'), named_struct('day', DATE '2024-03-01')"
    rowpipe.sql(table(JSON, columns) + f"INSERT INTO t SELECT {row}")
    assert written(rowpipe) == b'{"m":{"1":"-Infinity"},"d":"NaN","raw":"aGk=","s":{"day":"2024-03-01"}}\n'


@pytest.mark.parametrize(
    ("serde", "properties", "value", "cause"),
    [
        (CSV, {}, "'x\\ny'", "column a of row 1 holds a line end"),
        (LONG, {"field.delim": "||"}, "'x|'", "runs into the separator '||'"),
        (LONG, {"field.delim": "||"}, "'x\\ny'", "holds a line end"),
        (JSON, {}, "_c0", "not UTF-8"),
        (TEXT, {"serialization.encoding": "latin1"}, "'5 €'", "no code for a character in '5 €"),
        (REGEX, {"input.regex": "(.)(.)"}, "'x'", "RegexSerDe cannot write"),
    ],
)
def test_a_value_that_would_not_be_read_back_is_refused(rowpipe, serde, properties, value, cause):
    rowpipe.write("raw/0", b"\xff\n")
    job = f"INSERT INTO t SELECT {value}, 'b' FROM tsv.`raw`"
    assert cause in rowpipe.sql_fails(table(serde, PAIR, properties) + job).err
    assert not written(rowpipe)


@pytest.mark.parametrize("jobs", [1, 5])
@pytest.mark.parametrize(
    ("serde", "properties", "good", "bad", "cause"),
    [
        (CSV, {}, "1,2\n", '1,"2', "a quote is not closed"),
        (CSV, RFC, '1,"2\r\n3"\r\n\r\n', '1,"2', "a quote is not closed"),
        (CSV, RFC, '1,"2"\r', '"1"x,2', "field 1 goes on after its closing quote"),
        (CSV, RFC, "1,2\n", "1,2,3", "it has 3 fields"),
        (CSV, RFC, "1,2,,\n", "1,2,3", "hint: declare a table with a column for each field"),
        (JSON, {}, '{"a":1}\n\n', '{"a":1', "not valid JSON"),
        (JSON, {}, '{"a":1}\n', '{"a":1}{"a":2}', "goes on after its object"),
        (JSON, {}, '{"a":1}\n', '{"a":tru}', "'tru' is no value"),
        (JSON, {}, '{"a":1}\n', '[{"a":1}]', "jq -c"),
        (JSON, {}, '{"a":1}\n', '{"a":"\udcff"}', "serialization.encoding"),
        (JSON, {"text.ignore.extra.fields": "false"}, '{"a":1}\n', '{"z":1}', "the key z"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(rowpipe, serde, properties, good, bad, cause, jobs):
    rowpipe.write("t/rows", good * 100 + bad)
    error = rowpipe.sql_fails(table(serde, PAIR, properties) + "SELECT * FROM t", "-j", jobs).err
    assert f"t/rows, line {100 * len(good.splitlines()) + 1}: " in error
    assert cause in error


@pytest.mark.parametrize(
    ("serde", "properties", "cause"),
    [
        (REGEX, {}, "needs the property input.regex"),
        (REGEX, {"input.regex": "(.*)"}, "has 1 group, and the table has 2 columns"),
        (REGEX, {"input.regex": "a)(b)(c"}, "a)(b)(c"),
        (LONG, {}, "needs the property field.delim"),
        (CSV, {"separatorChar": "\\t"}, "must differ"),
        (TEXT, {"serialization.encoding": "klingon"}, "no character set 'klingon'"),
        (TEXT, {"timestamp.formats": "yyyy-bb"}, "yyyy-bb"),
        (TEXT, {"textinputformat.record.delimiter": "|"}, "record.delimiter"),
    ],
)
def test_bad_properties_are_refused(rowpipe, serde, properties, cause):
    rowpipe.write("t/rows", "x\n")
    assert cause in rowpipe.sql_fails(table(serde, PAIR, properties) + "SELECT * FROM t").err


@pytest.mark.parametrize("alphabet", ['a,"\n\r ', '",\n', "\n,", '"\n'])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_is_cut_only_between_records(rowpipe, alphabet, quoting):
    rows = awkward_rows(2, 300, alphabet)
    rowpipe.write("t/rows", as_csv([["a\n" * 3000, "b"], *rows], quoting=quoting))
    job = table(CSV, PAIR, RFC | {"skip.header.line.count": "1"}) + "SELECT array(a, b) FROM t"
    for jobs in (1, 7, 40):
        assert values(rowpipe.sql(job, "-j", jobs)) == rows


def test_csv_records_cross_blocks(rowpipe):
    rows = [*awkward_rows(3, 30_000, 'ab,"\r\n'), ["line\r\n" * 200_000, "end"], ["x" * 500_000, ""]]
    rowpipe.write("t/rows", as_csv(rows))
    assert values(rowpipe.sql(table(CSV, PAIR, RFC) + "SELECT array(a, b) FROM t", "-j", 3)) == rows


def test_a_quote_that_is_never_closed_is_reported_early(rowpipe):
    rowpipe.write("t/rows", 'a,b\n"c,d\n' + "e,f\n" * 3_000_000)
    error = rowpipe.sql_fails(table(CSV, PAIR, RFC) + "SELECT b FROM t", "-j", 1).err
    assert "line 2: a quote is not closed within 8 MiB" in error


def test_json_that_does_not_fit_is_null_or_an_error(rowpipe):
    declared = table(JSON, "n TINYINT, seen TIMESTAMP, s STRING, tags ARRAY<INT>")
    rowpipe.write("t/rows", '{"n":300,"seen":"2024-03-01T10:00:00+02:00","s":1.50}\n{"n":"x","tags":7}\n')
    result = rowpipe.sql(declared + "SELECT n, seen, s FROM t")
    assert '2 fields of the wrong type, read as NULL; first: "300"' in result.err
    assert result.rows == [["NULL", "2024-03-01 08:00:00", "1.50"], ["NULL"] * 3]
    assert "line 2: column tags has 7 where array<int>" in rowpipe.sql_fails(declared + "SELECT tags FROM t").err


def test_openx_properties(rowpipe):
    properties = {"mapping.ts": "timestamp", "dots.in.keys": "true", "ignore.malformed.json": "true"}
    lines = [
        '{"Timestamp":1454612111000,"a.b":"x","tags":"one","m":{"Key":1}}',
        '{"a_b":"cut short",',
        '{"timestamp":1454612111.5,"tags":""}',
        '[1454612111,"by position"]',
    ]
    rowpipe.write("t/rows", "\n".join(lines))
    declared = table(OPENX, "ts TIMESTAMP, a_b STRING, tags ARRAY<STRING>, m MAP<STRING,INT>", properties)
    assert rowpipe.sql(declared + "SELECT * FROM t").rows == [
        ["2016-02-04 18:55:11", "x", '["one"]', '{"key":1}'],
        ["NULL"] * 4,
        ["2016-02-04 18:55:11.5", "NULL", "NULL", "NULL"],
        ["2016-02-04 18:55:11", "by position", "NULL", "NULL"],
    ]


@pytest.mark.parametrize(
    ("serde", "properties"), [(TEXT, {"field.delim": ","}), (LONG, {"field.delim": ","}), (CSV, {})]
)
def test_rows_that_do_not_fit_are_counted(rowpipe, serde, properties):
    job = table(serde, "a STRING, b INT", properties) + "SELECT a, b FROM t"
    rowpipe.write("t/rows", "x,1\ny,\n")
    assert rowpipe.sql(job).err == ""
    rowpipe.write("t/rows", "x;1\n\ny,n/a\nz,1,2\n")
    warnings = rowpipe.sql(job).err
    assert 't has 2 rows with too few fields, filled with NULL; first: "x;1"' in warnings
    assert "t has 1 row with too many fields" in warnings
    assert serde == CSV or '1 field of the wrong type, read as NULL; first: "n/a" for column b' in warnings


def test_a_line_that_does_not_match_is_mentioned_once(rowpipe):
    rowpipe.write("t/rows", "a b\nodd\nodder\n")
    result = rowpipe.sql(table(REGEX, PAIR, {"input.regex": "(.) (.)"}) + "SELECT count(*), count(a) FROM t")
    assert result.rows == [["3", "1"]]
    assert result.err.count("warning") == 1
    assert "t/rows, line 2: it does not match input.regex" in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_tells_the_encoding(rowpipe, encoding):
    rowpipe.write("t/rows", ("\ufeff" + "é,😀\r\n" * 30_000).encode(encoding))
    assert rowpipe.sql(table(CSV) + "SELECT * FROM t", "-j", 3).lines == ["é\t😀"] * 30_000


def test_a_file_in_a_declared_encoding_is_cut_or_refused_by_name(rowpipe):
    job = table(TEXT, PAIR, {"serialization.encoding": "GBK", "field.delim": "|"}) + "SELECT * FROM t"
    rowpipe.write("t/rows", "億|中文\n".encode("gbk") * 1000)  # The first character's second byte is a bar.
    assert rowpipe.sql(job, "-j", 3).lines == ["億\t中文"] * 1000
    rowpipe.write("t/rows", b"half \xd6")
    assert "t/rows has bytes that are not valid GBK" in rowpipe.sql_fails(job).err
    rowpipe.write("t/rows", "no mark at all\n".encode("utf-16-le"))
    assert "seems to be UTF-16" in rowpipe.sql_fails(table(TEXT) + "SELECT * FROM t").err


@pytest.mark.parametrize(
    "text",
    [
        '1,"a ""b"", c",\n2,"\\",z\n',
        '\n1, "a ""b"", c" ,\r\n\r\n2,\\,z',
        '1;"a ""b"", c";\n2;\\;z\n',
        'sep=:\r\n1:"a ""b"", c"\r\n2:\\:z\r\n',
        '1,"a \\"b\\", c",\n2,"\\\\",z\n',
    ],
)
def test_csv_needs_no_table(rowpipe, text):
    rowpipe.write("in.csv", text)
    rows = rowpipe.sql("SELECT _c0, _c1, _c2 FROM csv.`in.csv`").rows
    assert rows == [["1", 'a "b", c', "NULL"], ["2", "\\", "z"]]


def test_tsv_needs_no_table(rowpipe):
    rowpipe.write("in.tsv", 'title\n"a\t\t\\N\n')
    assert rowpipe.sql("SELECT * FROM tsv.`in.tsv`").rows == [["title", "NULL", "NULL"], ['"a', "", "NULL"]]


def test_json_columns_come_from_all_of_the_rows(rowpipe):
    first = {"n": 1, "mixed": 1, "big": 1, "real": 1, "none": None, "who": {"b": [1]}}
    last = {"Late": True, "mixed": {"x": 1}, "big": 2**70, "real": 0.5, "who": {"a": []}}
    rowpipe.write("in/a.json", (json.dumps(first) + "\n") * 250_000 + json.dumps(last))
    result = rowpipe.sql("CREATE TABLE t STORED AS JSONFILE AS SELECT * FROM json.`in` WHERE late; DESCRIBE t")
    assert [[cell.strip() for cell in row[:2]] for row in result.rows] == [
        ["late", "boolean"],
        ["big", "decimal(38,0)"],
        ["mixed", "string"],
        ["n", "bigint"],
        ["none", "string"],
        ["real", "double"],
        ["who", "struct<a:array<string>,b:array<bigint>>"],
    ]
    assert rowpipe.sql("SELECT big, mixed FROM t").rows == [[str(2**70), '{"x":1}']]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a":' * 100 + "1" + "}" * 100, "nested more than 64 deep"),
        (json.dumps(dict.fromkeys(map(str, range(10_001)))), "more than 10000 distinct keys"),
        ('{"a":1,"A":2}', "differ only in case"),
        ("", "no keys"),
    ],
    ids=["depth", "keys", "case", "empty"],
)
def test_json_whose_columns_cannot_be_told(rowpipe, text, cause):
    rowpipe.write("in.json", text)
    assert cause in rowpipe.sql_fails("SELECT * FROM json.`in.json`").err


def test_an_open_bracket_before_a_last_comma_is_malformed(rowpipe):
    rowpipe.write("t/rows", '{"a":[{"b":1}]},\n{"a":[{"b":1},\n')
    assert "line 2: it is not valid JSON" in rowpipe.sql_fails("SELECT * FROM json.`t/rows`").err
    declared = table(OPENX, "a ARRAY<STRUCT<b:INT>>", {"ignore.malformed.json": "true"})
    assert rowpipe.sql(declared + "SELECT * FROM t").lines == ['[{"b":1}]', "NULL"]


def test_a_scripts_open_bracket_is_read_alike_after_any_row(rowpipe):
    def last_of(*rows):
        rowpipe.write("rows", "".join(f"{row}\n" for row in rows))
        query = "ADD FILE rows; SELECT TRANSFORM(1) USING 'cat rows' AS (a ARRAY<ARRAY<INT>>)"
        return rowpipe.sql(query).lines[-1]

    assert last_of("[[1],[2]]", "[[1]") == last_of("[[1]") == "[[null]]"


def test_a_row_that_unquoted_csv_would_lose_is_refused(rowpipe):
    rowpipe.sql("""CREATE TABLE t (a STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
        TBLPROPERTIES ('rowpipe.csv.dialect' = 'unquoted')""")
    assert "row 2 would be a blank line" in rowpipe.sql_fails("INSERT INTO t VALUES ('a'), ('')").err
