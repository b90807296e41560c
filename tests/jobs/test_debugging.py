"""Failures that explain themselves, bad rows, retries, time-outs, samples, the summary and the progress lines."""

import json
import os
import pty
import random
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

DOUBLE = """
import sys
for line in sys.stdin:
    key, number = line.rstrip("\\n").split("\\t")
    print(key, 2 * int(number), sep="\\t")
"""
SHARES = """
import itertools, sys
rows = (line.rstrip("\\n").split("\\t") for line in sys.stdin)
for key, group in itertools.groupby(rows, lambda row: row[0]):
    numbers = [int(row[1]) for row in group]
    print(key, len(numbers), 1000 // (sum(numbers) - 7777), sep="\\t")
"""
# It needs no interpreter's start, so that a search is quick.
AWK = """awk -F'\t' '$2 !~ /^[0-9]+$/ { print "bad: " $2 > "/dev/stderr"; exit 3 } { print }'"""
TABLE = "CREATE TABLE t (k STRING, n STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION 'data';"
QUERY = f"ADD FILE double.py; SELECT TRANSFORM (k, n) USING '{sys.executable} double.py' AS k, n FROM t"
MAP = f"{sys.executable} double.py"


def numbered(count, bad=()):
    return [f"k{line}\t{f'oops{line}' if line in bad else line}" for line in range(1, count + 1)]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture(autouse=True)
def scripts(rowpipe):
    rowpipe.write("double.py", DOUBLE)
    rowpipe.write("shares.py", SHARES)


def replay(rowpipe, message):
    command = re.search(r"replay[^:]*: (.*)", message)[1]
    return subprocess.run(command, shell=True, env=rowpipe.env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("front_end", ["run", "hiveql"])
def test_a_failure_gives_traceback_lines_log_and_replay(rowpipe, front_end):
    rowpipe.write("data/in.tsv", text(numbered(20, bad={7})))
    arguments = ("run", "data", "--map", MAP) if front_end == "run" else ("-e", TABLE + QUERY)
    message = rowpipe.fails(*arguments).err
    assert message.count("Traceback") == 1
    places = [message.index(part) for part in ("'oops7'", "in.tsv, lines 1 to 20", "full stderr: ", "replay: ")]
    assert places == sorted(places)
    log = Path(re.search("full stderr: (.*)", message)[1])
    assert "'oops7'" in log.read_text()
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert stat.S_IMODE(log.parent.stat().st_mode) == 0o700
    assert "'oops7'" in replay(rowpipe, message).stderr
    rowpipe.write("double.py", DOUBLE.replace("2 * int(number)", "number"))
    assert replay(rowpipe, message).stdout == text(numbered(20, bad={7}))


def test_the_lines_of_a_later_task_are_those_of_the_file(rowpipe):
    rowpipe.write("in.tsv", "\r\n".join(numbered(300_000, bad={200_000})))
    message = rowpipe.fails("run", "in.tsv", "-j", 2, "--map", AWK).err
    first, last = map(int, re.search(r"in.tsv, lines (\d+) to (\d+)", message).groups())
    assert 100_000 < first < 200_000 <= last < 220_000
    assert "bad: oops200000" in replay(rowpipe, message).stderr


def test_saved_failures_are_bounded_and_hold_no_secret(rowpipe):
    for _ in range(23):
        rowpipe.fails("run", "--map", "exit 1", stdin="a\n")
    flood = "yes flood | head -c 9000000 >&2; echo last >&2; exit 1"
    message = rowpipe.fails("-e", f"SET db.password=hunter2; SELECT TRANSFORM (1) USING 'sh -c \"{flood}\"'").err
    log = Path(re.search("full stderr: (.*)", message)[1])
    assert log.read_text().endswith("flood\nlast\n")
    assert log.stat().st_size < 4_000_000
    assert "hunter2" not in (log.parent / "replay.sh").read_text()
    assert len(list((rowpipe.cache / "failures").iterdir())) == 20


@pytest.mark.parametrize(
    ("script", "hint"),
    [
        ("import sys; float(sys.stdin.readline().split()[0])", "NULL reaches a script as \\N"),
        ("import sys; int(sys.stdin.readline())", "NULL reaches a script as \\N"),
        ("print 'a'", "Python 2"),
        ("import not_installed", "ship the module"),
        ("import os; os.kill(os.getpid(), 9)", "memory"),
        ("raise MemoryError", "memory"),
    ],
)
def test_hints_cover_the_classics(rowpipe, script, hint):
    rowpipe.write("s.py", script)
    assert hint in rowpipe.fails("run", "--map", f"{sys.executable} s.py", stdin="\\N\n").err.split("hint: ")[1]


@pytest.mark.parametrize("seed", range(8))
def test_the_bad_row_is_found_wherever_it_is(rowpipe, seed):
    chance = random.Random(seed)
    count = chance.choice([1, 2, 700, 150_000])
    bad = chance.choice([1, count, chance.randint(1, count)])
    rows = numbered(count, bad={bad})
    cut = chance.randint(0, count)
    rowpipe.write("in/a", text(rows[:cut]))
    rowpipe.write("in/b", text(rows[cut:]))
    piped = seed % 2 == 1
    arguments = ("run", "-" if piped else "in", "-j", chance.randint(1, 3), "--map", AWK, "--find-bad-row")
    message = rowpipe.fails(*arguments, stdin=text(rows) if piped else "").err
    place = f"in/a, line {bad}" if bad <= cut else f"in/b, line {bad - cut}"
    assert f"{f'standard input, line {bad}' if piped else place}\n    k{bad}<TAB>oops{bad}\n" in message


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("[int(line.split()[1]) for line in sys.stdin.readlines()]", "line 1234\n"),
        ("next(sys.stdin); [int(line.split()[1]) for line in sys.stdin]", "line 1234, which breaks it only after"),
        ("import not_installed", "with no input too"),
        ("for line in sys.stdin: pass\nline.no_such_method()", "line 1\n"),
    ],
)
def test_no_innocent_row_is_blamed(rowpipe, script, finding):
    rowpipe.write("in.tsv", text(numbered(6000, bad={1234})))
    rowpipe.write("s.py", "import sys\n" + script)
    assert finding in rowpipe.fails("run", "in.tsv", "--map", f"{sys.executable} -S s.py", "--find-bad-row").err


def test_a_script_runs_once_unless_asked(rowpipe):
    rowpipe.fails("run", "--map", f"echo >> {rowpipe.folder}/runs; exit 1", stdin="a\nb\n")
    assert (rowpipe.folder / "runs").read_text() == "\n"


def test_a_reducer_has_a_bad_key(rowpipe):
    rows = [f"k{line % 300}\t1" for line in range(3000)] + ["k150\t7767"]
    rowpipe.write("in.tsv", text(rows))
    job = ("run", "in.tsv", "--reduce", f"{sys.executable} -S shares.py")
    assert "bad key: k150\n" in rowpipe.fails(*job, "--find-bad-row").err
    assert len(rowpipe(*job, "--max-bad-rows", 11, "--rejects", "bad").rows) == 299
    assert (rowpipe.folder / "bad").read_text() == "k150\t1\n" * 10 + "k150\t7767\n"


def test_a_reducer_loses_only_the_bad_row_of_a_key(rowpipe):
    rowpipe.write("in.tsv", "a\t1\nb\t1\nb\tx\nb\t2\nc\t1\n")
    job = ("run", "in.tsv", "--reduce", f"{sys.executable} -S shares.py", "--max-bad-rows", 1, "--rejects", "bad")
    assert [row[:2] for row in rowpipe(*job).rows] == [["a", "1"], ["b", "2"], ["c", "1"]]
    assert (rowpipe.folder / "bad").read_text() == "b\tx\n"


@pytest.mark.parametrize("seed", range(6))
def test_bad_rows_are_set_aside_and_no_good_row_is_lost_or_doubled(rowpipe, seed):
    chance = random.Random(seed)
    count = chance.choice([5, 3000, 80_000])
    bad = set(chance.sample(range(1, count + 1), 3)) | set(chance.sample([1, 2, count - 1, count], 2))
    rows = numbered(count, bad)
    rowpipe.write("in.tsv", text(rows))
    piped = seed % 2 == 1
    counting = AWK.replace("{ print }", '{ print } END { print "reporter:counter:g,rows," NR > "/dev/stderr" }')
    job = ("run", "-" if piped else "in.tsv", "-j", chance.randint(1, 3), "--map", counting, "--rejects", "bad")
    stdin = text(rows) if piped else ""
    result = rowpipe(*job, "--max-bad-rows", len(bad), "--report", "report.json", stdin=stdin)
    good = [row for row in rows if "oops" not in row]
    assert sorted(result.lines) == sorted(good) if piped else result.lines == good
    assert sorted((rowpipe.folder / "bad").read_text().splitlines()) == sorted(set(rows) - set(good))
    report = json.loads((rowpipe.folder / "report.json").read_text())
    assert (report["rows_in"], report["rows_out"], report["rows_rejected"]) == (count, len(good), len(bad))
    assert report["counters"] == {"g": {"rows": len(good)}}
    assert "--max-bad-rows" in rowpipe.fails(*job, "--max-bad-rows", len(bad) - 1, "-o", "out", stdin=stdin).err
    assert not (rowpipe.folder / "out").exists()


def test_settings_match_the_flags(rowpipe):
    rowpipe.write("data/in.tsv", text(numbered(5, bad={2})))
    assert "in.tsv, line 2\n" in rowpipe.sql_fails(f"{TABLE} SET rowpipe.find.bad.row=true; {QUERY}").err
    result = rowpipe.sql(f"SET rowpipe.max.bad.rows=1; SET rowpipe.rejects=bad; {QUERY}; {QUERY}")
    assert len(result.rows) == 8
    assert (rowpipe.folder / "bad").read_text() == "k2\toops2\n" * 2
    assert "whole number" in rowpipe.sql_fails("SET rowpipe.retries=often").err


def test_a_bad_row_is_traced_through_a_filter(rowpipe):
    rowpipe.write("data/in.tsv", text(numbered(9000, bad={100, 5001})))
    query = QUERY.replace("(k, n)", "(upper(k), n)") + " WHERE k LIKE '%1'"
    assert "in.tsv, line 5001\n    K5001<TAB>oops5001\n" in rowpipe.sql_fails(TABLE + query, "--find-bad-row").err


def test_side_files_spare_the_input(rowpipe):
    rowpipe.write("in.tsv", "a\n")
    assert "--rejects" in rowpipe.fails("run", "in.tsv", "--map", "cat", "--max-bad-rows", 1).err
    for flag in ("--rejects", "--report"):
        assert "the job uses" in rowpipe.fails("run", "in.tsv", flag, "./in.tsv").err
    assert (rowpipe.folder / "in.tsv").read_text() == "a\n"


@pytest.mark.parametrize("script", ["m.sh", "bin/m.sh"])
def test_side_files_spare_a_script_that_is_only_named(rowpipe, script):
    path = rowpipe.write(script, "cat\n")
    for flag in ("--rejects", "--report"):
        assert "the job uses" in rowpipe.fails("run", "--map", f"sh {script}", flag, script, stdin="a\n").err
    assert path.read_text() == "cat\n"
    assert rowpipe("run", "--map", f"sh {script}", "--report", f"{script}.json", stdin="a\n").out == "a\n"


@pytest.mark.parametrize("flag", ["--sample", "--show-input"])
def test_a_trial_on_no_rows_is_still_a_trial(rowpipe, flag):
    path = rowpipe.write("out.tsv", "old\n")
    assert rowpipe("run", "--map", "cat", "-o", "out.tsv", flag, 0, stdin="a\n").out == ""
    assert path.read_text() == "old\n"
    assert rowpipe.sql("SET rowpipe.sample=off; SELECT TRANSFORM (1) USING 'cat' AS a", "--sample", 0).out == "1\n"


def test_a_retried_task_counts_once(rowpipe):
    rows = text(numbered(50_000))
    flaky = "cat; echo reporter:counter:g,runs,1 >&2; case $mapreduce_task_attempt_id in *_2) ;; *) exit 1;; esac"
    result = rowpipe("run", "--map", flaky, "--retries", 2, stdin=rows)
    assert result.out == rows
    assert "retry 2 of 2" in result.err
    assert "g.runs = 1\n" in result.err
    assert "50000 rows in, 50000 rows out" in result.err
    assert rowpipe.fails("run", "--map", flaky, "--retries", 1, stdin=rows).out == ""


@pytest.mark.parametrize("script", ["sleep 50", "exec >&- 2>&-; sleep 50", "while :; do echo busy >&2; done"])
def test_a_silent_task_times_out(rowpipe, script):
    assert "was stopped" in rowpipe.fails("run", "--map", script, "--task-timeout", "0.2s", stdin="a\n").err


def test_a_task_that_reports_or_waits_for_input_does_not_time_out(rowpipe):
    slow = "for i in $(seq 15); do echo reporter:status:$i >&2; sleep 0.1; done; cat"
    query = "SELECT TRANSFORM (a) USING 'cat' FROM (SELECT TRANSFORM (1) USING 'bash s.sh' AS a) s"
    rowpipe.write("s.sh", "echo 0; " + slow)
    assert len(rowpipe.sql(f"ADD FILE s.sh; SET rowpipe.task.timeout=1; {query}").rows) == 2


def test_input_is_shown_and_no_script_runs(rowpipe):
    job = ("run", "--map", f"touch {rowpipe.folder}/ran", "--reduce", "cat", "-o", "out", "--show-input", 2)
    result = rowpipe(*job, stdin=b"a\tb\x01\xff\n\xc3\xa9\xc2\xa0\nc\n")
    assert result.out == "a<TAB>b<01><FF>\né<U+00A0>\n"
    assert sorted(path.name for path in rowpipe.folder.iterdir()) == ["double.py", "shares.py"]


def test_a_sample_runs_the_whole_job_and_writes_nothing(rowpipe):
    rowpipe.write("in.tsv", text(numbered(100, bad={4})))
    rowpipe.write("out", "old\n")
    result = rowpipe("run", "in.tsv", "--map", MAP, "--sort-by", "2:desc", "-o", "out", "--sample", 3)
    assert result.lines == ["k3\t6", "k2\t4", "k1\t2"]
    assert (rowpipe.folder / "out").read_text() == "old\n"


def test_the_report_names_the_bottleneck_and_records_a_failure(rowpipe):
    def report():
        return json.loads((rowpipe.folder / "r.json").read_text())

    result = rowpipe("run", "--map", "sleep 0.5; cat", "--report", "r.json", stdin="a\nb\n")
    assert "the bottleneck was the script" in result.err
    assert (report()["bottleneck"], report()["stages"][0]["rows_out"]) == ("script", 2)
    rowpipe.sql_fails("SELECT 1; SELECT TRANSFORM (1) USING 'false'", "--report", "r.json")
    assert (report()["status"], report()["earlier_jobs"][0]["bottleneck"]) == ("failed", "engine")
    assert "status 1" in report()["error"]


@pytest.mark.parametrize(("flags", "shown"), [((), True), (("-S",), False)])
def test_progress_shows_on_a_terminal(rowpipe, flags, shown):
    rowpipe.write("in.tsv", text(numbered(1000)))
    job = ("run", "in.tsv", "--map", "sleep 0.7; cat", "-o", "out", *flags)
    ours, theirs = pty.openpty()
    child = rowpipe.start(*job, stdout=theirs, stderr=theirs, env={"TERM": "xterm"})
    assert child.wait() == 0
    os.write(theirs, b"end")
    screen = b""
    while not screen.endswith(b"end"):
        screen += os.read(ours, 65536)
    assert bool(re.search(rb"stage 1 .* 1000 rows .* MB/s", screen)) == shown
    os.close(ours)
    os.close(theirs)
    assert "MB/s" not in rowpipe(*job).err


@pytest.mark.parametrize("keys", [("--distribute-by", 1, "--sort-by", 2), ("--sort-by", 2)])
def test_rows_are_set_aside_where_a_key_comes_again(rowpipe, keys):
    second_a = "awk '/^a/ && ++n == 2 { exit 3 } { print }'"
    rows = ["a\t1", "b\t2", "a\t3", "b\t4", "c\t5", "a\t6"]
    result = rowpipe("run", *keys, "--reduce", second_a, "--max-bad-rows", 5, "--rejects", "bad", stdin=text(rows))
    assert result.lines == ["a\t1", "b\t2", "b\t4", "c\t5"]
    assert (rowpipe.folder / "bad").read_text() == "a\t3\na\t6\n"


def test_no_row_is_blamed_for_unread_input(rowpipe):
    rowpipe.write("in.tsv", text(numbered(40_000, bad={20_000})))
    message = rowpipe.fails("run", "in.tsv", "--map", "sed /oops/Q", "--max-bad-rows", 3, "--rejects", "bad").err
    assert "left input unread" in message
    assert "set aside" not in message
    assert "bad row" not in message


def test_a_replay_has_its_key_and_may_stop_reading(rowpipe):
    rowpipe.write("in.tsv", "k\t1\n" * 40_000)
    rowpipe.write("r.sh", "exit 4")
    message = rowpipe.fails("run", "in.tsv", "--per-key", "--reduce", "sh r.sh").err
    assert "status 4" in replay(rowpipe, message).stderr
    rowpipe.write("r.sh", "echo $ROWPIPE_KEY")
    mended = replay(rowpipe, message)
    assert (mended.returncode, mended.stdout) == (0, "k\n")


def test_a_task_with_no_rows_is_replayed(rowpipe):
    rowpipe.write("empty", "")
    message = rowpipe.fails("streaming", "-input", "empty", "-output", "out", "-mapper", "grep ^").err
    assert "status 1" in replay(rowpipe, message).stderr


def test_a_sample_keeps_each_file_to_its_mapper(rowpipe):
    rowpipe.write("in/a", "1\n2\n")
    rowpipe.write("in/b", "3\n4\n")
    rowpipe.write("m.sh", 'sed "s/^/${map_input_file##*/}/"')
    result = rowpipe("streaming", "-input", "in", "-output", "out", "-mapper", "sh m.sh", "--sample", 3)
    assert [row[0] for row in result.rows] == ["a1", "a2", "b3"]


def test_a_sample_is_printed_as_it_would_be_written(rowpipe):
    csv = 'k,v\n"a,b",1\n'
    assert rowpipe("run", "--csv", "--header", "-o", "out.csv", "--sample", 1, stdin=csv + "c,2\n").out == csv


def test_a_report_follows_the_rows_on_redirected_output(rowpipe):
    with (rowpipe.folder / "out").open("w") as out:
        rowpipe("run", "--report", "/dev/stdout", stdin="a\n", stdout=out)
    row, report = (rowpipe.folder / "out").read_text().split("\n", 1)
    assert (row, json.loads(report)["rows_out"]) == ("a", 1)


def test_rows_are_set_aside_from_a_pipe_that_is_named(rowpipe):
    job = ("run", "/dev/stdin", "--map", AWK, "--max-bad-rows", 1, "--rejects", "bad")
    assert rowpipe(*job, stdin=text(numbered(3, bad={2}))).lines == ["k1\t1", "k3\t3"]


@pytest.mark.parametrize(
    "job",
    [
        ("run", "missing"),
        ("run", "double.py", "--map", "missing"),
        ("streaming", "-input", "missing", "-output", "out"),
        ("-e", "SELECT * FROM missing"),
    ],
)
def test_a_job_that_never_starts_replaces_an_older_report_and_nothing_else(rowpipe, job):
    rowpipe("run", "--report", "r.json")
    rowpipe.fails(*job, "--report", "r.json")
    report = json.loads((rowpipe.folder / "r.json").read_text())
    assert report["status"] == "failed"
    assert "missing" in report["error"]
    rowpipe.fails(*job, "--report", "double.py")
    assert (rowpipe.folder / "double.py").read_text() == DOUBLE


def test_a_missing_run_bit_within_a_pipeline_has_a_hint(rowpipe):
    assert "chmod +x" in rowpipe.fails("run", "--map", "cat | ./double.py", stdin="a\n").err


def test_a_report_tells_of_this_run_and_holds_no_password(rowpipe):
    def report():
        return json.loads((rowpipe.folder / "report").read_text())

    result = rowpipe(
        "-e", "SELECT TRANSFORM(1) USING 'env DB=postgres://me:hunter2pw@host/db cat'", "--report", "report"
    )
    assert "stage 1 (env DB=postgres://***@host/db cat)" in result.err
    assert report()["stages"][0]["command"] == "env DB=postgres://***@host/db cat"
    rowpipe.sql_fails("SET rowpipe.report=report; SELECT 1; SELECT nothing")
    assert report()["status"] == "failed"
    rowpipe.sql("CREATE TABLE t (a INT)", "--report", "report")
    assert report()["status"] == "succeeded"


def test_a_replay_leaves_out_passwords(rowpipe):
    variables = ["--env=MYSQL_PWD=hunter2", "--env=DB_PASS=hunter2", "--env=DSN=password=hunter2", "--env=PLAIN=kept"]
    rowpipe.fails("run", *variables, "--map", "exit 1", stdin="a\n")
    (replay,) = rowpipe.cache.glob("failures/*/replay.sh")
    assert "PLAIN=kept" in replay.read_text()
    assert "hunter2" not in replay.read_text()


def test_a_sample_shows_its_rejects_and_spares_their_file(rowpipe):
    earlier = rowpipe.write("rejects", "earlier\n")
    flags = ["--sample", 2, "--max-bad-rows", 1, "--rejects", "rejects", "--map", "awk '/bad/ { exit 1 } 1'"]
    result = rowpipe("run", *flags, stdin="good\nbad\n")
    assert (result.lines, earlier.read_text()) == (["good"], "earlier\n")
    assert "\nbad\n" in result.err
