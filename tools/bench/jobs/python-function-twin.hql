ADD FILE ${hivevar:scripts}/label.py;
INSERT OVERWRITE LOCAL DIRECTORY '${hivevar:out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT TRANSFORM(id, addr_and_name) USING 'python3 label.py' AS (id, label) FROM events;
