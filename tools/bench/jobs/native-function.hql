CREATE TEMPORARY FUNCTION backwards(STRING) RETURNS STRING
PROPERTIES ("type" = "NATIVE", "file" = "${hivevar:scripts}/backwards.so", "symbol" = "backwards");
INSERT OVERWRITE LOCAL DIRECTORY '${hivevar:out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT id, backwards(query) FROM events;
