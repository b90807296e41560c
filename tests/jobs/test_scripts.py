"""How scripts are started, fed and judged, with real children that misbehave."""

import os
import random
import shutil
import sys

import pytest


@pytest.fixture
def transform(rowpipe):
    """Builds a query that sends `rows` numbers through a command."""

    def query(command, rows=3, tail="AS x", before="", after=""):
        data = rowpipe.write("t/rows", "".join(f"{n}\n" for n in range(rows)))
        files = "".join(f"ADD FILE {path};" for path in rowpipe.folder.iterdir() if path.is_file())
        table = f"CREATE TEMPORARY EXTERNAL TABLE t (n INT) LOCATION '{data.parent}';"
        return f"{table}{files}{before} SELECT TRANSFORM(n) USING '{command}' {tail} FROM t {after}"

    return query


def test_a_failure_gives_command_status_stderr_input_and_a_next_step(rowpipe, transform):
    rowpipe.write("half.py", "import sys\nfor line in sys.stdin:\n    float(r'\\N')\n")
    said = rowpipe.sql_fails(transform("python3 half.py")).err
    for part in (
        "status 1",
        "command: python3 half.py",
        "t/rows",
        "lines 1 to 3",
        "ValueError",
        "NULL reaches a script as",
    ):
        assert part in said


def test_a_signal_is_named(rowpipe):
    assert "signal 11 (Segmentation fault)" in rowpipe.fails("run", "--map", "kill -SEGV $$", stdin="a\n").err


def test_the_first_cause_is_reported_through_a_chain(rowpipe):
    rowpipe.write("in.tsv", "a\n" * 500_000)
    said = rowpipe.fails("run", "in.tsv", "--map", "echo mine >&2; exit 7", "--reduce", "cat", "-j", 3).err
    assert "status 7" in said
    assert said.count("rowpipe: ") == 1


def test_a_failure_inside_a_pipeline_counts(rowpipe):
    assert "status 3" in rowpipe.fails("run", "--map", "(exit 3) | cat", stdin="a\n").err


@pytest.mark.parametrize(
    "line",
    [
        "yes | head -1",
        "cd . && yes|head -1|cat",
        "set -u -o pipefail; { yes |\n /usr/bin/head -1; }",
        "yes | awk 'NR && NF; {}' | head -1",
        "{ yes || test $? = 141; } | grep -m1 y",
    ],
)
def test_a_head_may_break_a_pipe(rowpipe, line):
    assert rowpipe("run", "--map", line, stdin="a\n").lines == ["y"]


@pytest.mark.parametrize(
    "line", ["yes | head -1 > top && cat top", "set -ue; yes | head -1; yes | head -1", "(exit 141) | cat"]
)
def test_a_broken_pipe_that_may_have_cut_the_line_short_fails(rowpipe, line):
    assert "broke the pipe" in rowpipe.fails("run", "--map", line, stdin="a\n").err


@pytest.mark.parametrize(("rows", "allowed"), [(10_000, True), (20_000, False), (2_000_000, False)])
def test_unread_input_is_judged_by_its_size_alone(rowpipe, transform, rows, allowed):
    result = rowpipe.run("-S", "-e", transform("head -1", rows))
    assert (result.status == 0, "left input unread" in result.err) == (allowed, not allowed)


def test_unread_input_may_be_allowed_or_moot(rowpipe, transform):
    allow = "SET hive.exec.script.allow.partial.consumption=true;"
    assert rowpipe.sql(transform("head -1", 500_000, before=allow)).lines == ["0"]
    assert rowpipe.sql(transform("yes", 500_000, after="LIMIT 2")).lines == ["y", "y"]


def test_ragged_and_unparsable_output_is_counted(rowpipe, transform):
    rowpipe.write("odd.sh", r"printf '1\n2\t2\t2\nx\t3\n4\n'")
    result = rowpipe.sql(transform("sh odd.sh", tail="AS (a INT, b INT)"))
    assert result.lines == ["1\tNULL", "2\t2", "NULL\t3", "4\tNULL"]
    for finding in ("2 rows with too few fields", "1 row with too many fields", 'first: "x" for column a int'):
        assert finding in result.err
    strict = transform("sh odd.sh", tail="AS (a INT, b INT)", before="SET rowpipe.strict=true;")
    assert "too few fields" in rowpipe.sql_fails(strict).err


def test_a_value_that_would_shift_columns_is_an_error(rowpipe):
    data = rowpipe.write("t/rows", "fine\x01a\nno\tgood\x01b\n")
    table = f"CREATE TEMPORARY EXTERNAL TABLE t (note STRING, k STRING) LOCATION '{data.parent}';"
    query = "SELECT TRANSFORM({}) USING 'cat' FROM t"
    assert "column note of row 2" in rowpipe.sql_fails(table + query.format("note, k")).err
    assert rowpipe.sql(table + query.format("k, note")).lines[1] == "b\tno\tgood"
    assert rowpipe.sql(table + "SET rowpipe.raw.delimiters=true;" + query.format("note, k")).lines[1] == "no\tgood\tb"


def test_counters_and_stderr(rowpipe):
    rowpipe.write("in.tsv", "a\nb\n")
    script = "cat; printf 'reporter:counter:g,seen,2\\nreporter:status:busy\\nnote\\n' >&2"
    said = rowpipe("run", "in.tsv", "--map", script, "-j", 2).err.splitlines()
    assert {"[stage 1, task 0] note", "[stage 1, task 1] note", "rowpipe: counter g.seen = 4"} <= set(said)
    assert len(said) == 5


def test_a_flood_on_stderr_is_cut_but_its_end_is_kept(rowpipe):
    said = rowpipe.fails("run", "--map", "seq 300000 >&2; exit 1", stdin="a\n").err
    assert "maxerrsize" in said
    assert "    300000\n" in said
    assert "] 100000\n" not in said


def test_environment(rowpipe):
    names = "$mapred_task_partition $OMP_NUM_THREADS $PYTHONIOENCODING ${PYTHONUNBUFFERED-unset} $MINE"
    mine = {"PYTHONUNBUFFERED": "1", "OMP_NUM_THREADS": "9", "MINE": "kept"}
    result = rowpipe("run", "--map", f"echo {names}", stdin="a\n", env=mine)
    assert result.lines == ["0 9 utf-8:surrogateescape unset kept"]


@pytest.mark.parametrize("seed", range(6))
def test_a_script_gets_a_large_files_own_lines(rowpipe, seed):
    chance = random.Random(seed)
    lines = [f"{n}\t{'x' * chance.choice([1, 40, 200_000 if n % 5000 == 0 else 90])}" for n in range(20_000)]
    ends = ["\n"] * len(lines)
    ends[chance.randrange(len(ends))] = chance.choice(["\n", "\r\n"])
    ends[-1] = chance.choice(["\n", ""])
    rowpipe.write("in.tsv", "\ufeff" * (seed % 2) + "".join(map(str.__add__, lines, ends, strict=True)))
    skip = chance.choice([0, 1, 3000])
    result = rowpipe("run", "in.tsv", "--skip-lines", skip, "--map", "cat -v", "-j", 1 + seed % 3)
    assert result.lines == lines[skip:]


def test_stray_bytes_pass_through_python(rowpipe):
    command = "python3 -c 'import sys; sys.stdout.writelines(sys.stdin)'"
    assert rowpipe("run", "--map", command, stdin=b"caf\xe9\n", env={"LC_ALL": "C.UTF-8"}).stdout == b"caf\xe9\n"


@pytest.mark.parametrize(
    "first_line", ["#!/usr/bin/env python3\r", "\ufeff#!/usr/bin/env python3", "#!/usr/bin/python"]
)
def test_a_script_runs_as_people_save_it(rowpipe, transform, first_line):
    rowpipe.write("hello.py", f"{first_line}\nprint('hello')\r\n")
    assert rowpipe.sql(transform("hello.py")).lines == ["hello"]
    assert rowpipe("run", "--map", "./hello.py | cat", stdin="a\n").lines == ["hello"]


def test_a_native_program_needs_no_run_bit(rowpipe):
    shutil.copyfile("/bin/sh", rowpipe.folder / "shell")
    assert rowpipe("run", "--map", "./shell -c cat", stdin="a\n").lines == ["a"]


def test_python3_stands_in_for_a_missing_python(rowpipe, transform, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    only = {"PATH": str(tmp_path / "bin")}
    rowpipe.write("new.py", "print(3)\n")
    rowpipe.write("old.py", "print 2\n")
    rowpipe.write("wrapper.sh", "python new.py\n")
    assert rowpipe.sql(transform("python new.py"), env=only).lines == ["3"]
    assert rowpipe.sql(transform("wrapper.sh"), env=only).lines == ["3"]
    assert "--python 2.7" in rowpipe.sql_fails(transform("python old.py"), env=only).err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("absent --flag", "absent is not among"),
        ("lost.py", "/no/such/python does not exist"),
        ("kit/tool", "is a link"),
    ],
)
def test_a_command_that_cannot_start_is_found_before_any_row(rowpipe, transform, command, cause):
    rowpipe.write("lost.py", "#!/no/such/python\n")
    (rowpipe.folder / "kit").mkdir()
    os.symlink("/no/such/tool", rowpipe.folder / "kit/tool")
    assert cause in rowpipe.sql_fails(transform(command, rows=0, before="ADD FILE kit;")).err


@pytest.mark.parametrize(("command", "hint"), [("bare.py", "has no #! line"), ("cat | sort", "sh -c")])
def test_common_slips_get_a_hint(rowpipe, transform, command, hint):
    rowpipe.write("bare.py", "print('a')\n")
    assert hint in rowpipe.sql_fails(transform(command)).err


def test_sparks_shell_syntax_is_a_setting(rowpipe, transform):
    assert rowpipe.sql(transform("cat | wc -l", before="SET rowpipe.script.shell=true;")).lines == ["3"]


def test_a_reduce_with_no_shuffle_is_one_process_fed_in_order(rowpipe, transform):
    mapped = transform("cat", 100_000).replace("SELECT TRANSFORM", "FROM (SELECT TRANSFORM")
    query = f"{mapped}) m REDUCE x USING 'sh -c \"sort -nc && echo sorted\"' AS verdict"
    assert rowpipe.sql(query, "-j", 4).lines == ["sorted"]


def test_late_output_from_a_background_process_is_kept(rowpipe):
    assert rowpipe("run", "--map", "(sleep 0.2; echo late) & cat", stdin="a\n").lines == ["a", "late"]


def test_a_background_process_on_stderr_does_not_hold_the_job(rowpipe):
    assert rowpipe("run", "--map", "sleep 1000 > /dev/null & cat", stdin="a\n").lines == ["a"]
