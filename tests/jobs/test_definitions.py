"""ALTER TABLE, SHOW CREATE TABLE, buckets, and files that are read with no table."""

import pytest

FROM_HIVE = r"""CREATE EXTERNAL TABLE `logs`(
  `id` bigint COMMENT 'from deserializer',
  `tags` map<string,array<struct<n:int,`a b`:decimal(5,2)>>> COMMENT 'it\'s; $\u007Bx}')
COMMENT 'raw'
PARTITIONED BY (
  `dt` date COMMENT 'day')
CLUSTERED BY (
  id)
SORTED BY (
  id DESC)
INTO 4 BUCKETS
SKEWED BY (id) ON ((1), (2)) STORED AS DIRECTORIES
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
WITH SERDEPROPERTIES (
  'field.delim'='\u0001',
  'line.delim'='\n')
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
LOCATION
  'file:FOLDER/logs'
TBLPROPERTIES (
  'COLUMN_STATS_ACCURATE'='{\"BASIC_STATS\":\"true\"}',
  'bucketing_version'='2',
  'transactional'='false');
ALTER TABLE default.logs ADD CONSTRAINT pk PRIMARY KEY (id) DISABLE NOVALIDATE RELY;
"""


def test_a_definition_from_hive_is_shown_so_that_it_can_be_pasted_again(rowpipe):
    rowpipe.sql(
        FROM_HIVE.replace("FOLDER", str(rowpipe.folder)) + "CREATE VIEW v (n COMMENT 'c') AS SELECT id FROM logs"
    )
    shows = "SHOW CREATE TABLE logs", "SHOW CREATE TABLE v", "DESCRIBE FORMATTED logs"
    table, view, described = (rowpipe.sql(show).out for show in shows)
    assert all(text in described for text in ("it's; ${x}", "# Partition Information", "OrcInputFormat", "EXTERNAL"))
    rowpipe.sql(f"DROP VIEW v; DROP TABLE logs; {table}; {view}", "--hivevar", "x=1")
    assert [rowpipe.sql(show).out for show in shows] == [table, view, described]
    assert "`id` DESC" in table


@pytest.mark.parametrize(
    ("clause", "name"),
    [
        ("STORED AS AVRO", "AVRO"),
        ("STORED AS SEQUENCEFILE", "SEQUENCEFILE"),
        ("STORED BY ICEBERG", "iceberg"),
        ("STORED AS ORC TBLPROPERTIES ('transactional'='TRUE')", "transactional"),
        ("ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS ORC", "OpenCSVSerde"),
    ],
)
def test_other_formats_are_refused_by_name(rowpipe, clause, name):
    assert name in rowpipe.sql_fails(f"CREATE TABLE t (a INT) {clause}").err


@pytest.mark.parametrize(
    ("file", "storage", "name"),
    [("delta_0000001_0000001_0000/000000_0", "TEXTFILE", "transactional"), ("_delta_log/0.json", "PARQUET", "Delta")],
)
def test_a_folder_of_versions_is_refused(rowpipe, file, storage, name):
    rowpipe.write(f"data/{file}", "1\n")
    assert name in rowpipe.sql_fails(f"CREATE TABLE t (a INT) STORED AS {storage} LOCATION 'data'; SELECT * FROM t").err


def test_load_refuses_files_of_another_format(rowpipe):
    source = rowpipe.write("rows", "1\n2\n3\n")
    script = "SET hive.default.fileformat=Orc; CREATE TABLE t (a INT); LOAD DATA INPATH 'rows' INTO TABLE t"
    assert "not stored as ORC" in rowpipe.sql_fails(script).err
    assert source.exists()


def test_rename_takes_the_files_of_a_managed_table_only(rowpipe):
    rowpipe.sql("""CREATE DATABASE d; CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 a, 'x' p;
        ALTER TABLE t ADD PARTITION (p='y') LOCATION 'odd'; INSERT INTO t VALUES (2, 'y'); ALTER TABLE t RENAME TO d.u;
        CREATE EXTERNAL TABLE e (a INT); INSERT INTO e VALUES (3); ALTER TABLE e RENAME TO f""")
    assert rowpipe.sql("SELECT * FROM d.u; SELECT * FROM f; SHOW TABLES").lines == ["1\tx", "2\ty", "3", "f"]
    assert sorted(path.name for path in rowpipe.warehouse.glob("[a-z]*")) == ["d.db", "e"]
    assert "already exists" in rowpipe.sql_fails("ALTER TABLE f RENAME TO d.u").err
    assert "files of default.f" in rowpipe.sql_fails("CREATE TABLE e (a INT)").err


def test_columns_and_properties_change(rowpipe):
    data = rowpipe.write("data/rows", "007,b,c\n")
    result = rowpipe.sql("""CREATE TABLE t (a INT) LOCATION 'data' TBLPROPERTIES ('k'='1');
        ALTER TABLE t SET SERDEPROPERTIES ('field.delim'=','); ALTER TABLE t ADD COLUMNS (b STRING, c STRING) CASCADE;
        SELECT * FROM t; ALTER TABLE t CHANGE COLUMN c first_one STRING FIRST; ALTER TABLE t CHANGE a a STRING AFTER b;
        SELECT first_one, a FROM t; ALTER TABLE t REPLACE COLUMNS (only_one BIGINT); SELECT * FROM t;
        ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='TRUE'); ALTER TABLE t UNSET TBLPROPERTIES ('k');
        CREATE VIEW v AS SELECT 1 n; ALTER VIEW v AS SELECT 2 n; ALTER VIEW v RENAME TO w; SELECT n FROM w;
        SHOW TBLPROPERTIES t; DROP TABLE t""")
    assert result.lines == ["7\tb\tc", "007\tc", "7", "2", "EXTERNAL\tTRUE"]
    assert data.exists()


def test_each_bucket_gets_its_file(rowpipe):
    rowpipe.sql("""CREATE TABLE t (a INT) PARTITIONED BY (p INT) CLUSTERED BY (a) SORTED BY (a DESC) INTO 3 BUCKETS
        TBLPROPERTIES ('bucketing_version'='1'); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0), (6, 0)""")
    files = {path.name: path.read_text() for path in (rowpipe.warehouse / "t/p=0").iterdir()}
    assert files == {"000000_0": "6\n3\n", "000001_0": "4\n1\n", "000002_0": "2\n"}


@pytest.mark.parametrize("kind", ["orc", "parquet"])
def test_a_path_is_a_table_with_the_partitions_of_its_folders(rowpipe, kind):
    rowpipe.sql(f"""CREATE TABLE t (a INT) PARTITIONED BY (y INT, m STRING) STORED AS {kind} LOCATION 'My.Data';
        INSERT INTO t VALUES (1, 999, '03'), (2, 2024, '04');
        INSERT OVERWRITE DIRECTORY 'out' STORED AS {kind} SELECT a AS n FROM t WHERE a = 1""")
    result = rowpipe.sql(f"""SELECT x.* FROM {kind}.`My.Data` x WHERE y > 1000; SELECT * FROM {kind}.`My.Data/*/m=03`;
        SELECT n FROM {kind}.`out/000000_0*`""")
    assert result.lines == ["2\t2024\t04", "1", "1"]
    assert "no files match" in rowpipe.sql_fails(f"SELECT * FROM {kind}.`my.data`").err


@pytest.mark.parametrize(
    ("kind", "text"), [("csv", '1,"Jo"\r\n'), ("tsv", "1\tJo\n"), ("json", '{"_c0":1,"_c1":"Jo"}\n')]
)
def test_text_files_are_read_with_no_table(rowpipe, kind, text):
    rowpipe.write("Data/city=Pune/rows", text)
    assert rowpipe.sql(f"SELECT city, _c1, _c0 FROM {kind}.`Data`").rows == [["Pune", "Jo", "1"]]
    assert [row[0].strip() for row in rowpipe.sql(f"DESCRIBE {kind}.`Data/city=Pune`").rows] == ["_c0", "_c1"]


def test_a_row_knows_its_file(rowpipe):
    first, second = rowpipe.write("data/p=1/a", "1\n"), rowpipe.write("data/p=2/b", "2\n")
    result = rowpipe.sql("""CREATE TABLE t (a INT) PARTITIONED BY (p INT) LOCATION 'data'; MSCK REPAIR TABLE t;
        CREATE TABLE u (a INT) LOCATION 'data'; SELECT *, INPUT__FILE__NAME FROM t WHERE p = 2;
        SELECT x.INPUT__FILE__NAME FROM u x WHERE input__file__name LIKE '%/a'""")
    assert result.lines == [f"2\t2\tfile:{second}", f"file:{first}"]


@pytest.mark.parametrize(
    "clause", ["TBLPROPERTIES ('fs.s3a.secret.key'='hunter2hunter2')", "LOCATION 's3a://key:hunter2hunter2@bucket/t'"]
)
def test_the_catalog_keeps_no_credentials(rowpipe, clause):
    assert "hunter2" not in rowpipe.sql_fails(f"CREATE TABLE t (a INT) {clause}").err
    assert not any(b"hunter2" in file.read_bytes() for file in rowpipe.warehouse.rglob("*") if file.is_file())


def test_a_view_over_a_star_keeps_its_columns(rowpipe):
    rowpipe.sql("""CREATE TABLE t AS SELECT 'X' x, 'Y' y; CREATE VIEW plain AS SELECT * FROM t;
        CREATE VIEW swapped (y, x) AS SELECT * FROM t""")
    for columns in "'Y' y, 'X' x", "0 n, 'X' x, 'Y' y":
        rowpipe.sql(f"DROP TABLE t; CREATE TABLE t AS SELECT {columns}")
        assert rowpipe.sql("SELECT x, y FROM plain; SELECT x, y FROM swapped").rows == [["X", "Y"], ["Y", "X"]]
    rowpipe.sql("DROP TABLE t; CREATE TABLE t AS SELECT 'X' x, 'Z' z")
    assert "no longer gives its column y" in rowpipe.sql_fails("SELECT * FROM plain").err


def test_a_new_table_does_not_take_the_folder_of_a_renamed_one(rowpipe):
    create = "CREATE EXTERNAL TABLE t (a INT);"
    rowpipe.sql(create + "INSERT INTO t VALUES (1); ALTER TABLE t RENAME TO backup")
    assert "holds the files of default.backup" in rowpipe.sql_fails(create).err


def test_like_copies_the_format_from_the_tables_properties(rowpipe):
    rowpipe.write("rows.csv", "C:\\tmp;2\n")
    result = rowpipe.sql("""CREATE TABLE model (a STRING, b STRING)
        ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
        TBLPROPERTIES ('rowpipe.csv.dialect' = 'rfc4180', 'separatorChar' = '\\073');
        CREATE TABLE t LIKE model; LOAD DATA LOCAL INPATH 'rows.csv' INTO TABLE t; SELECT * FROM t""")
    assert result.rows == [["C:\\tmp", "2"]]


def test_a_view_with_unnamed_and_repeated_columns_outlives_a_new_one(rowpipe):
    result = rowpipe.sql("""CREATE TABLE t AS SELECT 1 a; CREATE VIEW sums AS SELECT *, a + 10, a + 20 FROM t;
        CREATE VIEW pairs (x, y) AS SELECT * FROM t JOIN (SELECT 2 a) u;
        ALTER TABLE t ADD COLUMNS (b INT); SELECT * FROM sums; SELECT * FROM pairs""")
    assert result.rows == [["1", "11", "21"], ["1", "2"]]
