"""Tables as Doris defines them, and NOT NULL."""

import pytest


def test_doris_clauses_and_types_are_accepted(rowpipe):
    result = rowpipe.sql("""
        CREATE TABLE IF NOT EXISTS `t` (
          `id` INT(11) NOT NULL COMMENT "key", a DOUBLE NULL, b TEXT NULL DEFAULT NULL, c DATETIME(3), d DECIMAL,
          e VARCHAR, f ARRAY<DATEV2>, g DECIMALV3(5, 2), h VARCHAR(3)
        ) ENGINE=OLAP DUPLICATE KEY(`id`) COMMENT "OLAP" DISTRIBUTED BY HASH(`id`) BUCKETS 1
        PROPERTIES ("replication_num" = "1");
        CREATE TABLE u DISTRIBUTED BY RANDOM BUCKETS AUTO AS SELECT 1 a;
        insert into t (id, d) values (1, 0.5), (1, 0.25); SELECT id, d FROM t; DESCRIBE t""")
    assert result.lines[:2] == ["1\t0.500000000", "1\t0.250000000"]
    assert " ".join(row[1].strip() for row in result.rows[2:]) == (
        "int double string timestamp decimal(38,9) string array<date> decimal(5,2) varchar(3)"
    )


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("(a INT) UNIQUE KEY(a)", "UNIQUE KEY is not supported"),
        ("(a INT, b INT SUM) AGGREGATE KEY(a)", "AGGREGATE KEY is not supported"),
        ("(a INT) ENGINE=MYSQL", "expected OLAP"),
        ("(a INT) DISTRIBUTED BY HASH(b)", "no column b"),
        ("(a INT) DUPLICATE KEY(a) PARTITION BY RANGE(a) ()", "PARTITION BY is not supported"),
        ("(a BITMAP) DISTRIBUTED BY RANDOM", "the type BITMAP is not supported"),
        ('(a INT NOT NULL DEFAULT "1") DISTRIBUTED BY RANDOM', "defaults are not supported"),
    ],
)
def test_what_would_change_results_is_refused(rowpipe, rest, message):
    assert message in rowpipe.sql_fails(f"CREATE TABLE t {rest}").err


@pytest.mark.parametrize(
    "insert",
    [
        "INTO t PARTITION (p = 1) VALUES (1, 1), (NULL, 2)",
        "INTO t PARTITION (p = 1) (b) VALUES (1)",
        "OVERWRITE TABLE t SELECT 'no number', b, p FROM t",
    ],
)
def test_an_insert_puts_no_null_where_none_may_be(rowpipe, insert):
    rowpipe.sql("""CREATE TABLE t (a INT NOT NULL ENABLE, b INT NOT NULL DISABLE NOVALIDATE) PARTITIONED BY (p INT);
        INSERT INTO t VALUES (7, NULL, 1); INSERT INTO t SELECT NULL, b, p FROM t WHERE a < 0""")
    assert "column a of default.t is NOT NULL" in rowpipe.sql_fails(f"INSERT {insert}").err
    assert rowpipe.sql("SELECT * FROM t").lines == ["7\tNULL\t1"]


def test_not_null_follows_its_column(rowpipe):
    rowpipe.sql("""CREATE TABLE t (a INT NOT NULL, b INT NOT NULL); ALTER TABLE t CHANGE a c BIGINT NOT NULL AFTER b;
        ALTER TABLE t CHANGE b b INT; CREATE TABLE u LIKE t; INSERT INTO u VALUES (NULL, 1)""")
    assert "`b` int, \n  `c` bigint NOT NULL)" in rowpipe.sql("SHOW CREATE TABLE u").out
    assert "column c of default.u" in rowpipe.sql_fails("INSERT INTO u VALUES (1, NULL)").err
