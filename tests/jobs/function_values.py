"""Values of every type, for functions that must give them back as they are."""

TYPED_VALUES = {
    "BOOLEAN": ["true", "false"],
    "TINYINT": ["CAST(-128 AS TINYINT)", "127Y"],
    "SMALLINT": ["CAST(-32768 AS SMALLINT)", "32767S"],
    "INT": ["CAST(-2147483648 AS INT)", "2147483647"],
    "BIGINT": ["-9223372036854775807L", "9223372036854775807L"],
    "FLOAT": ["CAST(0.1 AS FLOAT)", "CAST('Infinity' AS FLOAT)"],
    "DOUBLE": ["-1e308", "CAST('NaN' AS DOUBLE)"],
    "DECIMAL(38,4)": [f"CAST('-{'9' * 34}.9999' AS DECIMAL(38,4))", "CAST(0.5 AS DECIMAL(38,4))"],
    "STRING": ["''", "'é深🙂'"],
    "VARCHAR(3)": ["CAST('é深🙂' AS VARCHAR(3))", "CAST('a ' AS VARCHAR(3))"],
    "CHAR(3)": ["CAST('é' AS CHAR(3))", "CAST('abc' AS CHAR(3))"],
    "BINARY": ["unhex('00ff')", "unhex('')"],
    "DATE": ["DATE '0001-01-01'", "DATE '9999-12-31'"],
    "TIMESTAMP": ["TIMESTAMP '1969-12-31 23:59:59.999999'", "TIMESTAMP '9999-12-31 23:59:59'"],
    "ARRAY<ARRAY<STRING>>": ["array(array('a', NULL), NULL)", "array(split(space(40), ' '), array('b'))"],
    "MAP<STRING,ARRAY<DATE>>": [
        "map('a', array(DATE '2024-02-29', NULL))",
        "map('b', NULL, 'c', array(DATE '1969-01-01'))",
    ],
    "STRUCT<a:INT,b:STRUCT<c:STRING>>": [
        "named_struct('a', 1, 'b', named_struct('c', 'x'))",
        "named_struct('a', 2, 'b', if(false, named_struct('c', 'x'), NULL))",
    ],
    "UNIONTYPE<INT,STRING>": ["create_union(0, 1, 'a')", "create_union(1, 1, 'a')"],
}


def typed_table():
    """A subquery with the columns c0, c1... and rows of each type's first value, NULL and its second value."""
    columns = (
        f"CASE n WHEN 0 THEN {first} WHEN 2 THEN {second} END AS c{at}"
        for at, (first, second) in enumerate(TYPED_VALUES.values())
    )
    return f"(SELECT {', '.join(columns)} FROM (VALUES (0), (1), (2)) v (n)) typed"
