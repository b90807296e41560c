"""`rowpipe streaming`, beyond the jobs that were recorded from Hadoop."""

import collections
import gzip
import json
import random
import re
import subprocess

import pytest

COMPARATOR = "-Dmapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator"
SUM = """#!/bin/sh
exec awk -F '\\t' 'NR > 1 && $1 "" != key { print key "\\t" sum; sum = 0 } { key = $1 ""; sum += $2 }
  END { print key "\\t" sum }'
"""


def job(*arguments):
    return ("streaming", "-input", "in", "-output", "out", *arguments)


def parts(rowpipe):
    return [path.read_text() for path in sorted((rowpipe.folder / "out").glob("part-*"))]


def java_hash(data, start):
    for byte in data:
        start = (31 * start + (byte ^ 128) - 128) & 0x7FFFFFFF
    return start


@pytest.mark.parametrize("flags", [(), ("--jobs", 3, "--memory", "1M")])
def test_a_secondary_sort_agrees_with_a_model(rowpipe, flags):
    chance = random.Random(7)
    users = ["".join(chance.choices("ab\0\1é ", k=chance.randint(1, 20))) for _ in range(300)]
    rows = [(chance.choice(users), str(chance.randint(-400, 400) / 4), str(row)) for row in range(40_000)]
    for name, share in enumerate([rows[:30_000], rows[30_000:30_010], rows[30_010:]]):
        rowpipe.write(f"in/{name}", "ok\t0\t" + "x" * 5000 + "\n" + "".join("\t".join(row) + "\n" for row in share))
    rowpipe(
        *job("-mapper", "grep -av ^ok", "-reducer", "cat", "-numReduceTasks", 3, *flags),
        *("-D", "stream.num.map.output.key.fields=2", "-D", "mapreduce.partition.keypartitioner.options=-k1,1"),
        *(COMPARATOR, "-D", "mapreduce.partition.keycomparator.options=-k1,1r -k2,2n"),
        *("-partitioner", "KeyFieldBasedPartitioner"),
    )
    rows.sort(key=lambda row: float(row[1]))
    rows.sort(key=lambda row: row[0].encode(), reverse=True)
    expected = ["", "", ""]
    for row in rows:
        expected[java_hash(row[0].encode(), 0) % 3] += "\t".join(row) + "\n"
    assert parts(rowpipe) == expected


def test_keys_that_tie_keep_their_own_text_and_stay_together(rowpipe):
    rowpipe.write("in", "b\t1\na\t01\nb\t1\na\t1\nc\t0\na\t01\n")
    options = "-Dmapreduce.partition.keycomparator.options=-k2,2n"
    rowpipe(*job("-mapper", "cat", "-Dstream.num.map.output.key.fields=2", COMPARATOR, options))
    assert parts(rowpipe) == ["c\t0\t\na\t01\t\na\t01\t\na\t1\t\nb\t1\t\nb\t1\t\n"]


def test_a_combiner_gets_sorted_rows_and_spares_the_reducer(rowpipe):
    chance = random.Random(3)
    words = [f"w{chance.randrange(5000)}" for _ in range(200_000)]
    rowpipe.write("in", "".join(f"{word}\t1\n" for word in words))
    rowpipe.write("sum", SUM)
    combiner = 'sh -c "tee seen | sh sum && LC_ALL=C sort -c seen"'
    result = rowpipe(*job("-mapper", "cat", "-combiner", combiner, "-reducer", "sum", "-j", 2, "--memory", "1M"))
    assert parts(rowpipe) == ["".join(f"{word}\t{n}\n" for word, n in sorted(collections.Counter(words).items()))]
    assert int(re.search(r"\(sum\): 1 process, ([\d,]+) rows in", result.err)[1].replace(",", "")) <= 10_000


def test_each_mapper_reads_only_the_file_that_it_is_told_of(rowpipe):
    lines = {f"{name} {name}.txt": [f"{name}-{n}" for n in range(name * name)] for name in range(40)}
    for name, own in lines.items():
        rowpipe.write(f"in/{name}", "".join(f"{line}\n" for line in own))
    rowpipe.write("in/deep/big.gz", gzip.compress(b"z\n" * 50_000))
    rowpipe.write("tag", """exec awk '{ print ENVIRON["map_input_file"] "\\t" $0 }'""")
    rowpipe(*job("-mapper", "tag", "--jobs", 30))
    expected = sorted((lines | {"deep/big.gz": ["z"] * 50_000}).items())
    assert parts(rowpipe) == ["".join(f"file:{rowpipe.folder}/in/{n}\t{line}\n" for n, own in expected for line in own)]


def test_a_file_that_hadoop_would_not_cut_stays_whole(rowpipe):
    rowpipe.write("in", ("x" * 1023 + "\n") * 20_000)
    rowpipe(*job("-mapper", "wc -l"))
    assert parts(rowpipe) == ["20000\t\n"]


def test_standard_input_can_be_an_input(rowpipe):
    rowpipe.write("in", "b\t2\n")
    rowpipe(*job("-input", "-", "-mapper", "cat"), stdin="c\t3\na\t1\n")
    assert parts(rowpipe) == ["a\t1\nb\t2\nc\t3\n"]


@pytest.mark.parametrize(("reducers", "names"), [(0, ["_SUCCESS"]), (1, ["_SUCCESS", "part-00000"])])
def test_a_folder_with_no_files(rowpipe, reducers, names):
    (rowpipe.folder / "in").mkdir()
    rowpipe(*job("-mapper", "cat", "-combiner", "cat", "-reducer", "cat", "-numReduceTasks", reducers))
    assert sorted(path.name for path in (rowpipe.folder / "out").iterdir()) == names


def test_variables_have_old_and_new_names_and_one_job_id(rowpipe):
    rowpipe.write("in", "a\n")
    rowpipe.write("show", "cat; echo $mapred_job_id $mapreduce_job_id $mapred_reduce_tasks $mapred_job_name $A")
    rowpipe(*job("-mapper", "show", "-reducer", "show", "-Dmapreduce.job.name=n", "-cmdenv", "A=b c=-d e"))
    _, mapper, reducer = parts(rowpipe)[0].splitlines()
    assert mapper == reducer
    assert re.fullmatch(r"(job_\w+) \1 1 n b c=-d e\t", mapper)


def test_a_task_adds_files_to_the_output_once(rowpipe):
    rowpipe.write("in", "a\n")
    script = 'cat; echo kept > "${mapreduce_task_output_dir#file:}/$mapred_task_id"; [ "${mapred_task_id##*_}" = 1 ]'
    rowpipe.write("side", script)
    rowpipe(*job("-mapper", "side", "-D", "rowpipe.retries=1"))
    success, side, part = sorted((rowpipe.folder / "out").iterdir())
    assert (success.name, side.read_text(), part.read_text()) == ("_SUCCESS", "kept\n", "a\t\n")


def test_counters_reach_the_summary_and_the_report(rowpipe):
    rowpipe.write("in/1", "a\n")
    rowpipe.write("in/2", "b\n")
    rowpipe.write("count", "cat; echo tally:counter:rows,seen,21 >&2")
    result = rowpipe(*job("-mapper", "count", "-Dstream.stderr.reporter.prefix=tally:", "--report", "report.json"))
    assert re.search(r"rows.seen = 42", result.err)
    assert "42" in json.dumps(json.loads((rowpipe.folder / "report.json").read_text())["counters"])


def test_a_bad_row_is_found_with_its_file_and_line(rowpipe):
    rowpipe.write("in/a", "1\n2\n")
    rowpipe.write("in/b", "3\n" * 50 + "bad\n" + "4\n" * 9)
    result = rowpipe.fails(*job("-mapper", "awk '/bad/ { exit 1 } 1'", "--find-bad-row"))
    assert re.search(r"bad row: .*in/b, line 51", result.err)
    assert not (rowpipe.folder / "out").exists()
    rowpipe(*job("-mapper", "cat", "-reducer", "awk '/bad/ { exit 1 } 1'", "--max-bad-rows", 1, "--rejects", "bad"))
    assert parts(rowpipe) == ["1\t\n2\t\n" + "3\t\n" * 50 + "4\t\n" * 9]


def test_a_trial_prints_and_writes_nothing(rowpipe):
    rowpipe.write("in", "b\t1\na\t2\nc\t3\n")
    assert rowpipe(*job("-mapper", "cat", "--sample", 2)).out == "a\t2\nb\t1\n"
    assert rowpipe(*job("-mapper", "cat", "--show-input", 1)).out == "b<TAB>1\n"
    assert not (rowpipe.folder / "out").exists()


def test_a_script_after_the_identity_mapper_gets_the_lines(rowpipe):
    rowpipe.write("in", "b\t1\na\n")
    rowpipe(*job("-mapper", "org.apache.hadoop.mapred.lib.IdentityMapper", "-reducer", "cat"))
    assert parts(rowpipe) == ["a\t\nb\t1\n"]


def test_a_program_given_to_file_is_called_by_the_same_path(rowpipe):
    rowpipe.write("in", "a\n")
    rowpipe.write("../elsewhere/map", 'cat; echo "$1"')
    rowpipe(*job("-file", "../elsewhere/map", "-mapper", "../elsewhere/map b"))
    assert parts(rowpipe) == ["a\t\nb\t\n"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lines_with_positions_are_read_as_any_text_is(rowpipe, encoding):
    rowpipe.write("in", "é\r\n\r\nb".encode(encoding))
    rowpipe(*job("-mapper", "cut -f2", "-Dstream.map.input.ignoreKey=false", "-reducer", "NONE"))
    assert parts(rowpipe) == ["é\t\n\t\nb\t\n"]


def test_an_existing_output_is_left_alone(rowpipe):
    rowpipe.write("in", "a\n")
    kept = rowpipe.write("out/part-00000", "old\n")
    result = rowpipe.fails(*job("-mapper", "cat"))
    assert "out already exists" in result.err
    assert kept.read_text() == "old\n"


def test_an_output_that_appears_meanwhile_is_left_alone(rowpipe):
    rowpipe.write("in", "a\n")
    rowpipe.fails(*job("-mapper", f"sh -c 'cat; mkdir {rowpipe.folder}/out; echo old > {rowpipe.folder}/out/part-0'"))
    assert parts(rowpipe) == ["old\n"]


def test_the_replay_of_a_typed_task_sends_typed_bytes(rowpipe):
    rowpipe.write("in", "a\n")
    result = rowpipe.fails(*job("-io", "typedbytes", "-mapper", "sh -c 'od -An -tx1 >&2; exit 1'"))
    replay = re.search(r"replay: sh (\S+)", result.err)[1]
    again = subprocess.run(["sh", replay], env=rowpipe.env, capture_output=True, text=True, check=False)
    assert "04 00 00 00 00 00 00 00 00 07 00 00 00 01 61" in again.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-inputformat", "SequenceFileInputFormat"), "-inputformat SequenceFileInputFormat is not supported"),
        (("-outputformat", "com.example.TextOutputFormat"), "-outputformat com.example.TextOutputFormat is not"),
        (("-reducer", "org.apache.hadoop.mapred.lib.LongSumReducer"), "built in: IdentityReducer"),
        (("-inputreader", "StreamXmlRecord,begin=<a>"), "-inputreader is not supported"),
        (("-io", "json"), "not json"),
        (("-numReduceTasks", "many"), "must be a whole number, not many"),
        (("-numReduceTasks", "-1"), "must be at least 0"),
        (("-numReduceTasks", "70000"), "more than the limit"),
        (("-D", "novalue"), "-D takes NAME=VALUE"),
        (("-D", "rowpipe.job=2"), "no setting rowpipe.job"),
        (("-Da=${b}x", "-Db=${c}${c}", "-Dc=${a}"), "more than 20 replacements"),
        ((COMPARATOR, "-Dmapred.text.key.comparator.options=-k1,1x"), "has -k1,1x, which is not of the form"),
        (("-conf", "in"), "is not XML"),
        (("-reduce", "cat"), "-reducer"),
        (("-reducer", "aggregate"), 'got the value "1.5" for the key "LongValueSum:a"'),
        (("-Dstream.map.output=typedbytes",), "is not typed bytes"),
        (("-Dstream.map.output=rawbytes",), "is not raw bytes"),
    ],
)
def test_a_mistake_is_named(rowpipe, arguments, message):
    rowpipe.write("in", "LongValueSum:a\t1.5\n")
    result = rowpipe.fails(*job("-mapper", "cat", *arguments))
    assert (result.status, message in result.err) == (1, True), result.err
    assert not (rowpipe.folder / "out").exists()


def test_combined_splits_may_have_a_pipe_among_them(rowpipe):
    rowpipe.write("in", "a\n")
    rowpipe.write("more", "c\n")
    flags = ["-inputformat", "CombineTextInputFormat", "-jobconf", "stream.map.input.ignoreKey=true"]
    rowpipe(*job("-input", "/dev/stdin", "-input", "more", *flags, "-mapper", "cat", "-j", 3), stdin="b\n")
    assert sorted("".join(parts(rowpipe)).split()) == ["a", "b", "c"]


@pytest.mark.parametrize("width", [1, 1000])
def test_keys_of_several_fields_in_short_and_long_lines(rowpipe, width):
    filler = "x" * width
    rowpipe.write("in", f"b\t1\t{filler}\na\t2\tz\t{filler}\na\t2\ty\n{filler}\na\t1\n")
    rowpipe("streaming", "-Dstream.num.map.output.key.fields=2", *job("-mapper", "cat")[1:])
    assert parts(rowpipe) == [f"a\t1\t\na\t2\tz\t{filler}\na\t2\ty\nb\t1\t{filler}\n{filler}\t\n"]
