CREATE TEMPORARY FUNCTION label(STRING) RETURNS STRING
PROPERTIES ("type" = "PYTHON_UDF", "file" = "${hivevar:scripts}/label.py", "symbol" = "label");
INSERT OVERWRITE LOCAL DIRECTORY '${hivevar:out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT id, label(addr_and_name) FROM events;
