-- The queries of public-jars. No answer may depend on the order of rows, or on chance.
ADD JAR ${hivevar:folder}/hive-contrib.jar;
ADD JAR ${hivevar:folder}/datasketches-hive.jar;
ADD JAR ${hivevar:folder}/datasketches-java.jar;
ADD JAR ${hivevar:folder}/datasketches-memory.jar;
ADD JAR ${hivevar:folder}/brickhouse.jar;
CREATE EXTERNAL TABLE visits (id INT, site INT, usr STRING, amount DOUBLE, tags ARRAY<STRING>)
LOCATION '${hivevar:folder}/visits';

CREATE TEMPORARY FUNCTION add_all AS 'org.apache.hadoop.hive.contrib.udf.example.UDFExampleAdd';
CREATE TEMPORARY FUNCTION formatted_as AS 'org.apache.hadoop.hive.contrib.udf.example.UDFExampleFormat';
CREATE TEMPORARY FUNCTION array_sum AS 'org.apache.hadoop.hive.contrib.udf.example.UDFExampleArraySum';
CREATE TEMPORARY FUNCTION map_text AS 'org.apache.hadoop.hive.contrib.udf.example.UDFExampleMapConcat';
CREATE TEMPORARY FUNCTION add10 AS 'org.apache.hadoop.hive.contrib.genericudf.example.GenericUDFAdd10';
CREATE TEMPORARY FUNCTION mean AS 'org.apache.hadoop.hive.contrib.udaf.example.UDAFExampleAvg';
CREATE TEMPORARY FUNCTION most AS 'org.apache.hadoop.hive.contrib.udaf.example.UDAFExampleMax';
CREATE TEMPORARY FUNCTION top_n AS 'org.apache.hadoop.hive.contrib.udaf.example.UDAFExampleMaxN';
CREATE TEMPORARY FUNCTION twice AS 'org.apache.hadoop.hive.contrib.udtf.example.GenericUDTFExplode2';
SELECT 'contrib', id, add_all(id, site, 1), add_all(amount, 0.5D), formatted_as('%s:%05d', usr, id),
  array_sum(array(amount, 1D)), map_text(map(usr, tags[0])), add10(amount) FROM visits WHERE id < 200;
-- top_n loops for ever when it merges two partial results that share a value, so it gets distinct ones.
SELECT 'contrib groups', site, mean(amount), most(usr), most(id),
  top_n(CAST(id AS DOUBLE), 3) FROM visits GROUP BY site;
SELECT 'contrib rows', id, a, b FROM visits LATERAL VIEW twice(tags) t AS a, b WHERE id < 50;

CREATE TEMPORARY FUNCTION theta AS 'org.apache.datasketches.hive.theta.DataToSketchUDAF';
CREATE TEMPORARY FUNCTION theta_union AS 'org.apache.datasketches.hive.theta.UnionSketchUDAF';
CREATE TEMPORARY FUNCTION theta_both AS 'org.apache.datasketches.hive.theta.IntersectSketchUDF';
CREATE TEMPORARY FUNCTION theta_count AS 'org.apache.datasketches.hive.theta.EstimateSketchUDF';
CREATE TEMPORARY FUNCTION hll AS 'org.apache.datasketches.hive.hll.DataToSketchUDAF';
CREATE TEMPORARY FUNCTION hll_count AS 'org.apache.datasketches.hive.hll.SketchToEstimateUDF';
CREATE TEMPORARY FUNCTION kll AS 'org.apache.datasketches.hive.kll.DataToSketchUDAF';
CREATE TEMPORARY FUNCTION kll_quantiles AS 'org.apache.datasketches.hive.kll.GetQuantilesUDF';
CREATE TEMPORARY FUNCTION frequent AS 'org.apache.datasketches.hive.frequencies.DataToStringsSketchUDAF';
CREATE TEMPORARY FUNCTION frequent_items AS 'org.apache.datasketches.hive.frequencies.GetFrequentItemsFromStringsSketchUDTF';
SELECT 'sketches', site, theta_count(theta(usr)), hex(theta(id % 20)), round(hll_count(hll(usr, 16))),
  theta_count(theta_both(theta(usr), theta(concat('user', id)))), kll_quantiles(kll(CAST(amount AS FLOAT), 8000), 0.5D, 0.9D)
FROM visits GROUP BY site;
SELECT 'sketch union', theta_count(theta_union(s)) FROM (SELECT theta(usr) AS s FROM visits GROUP BY site) t;
SELECT 'frequent', f.* FROM (SELECT frequent(tags[0], 64) AS s FROM visits) t LATERAL VIEW frequent_items(s) f;

CREATE TEMPORARY FUNCTION gather AS 'brickhouse.udf.collect.CollectUDAF';
CREATE TEMPORARY FUNCTION distinct_of AS 'brickhouse.udf.collect.CombineUniqueUDAF';
CREATE TEMPORARY FUNCTION joined AS 'brickhouse.udf.collect.JoinArrayUDF';
CREATE TEMPORARY FUNCTION combine AS 'brickhouse.udf.collect.CombineUDF';
CREATE TEMPORARY FUNCTION cut AS 'brickhouse.udf.collect.TruncateArrayUDF';
CREATE TEMPORARY FUNCTION counting AS 'brickhouse.udf.collect.NumericRange';
CREATE TEMPORARY FUNCTION json_of AS 'brickhouse.udf.json.ToJsonUDF';
CREATE TEMPORARY FUNCTION json_parts AS 'brickhouse.udf.json.JsonSplitUDF';
CREATE TEMPORARY FUNCTION add_days AS 'brickhouse.udf.date.AddDaysUDF';
SELECT 'brickhouse', id, joined(tags, '+'), combine(tags, array(usr)), cut(tags, 2), add_days('20240227', site),
  json_of(named_struct('id', id, 'tags', tags, 'by', map(usr, amount))), json_parts(json_of(tags))
FROM visits WHERE id < 200;
SELECT 'brickhouse groups', site, sort_array(gather(id)), sort_array(distinct_of(tags))
FROM visits WHERE id < 500 GROUP BY site;
SELECT 'brickhouse rows', id, n FROM visits LATERAL VIEW counting(site) t AS n WHERE id < 50;
