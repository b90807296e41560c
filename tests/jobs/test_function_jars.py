"""Where a Java function's jars and files come from."""

import pytest
from conftest import CHECKOUT
from test_web_resources import web  # noqa: F401

CREATE = "CREATE TEMPORARY FUNCTION f AS 'example.Increment';"


@pytest.fixture(scope="module")
def built(built_jars):
    sources = CHECKOUT / "tests/cases/files/java"
    return built_jars.of_text(**{name: (sources / f"{name}.java").read_text() for name in ("Increment", "Lookup")})


@pytest.fixture
def jar(jars, built):
    return built.read_bytes()


def test_a_jar_that_no_function_uses_needs_no_java(rowpipe, web):  # noqa: F811
    result = rowpipe.sql(f"ADD JAR {web.url}/serde.jar; SELECT abs(-1); LIST JARS", env={"PATH": "", "JAVA_HOME": ""})
    assert (result.lines, result.err) == (["1", f"{web.url}/serde.jar"], "")


def test_added_jars_that_are_out_of_reach_are_left_out(rowpipe, jar, web):  # noqa: F811
    web.pages["/udfs.jar"] = jar, {}
    result = rowpipe.sql(
        f"ADD JARS absent.jar {web.url}/gone.jar {web.url}/udfs.jar; {CREATE} SELECT f(1); SELECT f(2)"
    )
    assert result.lines == ["2", "3"]
    assert result.err.count("warning") == 2


def test_a_jar_may_be_on_s3(rowpipe, jar, s3):
    s3.write("udfs.jar", jar)
    assert rowpipe.sql(f"ADD JAR {s3}/udfs.jar; {CREATE} SELECT f(1)").lines == ["2"]


def test_a_deleted_jar_is_not_searched(rowpipe, jar):
    rowpipe.write("udfs.jar", jar)
    assert "example.Increment" in rowpipe.sql_fails(f"ADD JAR udfs.jar; DELETE JAR udfs.jar; {CREATE}").err


def test_a_permanent_function_brings_its_resources_to_later_sessions(rowpipe, jar):
    paths = rowpipe.write("udfs.jar", jar), rowpipe.write("a.txt", "k=v\n")
    script = f"CREATE FUNCTION g AS 'example.Lookup' USING JAR 'udfs.jar', FILE 'a.txt#codes'; {CREATE} SELECT f(1)"
    assert rowpipe.sql(script).lines == ["2"]
    later = rowpipe.sql("SELECT g('k', 'codes'); LIST FILES; DESCRIBE FUNCTION EXTENDED g", cwd=rowpipe.temp).lines
    assert later[:2] == ["v", "There is no documentation for function 'g'"]
    assert later[-3:] == ["Function type:PERSISTENT", f"Resource:file:{paths[0]}", f"Resource:file:{paths[1]}#codes"]
    assert "default.g already exists" in rowpipe.sql_fails(script).err
