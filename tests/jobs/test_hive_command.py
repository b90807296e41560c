"""The `hive` flags, scripts as people save them, variables and the session's commands."""

import re
import subprocess

import pytest


def test_version_and_help(rowpipe):
    assert rowpipe("--version").out.startswith("rowpipe 0.")
    assert "--hivevar" in rowpipe("-H").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-e", "SET", "-f", "x"], "-e and -f"),
        (["job.hql"], "-f FILE"),
        (["-f", "absent.hql"], "absent.hql: No such file"),
        (["--hivevar", "x"], "NAME=VALUE"),
        (["--outputformat=xml"], "tsv2, csv2 or table"),
        (["--database", "absent"], "database absent does not exist"),
        (["--hiveconf", "rowpipe.strikt=true"], "rowpipe.strict"),
        (["cache"], "cache list"),
    ],
)
def test_bad_flags(rowpipe, arguments, message):
    error = rowpipe.fails(*arguments).err
    assert error.startswith("rowpipe: ")
    assert message in error


def test_variables_from_flags(rowpipe):
    flags = ["-hivevar", "a=1", "-d", "a=2", "--define", "b=[x,y]=z", "-hiveconf", "c=3"]
    script = "SET all=${a} ${hivevar:b} ${hiveconf:c} ${system:c} ${env:TZ} ${c}; SET all; SET other"
    assert rowpipe.sql(script, *flags).lines == ["all=1 [x,y]=z 3 3 UTC ${c}", "other is undefined"]


def test_variables_nest_and_can_hold_a_statement(rowpipe):
    script = "SET hivevar:n=1; SET hivevar:q1=SELECT 'one'; ${q${n}}"
    assert rowpipe.sql(script).lines == ["one"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("value", ["${a}", "${a}${a}${a}"])
def test_a_variable_that_refers_to_itself_is_refused(rowpipe, value):
    assert "variables" in rowpipe.sql_fails("SET b=${a}", "-d", f"a={value}").err


def test_reset_goes_back_to_the_flags(rowpipe):
    script = "SET a=2; SET b=2; RESET a; SET a; SET b; RESET; SET b"
    assert rowpipe.sql(script, "--hiveconf", "a=1").lines == ["a=1", "b=2", "b is undefined"]


def test_old_and_new_setting_names_are_one(rowpipe):
    assert rowpipe.sql("SET mapred.reduce.tasks=3; SET mapreduce.job.reduces").lines == ["mapreduce.job.reduces=3"]


def test_exported_settings(rowpipe):
    script = f"""SET long={"x" * 30_000}; SET secret=1; SET hive.script.operator.truncate.env=true;
        SET hive.script.operator.env.blacklist=other,secret;
        SELECT TRANSFORM(1) USING 'sh -c "echo ${{#long}} [$secret]"' AS seen"""
    assert rowpipe.sql(script).lines == ["20480 []"]


def test_initial_files_replace_hiverc(rowpipe):
    rowpipe.write("home/.hiverc", "SET a=rc;")
    rowpipe.write("one.hql", "SET b=1;")
    rowpipe.write("two.hql", "SET b=${hiveconf:b}2")
    home = {"HOME": str(rowpipe.folder / "home")}
    assert rowpipe.sql("SET a", env=home).lines == ["a=rc"]
    assert rowpipe.sql("SET a; SET b", "-i", "one.hql", "-i", "two.hql", env=home).lines == ["a is undefined", "b=12"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_scripts_as_people_save_them(rowpipe, line_end, mark):
    script = mark + "-- it's; fine\nSET a=1;\nSELECT 'x\ny', /* ; ' */\n ${hiveconf:a};\n".replace("\n", line_end)
    rowpipe.write("job.hql", script)
    assert rowpipe("-f", "job.hql").out == rowpipe(stdin=script).out == "x\ny\t1\n"


def test_utf16_is_named(rowpipe):
    rowpipe.write("job.hql", "SELECT 1;".encode("utf-16"))
    assert "UTF-16" in rowpipe.fails("-f", "job.hql").err


def test_commands_keep_dashes_and_stars(rowpipe):
    script = "#!/usr/bin/env rowpipe\nSET a=--x /*y -- why; not\n;SET a; !echo -- b /* c\\;;"
    assert rowpipe.sql(script).lines == ["a=--x /*y", "-- b /* c;"]


def test_an_apostrophe_in_a_command_swallows_nothing(rowpipe):
    assert rowpipe.sql("SET a=Ann's job;\nSET a;\nSET b='x;y'; SET b").lines == ["a=Ann's job", "b='x;y'"]


def test_standard_input_runs_as_it_arrives(rowpipe):
    child = rowpipe.start()
    child.stdin.write(b"SET a;\n")
    child.stdin.flush()
    assert child.stdout.readline() == b"a is undefined\n"
    assert rowpipe.finish(child, "quit; !false;").status == 0


def test_verbose_echoes_statements(rowpipe):
    assert rowpipe.sql("SET a=1; SET a;", "-v").lines == ["SET a=1", "SET a", "a=1"]


@pytest.mark.parametrize(("script", "status"), [("!false; !echo on", 0), ("!echo on; !false", 1)])
def test_ignored_errors_leave_the_last_status(rowpipe, script, status):
    result = rowpipe.run("--hiveconf", "hive.cli.errors.ignore=true", "-e", script)
    assert (result.status, result.out) == (status, "on\n")
    assert "rowpipe: !false exited with status 1" in result.err


def test_a_file_that_sources_itself_is_refused(rowpipe):
    rowpipe.write("loop.hql", "SET hive.cli.errors.ignore=true; SOURCE loop.hql; SOURCE loop.hql;")
    assert "SOURCE nests" in rowpipe.fails("-f", "loop.hql").err


def test_an_unused_jar_is_harmless(rowpipe):
    result = rowpipe.sql("ADD JAR absent.jar; ADD JARS hdfs:///lib/a.jar; LIST JARS")
    assert result.lines == ["absent.jar", "hdfs:///lib/a.jar"]


@pytest.mark.parametrize(("script", "status"), [("SELECT 1", 0), ("SELECT 1; CREATE TABLE t (a INT)", 141)])
def test_closed_output_is_quiet_and_fails_only_if_work_is_left(rowpipe, script, status):
    with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
        reader.wait()
        result = rowpipe.run("-S", "-e", script, stdout=reader.stdin)
    assert (result.status, result.err) == (status, "")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--outputformat=tsv2"], 'id\tnote\tnothing\n1\t"a,\t""é\\"\tNULL\n'),
        (["--outputformat=csv2", "--showHeader=false"], '1,"a,\t""é\\",NULL\n'),
        (
            ["--outputformat", "table"],
            "+-----+---------+----------+\n"
            "| id  |  note   | nothing  |\n"
            "+-----+---------+----------+\n"
            '| 1   | a,\t"é\\  | NULL     |\n'
            "+-----+---------+----------+\n",
        ),
    ],
)
def test_beeline_formats(rowpipe, flags, expected):
    assert rowpipe.sql(r"""SELECT 1 id, 'a,\t"é\\' note, NULL nothing""", *flags).out == expected


def test_explain_runs_nothing(rowpipe):
    query = "SELECT TRANSFORM(1) USING 'touch ran' AS a"
    for statement in (query, f"CREATE TABLE t AS {query}", f"INSERT OVERWRITE DIRECTORY 'out' {query}"):
        assert "touch ran" in rowpipe.sql(f"EXPLAIN {statement}").out
    assert rowpipe.sql("SHOW TABLES").lines == list(rowpipe.folder.iterdir()) == []


def test_show_and_describe_functions(rowpipe):
    assert rowpipe.sql("SHOW FUNCTIONS LIKE 'concat*|MD5'").lines == ["concat", "concat_ws", "md5"]
    assert rowpipe.sql("SHOW FUNCTIONS LIKE 'ab_'").lines == ["abs"]
    assert "upper(" in rowpipe.sql("DESCRIBE FUNCTION EXTENDED Upper").out


@pytest.mark.parametrize(
    "command", ["dfs -rm -r -f old\ndfs -ls keep;", "dfs -rm -r -f old --not keep\n;", "RESET\nSELECT 5;"]
)
def test_a_command_does_not_swallow_what_follows_it(rowpipe, command):
    kept = rowpipe.write("keep/rows", "a\n")
    assert re.search("is a ; missing|needs a blank", rowpipe.fails("-e", command).err)
    assert kept.exists()


def test_a_value_ends_where_its_writer_meant(rowpipe):
    script = """SET hivevar:who=O'Brien; -- the customer's name
        SET hivevar:n=2 --minimum
        ; SET hivevar:flags=a --b; SET job.name=Ann's job; SELECT 'x', "${who}", '${n}', '${flags}';"""
    assert rowpipe.sql(script).rows == [["x", "O'Brien", "2", "a --b"]]
    assert "is a ; missing?" in rowpipe.sql("SET hivevar:who=x\nSELECT 1;").err
    assert not rowpipe.sql("SET hivevar:rest=a, b\nFROM (SELECT 2) t; SET hivevar:test=x like'a;b';").err
