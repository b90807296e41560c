"""A short run of tools/fault-test, and each kind of fault that its long runs have found."""

import os
import resource
import subprocess
import sys

import pytest
from conftest import CHECKOUT, PROGRAM
from test_cleanup import is_running
from test_writes import limit, needs_namespaces


@pytest.mark.unsanitized
def test_jobs_with_random_faults():
    needs_namespaces()
    command = [sys.executable, CHECKOUT / "tools/fault-test", PROGRAM, "--jobs", "45"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "45 jobs" in done.stdout


def test_a_daemon_does_not_outlive_a_job_that_succeeds(rowpipe, tmp_path):
    ids = tmp_path / "ids"
    daemon = f"setsid sh -c 'echo $$ > {ids}; exec sleep 1000' > /dev/null &"
    assert rowpipe("run", "--map", f"{daemon} until [ -s {ids} ]; do sleep 0.01; done; cat", stdin="a\n").lines == ["a"]
    rowpipe.wait_until(lambda: not is_running(int(ids.read_text())))


@pytest.mark.parametrize("rows", [1000, 30_000])
def test_a_file_that_shrinks_while_its_rows_are_in_the_pipe(rowpipe, rows):
    text = "".join(f"{n}\n" for n in range(rows))
    path = rowpipe.write("in.tsv", text)
    result = rowpipe.run("run", path, "--map", 'sleep 0.2; truncate -s 100 "$CUT"; cat', env={"CUT": str(path)})
    assert "became shorter" in result.err if result.status != 0 else result.out == text


@pytest.mark.unsanitized  # UBSan needs descriptors of its own.
@pytest.mark.parametrize("most", range(6, 24))
def test_few_open_files_leave_no_folder(rowpipe, most):
    rowpipe.write("step.sh", "exec cat\n")
    query = "ADD FILE step.sh; SELECT TRANSFORM(1) USING 'sh step.sh' AS n"
    result = rowpipe.run("-S", "-e", query, preexec_fn=limit(resource.RLIMIT_NOFILE, most))
    assert "ulimit -n" in result.err if result.status != 0 else result.lines == ["1"]
    rowpipe.wait_until(lambda: not os.listdir(rowpipe.temp))


@pytest.mark.unsanitized
def test_a_thread_that_cannot_start_names_the_limits(rowpipe):
    errors = rowpipe.fails("run", "--map", "cat", preexec_fn=limit(resource.RLIMIT_DATA, 4 << 20)).err
    assert "cannot start a thread" in errors
    assert "ulimit -u" in errors


@pytest.mark.unsanitized
def test_a_library_that_does_not_fit_names_the_limit(rowpipe):
    results = [
        rowpipe.run("-S", "-e", "SELECT 1 + rand()", preexec_fn=limit(resource.RLIMIT_AS, megabytes << 20))
        for megabytes in range(80, 200, 15)
    ]
    refusals = [result.err for result in results if "cannot load a library" in result.err]
    assert refusals
    assert all("ulimit -v" in errors for errors in refusals)
