-- The steps of Doris's tutorial: a table with its clauses, a function from a jar, a call and a drop.
-- needs: jar
-- source: Doris documentation
CREATE TABLE `readings` (
    id int NULL,
    amount double NULL,
    tags string NOT NULL
) ENGINE=OLAP
DUPLICATE KEY(`id`)
DISTRIBUTED BY HASH(`id`) BUCKETS 1
PROPERTIES ("replication_num" = "1");
insert into readings values (1, 2.5, "x,y");
insert into readings values (6, 7.5, "z");
CREATE FUNCTION add_one(int) RETURNS int PROPERTIES (
    "file"="file://${env:CASE_DIR}/udfs.jar",
    "symbol"="example.Increment",
    "always_nullable"="true",
    "type"="JAVA_UDF",
    "volatility"="immutable"
);
select id, add_one(id) from readings;
SHOW FUNCTIONS IN default;
DROP FUNCTION add_one(int);
SHOW FUNCTIONS IN default;
