"""Date functions against Python's, and aggregates over more rows than a recorded case holds."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from conftest import CHECKOUT


def table(rowpipe, columns, rows):
    """Returns the statement that declares the rows as table t."""
    path = rowpipe.write("t/rows", "".join("\1".join(map(str, row)) + "\n" for row in rows))
    return f"CREATE EXTERNAL TABLE t ({columns}) LOCATION '{path.parent}';"


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Australia/Lord_Howe"])
def test_patterns_write_as_strftime_does_and_read_back(rowpipe, zone):
    generator = random.Random(1)
    seconds = [generator.randrange(2_000_000_000) for _ in range(3000)]
    patterns = {
        "dd/MMM/yyyy:HH:mm:ss Z": "%d/%b/%Y:%H:%M:%S %z",
        "yyyyMMddHHmmssxx": "%Y%m%d%H%M%S%z",
        "EEEE d MMMM yyyy hh:mm:ss a xxx": "%A %-d %B %Y %I:%M:%S %p %:z",
    }
    declaration = table(rowpipe, "s BIGINT, p STRING", [(s, p) for p in patterns for s in seconds])
    query = "SELECT from_unixtime(s, p), unix_timestamp(from_unixtime(s, p), p) FROM t"
    assert rowpipe.sql(f"SET hive.local.time.zone={zone}; {declaration} {query}").lines == [
        f"{datetime.fromtimestamp(s, ZoneInfo(zone)).strftime(spelling)}\t{s}"
        for spelling in patterns.values()
        for s in seconds
    ]


@pytest.mark.parametrize("zone", ["Asia/Shanghai", ":Asia/Shanghai", "CST-8"])
def test_tz_sets_the_session_zone(rowpipe, zone):
    assert rowpipe.sql("SELECT from_unixtime(0)", env={"TZ": zone}).lines == ["1970-01-01 08:00:00"]


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "Europe/Berlin", "America/Sao_Paulo", "UTC"])
def test_a_copy_of_a_zones_file_sets_the_session_zone(rowpipe, zone):
    copy = rowpipe.write("localtime", (CHECKOUT / ".deps/share/zoneinfo" / zone).read_bytes())
    seconds = range(0, 1_700_000_000, 100_000_000)
    script = "SELECT " + ", ".join(f"from_unixtime({second})" for second in seconds)
    assert rowpipe.sql(script, env={"TZ": str(copy)}).rows == rowpipe.sql(script, env={"TZ": zone}).rows


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("from_utc_timestamp('2024-01-01', 'Mars/Olympus')", "unknown time zone 'Mars/Olympus'"),
        ("from_unixtime(0, 'yyyy-MM-ddTHH')", "has T, which stands for no field"),
        ("add_months('2024-01-01', 1, \"yyyy'\")", "has a quote that is not closed"),
        ("percentile(1, 50)", "must be from 0 to 1"),
        ("replicate_rows(2000000000, 'x')", "at most 1000000 rows"),
    ],
)
def test_a_bad_argument_is_named(rowpipe, call, cause):
    assert cause in rowpipe.sql_fails(f"SELECT {call}").err


def test_collections_keep_the_order_of_a_sorted_subquery(rowpipe):
    generator = random.Random(2)
    rows = [(generator.randrange(3), generator.randrange(5000)) for _ in range(60_000)]
    query = """SELECT k, collect_list(v), collect_set(v)
        FROM (SELECT * FROM t DISTRIBUTE BY k SORT BY k, v DESC) s GROUP BY k ORDER BY k"""
    expected = []
    for key in range(3):
        values = sorted((v for k, v in rows if k == key), reverse=True)
        expected.append(f"{key}\t{values}\t{list(dict.fromkeys(values))}".replace(" ", ""))
    assert rowpipe.sql(table(rowpipe, "k INT, v INT", rows) + query, "--jobs", "3").lines == expected


def test_a_large_window_has_exact_percentiles(rowpipe):
    query = """SELECT DISTINCT * FROM (SELECT percentile_approx(v, 0.5) OVER (),
        percentile_approx(v, array(0, 1)) OVER (),
        percentile_disc(0.5) WITHIN GROUP (ORDER BY v) OVER (), size(collect_set(v % 7) OVER ()) FROM t) s"""
    declaration = table(rowpipe, "v INT", [(v,) for v in range(20_001)])
    assert rowpipe.sql(declaration + query).lines == ["10000.0\t[0.0,20000.0]\t10000.0\t7"]


@pytest.mark.parametrize("zone", ["Europe/London", "America/Halifax", "America/Los_Angeles", "Pacific/Auckland"])
def test_a_zones_abbreviation_is_read_back_in_every_hour(rowpipe, zone):
    seconds = range(1_704_067_200, 1_735_689_600, 3600)
    query = "SELECT unix_timestamp(from_unixtime(s, 'yyyy-MM-dd HH:mm z'), 'yyyy-MM-dd HH:mm z') FROM t"
    setup = f"SET hive.local.time.zone={zone};" + table(rowpipe, "s BIGINT", zip(seconds))
    assert rowpipe.sql(setup + query).lines == list(map(str, seconds))


def test_a_cast_keeps_the_time_before_any_zone(rowpipe):
    casts = [f"CAST('2024-02-29 13:04:05{zone}' AS TIMESTAMP)" for zone in ("+0800", "+00", " -0700", " PST", " GMT+8")]
    assert rowpipe.sql("SELECT " + ", ".join(casts)).rows == [["2024-02-29 13:04:05"] * len(casts)]


def test_div_does_not_round_up(rowpipe):
    quotients = [f"CAST({n} AS DECIMAL(38,18)) DIV CAST(1 AS DECIMAL(38,18))" for n in ("2.9999999", "-2.9999999", "3")]
    assert rowpipe.sql("SELECT " + ", ".join(quotients)).rows == [["2", "-2", "3"]]
