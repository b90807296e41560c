"""Seeded queries over integers give SQLite's rows, wherever the planner prunes, fuses, shares or cuts them."""

import itertools
import random
import sqlite3

import pytest

COLUMNS = ("a", "b", "c")
# Hive's own clauses stand between « and », where SQLite reads what follows the ¦.
HIVE, SQLITE = 0, 1


def dialect(text, side):
    head, *rest = text.split("«")
    return head + "".join(part.split("»")[0].split("¦")[side] + part.split("»")[1] for part in rest)


class Generator:
    """Each query has the columns a, b and c."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.tables = []

    def value(self, *aliases):
        def column():
            return f"{self.random.choice(aliases)}.{self.random.choice(COLUMNS)}"

        forms = ["{}", "{}", "{}", "{}", "{} + {}", "coalesce({}, 1)", "CASE WHEN {} > 1 THEN {} END", "2 + 1"]
        return self.random.choice(forms).format(column(), column())

    def items(self, *aliases):
        return ", ".join(f"{self.value(*aliases)} AS {name}" for name in COLUMNS)

    def source(self, depth):
        alias = f"q{next(self.numbers)}"
        if depth == 0 or self.random.random() < 0.2:
            return f"{self.random.choice(self.tables)} {alias}", alias
        return f"({self.query(depth - 1)}) {alias}", alias

    def query(self, depth):
        (left, x), (right, y) = self.source(depth), self.source(depth)
        pick = self.random.choice
        items, key = self.items(x), self.value(x)
        three = [self.value(x) for _ in COLUMNS]
        named = ", ".join(f"{value} AS {name}" for value, name in zip(three, COLUMNS, strict=True))
        tied = f"{x}.a, {x}.b, {x}.c"
        return pick(
            [
                f"SELECT {x}.* FROM {left}",
                f"SELECT {items} FROM {left} WHERE {key} {pick(['< 3', '<> 1', 'IS NOT NULL'])}",
                f"SELECT DISTINCT {items} FROM {left}",
                f"SELECT «TRANSFORM({', '.join(three)}) USING 'cat' AS (a INT, b INT, c INT)¦{named}» FROM {left}",
                f"SELECT {items} FROM {left} «DISTRIBUTE BY {key} SORT BY b¦»",
                f"SELECT {items} FROM {left} ORDER BY b DESC, a, c LIMIT {pick([0, 3, 6])}",
                f"SELECT {x}.c AS a, max({key}) AS b, CAST(count(*) AS INT) AS c FROM {left} GROUP BY {x}.c",
                f"SELECT CAST(count(*) AS INT) AS a, 1 AS b, {pick(['2', f'min({key})'])} AS c FROM {left}",
                f"SELECT {x}.a, {x}.c AS b, row_number() OVER (PARTITION BY {x}.b ORDER BY {tied}) AS c FROM {left}",
                f"SELECT {x}.b AS a, {x}.a AS b, max({key}) OVER (ORDER BY {x}.c) AS c FROM {left}",
                f"SELECT {self.items(x, y)} FROM {left} {pick(['', 'LEFT', 'RIGHT', 'FULL'])} JOIN {right}"
                f" ON {x}.a = {y}.b AND {key} <= {self.value(y)}",
                f"SELECT {items} FROM {left} {pick(['UNION ALL', 'UNION ALL', 'UNION', 'INTERSECT', 'EXCEPT'])}"
                f" SELECT {self.items(y)} FROM {right}",
                f"SELECT {items} FROM {left} WHERE ({key}) {pick(['', 'NOT'])} IN (SELECT {y}.a FROM {right})",
                f"SELECT {items} FROM {left} WHERE {pick(['', 'NOT'])} EXISTS"
                f" (SELECT 1 FROM {right} WHERE {y}.c = {key})",
                f"SELECT {x}.a, {x}.c, (SELECT max({y}.a) FROM {right} WHERE {y}.b = {x}.b) AS b FROM {left}",
            ]
        )

    def statement(self, label):
        self.tables = ["t", "u"]
        named = []
        for name in ("w1", "w2"):
            named.append(f"{name} AS ({self.query(1)})")
            self.tables += [name, name]
        wanted = ", ".join(self.random.sample(COLUMNS, self.random.randint(1, 3)))
        return f"WITH {', '.join(named)} SELECT {label}, {wanted} FROM ({self.query(2)}) r"


SPREAD = "SET rowpipe.internal.spread.parts=3; SET rowpipe.jobs=2;"


@pytest.mark.parametrize(
    ("seed", "settings"), [(0, ""), (1, ""), (2, ""), (3, SPREAD), (4, SPREAD + "SET hive.auto.convert.join=false;")]
)
def test_rows_match_sqlite(rowpipe, seed, settings):
    generator = Generator(seed)
    model = sqlite3.connect(":memory:")
    script = settings
    for table in ("t", "u"):
        rows = [[generator.random.choice([None, 0, 1, 1, 2, 3, 4]) for _ in COLUMNS] for _ in range(9)]
        model.execute(f"CREATE TABLE {table} (a INT, b INT, c INT)")
        model.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)
        path = rowpipe.write(f"{table}/data", "".join("\x01".join(map(str, row)) + "\n" for row in rows))
        script += f"CREATE EXTERNAL TABLE {table} (a INT, b INT, c INT) LOCATION '{path.parent}';\n"
    statements = [generator.statement(label) for label in range(40)]
    script += "".join(dialect(statement, HIVE) + ";\n" for statement in statements)

    found = rowpipe("-S", "-f", rowpipe.write("job.hql", script)).rows

    for label, statement in enumerate(statements):
        expected = [["NULL" if v is None else str(v) for v in row] for row in model.execute(dialect(statement, SQLITE))]
        assert sorted(row for row in found if row[0] == str(label)) == sorted(expected), dialect(statement, HIVE)
    model.close()
