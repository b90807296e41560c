"""The commands by which the shell, DuckDB and the scripts alone do each job of `run`."""

import shlex
from pathlib import Path

from measuring import CORES, sh
from workloads import COLUMNS, FORMAT_JOBS, FORMATS, JOBS, READERS, SQL_JOBS

SORT = f"sort -S 6G --parallel={CORES} -t '\t'"
TEXT = "delim='\t', quote='', escape='', header=false"


def in_parts(command: str) -> str:
    return f"parallel --will-cite -j{CORES} --pipepart --block -1 -a data/events.tsv {shlex.quote(command)}"


def shell(job: str) -> str:
    rows, keys, script, _ = JOBS[job]
    if keys is None:
        return in_parts((script if rows == "cat" else f"{rows} | {script}") + " > out/{#}")
    runs = in_parts(f"{rows} | sort -S 3G --parallel=1 -s -t '\t' {keys} > tmp/{{#}}")
    return f"{runs} && sort -m -s -t '\t' {keys} tmp/* | {script} > out/0"


def view(name: str, path: str, columns: str) -> str:
    return f"CREATE VIEW {name} AS FROM read_csv('{path}', {TEXT}, auto_detect=false, columns={columns});"


def copy(views: str, select: str) -> str:
    sql = f"{views} COPY ({select}) TO '/dev/stdout' (FORMAT csv, {TEXT.replace('=', ' ')})"
    return f"duckdb -c {shlex.quote(sql)}"


def duckdb(job: str) -> str:
    views = view("e", "data/events.tsv", COLUMNS["events"])
    if job in FORMAT_JOBS:
        name, way = FORMAT_JOBS[job]
        suffix, options = FORMATS[name]
        if way == "out":
            sql = view("e", "/dev/stdin", COLUMNS["events"]) + f"COPY e TO 'out/0{suffix}' ({options})"
            return f"cat data/events.tsv | duckdb -c {shlex.quote(sql)}"
        path = f"data-{name}/rows{suffix}"
        views = view("e", path, COLUMNS["events"]) if name == "gzip" else f"CREATE VIEW e AS FROM '{path}';"
        if name in READERS:
            views = f"CREATE VIEW e AS FROM {READERS[name].format(path)}, columns={COLUMNS['events']});"
        return copy(views, "FROM e") + " | cat > out/0"
    if job in SQL_JOBS:
        table, query = SQL_JOBS[job]
        if table:
            views += view(table, f"data-{table}/rows.tsv", COLUMNS[table])
        command = copy(views, query) + " | cat"
        if job == "aggregate":
            pairs = view("e", "/dev/stdin", "{usr: VARCHAR, ts: BIGINT}")
            command += " | " + copy(pairs, "SELECT usr, count(*), min(ts), max(ts) FROM e GROUP BY usr")
        return f"{command} > out/0"
    _, _, script, query = JOBS[job]
    command = copy(views, query)
    if job == "wordcount":
        command += " | ./native words | " + copy(view("e", "/dev/stdin", "{w: VARCHAR}"), "SELECT w FROM e ORDER BY w")
    return f"{command} | {script} > out/0"


def floor(job: str, work: Path) -> str:
    rows, keys, script, _ = JOBS[job]

    def on_parts(name: str, make: str, split: str, command: str, target: str) -> str:
        if not (work / name).exists():
            sh(f"mkdir {name} && {make} > {name}.all && {split} && rm {name}.all", work)
        return f"for p in {name}/*; do cat $p | {command} > {target} & done; wait"

    name = f"floor-{job}"
    by_size = f"split -n l/{CORES} {name}.all {name}/"
    by_key = f'mawk -F\'\t\' \'$1 "" != k {{ k = $1 ""; n = (n + 1) % {CORES} }} {{ print > "{name}/" n }}\' {name}.all'
    make = f"< data/events.tsv {rows}" + ("" if keys is None else f" | {SORT} {keys}")
    script = f"POLARS_MAX_THREADS=1 {script}"  # One per core, as rowpipe has it.
    command = on_parts(name, make, by_size if keys is None else by_key, script, "out/${p##*/}")
    if job == "wordcount":
        split = f"split -n l/{CORES} floor-map.all floor-map/"
        command = (
            on_parts("floor-map", "cut -f6 data/events.tsv", split, "./native words", "/dev/null") + "; " + command
        )
    return command


def peer(name: str, job: str, work: Path) -> str:
    return floor(job, work) if name == "floor" else {"shell": shell, "duckdb": duckdb}[name](job)
