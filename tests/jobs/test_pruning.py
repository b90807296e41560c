"""A query reads only the partitions that it needs, and gives the rows that an unpartitioned copy gives."""

import random
import re

import pytest

SETUP = """CREATE TABLE flat (a INT, dt STRING, hr INT);
    INSERT INTO flat VALUES (1, 'a', 1), (2, 'a', 10), (3, 'b', 1), (4, 'b', 2),
      (5, 'c', NULL), (6, NULL, 2), (NULL, 'c', 1);
    CREATE TABLE t PARTITIONED BY (dt, hr) STORED AS ORC AS SELECT * FROM flat;
    CREATE VIEW v AS SELECT a, upper(dt) AS day, hr FROM t;"""

FOLDERS = {
    "SELECT * FROM t WHERE dt = 'a' AND 2 < hr": "a/10",
    "SELECT * FROM t WHERE hr BETWEEN '2' AND 9 AND dt IN ('a', 'b')": "b/2",
    "SELECT * FROM t WHERE 'a1' RLIKE concat(dt, hr)": "a/1",
    "SELECT * FROM t WHERE concat(dt, hr) RLIKE '^a1$' AND rand() < 2": "a/1",
    "SELECT * FROM t WHERE (dt = 'a' AND a > 1) OR (hr IS NULL AND a < 9)": "a/1 a/10 c/null",
    "SELECT * FROM v WHERE day = 'B'": "b/1 b/2",
    "SELECT * FROM (SELECT dt, count(*) n FROM t GROUP BY dt) g WHERE dt = 'b' AND n > 1": "b/1 b/2",
    "SELECT * FROM (SELECT * FROM t UNION ALL SELECT * FROM t) u WHERE hr = 10": "a/10 a/10",
    "SELECT * FROM t x LEFT JOIN t y ON x.dt = y.dt AND y.hr = 2 WHERE x.dt = 'b'": "b/1 b/2 b/2",
    "SELECT * FROM t TABLESAMPLE (1 ROWS) WHERE hr = 10": "a/10",
    "FROM t INSERT INTO flat SELECT * WHERE hr = 10 INSERT INTO flat SELECT * WHERE dt IS NULL": "null/2 a/10",
    "SELECT * FROM t WHERE dt = 'none'": "",
}


def test_only_wanted_folders_are_read(rowpipe):
    plans = rowpipe.sql(SETUP + "".join(f"EXPLAIN {query}; SELECT '====';" for query in FOLDERS)).out.split("====")
    for (query, expected), plan in zip(FOLDERS.items(), plans, strict=False):
        found = re.findall(r"dt=(\w+)/hr=(\w+)", plan.replace("__HIVE_DEFAULT_PARTITION__", "null"))
        assert " ".join(map("/".join, found)) == expected, query


def test_a_filter_that_pruning_settles_is_gone(rowpipe):
    assert "relational" not in rowpipe.sql(f"{SETUP} EXPLAIN SELECT a FROM t WHERE dt = 'a' AND hr < 5").out


def condition(chance, tables, depth=2):
    if depth > 0 and chance.random() < 0.6:
        left, right = (condition(chance, tables, depth - 1) for _ in range(2))
        return chance.choice([f"({left} AND {right})", f"{left} AND {right}", f"({left} OR {right})", f"NOT ({left})"])
    t, u = chance.choice(tables), chance.choice(tables)
    operation = chance.choice(["=", "=", "<", "<=", ">", ">=", "<>", "<=>"])
    return chance.choice(
        [
            f"{t}.dt {operation} '{chance.choice('abc')}'",
            f"{t}.hr {operation} {chance.choice(['1', '2', "'2'", '1.5', 'NULL', '3000000000'])}",
            f"{chance.randrange(7)} {operation} {t}.a",
            f"{t}.dt = {u}.dt",
            f"{t}.{chance.choice(['dt', 'hr'])} IS NULL",
            f"{t}.hr IN (1, 10)",
            f"coalesce({t}.dt, 'b') = 'b'",
        ]
    )


def query(chance):
    source = chance.choice(
        [
            "@",
            "@",
            "w",
            "(SELECT max(a) a, dt, hr FROM @ GROUP BY dt, hr)",
            "(SELECT count(*) a, dt, hr FROM @ GROUP BY dt, hr WITH ROLLUP)",
            "(SELECT count(*) OVER () a, dt, hr FROM @)",
            "(SELECT a, dt, hr + 1 hr FROM @ UNION ALL SELECT * FROM w)",
            "(SELECT * FROM @ ORDER BY a LIMIT 4)",
        ]
    )
    start = f"WITH w AS (SELECT * FROM @ x WHERE {condition(chance, 'x', 0)}) SELECT * FROM {source} x"
    kind = chance.choice(["", "", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"])
    if not kind:
        return f"{start} WHERE {condition(chance, 'x')}"
    on = f"x.dt = y.dt AND {condition(chance, 'xy', 1)}"
    seen = "x" if " " in kind else "xy"
    return f"{start} {kind} JOIN {chance.choice('@w')} y ON {on} WHERE {condition(chance, seen, 1)}"


@pytest.mark.parametrize("seed", range(2))
def test_pruning_changes_no_result(rowpipe, seed):
    chance = random.Random(seed)
    queries = [query(chance) for _ in range(40)]
    rowpipe.sql(SETUP)
    script = "".join(f"{text}; DESCRIBE DATABASE default;" for text in queries)
    pruned, whole = (re.split(r"default\t.*\n", rowpipe.sql(script.replace("@", name)).out) for name in ("t", "flat"))
    for text, found, expected in zip(queries, pruned[:-1], whole[:-1], strict=True):
        assert sorted(found.splitlines()) == sorted(expected.splitlines()), text


def test_a_columnar_scan_gets_only_the_bounds_and_columns_that_it_can_use(rowpipe):
    plan = rowpipe.sql("""CREATE TABLE c (s STRING, n TINYINT, d DATE, x DOUBLE) STORED AS PARQUET;
        EXPLAIN SELECT s FROM c WHERE 5 < n AND n < 300 AND d BETWEEN '2024-01-01' AND '2024-02-01' AND x > 1
          AND s = 7 AND (n = 6 OR n = 9); EXPLAIN SELECT count(*) FROM c""").out
    assert re.findall(r"skipping by: (.*)", plan) == ["n > 5", "d >= 2024-01-01", "d <= 2024-02-01"]
    assert "columns: none void\n" in plan
