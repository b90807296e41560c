"""Input far past each limit of docs/settings.md is refused before it has taken much memory or processor time."""

import gzip
import re
import resource

import pytest
from archives import file, tar_of
from conftest import CHECKOUT
from test_typed_bytes import RECEIVED

pytestmark = pytest.mark.unsanitized

# A buffer that doubles past the longest row holds 256 MiB and 512 MiB at once.
MEMORY_BYTES = 1 << 30
CPU_SECONDS = 30


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def refusal(rowpipe, *arguments, stdin="row\n"):
    return rowpipe.fails(*arguments, "--jobs", 1, stdin=stdin, preexec_fn=cap).err


def chain(first, link, count):
    return first + "".join(link.format(last=n, next=n + 1) for n in range(count))


def numbers(count):
    return ", ".join(f"v + {n}" for n in range(count))


ONE_ROW = "(SELECT 1 AS v) t"
STATEMENTS = {
    "parentheses": ("SELECT " + "(" * 200_000, "more than 1000 levels"),
    "types": ("CREATE TABLE t (v " + "ARRAY<" * 200_000, "more than 1000 levels"),
    "separators": (f"CREATE TABLE t AS SELECT {'array(' * 160}1{')' * 160} AS v", "154 levels"),
    "circular variables": ("SET hivevar:a=${b}; SET hivevar:b=${a}x; SELECT '${a}'", "more than 40 deep"),
    "doubling variables": (
        chain(f"SET hivevar:v0={'x' * 1000};", "SET hivevar:v{next}=${{v{last}}}${{v{last}}};", 40),
        "more than 64 MiB",
    ),
    "variables that multiply late": (
        chain(
            f"SET hive.variable.substitute=false; SET hivevar:v0={'x' * 10_000};",
            "SET hivevar:v{next}=" + "${{v{last}}}" * 100 + ";",
            2,
        )
        + "SET hive.variable.substitute=true; SELECT '"
        + "${v2}" * 10
        + "'",
        "more than 64 MiB",
    ),
    "WITH": (
        chain("WITH w0 AS (SELECT 1 AS v)", ", w{next} AS (SELECT v FROM w{last})", 5000) + " SELECT v FROM w5000",
        "levels deep",
    ),
    "macros": (
        chain(
            "CREATE TEMPORARY MACRO m0(x INT) x;",
            "CREATE TEMPORARY MACRO m{next}(x INT) m{last}(x + 1) + m{last}(x + 2);",
            40,
        )
        + f"SELECT m40(v) FROM {ONE_ROW}",
        "more than 3000 steps",
    ),
    "CUBE": (f"SELECT count(*) FROM {ONE_ROW} GROUP BY {numbers(40)} WITH CUBE", "at most 12 keys"),
    "ROLLUP": (f"SELECT count(*) FROM {ONE_ROW} GROUP BY {numbers(5000)} WITH ROLLUP", "at most 63 keys"),
    "name": (f"CREATE TABLE {'t' * 100_000} (v INT)", "up to 250"),
    "buckets": ("CREATE TABLE t (v INT) CLUSTERED BY (v) INTO 2000000000 BUCKETS", "100000 buckets"),
    "header": (
        "CREATE TABLE t (v INT) TBLPROPERTIES ('skip.footer.line.count'='2000000000'); SELECT * FROM t",
        "0 to 65535",
    ),
    "reducers": (
        "SET mapred.reduce.tasks=2000000000;"
        f"SELECT TRANSFORM(v) USING 'cat' FROM (SELECT v FROM {ONE_ROW} CLUSTER BY v) u",
        "limit of 65535",
    ),
    "string": ("SELECT repeat(space(1000000), 1000000)", "256 MiB"),
    "many alternatives": (f"dfs -ls {'{a,b}' * 60}", "100000 alternatives"),
    "long alternatives": (f"dfs -ls {'{a,b}' * 60}{'x' * 60_000}", "100000 alternatives"),
    "one wide group": (f"dfs -ls {{{',' * 32_000}}}{'x' * 32_000}", "100000 alternatives"),
    "script's line": ("SELECT TRANSFORM(1) USING 'cat /dev/zero'", "256 MiB"),
    "script's record": (f"SELECT TRANSFORM(1) USING 'sh list.sh' AS (v STRING) {RECEIVED}", "256 MiB"),
}


@pytest.mark.parametrize("kind", STATEMENTS)
def test_statements(rowpipe, kind):
    statement, message = STATEMENTS[kind]
    rowpipe.write("list.sh", r"printf '\11'; exec cat /dev/zero")
    assert message in refusal(rowpipe, "-S", "-f", rowpipe.write("job.hql", f"ADD FILE list.sh; {statement}"))


@pytest.mark.parametrize(
    "command",
    [
        "run line.gz --map cat",
        "run line.gz --csv --map cat",
        "run line --map cat",
        "streaming -input line -output out -mapper cat",
        "streaming -Dstream.map.input.ignoreKey=false -input line -output out -mapper cat",
    ],
)
def test_a_line_of_four_gibibytes(rowpipe, command):
    rowpipe.write("line.gz", gzip.compress(bytes(1 << 20)) * 4096)
    with rowpipe.write("line", "").open("wb") as sparse:
        sparse.truncate(4 << 30)
    assert "256 MiB" in refusal(rowpipe, *command.split())


def test_an_archive_of_long_paths(rowpipe):
    """Each member stands for a thousand folders."""
    members = [file(f"{number}/{'a/' * 1000}f") for number in range(1100)]
    archive = rowpipe.write("paths.tgz", gzip.compress(tar_of(members)))
    assert "limit of 256 MiB" in refusal(rowpipe, "run", "--archive", archive, "--map", "cat")


def test_endless_counters(rowpipe):
    script = "seq -f reporter:counter:group,%.0f,1 1000000000 >&2"
    assert "100000 counters" in refusal(rowpipe, "run", "--map", script)


def test_a_configuration_of_nested_tags(rowpipe):
    conf = rowpipe.write("conf.xml", "<a>" * 1_000_000)
    command = ["streaming", "-conf", conf, "-input", conf, "-output", "out", "-mapper", "cat"]
    assert "20000 tags" in refusal(rowpipe, *command)


def test_the_page_names_each_of_our_settings(rowpipe):
    hint = rowpipe.sql_fails("SET rowpipe.nothing=1").err.partition("hint:")[2]
    page = (CHECKOUT / "docs/settings.md").read_text()
    assert set(re.findall(r"rowpipe\.[a-z.]+", hint)) == set(re.findall(r"`(rowpipe\.[a-z.]+)`", page))
