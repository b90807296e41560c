ADD JAR ${hivevar:scripts}/functions.jar;
CREATE TEMPORARY FUNCTION span AS 'Span';
INSERT OVERWRITE LOCAL DIRECTORY '${hivevar:out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT usr, span(ts) FROM events GROUP BY usr;
