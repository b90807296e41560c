"""The statements about users' functions. Python's stand for all kinds, since they need no Java."""

import hashlib
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from test_prompt import Terminal
from test_web_resources import web  # noqa: F401

PYTHON = '"type"="PYTHON_UDF", "symbol"="f"'


def giving(value, head="FUNCTION f(INT)"):
    return f"CREATE {head} RETURNS STRING PROPERTIES ({PYTHON}) AS $$def f(*_): return '{value}'$$;"


def from_file(path, more=""):
    return f'CREATE FUNCTION f(INT) RETURNS INT PROPERTIES ({PYTHON}, "file"="{path}"{more});'


def adding(number):
    return f"def f(x): return x + {number}\n"


def format_version(rowpipe):
    with closing(sqlite3.connect(rowpipe.warehouse / "_catalog.sqlite")) as store:
        return store.execute("PRAGMA user_version").fetchone()[0]


def test_names_resolve_in_hives_order(rowpipe):
    rowpipe.sql("CREATE DATABASE d;" + giving("global", "GLOBAL FUNCTION f(INT)") + giving("d", "FUNCTION D.F(INT)"))
    script = f"""SELECT f(1), d.f(1), `d.f`(1); USE d; SELECT f(1); {giving("temporary", "TEMPORARY FUNCTION f(INT)")}
        SELECT f(1), d.f(1); DROP TEMPORARY FUNCTION f; DROP FUNCTION f; SELECT f(1)"""
    assert rowpipe.sql(script).lines == ["global\td\td", "d", "temporary\td", "global"]
    assert "unknown function default.f" in rowpipe.sql_fails("SELECT default.f(1)").err
    assert "unknown function f" in rowpipe.sql_fails("DROP GLOBAL FUNCTION f(INT); SELECT f(1)").err


def test_only_a_temporary_function_hides_a_built_in_one(rowpipe):
    result = rowpipe.sql(giving("mine", "FUNCTION abs(INT)") + "SELECT abs(-1), default.abs(-1)")
    assert result.lines == ["1\tmine"]
    assert "call yours as default.abs" in result.err
    script = (
        giving("mine", "TEMPORARY FUNCTION abs(INT)") + "SELECT abs(-1); DROP TEMPORARY FUNCTION abs; SELECT abs(-1)"
    )
    assert rowpipe.sql(script).lines == ["mine", "1"]


def test_macros_and_temporary_functions_replace_each_other(rowpipe):
    macro, function = "CREATE TEMPORARY MACRO f(x INT) 'macro';", giving("function", "TEMPORARY FUNCTION f(INT)")
    result = rowpipe.sql(
        f"{macro} {function} SELECT f(1); {macro} SELECT f(1); DROP TEMPORARY MACRO f; SHOW FUNCTIONS f"
    )
    assert result.lines == ["function", "macro"]
    assert not rowpipe.warehouse.exists()


def test_a_view_calls_the_function_of_its_own_database(rowpipe):
    rowpipe.sql(giving("default") + f"CREATE DATABASE d; USE d; {giving('d')} CREATE VIEW v AS SELECT f(1) a")
    assert rowpipe.sql("SELECT a, f(1) FROM d.v").lines == ["d\tdefault"]


def test_overloads_are_created_and_dropped_one_by_one(rowpipe):
    nested = "MAP<STRING, ARRAY<STRUCT<a:DECIMAL(5,2)>>>"
    rowpipe.sql(giving("int") + giving("texts", "FUNCTION f(TEXT, ...)") + giving("nested", f"FUNCTION f({nested})"))
    assert rowpipe.sql("SELECT f(1), f('a', 'b'), f(map('a', array(named_struct('a', 1.5))))").rows == [
        ["int", "texts", "nested"]
    ]
    assert "default.f(INT) already exists" in rowpipe.sql_fails(giving("again")).err
    assert rowpipe.sql(giving("again", "FUNCTION IF NOT EXISTS f(INT)") + "SELECT f(1)").lines == ["int"]
    assert "there is default.f(INT), default.f(STRING,...)" in rowpipe.sql_fails("DROP FUNCTION f(STRING)").err
    assert rowpipe.sql("DROP FUNCTION f(INT); DROP FUNCTION IF EXISTS f(INT); SELECT f(1)").lines == ["texts"]
    assert rowpipe.sql("DROP FUNCTION f; SHOW FUNCTIONS IN default").lines == []


def test_dropping_what_is_missing_follows_hive(rowpipe):
    rowpipe.sql("DROP FUNCTION f; DROP TEMPORARY FUNCTION f; DROP FUNCTION IF EXISTS absent.f; RELOAD FUNCTIONS")
    assert not rowpipe.warehouse.exists()
    assert "does not exist" in rowpipe.sql_fails("SET hive.exec.drop.ignorenonexistent=false; DROP FUNCTION f").err
    assert "built-in" in rowpipe.sql_fails("DROP TEMPORARY FUNCTION upper").err


def test_a_table_function_has_an_outer_form(rowpipe):
    rowpipe.sql(f"""CREATE TABLES FUNCTION upto(INT) RETURNS ARRAY<INT> PROPERTIES ({PYTHON})
        AS $$def f(n): yield from range(n)$$; CREATE TABLE t AS SELECT explode(array(0, 2)) n; {giving("scalar")}""")
    for name, lines in [("upto", ["2\t0", "2\t1"]), ("default.upto_outer", ["0\tNULL", "2\t0", "2\t1"])]:
        assert rowpipe.sql(f"SELECT n, i FROM t LATERAL VIEW {name}(n) v AS i").lines == lines
    assert "unknown function f_outer" in rowpipe.sql_fails("SELECT f_outer(1)").err


def test_functions_are_shown_and_described(rowpipe):
    path = rowpipe.write("udf.py", "def f(x):\n    'Adds one.'\n    return x + 1\n")
    rowpipe.sql("CREATE DATABASE zz; USE zz;" + from_file("udf.py") + giving("x", "GLOBAL FUNCTION zz_all(INT)"))
    script = giving("x", "TEMPORARY FUNCTION zz_now(INT)") + "SHOW FUNCTIONS LIKE 'zz*'; SHOW GLOBAL FUNCTIONS"
    assert rowpipe.sql(script).lines == ["zz.f", "zz_all", "zz_now", "zz_all"]
    [[*cells, properties]] = rowpipe.sql("SHOW FULL FUNCTIONS IN zz LIKE 'f%'").rows
    assert cells == ["f(INT)", "INT", "Scalar", "NULL"]
    assert json.loads(properties) == {"file": "udf.py", "symbol": "f", "type": "PYTHON_UDF"}
    assert rowpipe.sql("SHOW BUILTIN FUNCTIONS LIKE 'reflect*|zz*'").lines == ["reflect", "reflect2"]
    assert rowpipe.sql("DESCRIBE FUNCTION EXTENDED zz.f").lines == [
        "zz.f(INT) RETURNS INT",
        "Adds one.",
        "Function class:f",
        "Function type:PERSISTENT",
        f"Resource:file:{path}",
    ]


def test_a_database_keeps_its_functions_unless_the_drop_cascades(rowpipe):
    rowpipe.sql("CREATE DATABASE d;" + giving("d", "FUNCTION d.f(INT)"))
    assert "still holds the function f" in rowpipe.sql_fails("DROP DATABASE d").err
    assert rowpipe.sql("DROP DATABASE d CASCADE; CREATE DATABASE d; SHOW FUNCTIONS IN d").lines == []


def test_a_trial_changes_no_function(rowpipe):
    rowpipe.sql(giving("old"))
    before = (rowpipe.warehouse / "_catalog.sqlite").read_bytes()
    assert rowpipe.sql(f"SELECT f(1); DROP FUNCTION f; {giving('new')} SELECT f(1)", "--sample", 5).lines == [
        "old",
        "new",
    ]
    assert (rowpipe.warehouse / "_catalog.sqlite").read_bytes() == before


def test_the_first_function_upgrades_a_version_1_catalog(rowpipe):
    rowpipe.write("../warehouse/shop.db/orders/000000_0", "head\n7,a|b,1.5\n")
    shutil.copy(Path(__file__).with_name("catalog-version-1.sqlite"), rowpipe.warehouse / "_catalog.sqlite")
    definitions = "SHOW CREATE TABLE daily; SHOW PARTITIONS daily; SHOW CREATE TABLE firsts; SELECT * FROM shop.orders"
    before = rowpipe.sql(definitions).out
    assert rowpipe.sql("SHOW FULL FUNCTIONS; DROP FUNCTION f; CREATE DATABASE d; DROP DATABASE d").lines == []
    rowpipe.sql_fails(from_file("absent.py"))
    assert format_version(rowpipe) == 1
    rowpipe.sql(giving("kept", "FUNCTION shop.f(INT)"))
    assert format_version(rowpipe) == 2
    assert rowpipe.sql(definitions).out == before
    assert rowpipe.sql("SELECT shop.f(1)").lines == ["kept"]


def test_of_several_processes_one_creates_a_function(rowpipe):
    children = [rowpipe.start("-e", giving(number)) for number in range(4)]
    [winner] = [str(number) for number, child in enumerate(children) if rowpipe.finish(child).status == 0]
    assert rowpipe.sql("SELECT f(1)").lines == [winner]


def test_a_file_is_needed_only_when_its_function_is(rowpipe):
    path = rowpipe.write("udf.py", adding(1))
    rowpipe.sql(from_file("udf.py"))
    assert rowpipe.sql("SELECT f(1)", cwd=rowpipe.temp).lines == ["2"]
    path.unlink()
    assert f"cannot load the function default.f: {path} does not exist" in rowpipe.sql_fails("SELECT f(1)").err
    assert rowpipe.sql("SELECT abs(-1); SHOW FUNCTIONS LIKE '*.f'; DROP FUNCTION f").lines == ["1", "default.f"]


def test_a_copied_warehouse_uses_its_own_function_files(rowpipe):
    rowpipe.sql(from_file(rowpipe.write("../warehouse/_lib/udf.py", adding(1))))
    shutil.move(rowpipe.warehouse, rowpipe.folder / "moved")
    assert rowpipe.sql("SELECT f(1)", "--warehouse", "moved").lines == ["2"]


def test_md5_is_checked_at_create_and_at_use(rowpipe):
    digest = hashlib.md5(rowpipe.write("udf.py", adding(1)).read_bytes()).hexdigest()
    assert digest in rowpipe.sql_fails(from_file("udf.py", ', "md5"="00"')).err
    assert rowpipe.sql(from_file("udf.py", f', "MD5"="{digest.upper()}"') + "SELECT f(1)").lines == ["2"]
    rowpipe.write("udf.py", adding(2))
    assert "the property md5 says" in rowpipe.sql_fails("SELECT f(1)").err


def test_a_remote_file_is_fetched_once_until_reload(rowpipe, web):  # noqa: F811
    web.pages["/udf.py"] = adding(1).encode(), {}
    rowpipe.sql(from_file(f"{web.url}/udf.py"))
    child = rowpipe.start("-S")
    child.stdin.write(b"SELECT f(1);\n")
    child.stdin.flush()
    assert child.stdout.readline() == b"2\n"
    web.pages["/udf.py"] = adding(2).encode(), {}
    assert rowpipe.finish(child, "SELECT f(1); RELOAD FUNCTION; SELECT f(1);").lines == ["2", "3"]


def test_a_script_may_be_on_a_web_server_that_gives_no_version(rowpipe, web):  # noqa: F811
    web.pages["/job.hql"] = b"SELECT 1", {}
    assert rowpipe("-f", f"{web.url}/job.hql").lines == ["1"]


def test_the_catalog_keeps_no_signed_address(rowpipe, web):  # noqa: F811
    web.pages["/udf.py"] = adding(1).encode(), {}
    statement = from_file(f"{web.url}/udf.py?token=hunter2hunter2")
    error = rowpipe.sql_fails(statement).err
    assert "credential" in error
    assert "hunter2" not in error
    assert rowpipe.sql(statement.replace("CREATE", "CREATE TEMPORARY") + "SELECT f(1)").lines == ["2"]


def test_a_file_may_be_on_s3_or_hdfs(rowpipe, place):
    place.write("udf.py", adding(1))
    rowpipe.sql(from_file(f"{place}/udf.py"))
    assert rowpipe.sql("SELECT f(1)").lines == ["2"]


def test_inline_code_stays_as_it_is(rowpipe):
    text = "a; -- b /* ' \" ` \\; ${x} $ #\n-- c\n\n"
    rowpipe.write(
        "job.hql",
        f"""CREATE FUNCTION ${{x}}() /* $$ */ STRING PROPERTIES ({PYTHON}) -- $$
        AS $$\ndef f():\n    return r'''{text}'''.encode().hex()\n$$; SELECT g(), '$$', '${{x}}', '$$'""",
    )
    assert rowpipe("-d", "x=g", "-f", "job.hql").rows == [[text.encode().hex(), "$$", "g", "$$"]]


def test_the_prompt_takes_inline_code_and_completes_its_name(rowpipe):
    terminal = Terminal(rowpipe)
    for line in [f"CREATE FUNCTION zebra(INT) INT PROPERTIES ({PYTHON}) AS $$", "def f(x):", "  y = 6; return x * y"]:
        terminal.enter(line + "\n", "       > ")
    terminal.enter("$$;\n")
    terminal.type("SELECT zeb\t")
    terminal.await_text("ra")
    assert "42\r\n" in terminal.enter("(7);\n")
    os.close(terminal.keyboard)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("FUNCTION f", "expected AS and a class"),
        ("FUNCTION f AS 'F' USING 'a.jar'", "expected JAR, FILE or ARCHIVE"),
        ("FUNCTION f AS 'F' USING JAR 'absent.jar'", "absent.jar does not exist"),
        ("FUNCTION f AS 'F' USING JAR '${lib}/a.jar'", "${lib} is not set"),
        ("FUNCTION absent.f AS 'F'", "database absent does not exist"),
        ("TEMPORARY FUNCTION d.f AS 'F'", "a temporary function belongs to no database"),
        ("FUNCTION f(LARGEINT) INT PROPERTIES ()", "the type LARGEINT is not supported"),
        ("FUNCTION f(INT, ..., INT) INT PROPERTIES ()", "expected ')'"),
        ("FUNCTION f(INT) INT PROPERTIES ()", "the property symbol is needed"),
        ("FUNCTION f(INT) INT PROPERTIES ('symbl'='f')", "did you mean symbol?"),
        ("FUNCTION f(INT) INT PROPERTIES ('symbol'='f', 'SYMBOL'='g')", "given twice"),
        ("FUNCTION f(INT) INT PROPERTIES ('type'='WASM')", "one of JAVA_UDF, PYTHON_UDF, NATIVE, RPC"),
        ("FUNCTION f(INT) INT PROPERTIES ('always_nullable'='no')", "one of true, false"),
        ("FUNCTION f(INT) INT PROPERTIES ('batch_size'='1')", "does not apply to the type JAVA_UDF"),
        ("FUNCTION f(INT) INT PROPERTIES ('symbol'='f', 'file'='a', 'object_file'='b')", "give only one"),
        ("FUNCTION f(INT) INT PROPERTIES ('symbol'='f') AS $$ x $$", "only a function of the type PYTHON_UDF"),
        ("AGGREGATE FUNCTION f(INT) INT INTERMEDIATE TEXT PROPERTIES ('type'='NATIVE')", "can only be scalar"),
        (f"TABLES FUNCTION f(INT) INT PROPERTIES ({PYTHON})", "RETURNS an ARRAY"),
        (f"FUNCTION f(INT) INT PROPERTIES ({PYTHON})", "the property file is needed, or AS $$"),
        (f"FUNCTION f(INT) INT PROPERTIES ({PYTHON}) AS $$ x; SELECT 1", "this $$ is never closed"),
        (f"FUNCTION f(INT) INT PROPERTIES ({PYTHON}) AS $$def f(:$$", "SyntaxError"),
    ],
)
def test_a_bad_definition_is_refused_and_not_kept(rowpipe, statement, message):
    assert message in rowpipe.sql_fails(f"CREATE {statement}").err
    assert not rowpipe.warehouse.exists()
