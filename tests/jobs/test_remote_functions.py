"""Functions of Doris's remote function service, against a gRPC server on loopback."""

import contextlib
import os
import random
import signal
import subprocess

import pytest
import servers
from test_prompt import Terminal

SERVICE = servers.HERE / "function-service"
DEPS = servers.CHECKOUT / ".deps"


@contextlib.contextmanager
def serving(folder):
    subprocess.check_call([servers.CHECKOUT / "scripts/setup", "grpc"])
    subprocess.check_call([DEPS / "bin/protoc", f"-I{SERVICE}", f"--python_out={folder}", "wire.proto"])
    command = [DEPS / "grpc/bin/python", SERVICE / "server.py"]
    with servers.running(
        command, folder, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": str(folder)}
    ) as child:
        yield f"127.0.0.1:{int(child.stdout.readline())}"


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service")) as found:
        yield found


def create(address, symbol, types="INT", result="INT", scope="TEMPORARY", **properties):
    properties = {"type": "RPC", "symbol": symbol, "object_file": address} | properties
    pairs = ", ".join(f'"{name}"="{value}"' for name, value in properties.items())
    return f"CREATE {scope} FUNCTION f({types}) RETURNS {result} PROPERTIES ({pairs});"


def table_of(rowpipe, columns, rows):
    rowpipe.write("rows/a", "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return rf"CREATE EXTERNAL TABLE t ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION 'rows';"


@pytest.mark.parametrize(("batch_size", "calls_in_flight"), [(7, 16), (512, 4), (2048, 1)])
def test_results_keep_their_rows(rowpipe, address, batch_size, calls_in_flight):
    chance = random.Random(batch_size)
    rows = [[chance.choice([chance.randint(-9999, 9999)] * 9 + [r"\N"]) for _ in "ab"] for _ in range(5000)]
    script = create(address, "add", "INT, ...", batch_size=batch_size, calls_in_flight=calls_in_flight)
    result = rowpipe.sql(script + table_of(rowpipe, "a INT, b SMALLINT", rows) + "SELECT f(a, b, 5) FROM t")
    assert result.lines == ["NULL" if r"\N" in row else str(sum(row) + 5) for row in rows]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("BOOLEAN", ["true", "false"]),
        ("TINYINT", ["-128", "127"]),
        ("SMALLINT", ["-32768", "32767"]),
        ("INT", ["-2147483648", "2147483647"]),
        ("BIGINT", ["-9223372036854775808", "9223372036854775807"]),
        ("FLOAT", ["0.1", "-Infinity", "NaN"]),
        ("DOUBLE", ["-0.0", "1.0E300"]),
        ("STRING", ["", "中文 and more than twelve bytes", "\udcff"]),
        ("VARCHAR(2)", ["中文"]),
        ("CHAR(3)", ["abc"]),
        ("DATE", ["0001-01-01", "1969-12-31", "9999-12-31"]),
        ("TIMESTAMP", ["1969-12-31 23:59:59.999999", "2024-02-29 01:02:03"]),
    ],
)
def test_each_type_travels_both_ways(rowpipe, address, kind, values):
    table = table_of(rowpipe, f"a {kind}", [[value] for value in [r"\N", *values]])
    assert rowpipe.sql(create(address, "echo", kind, kind) + table + "SELECT f(a) FROM t").lines == ["NULL", *values]


@pytest.mark.parametrize(
    ("kind", "value", "sent"),
    [
        ("BOOLEAN", "true", "type { id: 0 } has_null: false uint32s: 1 bools: true"),
        ("TINYINT", "-3Y", "type { id: 6 } has_null: false int32s: -3"),
        ("BIGINT", "NULL", "type { id: 9 } has_null: true nulls: true int64s: 0"),
        ("FLOAT", "CAST(1.5 AS FLOAT)", "type { id: 12 } has_null: false floats: 1.5"),
        ("BINARY", "unhex('41')", 'type { id: 26 } has_null: false binaries: "A"'),
        ("DATE", "DATE '2024-03-01'", "type { id: 15 } has_null: false times { year: 2024 month: 3 day: 1 }"),
        (
            "DATETIME",
            "TIMESTAMP '2024-03-01 04:05:06.000007'",
            (
                "type { id: 16 } has_null: false "
                "times { year: 2024 month: 3 day: 1 hour: 4 minute: 5 second: 6 microsecond: 7 }"
            ),
        ),
    ],
)
def test_what_the_server_sees(rowpipe, address, kind, value, sent):
    assert rowpipe.sql(create(address, "show", kind, "STRING") + f"SELECT f({value})").lines == [sent]


@pytest.mark.parametrize("symbol", ["not_as_bools", "not_as_numbers"])
def test_booleans_suit_old_and_new_servers(rowpipe, address, symbol):
    script = create(address, symbol, "BOOLEAN", "BOOLEAN") + "SELECT f(true), f(false)"
    assert rowpipe.sql(script).lines == ["false\ttrue"]


def test_a_batch_is_cut_by_rows_and_by_bytes(rowpipe, address):
    table = table_of(rowpipe, "a INT", [[number] for number in range(10)])
    short = create(address, "batch_size", batch_size=4) + "SELECT f(a) FROM t;"
    long = create(address, "batch_size", "STRING") + "SELECT f(repeat('x', 1000000 + a)) FROM t"
    assert rowpipe.sql(table + short + long).lines == list("4444444422" + "2" * 10)


def test_calls_are_in_flight_together(rowpipe, address):
    table = table_of(rowpipe, "a INT", [[number] for number in range(8)])
    script = create(address, "meet", batch_size=1) + table + "SELECT f(a) FROM t"
    assert rowpipe.sql(script).lines == list("01234567")


def test_create_asks_the_server(rowpipe, address):
    error = rowpipe.sql_fails(create(address, "absent", "BOOLEAN, STRING, ...", "DOUBLE")).err
    assert f"function f (absent at {address}): it reports status 1: unknown: [14, 22] True 13" in error


@pytest.mark.parametrize(
    ("symbol", "result", "message"),
    [
        ("refuse", "INT", "it reports status 3: no credit; try later"),
        ("raise", "INT", "division by zero"),
        ("no_status", "INT", "its reply has no status"),
        ("no_result", "INT", "its reply has no result"),
        ("garbage", "INT", "its reply is not a message"),
        ("two_values", "INT", "it gave 2 values for 1 row"),
        ("no_null_map", "INT", "its null_map has 0 flags for 1 row"),
        ("text", "INT", "its result has the type STRING, and RETURNS calls for INT32"),
        ("text", "VARCHAR(4)", 'its result "seven" is too long for varchar(4)'),
        ("big_byte", "TINYINT", "its result 128 is out of range for tinyint"),
        ("big_truth", "BOOLEAN", "its result 2 is out of range for boolean"),
        ("no_day", "DATE", "out of range for date"),
    ],
)
def test_a_bad_reply_is_an_error(rowpipe, address, symbol, result, message):
    error = rowpipe.sql_fails(create(address, symbol, result=result) + "SELECT f(1)").err
    assert f"function f ({symbol} at {address}): " in error
    assert message in error


def test_always_nullable_is_enforced(rowpipe, address):
    assert rowpipe.sql(create(address, "null") + "SELECT f(1)").lines == ["NULL"]
    assert "always_nullable" in rowpipe.sql_fails(create(address, "null", always_nullable="false") + "SELECT f(1)").err


def test_unfit_definitions_are_refused(rowpipe, address):
    for statement, message in [
        (create(address, "echo", "DECIMAL(5,2)"), "cannot take or give decimal(5,2)"),
        (create(address, "echo", result="ARRAY<INT>"), "cannot take or give array<int>"),
        (create(address, "echo", ""), "it needs an argument"),
        (create(f"http://{address}", "echo"), "must be HOST:PORT"),
        (create("127.0.0.1", "echo"), "must be HOST:PORT"),
        (create("127.0.0.1:65536", "echo"), "must be HOST:PORT"),
        (create(address, "echo", batch_size=0), "from 1 to 2048"),
        (create(address, "echo", scope="AGGREGATE"), "can only be scalar"),
    ]:
        assert message in rowpipe.sql_fails(statement).err


def test_a_call_times_out(rowpipe, address):
    script = create(address, "hang", "STRING", timeout_ms=300) + f"SELECT f('{rowpipe.folder}/called')"
    assert "no reply came in 300 ms" in rowpipe.sql_fails(script).err


def test_a_permanent_function_outlives_the_run_but_not_its_server(rowpipe, tmp_path):
    with serving(tmp_path) as own:
        rowpipe.sql(create(own, "add", "INT, INT", scope=""))
        assert rowpipe.sql("SELECT f(1, 2)").lines == ["3"]
    assert f"function default.f (add at {own}): the service is unavailable" in rowpipe.sql_fails("SELECT f(1, 2)").err


def test_ctrl_c_ends_a_call_and_the_session_goes_on(rowpipe, address):
    terminal = Terminal(rowpipe)
    terminal.enter(create(address, "hang", "STRING", timeout_ms=600_000) + "\n")
    terminal.type(f"SELECT f('{rowpipe.folder}/called');\n")
    rowpipe.wait_until((rowpipe.folder / "called").exists)
    assert "rowpipe: interrupted" in terminal.enter("\x03")
    assert "42\r\n" in terminal.enter(create(address, "add", "INT, INT") + "SELECT f(40, 2);\n")
    os.close(terminal.keyboard)


def test_a_signal_ends_a_run_that_waits_for_a_call(rowpipe, address):
    child = rowpipe.start("-e", create(address, "hang", "STRING") + f"SELECT f('{rowpipe.folder}/called')")
    rowpipe.wait_until((rowpipe.folder / "called").exists)
    child.terminate()
    assert rowpipe.finish(child).status in (-signal.SIGTERM, 128 + signal.SIGTERM)
    rowpipe.wait_until(lambda: not any(rowpipe.temp.iterdir()))
