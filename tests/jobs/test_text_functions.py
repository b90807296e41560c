"""What the recorded cases cannot show of the text functions: errors, limits, stray bytes and many rows."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM

ROOT = Path(__file__).parents[2]


def table_of(rowpipe, columns, lines):
    folder = rowpipe.write("t/rows", "".join(line + "\n" for line in lines)).parent
    return f"CREATE EXTERNAL TABLE t ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{folder}';"


def test_the_page_of_functions_is_current():
    made = subprocess.run([ROOT / "tools/function-docs", PROGRAM], check=True, capture_output=True, text=True).stdout
    assert made == (ROOT / "docs/functions.md").read_text(), "run tools/function-docs"


def test_the_page_of_differences_explains_each_rule_of_the_comparison():
    rules = re.findall(r"@rule\ndef (\w+)", (ROOT / "tools/compare/comparison/deliberate.py").read_text())
    explained = re.findall(r"^\| ([a-z-]+) \|", (ROOT / "docs/hive-differences.md").read_text(), re.MULTILINE)
    assert sorted(explained) == sorted(rule.replace("_", "-") for rule in rules)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("repeat('ab', 2000000000)", "256 MiB"),
        ("space(9223372036854775807)", "256 MiB"),
        ("lpad('a', 2000000000, 'b')", "256 MiB"),
        ("replace(space(1000000), ' ', space(1000000))", "256 MiB"),
        ("regexp_replace(space(1000000), ' ', space(1000000))", "256 MiB"),
        ("printf('%2000000000d', 1)", "256 MiB"),
        ("concat(repeat('a', 50), '!b') RLIKE '^(a|aa)+b'", "backtracks too much"),
        ("'a' RLIKE concat(repeat('(', 100000), repeat(')', 100000))", "nest more than 200"),
        ("'a' RLIKE repeat('[', 100000)", "nest more than 200"),
        ("'a' RLIKE repeat('a+b', 50000)", "too large"),
        ("space(20000) RLIKE '(?<=a.*)b'", "up to 16000 characters"),
        ("split('a*b', '*')", "nothing to repeat"),
        ("regexp_extract('a', 'a')", "has no group 1"),
        ("regexp_replace('a', 'a', 'US$')", "names no group"),
        ("printf('%d', 'x')", "cannot show a value of type string"),
        ("printf('%s %s', 'x')", "no argument for"),
        ("format_number(1, -1)", "cannot be negative"),
        ("encode('中', 'US-ASCII')", "has no code"),
        ("decode(unhex('FF'), 'UTF-8')", "not valid UTF-8"),
        ("encode('a', 'Klingon')", "no character set"),
        ("xpath_string('<a>', 'a')", "not well-formed"),
        ("xpath_string(concat(repeat('<a>', 100000), repeat('</a>', 100000)), 'a')", "depth"),
        ("assert_true(1 > 2)", "assert_true failed"),
        ("in_file('a', 'absent.txt')", "absent.txt"),
    ],
)
def test_an_error_names_its_cause(rowpipe, expression, message):
    assert message in rowpipe.sql_fails(f"SELECT {expression}").err


def test_large_input_within_the_limits(rowpipe):
    result = rowpipe.sql("""SELECT
        repeat('ab', 200000) RLIKE '^(a|b)*$',
        repeat('a', 5000000) LIKE concat(repeat('%a', 50), '%b'),
        size(str_to_map(regexp_replace(repeat('k:v,', 300000), 'k', 'key'))),
        length(get_json_object(concat(repeat('[', 1000), repeat(']', 1000)), '$')),
        get_json_object(concat(repeat('[', 100000), repeat(']', 100000)), '$')""")
    assert result.rows == [["true", "false", "1", "2000", "NULL"]]


def test_xml_reads_no_file(rowpipe):
    secret = rowpipe.write("secret.txt", "hidden")
    document = f'<!DOCTYPE a [<!ENTITY inner "x"><!ENTITY outer SYSTEM "file://{secret}">]><a>&inner;&outer;</a>'
    assert rowpipe.sql(table_of(rowpipe, "s STRING", [document]) + "SELECT xpath_string(s, 'a') FROM t").lines == ["x"]


def test_in_file_finds_an_added_file_as_people_save_it(rowpipe):
    rowpipe.write("lists/names.txt", "\ufeffann\r\nbob\r\n")
    calls = ", ".join(f"in_file('{name}', 'names.txt')" for name in ("ann", "bob", "", "an"))
    assert rowpipe.sql(f"ADD FILE lists/names.txt; SELECT {calls}").rows == [["true", "true", "false", "false"]]


def test_uuids_differ(rowpipe):
    lines = rowpipe.sql(table_of(rowpipe, "s STRING", ["x"] * 5000) + "SELECT uuid() FROM t").lines
    assert len(set(lines)) == 5000
    assert all(re.fullmatch(r"[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}", line) for line in lines)


def test_paths_that_share_a_parse_belong_to_their_rows(rowpipe):
    generator = random.Random(1)

    def document():
        if generator.random() < 0.1:
            return None
        size = generator.choice([0, 0, 5, 300, 5000])
        return {"k": generator.randrange(3), "v": str(generator.randrange(9)), "pad": "x" * size}

    pairs = [(document(), document()) for _ in range(7000)]
    lines = ["\t".join(json.dumps(one) if one else "{broken" for one in pair) for pair in pairs]
    query = """SELECT get_json_object(a, '$.v'), get_json_object(b, '$.v'), k
        FROM t LATERAL VIEW json_tuple(a, 'k') j AS k WHERE get_json_object(a, '$.k') > 0"""
    expected = [[a["v"], b["v"] if b else "NULL", str(a["k"])] for a, b in pairs if a and a["k"] > 0]
    assert rowpipe.sql(table_of(rowpipe, "a STRING, b STRING", lines) + query).rows == expected


def test_split_agrees_with_python(rowpipe):
    generator = random.Random(2)
    lines = ["".join(generator.choices("aaa,中\udcff", k=generator.randrange(200))) for _ in range(3000)]
    query = "SELECT concat_ws('|', split(s, ',')), concat_ws('|', split(s, ',+')) FROM t"
    expected = [[line.replace(",", "|"), re.sub(",+", "|", line)] for line in lines]
    assert rowpipe.sql(table_of(rowpipe, "s STRING", lines) + query).rows == expected


def test_patterns_from_a_column(rowpipe):
    lines = [f"id{number % 5000}x\t^id({number % 4999})x" for number in range(10000)]
    result = rowpipe.sql(table_of(rowpipe, "s STRING, p STRING", lines) + "SELECT regexp_extract(s, p) FROM t")
    assert result.lines == [str(number) if number < 4999 else "" for number in range(10000)]


def test_assertions_within_a_look_behind_see_what_javas_do(rowpipe):
    answers = {
        r"split('abcdefg', '(?<=\\G..)')": '["ab","cd","ef","g"]',
        r"split('é日本語', '(?<=\\G..)')": '["é日","本語",""]',
        r"regexp_replace('hello world', '(?<=\\w+\\b)', '|')": "hello| world|",
        r"regexp_replace('aab', '\\Ga*?', '-')": "-aab",
        r"regexp_replace('aab', '\\G|b', '-')": "-aa--",
        "regexp_replace('ab', '(?<=a{1,2}(?=b))', '-')": "a-b",
        "regexp_replace('ab', '(?<=a{1,2}$)', '-')": "ab",
    }
    assert rowpipe.sql(f"SELECT {', '.join(answers)}").rows == [list(answers.values())]


@pytest.mark.parametrize(
    "query",
    [
        "t WHERE {} AND {}",
        "t WHERE NOT (NOT {} OR NOT {})",
        "(SELECT * FROM t WHERE {}) guarded WHERE {}",
        "(SELECT s, {1} AS kept FROM t WHERE {0}) guarded WHERE kept",
        "t JOIN (SELECT 1 one) o ON {} AND {}",
        "t, (SELECT 1 one) o WHERE {} AND {}",
    ],
)
def test_a_function_sees_no_row_that_a_guard_excludes(rowpipe, query):
    setup = table_of(rowpipe, "s STRING, n INT, pattern STRING", ["<a/>\t1\ta", "oops\t-1\t(%'"])
    calls = [
        "xpath_boolean(s, 'a')",
        "s RLIKE pattern",
        "regexp_extract(s, '(.)', n)",
        "regexp_replace(s, pattern, '')",
        "size(split(s, pattern))",
        "size(str_to_map(s, pattern))",
        "parse_url('http://h/?a=1', 'QUERY', pattern)",
        "printf(pattern)",
        "from_unixtime(0, pattern)",
        "to_utc_timestamp(0, if(n > 0, 'UTC', ''))",
        "lpad(s, n, 'x')",
        "format_number(1, n)",
        "width_bucket(1, 0, 2, n)",
        "size(array_slice(array(1, 2), 0, n))",
    ]
    sources = [query.format("substr(trim(s), 1, 1) = '<'", f"length(string({call})) > 0") for call in calls]
    assert rowpipe.sql(setup + "".join(f"SELECT s FROM {each};" for each in sources)).lines == ["<a/>"] * len(calls)


def test_a_function_that_may_fail_is_still_a_key(rowpipe):
    setup = table_of(rowpipe, "s STRING, n INT", ["a\t2", "a\t2", "xa\t1"])
    key = "lpad(s, n, 'x')"
    queries = f"""SELECT {key}, count(*) FROM t GROUP BY {key} HAVING {key} > 'x';
        SELECT count(*) OVER (PARTITION BY {key}) c FROM t ORDER BY c;
        SELECT count(*) FROM t a JOIN (SELECT s AS padded FROM t) b ON {key} = padded"""
    assert rowpipe.sql(setup + queries).lines == ["xa\t2", "1", "2", "2", "2"]


@pytest.mark.parametrize("window", ["", " OVER ()"])
def test_aggregates_see_the_nulls_of_a_volatile_argument(rowpipe, window):
    setup = table_of(rowpipe, "n INT, s STRING", ["1\t<a>1</a>", "2\t<b/>", "6\t\\N"])
    calls = ["count(n, xpath_int(s, 'a'))", "regr_avgx(xpath_int(s, 'a'), n)", "stddev(xpath_double(s, 'a'))"]
    calls.append("count(n, if(rand() < 2, s, s))")
    query = f"SELECT {', '.join(call + window for call in calls)} FROM t"
    assert set(rowpipe.sql(setup + query).lines) == {"2\t1.5\tNaN\t2"}


@pytest.mark.parametrize(
    "source",
    [
        "t a JOIN t b ON a.s RLIKE b.s AND lpad(a.s, a.n, '0') = b.s",
        "t a JOIN t b ON lpad(a.s, a.n, '0') = b.s OR a.s = b.s",
        "t a, t b WHERE lpad(a.s, a.n, '0') <=> b.s",
        "t a, t b WHERE a.s = b.s AND a.s RLIKE b.s OR a.s = b.s AND a.n = 1",
    ],
)
def test_a_function_that_may_fail_costs_a_join_no_key(rowpipe, source):
    """Trying all pairs of these rows would take hours."""
    setup = table_of(rowpipe, "s STRING, n INT", [f"{n:06}\t6" for n in range(100_000)])
    assert rowpipe.sql(setup + f"SELECT count(*) FROM {source}").lines == ["100000"]


def test_a_number_in_a_list_leaves_the_texts_as_they_are(rowpipe):
    query = "SELECT s IN ('a', 1), CASE s WHEN 'a' THEN 'A' WHEN 1 THEN 'one' END FROM t"
    result = rowpipe.sql(table_of(rowpipe, "s STRING", ["a", "1.0", "2"]) + query)
    assert result.rows == [["true", "A"], ["true", "one"], ["false", "NULL"]]
    assert "must be double" in rowpipe.sql_fails("SELECT array_contains(array(1D), '1')").err
