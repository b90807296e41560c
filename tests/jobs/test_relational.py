"""Rows through DuckDB: bytes, order, size and failure."""

import random
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path

import pytest


def table(rowpipe, name, columns, content):
    """Makes a tab-separated table, and returns the statement that declares it."""
    folder = rowpipe.write(f"{name}/rows.tsv", content).parent
    return (
        f"CREATE EXTERNAL TABLE {name} ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{folder}';"
    )


def test_stray_bytes_survive_a_filter_a_join_and_a_grouping(rowpipe):
    keys = [
        b"\xff",
        b"\xfe",
        b"caf\xe9",
        b"\x00",
        b"\x00\x00",
        b"\xc3",
        b"a long key that ends in \xff\xff",
        b"\xef\xbf\xbd",
    ]
    setup = table(rowpipe, "t", "k STRING, n INT", b"".join(b"%s\t%d\n" % (k, n) for k in keys for n in (1, 2)))
    in_order = b"".join(k + b"\n" for k in keys)
    assert rowpipe.sql(setup + "SELECT k FROM t WHERE n = 1 AND k <> ''").stdout == in_order
    joined = rowpipe.sql("SELECT a.k FROM t a JOIN t b ON a.k = b.k AND a.n < b.n").stdout
    assert sorted(joined.split(b"\n")) == sorted(in_order.split(b"\n"))
    grouped = rowpipe.sql("SELECT k, sum(n), max(k) FROM t GROUP BY k ORDER BY k").stdout
    assert grouped == b"".join(b"%s\t3\t%s\n" % (k, k) for k in sorted(keys))


def test_a_filter_keeps_order_on_large_input(rowpipe):
    rows = [(n, f"the words of row {n}") for n in range(700_000)]
    setup = table(rowpipe, "t", "n INT, s STRING", "".join(f"{n}\t{s}\n" for n, s in rows))
    query = "SELECT n + 1, s FROM t WHERE n % 1000 IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) OR n DIV 9000 % 2 = 0"
    expected = [f"{n + 1}\t{s}" for n, s in rows if n % 1000 < 10 or n // 9000 % 2 == 0]
    assert rowpipe.sql(setup + query, "--jobs", 3).lines == expected


def test_collect_list_keeps_a_subquery_s_order_on_large_input(rowpipe):
    numbers = list(range(300_000))
    random.Random(1).shuffle(numbers)
    setup = table(rowpipe, "t", "k INT, n INT", "".join(f"{n % 3}\t{n}\n" for n in numbers))
    query = "SELECT k, collect_list(n) FROM (SELECT * FROM t DISTRIBUTE BY k SORT BY k, n DESC) s GROUP BY k ORDER BY k"
    expected = [[str(k), "[" + ",".join(map(str, reversed(range(k, 300_000, 3)))) + "]"] for k in range(3)]
    assert rowpipe.sql(setup + query, "--jobs", 3).rows == expected


def test_timestamps_keep_nanoseconds_in_any_year(rowpipe):
    times = ["0001-01-01 00:00:00.000000001", "9999-12-31 23:59:59.999999998", "9999-12-31 23:59:59.999999999"]
    setup = table(rowpipe, "t", "ts TIMESTAMP", "\n".join(reversed(times)) + "\n")
    assert rowpipe.sql(setup + "SELECT a.ts FROM t a JOIN t b ON a.ts = b.ts ORDER BY a.ts").lines == times
    assert rowpipe.sql(f"SELECT min(ts), max(ts) FROM t WHERE ts < '{times[2]}'").rows == [times[:2]]


def test_a_string_literal_meets_a_large_id_exactly(rowpipe):
    setup = table(rowpipe, "t", "id BIGINT", "9007199254740992\n9007199254740993\n")
    assert rowpipe.sql(setup + "SELECT id FROM t WHERE id = '9007199254740993'").lines == ["9007199254740993"]


def test_decimals_compare_exactly_when_no_type_holds_both(rowpipe):
    setup = table(rowpipe, "t", "a DECIMAL(38,0), b DECIMAL(38,37)", f"1\t1.{'0' * 36}1\n{'9' * 38}\t9\n2\t2\n")
    assert rowpipe.sql(setup + "SELECT a < b, a = b FROM t").lines == ["true\tfalse", "false\tfalse", "false\ttrue"]


@pytest.mark.parametrize(("left", "right"), [((10, 2), (5, 3)), ((38, 10), (38, 4)), ((38, 38), (20, 0))])
def test_decimal_arithmetic_is_exact(rowpipe, left, right):
    chance = random.Random(7)

    def number(precision, scale):
        return Decimal(f"{chance.choice('+-')}{chance.randrange(1, 10 ** chance.randint(1, precision))}e-{scale}")

    rows = [(number(*left), number(*right)) for _ in range(500)]
    rowpipe.sql(table(rowpipe, "t", f"a DECIMAL{left}, b DECIMAL{right}", "".join(f"{a:f}\t{b:f}\n" for a, b in rows)))
    operations = {
        "+": Decimal.__add__,
        "-": Decimal.__sub__,
        "*": Decimal.__mul__,
        "/": Decimal.__truediv__,
        "%": Decimal.__mod__,
    }
    for sign, operation in operations.items():
        results = rowpipe.sql(f"SELECT a {sign} b, typeof(a {sign} b) FROM t").rows
        for (a, b), (text, name) in zip(rows, results, strict=True):
            precision, scale = map(int, name.strip("decimal()").split(","))
            with localcontext(prec=200):
                exact = operation(a, b).quantize(Decimal(f"1e-{scale}"), ROUND_HALF_UP)
                expected = exact if abs(exact) < 10 ** (precision - scale) else None
            assert (None if text == "NULL" else Decimal(text)) == expected, (a, sign, b)


def test_joins_and_aggregates_larger_than_memory_spill(rowpipe):
    count = 1_200_000
    setup = table(rowpipe, "t", "n INT, s STRING", "".join(f"{n}\t{n:080}\n" for n in range(count)))
    small = ("--memory", "64M", "--jobs", 2)
    joined = rowpipe.sql(setup + "SELECT count(*), sum(a.n - b.n) FROM t a JOIN t b ON a.s = b.s", *small)
    assert joined.rows == [[str(count), "0"]]
    grouped = rowpipe.sql("SELECT count(*), max(c) FROM (SELECT s, count(*) c FROM t GROUP BY s) g", *small)
    assert grouped.rows == [[str(count), "1"]]
    assert not list(Path(rowpipe.temp).iterdir())


def test_collected_lists_larger_than_memory_spill(rowpipe):
    setup = table(rowpipe, "t", "k INT, s STRING", "".join(f"{n % 100_000}\t{n:060}\n" for n in range(1_000_000)))
    lists = "SELECT k, collect_list(s) a, collect_set(s DIV 500000) b FROM t GROUP BY k"
    query = f"SELECT count(*) FROM ({lists}) g WHERE size(a) = 10 AND a[9] = k + 900000 AND b = array(0L, 1L)"
    assert rowpipe.sql(setup + query, "--memory", "32M", "--jobs", 2).lines == ["100000"]


@pytest.mark.parametrize("groups", [1, 7, 30_000])
def test_least_and_greatest_strings_agree_with_python(rowpipe, groups):
    generator = random.Random(groups)
    by_key = {}
    for _ in range(60_000):
        text = bytes(generator.choices(b"ab\xff", k=generator.choice([0, 3, 12, 13, 40])))
        by_key.setdefault(generator.randrange(groups), []).append(text)
    lines = [b"%d\t%s\n" % (key, text) for key, texts in by_key.items() for text in texts] + [b"-1\t\\N\n"]
    generator.shuffle(lines)
    setup = table(rowpipe, "t", "k INT, s STRING", b"".join(lines))
    result = rowpipe.sql(setup + "SELECT k, hex(min(s)), hex(max(s)) FROM t GROUP BY k", "--jobs", 2)
    expected = [[str(key), min(texts).hex().upper(), max(texts).hex().upper()] for key, texts in by_key.items()]
    assert sorted(result.rows) == sorted([*expected, ["-1", "NULL", "NULL"]])


CONDITIONS = {
    "a.v % 2 = 0": lambda a, _b: a % 2 == 0,
    "b.v > 2 AND a.v <> 1": lambda a, b: b > 2 and a != 1,
    "'a' = 'b'": lambda _a, _b: False,
    "abs(a.v - b.v) < 2": lambda a, b: abs(a - b) < 2,
    "(a.v = 0 OR b.v = 0) AND a.v BETWEEN b.v AND b.v + 2": lambda a, b: 0 in (a, b) and b <= a <= b + 2,
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_outer_joins_hash_their_keys_whatever_else_they_test(rowpipe, condition):
    """Trying every pair of these rows would take minutes."""
    generator = random.Random(3)
    left, right = ([(generator.randrange(60_000), generator.randrange(5)) for _ in range(80_000)] for _ in "ab")
    setup = "".join(
        table(rowpipe, name, "k INT, v INT", "".join(f"{k}\t{v}\n" for k, v in rows) + "\\N\t\\N\n")
        for name, rows in [("a", left), ("b", right)]
    )
    by_key = {}
    for j, (key, value) in enumerate(right):
        by_key.setdefault(key, []).append((j, value))
    pairs = [(i, j) for i, (k, a) in enumerate(left) for j, b in by_key.get(k, []) if CONDITIONS[condition](a, b)]
    matched_left, matched_right = len({i for i, _ in pairs}), len({j for _, j in pairs})
    lone_left, lone_right = len(left) + 1 - matched_left, len(right) + 1 - matched_right
    expected = {
        "LEFT": len(pairs) + lone_left,
        "RIGHT": len(pairs) + lone_right,
        "FULL": len(pairs) + lone_left + lone_right,
        "LEFT SEMI": matched_left,
        "LEFT ANTI": lone_left,
    }
    queries = "".join(f"SELECT count(*) FROM a {kind} JOIN b ON a.k = b.k AND {condition};" for kind in expected)
    assert rowpipe.sql(setup + queries).lines == [str(count) for count in expected.values()]


def test_a_join_on_one_key_or_another_hashes_both(rowpipe):
    """Trying every pair of these rows would take minutes, and so would pairing their NULLs."""
    count = 300_000
    setup = table(rowpipe, "t", "n INT, m STRING", "".join(f"{n}\t{n // 2}\n\\N\t\\N\n" for n in range(count)))
    query = "SELECT count(*) FROM t a JOIN t b ON a.n = b.n + 1 OR b.m = a.m"
    assert rowpipe.sql(setup + query).lines == [str(2 * count + count // 2 - 1)]


def test_old_idioms_take_linear_time(rowpipe):
    setup = table(rowpipe, "t", "n INT", "".join(f"{n}\n" for n in range(100_000)) + "\\N\n")
    sizes = "SELECT size(collect_set(n DIV 2) OVER ()) a, size(collect_list(n) OVER (ORDER BY n)) b FROM t"
    assert rowpipe.sql(setup + f"SELECT min(a), min(b), max(b) FROM ({sizes}) s").rows == [["50000", "0", "100000"]]
    joined = "SELECT count(*), count(b.n) FROM t a LEFT JOIN t b ON a.n = b.n OR (a.n IS NULL AND b.n IS NULL)"
    assert rowpipe.sql(joined).rows == [["100001", "100000"]]


def test_a_long_list_of_tuples_leaves_nulls_open(rowpipe):
    setup = table(rowpipe, "t", "n INT, s STRING", "3\tx3\n3\tx4\n3\t\\N\n99\t\\N\n\\N\t\\N\n")
    tuples = ", ".join(f"({n}, 'x{n}')" for n in range(20))
    assert rowpipe.sql(setup + f"SELECT (n, s) IN ({tuples}) FROM t").lines == [
        "true",
        "false",
        "NULL",
        "false",
        "NULL",
    ]


@pytest.mark.parametrize("stray", ["\\t", "\\n", "\\r"])
def test_a_delimiter_deep_in_a_result_is_refused_with_its_row(rowpipe, stray):
    setup = table(rowpipe, "t", "n INT", "".join(f"{n}\n" for n in range(1, 50_000)))
    query = f"SELECT TRANSFORM(if(n = 40000, 'a{stray}b', 'a'), n) USING 'cat' FROM t"
    assert "of row 40000 holds" in rowpipe.sql_fails(setup + query, "--jobs", 1).err


@pytest.mark.parametrize("grouping", ["", "GROUP BY 'all'", "GROUP BY n > 0", "GROUP BY n DIV 9999 WITH ROLLUP"])
def test_any_type_can_be_collected(rowpipe, grouping):
    setup = table(rowpipe, "t", "n INT", "".join(f"{n}\n" for n in range(1, 5000)))
    value = "named_struct('m', map(n, array('x', NULL)), 'u', create_union(n % 2, 1.5, true), 'd', n / 2)"
    expected = '{"m":{4999:["x",null]},"u":{1:true},"d":2499.5}\t[1,2,0]\t[]'
    query = f"SELECT collect_list({value})[4998], collect_set(n % 3), collect_list(n + NULL) FROM t {grouping}"
    assert set(rowpipe.sql(setup + query).lines) == {expected}


def test_scripts_on_every_side_of_a_join(rowpipe):
    setup = table(rowpipe, "t", "n INT", "".join(f"{n}\n" for n in range(200_000)))
    side = "(SELECT TRANSFORM(n + 0) USING 'cat' AS (n INT) FROM t)"
    query = f"SELECT TRANSFORM(a.n % 7) USING 'cat' AS r FROM {side} a JOIN {side} b ON a.n = b.n"
    assert Counter(rowpipe.sql(setup + query, "--jobs", 4).lines) == Counter(str(n % 7) for n in range(200_000))


def test_a_script_s_failure_under_an_aggregate_is_reported(rowpipe):
    setup = table(rowpipe, "t", "n INT", "1\n")
    rowpipe.write("fail.sh", "#!/bin/sh\ncat; echo out of cheese >&2; exit 3\n", 0o755)
    result = rowpipe.sql_fails(
        setup + "ADD FILE fail.sh; SELECT sum(x) FROM (SELECT TRANSFORM(n) USING 'fail.sh' AS x FROM t) s"
    )
    assert "out of cheese" in result.err
    assert "DuckDB" not in result.err
    assert result.out == ""


@pytest.mark.parametrize(
    "wrapper", ["nullif({}, 7)", "CASE {} WHEN 0 THEN 0 WHEN 2 THEN 2 ELSE 1 END", "if({} BETWEEN 0 AND 5, 1, 0)"]
)
def test_nested_operands_do_not_multiply(rowpipe, wrapper):
    expression = "n"
    for _ in range(40):
        expression = wrapper.format(expression)
    assert rowpipe.sql(table(rowpipe, "t", "n INT", "1\n") + f"SELECT {expression} FROM t").lines == ["1"]


@pytest.mark.parametrize("window", ["ORDER BY d", "PARTITION BY d", "PARTITION BY a", "PARTITION BY f ORDER BY d DESC"])
def test_a_window_keeps_the_sign_of_a_zero_key(rowpipe, window):
    setup = table(rowpipe, "t", "d DOUBLE, f FLOAT, a ARRAY<DOUBLE>", "-0.0\t-0.0\t-0.0\n0.0\t0.0\t0.0\n")
    result = rowpipe.sql(setup + f"SELECT d, f, a, count(*) OVER ({window}) FROM t")
    assert sorted(result.lines) == ["-0.0\t-0.0\t[-0.0]\t2", "0.0\t0.0\t[0.0]\t2"]


def test_nested_values_compare_as_they_sort(rowpipe):
    setup = table(rowpipe, "t", "a ARRAY<INT>", "1\x022\n1\x02\\N\n1\n")
    tests = "a < array(1, 0), a <> array(1, 2), " + ", ".join(
        f"a {word} array(1) AND array(1, 0)" for word in ("BETWEEN", "NOT BETWEEN")
    )
    assert rowpipe.sql(setup + f"SELECT a, {tests} FROM t ORDER BY a").lines == [
        "[1]\ttrue\ttrue\ttrue\tfalse",
        "[1,null]\ttrue\ttrue\ttrue\tfalse",
        "[1,2]\tfalse\tfalse\tfalse\ttrue",
    ]


def test_the_top_rows_have_null_members_lowest(rowpipe):
    setup = table(rowpipe, "t", "id INT, n INT", "1\t2\n2\t\\N\n3\t3\n")
    least = "SELECT array(n) AS d FROM t b WHERE b.id >= a.id ORDER BY d LIMIT 1"
    assert rowpipe.sql(setup + f"SELECT ({least}) FROM t a ORDER BY id").lines == ["[null]", "[null]", "[3]"]
    query = "SELECT array(max(n)) AS d FROM t GROUP BY id ORDER BY d LIMIT 2"
    assert rowpipe.sql(query).lines == ["[null]", "[2]"]


def test_in_with_a_correlated_subquery_finds_each_array(rowpipe):
    setup = table(rowpipe, "t", "v ARRAY<INT>", "1\x022\n3\n4\x025\n6\n")
    pairs = "SELECT v FROM (SELECT 1 AS k, v FROM t WHERE size(v) = 2) b WHERE b.k = a.k"
    query = f"SELECT v FROM (SELECT 1 AS k, v FROM t) a WHERE v IN ({pairs})"
    assert sorted(rowpipe.sql(setup + query).lines) == ["[1,2]", "[4,5]"]
