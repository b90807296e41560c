"""`rowpipe run`: its inputs, outputs and flags."""

import gzip
import os
import random

import pytest

NUMBERS = "".join(f"{n}\n" for n in range(50_000))
LARGE = "".join(f"{n:09}\t{'x' * 90}\n" for n in range(200_000))  # Past the 16 MiB that one process takes.


def test_map_and_reduce(rowpipe):
    rowpipe.write("a.txt", "to be or\nnot to be\n")
    result = rowpipe("run", "a.txt", "--map", "tr ' ' '\\n'", "--reduce", "uniq -c | awk '{print $2, $1}'")
    assert result.lines == ["be 2", "not 1", "or 1", "to 2"]
    assert "1 process, 2 rows in, 6 rows out" in result.err


def test_lines_pass_through_a_shuffle_unchanged(rowpipe):
    lines = ["b\t\\N\tx\ty", "a", "", "c\t\t", "\xe9\t\x01\x00\\t"]
    result = rowpipe("run", "--sort-by", "3,1", stdin="".join(f"{line}\n" for line in lines))
    assert result.lines == [lines[n] for n in (2, 1, 3, 4, 0)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_byte_order_marks(rowpipe, end, mark):
    rowpipe.write("a.tsv", mark + NUMBERS.removesuffix("\n").replace("\n", end))
    assert rowpipe("run", "a.tsv", "--map", "cat", "-j", 7).out == NUMBERS


@pytest.mark.parametrize("seed", range(6))
def test_shares_of_files_keep_every_line_in_order(rowpipe, seed):
    chance = random.Random(seed)
    wanted = ""
    for number in range(chance.randint(1, 12)):
        text = "".join(f"{number}-{n}{'x' * chance.choice([0, 5, 9000])}\n" for n in range(chance.choice([0, 1, 40])))
        wanted += text
        if chance.random() < 0.3:
            rowpipe.write(f"in/{number:02}.gz", gzip.compress(text.encode()))
        else:
            rowpipe.write(f"in/{number:02}", text.removesuffix("\n") if number % 2 else text)
    rowpipe.write("in/_SUCCESS", "hidden\n")
    assert rowpipe("run", "in", "--map", "cat", "-j", chance.randint(1, 9), "--keep-order").out == wanted


def test_globs_and_missing_input(rowpipe):
    rowpipe.write("a1.tsv", "1\n")
    rowpipe.write("a2.tsv", "2\n")
    assert rowpipe("run", "a*.tsv", "-", stdin="3\n").lines == ["1", "2", "3"]
    assert "no file matches b*" in rowpipe.fails("run", "b*").err
    assert "gone.tsv: No such file" in rowpipe.fails("run", "gone.tsv").err


@pytest.mark.parametrize(("content", "cause"), [(b"PK\x03\x04\x14", "a spreadsheet"), (b"PAR1\x15\x04\x15", "Parquet")])
def test_other_formats_are_refused_by_name(rowpipe, content, cause):
    rowpipe.write("a.tsv", content)
    assert cause in rowpipe.fails("run", "a.tsv").err


def test_small_input_gets_one_process_unless_jobs_is_given(rowpipe):
    rowpipe.write("a.tsv", NUMBERS)
    assert rowpipe("run", "a.tsv", "--map", "wc -l").lines == ["50000"]
    assert rowpipe("run", "--map", "wc -l", stdin=NUMBERS).lines == ["50000"]
    counts = rowpipe("run", "a.tsv", "--map", "wc -l", "-j", 3).lines
    assert (len(counts), sum(map(int, counts))) == (3, 50_000)


def test_a_large_stream_is_dealt_out_in_whole_lines(rowpipe):
    rowpipe.write("a.gz", gzip.compress(LARGE.encode(), 1))
    dealt = rowpipe("run", "--map", "cat", "-j", 3, stdin=LARGE)
    assert sorted(dealt.lines) == LARGE.splitlines()
    assert "3 processes" in dealt.err
    assert rowpipe("run", "a.gz", "--map", "cat", "-j", 3, "--keep-order").out == LARGE
    assert rowpipe("run", "a.gz", "-j", 3).out == LARGE


def test_output_appears_before_the_input_ends(rowpipe):
    child = rowpipe.start("run", "--map", "cat")
    child.stdin.write(b"first\n")
    child.stdin.flush()
    assert child.stdout.readline() == b"first\n"
    assert rowpipe.finish(child).status == 0


def test_a_failure_does_not_wait_for_the_input_to_end(rowpipe):
    child = rowpipe.start("run", "--map", "read -r line; exit 4")
    child.stdin.write(b"first\n")
    child.stdin.flush()
    rowpipe.wait_until(lambda: child.poll() is not None)
    assert "status 4" in rowpipe.finish(child).err


def test_files_that_the_command_names_are_found(rowpipe):
    rowpipe.write("tools/tag.sh", 'sed "s/^/$(cat "$1")/"\n')
    rowpipe.write("my tag.txt", "t-")
    assert rowpipe("run", "--map", "sh tools/tag.sh 'my tag.txt'", stdin="a\n").lines == ["t-a"]


def test_a_file_is_replaced_only_by_a_job_that_succeeds(rowpipe):
    old = rowpipe.write("out.tsv", "old\n", 0o600)
    rowpipe.fails("run", "--map", "cat; exit 1", "-o", "out.tsv", stdin="new\n")
    assert old.read_text() == "old\n"
    rowpipe("run", "out.tsv", "--map", "tr a-z A-Z", "-o", "out.tsv")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("OLD\n", 0o600)
    assert os.listdir(rowpipe.folder) == ["out.tsv"]


def test_a_folder_of_parts_replaces_only_earlier_parts(rowpipe):
    rowpipe.write("in/a.tsv", NUMBERS)
    rowpipe("run", "in", "--map", "cat", "-j", 3, "-o", "out/")
    rowpipe("run", "in", "--map", "cat", "-j", 2, "-o", "out/")
    assert sorted(os.listdir(rowpipe.folder / "out")) == ["part-00000", "part-00001"]
    assert rowpipe("run", "out").out == NUMBERS
    assert "a.tsv" in rowpipe.fails("run", "in", "-o", "in/").err
    assert "current folder" in rowpipe.fails("run", "in", "-o", "./").err
    assert (rowpipe.folder / "in/a.tsv").read_text() == NUMBERS


def test_a_closed_output_ends_the_job_quietly(rowpipe):
    child = rowpipe.start("run", "--map", "yes")
    child.stdin.write(b"a\n")
    child.stdin.close()
    assert child.stdout.readline() == b"y\n"
    child.stdout.close()
    assert child.stderr.read() == b""
    child.wait()
    assert os.listdir(rowpipe.temp) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--sort-by", "0"], "not a column number"),
        (["--sort-by", "1:up"], "neither :num nor :desc"),
        (["--cluster-by", "1", "--sort-by", "2"], "excludes"),
        (["--sort-by", "1:num"], '"a", which cannot be sorted as a number'),
        (["--memory", "512"], "give a unit"),
        (["--file", "gone.py"], "gone.py does not exist"),
        (["-o", "rows.parquet"], "writes only text"),
        (["-o", "rows.orc"], "writes only text"),
    ],
)
def test_bad_flags_name_their_cause(rowpipe, arguments, cause):
    assert cause in rowpipe.fails("run", *arguments, stdin="a\n").err


@pytest.mark.parametrize("name", ["part-list.xlsx", "part-2024.txt", "part-00001/x", "MY_SUCCESS_story"])
def test_a_folder_of_parts_spares_what_only_looks_like_one(rowpipe, name):
    for earlier in "part-r-00000.gz", ".part-00000.crc", "._SUCCESS.crc":
        rowpipe.write(f"out/{earlier}", "")
    rowpipe("run", "-o", "out/", stdin="a\n")
    own = rowpipe.write(f"out/{name}", "mine")
    assert "not an earlier job's output" in rowpipe.fails("run", "-o", "out/", stdin="a\n").err
    assert own.read_text() == "mine"


def test_a_report_does_not_replace_the_file_on_standard_input(rowpipe):
    rows = rowpipe.write("rows", "a\n")
    with rows.open() as stdin:
        result = rowpipe.finish(rowpipe.start("run", "--map", "cat", "--report", rows, stdin=stdin))
    assert "would write over" in result.err
    assert rows.read_text() == "a\n"
