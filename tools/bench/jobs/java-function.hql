ADD JAR ${hivevar:scripts}/functions.jar;
CREATE TEMPORARY FUNCTION label AS 'Label';
INSERT OVERWRITE LOCAL DIRECTORY '${hivevar:out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT id, label(addr_and_name) FROM events;
