"""`rowpipe run`: headers, choices of columns, delimiters, CSV and character sets."""

import csv
import gzip
import io
import os
import random
import threading

import pytest

SALES = "city\titem\tamount\nOslo\ttea\t10\nRome\tfig\t9\nOslo\tjam\t2.5\n"
BY_AMOUNT = "city\titem\tamount\nOslo\tjam\t2.5\nRome\tfig\t9\nOslo\ttea\t10\n"


@pytest.mark.parametrize("key", ["amount:num", "AMOUNT:Num", "3:num"])
@pytest.mark.parametrize("source", ["file", "pipe", "gzip"])
def test_a_header_names_keys_and_heads_the_output(rowpipe, key, source):
    rowpipe.write("a.tsv", SALES)
    rowpipe.write("a.tsv.gz", gzip.compress(SALES.encode()))
    path = {"file": "a.tsv", "pipe": "-", "gzip": "a.tsv.gz"}[source]
    assert rowpipe("run", path, "--header", "--sort-by", key, stdin=SALES).out == BY_AMOUNT


def test_a_long_pipe_loses_nothing_to_its_header(rowpipe):
    rows = "".join(f"{n}\tx\n" for n in range(100_000))
    assert rowpipe("run", "--header", "--map", "cat", stdin="n\tv\n" + rows).out == rows


def test_a_named_pipe_is_opened_once(rowpipe):
    os.mkfifo(rowpipe.folder / "fifo")
    threading.Thread(target=(rowpipe.folder / "fifo").write_text, args=(SALES,), daemon=True).start()
    assert rowpipe("run", "fifo", "--header", "--sort-by", "amount:num").out == BY_AMOUNT


def test_files_must_share_their_header(rowpipe):
    rowpipe.write("in/0", "")
    rowpipe.write("in/a", SALES)
    rowpipe.write("in/b", "\ufeffCity\titem\tamount\r\nBern\tnut\t1\r\n")
    assert rowpipe("run", "in", "--header", "--columns", "city").lines == ["city", "Oslo", "Rome", "Oslo", "Bern"]
    rowpipe.write("in/c", "item\tcity\tamount\nnut\tBern\t1\n")
    assert "in/a and in/c have different headers" in rowpipe.fails("run", "in", "--header").err


def test_each_output_file_gets_the_header(rowpipe):
    rowpipe("run", "--header", "--sort-by", "amount:num", "-o", "out.tsv.gz", stdin=SALES)
    assert gzip.decompress((rowpipe.folder / "out.tsv.gz").read_bytes()).decode() == BY_AMOUNT
    rowpipe("run", "out.tsv.gz", "--header", "--cluster-by", "city", "-j", 2, "-o", "parts/")
    assert {part.read_text().split("\n")[0] for part in (rowpipe.folder / "parts").iterdir()} == {"city\titem\tamount"}


@pytest.mark.parametrize("text", ["", "city\tamount\n"])
def test_no_rows(rowpipe, text):
    assert rowpipe("run", "--header", "--sort-by", "amount:num", stdin=text).out == text


def test_files_as_people_save_them(rowpipe):
    text = "Sales for May\t\t\n\t\t\n" + SALES.replace("9\n", "9\t\n\n  \n\t\t\n") + "\n\n"
    assert rowpipe("run", "--header", "--skip-lines", 1, "--sort-by", "amount:num", stdin=text).out == BY_AMOUNT
    assert "--skip-lines" in rowpipe.fails("run", "--header", "--sort-by", "amount:num", stdin=text).err
    assert "--skip-lines" in rowpipe.fails("run", "--header", "--map", "cat", stdin=text).err


def test_a_row_of_empty_fields_is_left_out_with_a_warning(rowpipe):
    result = rowpipe("run", "--header", "--csv", stdin="a,b\n,1\n,\n2,\n")
    assert result.lines == ["a,b", ",1", "2,"]
    assert "3, has only empty fields" in result.err


def test_columns_are_chosen_before_the_first_step(rowpipe):
    assert rowpipe("run", "--columns", "4,1-2,1", "--map", "cat", stdin="a\tb\tc\td\te\nf\n").lines == [
        "d\ta\tb\ta",
        "\tf\t\tf",
    ]
    result = rowpipe("run", "--header", "--columns", "amount,city", "--sort-by", "1:num", stdin=SALES)
    assert result.lines == ["amount\tcity", "2.5\tOslo", "9\tRome", "10\tOslo"]


def test_a_key_may_name_a_column_that_was_not_chosen(rowpipe):
    result = rowpipe("run", "--header", "--columns", "item", "--sort-by", "amount:num:desc", stdin=SALES)
    assert result.lines == ["item", "tea", "fig", "jam"]


def test_names_after_a_script(rowpipe):
    kept = rowpipe("run", "--header", "--map", "grep Oslo", "--sort-by", "amount:num", stdin=SALES)
    assert kept.lines == ["Oslo\tjam\t2.5", "Oslo\ttea\t10"]
    assert "--as" in rowpipe.fails("run", "--header", "--map", "cut -f2,3", "--sort-by", "item", stdin=SALES).err
    named = rowpipe("run", "--header", "--map", "cut -f2,3", "--as", "what,n", "--sort-by", "what", stdin=SALES)
    assert named.lines == ["what\tn", "fig\t9", "jam\t2.5", "tea\t10"]
    assert "where --as has 2" in rowpipe.fails("run", "--map", "cat", "--as", "a,b", stdin=SALES).err


@pytest.mark.parametrize(("flag", "byte"), [(",", ","), ("\\001", "\x01"), ("\\x7c", "|"), (" ", " ")])
def test_lines_with_another_delimiter_pass_unchanged(rowpipe, flag, byte):
    lines = [f"b{byte}10{byte}\t\\N{byte}", f"a{byte}9", "c"]
    result = rowpipe("run", "--delimiter", flag, "--sort-by", "2:num", "--reduce", "cat", stdin="\n".join(lines))
    assert result.lines == lines[::-1]


def test_scripts_see_csv_as_escaped_tsv(rowpipe):
    text = 'id,note\r\n1,"a, ""b""\nc\td\\e"\r\n'
    shown = rowpipe("run", "--csv", "--header", "--map", "cat", "--tsv-output", stdin=text)
    assert shown.lines == ['1\ta, "b"\\nc\\td\\\\e']


@pytest.mark.parametrize("seed", range(4))
def test_csv_survives_a_script_and_a_sort(rowpipe, seed):
    chance = random.Random(seed)
    rows = [
        [str(n), *("".join(chance.choices('ab,;"\n\t\\N é', k=chance.randrange(6))) for _ in "ab")] for n in range(500)
    ]
    delimiter = ",;"[seed % 2]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["n", "a,b", "c"], *chance.sample(rows, len(rows))])
    rowpipe.write("a.csv", text.getvalue())
    flags = ["--csv", "--delimiter", delimiter, "--header", "--map", "cat", "--as", "n,x,y", "--sort-by", "n:num"]
    result = rowpipe("run", "a.csv", *flags, "-j", 3)
    assert list(csv.reader(io.StringIO(result.out), delimiter=delimiter)) == [["n", "x", "y"], *rows]


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16"])
def test_encoding(rowpipe, encoding):
    result = rowpipe(
        "run", "--encoding", encoding, "--header", "--columns", "café", stdin="n\tcafé\n1\t€\n".encode(encoding)
    )
    assert result.lines == ["café", "€"]


@pytest.mark.parametrize("storage", ["ORC", "PARQUET"])
def test_orc_and_parquet_name_their_columns(rowpipe, storage):
    rowpipe.sql(
        f"CREATE TABLE t (n INT, s STRING) STORED AS {storage} LOCATION '{rowpipe.folder}/t';"
        "INSERT INTO t VALUES (10, 'a\\tb'), (9, NULL);"
    )
    assert rowpipe("run", "t", "--escape-input", "--sort-by", "n:num").lines == ["9\t\\N", "10\ta\\tb"]
    assert rowpipe("run", "t", "--header", "--columns", "n").lines == ["n", "10", "9"]


def test_a_malformed_number_is_reported_with_its_file_and_line(rowpipe):
    rows = [f"k\t{n}\n" for n in range(60_000)]
    rowpipe.write("in/a.tsv", "key\tsize\n" + "".join(rows))
    rows[50_000] = "k\t12 kB\n"
    rows[40_000] = "\n"
    rowpipe.write("in/b.tsv", "key\tsize\n" + "".join(rows))
    error = rowpipe.fails("run", "in", "--header", "--sort-by", "size:num", "-j", 3).err
    assert 'in/b.tsv, line 50002: column size holds "12 kB"' in error
    assert "give --header" in rowpipe.fails("run", "in/a.tsv", "--sort-by", "2:num").err


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (SALES, ["--header", "--sort-by", "amont"], "did you mean amount"),
        (SALES, ["--header", "--columns", "4"], 'no column "4"'),
        (SALES, ["--sort-by", "city"], "names need --header"),
        (SALES, ["--sort-by", "4"], "has a column 4"),
        (SALES, ["--columns", "1,3", "--sort-by", "3"], "from 1 to 2"),
        ("a\ta\n1\t2\n", ["--header", "--sort-by", "a"], "both named"),
        ("a;b\n1;2\n", ["--sort-by", "2"], "--delimiter ';'"),
        ("a;b\n1;2\n", ["--header", "--sort-by", "b"], "--delimiter ';'"),
        ("a;b\n1;2\n", ["--csv", "--map", "cat"], "--delimiter ';'"),
        ('a,b\n1,2\n"x,y",3\n', ["--header", "--delimiter", ","], "line 3, has 3 fields"),
        ("a,1\n", ["--delimiter", ",", "--map", "tr , '\\t'", "--reduce", "cat"], 'separate its fields with ","'),
        ('a\tb\n"x\ny"\t1\n', ["--header"], "--csv reads quoted"),
        ("a\tb\n1\t2\n", ["--csv", "--header", "--columns", "b"], "it has tabs"),
        ("Sales\na\tb\n", ["--header"], "--skip-lines"),
        ("a\n", ["--delimiter", "::"], "one byte"),
    ],
)
def test_columns_that_would_be_misread_are_refused(rowpipe, text, flags, cause):
    assert cause in rowpipe.fails("run", *flags, stdin=text).err


@pytest.mark.parametrize("dialect", [["--csv"], ["--delimiter", ","]])
@pytest.mark.parametrize(("flags", "top"), [(["--header"], "\ncity,amount\n"), ([], "")])
def test_skipped_lines_may_be_blank(rowpipe, dialect, flags, top):
    rowpipe.write("in", f"Sales\n\n{top}Oslo,1\nLima,2\n")
    assert rowpipe("run", "in", *dialect, *flags, "--skip-lines", 2, "--map", "cat").lines == ["Oslo,1", "Lima,2"]


def test_a_combiner_needs_the_key_among_its_columns(rowpipe):
    flags = ["--header", "--columns", "amount", "--cluster-by", "city", "--combine", "cat", "--reduce", "cat"]
    assert "add it to --columns" in rowpipe.fails("run", *flags, stdin=SALES).err


@pytest.mark.parametrize(
    ("key", "cause"), [("2", "counts the 1 column that --columns kept"), ("cty", "among the 3 columns: id, city, n")]
)
def test_a_wrong_key_beside_chosen_columns(rowpipe, key, cause):
    assert cause in rowpipe.fails("run", "--header", "--columns", "n", "--sort-by", key, stdin="id\tcity\tn\n").err
