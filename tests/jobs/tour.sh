#!/usr/bin/env bash
# One job of each kind, by the `rowpipe` on PATH and in the current folder, with only what a minimal Debian has. Between
# them they load every library and data file of an installation. It needs S3_FOLDER and NATIVE_LIBRARY, a build of
# native/functions.c. FUNCTION_SERVICE adds a remote function, and PACK=1 fetches a Python in place of the one on PATH.
set -euo pipefail

expect() {
  local name=$1 wanted=$2 got
  got=$("${@:3}" 2> errors) || true
  if [[ $got != "$wanted" ]]; then
    printf '%s: wanted\n%s\nbut got\n%s\n' "$name" "$wanted" "$got" | cat - errors >&2
    exit 1
  fi
  echo "ok $name"
}
sql() { rowpipe -S -e "$1"; }

mkdir words
printf 'pear\t1\nfig\t2\npear\t3\n' > words/a.tsv
sql "CREATE EXTERNAL TABLE words (w STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION 'words'"
totals=$'fig\t2\npear\t4'

expect transform $'PEAR\nFIG\nPEAR' sql "SELECT TRANSFORM(w) USING 'tr a-z A-Z' AS w FROM words"
expect run $'fig\t1\npear\t2' rowpipe run words --cluster-by 1 --per-key --reduce 'wc -l' --sort-by 1
rowpipe streaming -input words -output distinct -mapper 'cut -f1' -reducer uniq 2> errors
expect streaming $'fig\t\npear\t' cat distinct/part-00000
expect relational "$totals" sql 'SELECT w, sum(n) FROM words GROUP BY w ORDER BY w'
expect built-ins $'ÉTÉ\t42\tb\t0cc175b9c0f1b6a831c399e269772661\t3904355907\t2020-07-01 14:00:00\t7\tgqA=' sql "
  SELECT upper('été'), regexp_extract('a42', '([0-9]+)', 1), xpath_string('<a>b</a>', 'a'), md5('a'), crc32('a'),
    from_utc_timestamp('2020-07-01 12:00:00', 'Europe/Paris'), get_json_object('{\"a\":7}', '\$.a'),
    base64(encode('あ', 'Shift_JIS'))"

for codec in gz zst bz2 xz; do
  rowpipe run words -o "copy.tsv.$codec" 2> errors
  expect "$codec" "$(< words/a.tsv)" rowpipe run "copy.tsv.$codec"
done
for codec in Snappy Lz4; do
  sql "SET hive.exec.compress.output=true;
    SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.${codec}Codec;
    CREATE TABLE in_$codec AS SELECT * FROM words"
  expect "$codec" "$(< words/a.tsv)" sql "SELECT * FROM in_$codec"
done
for format in orc parquet; do
  expect "$format" $'fig\t2020-07-01 12:00:00' sql "
    CREATE TABLE in_$format STORED AS $format AS SELECT w, n, timestamp '2020-07-01 12:00:00' AS t FROM words;
    SELECT w, t FROM in_$format WHERE n = 2"
done

mkdir kit
printf '#!/bin/sh\nexec wc -l\n' > kit/count
chmod +x kit/count
tar -czf kit.tgz -C kit count
expect archive 3 sql "ADD ARCHIVE kit.tgz; SELECT TRANSFORM(w) USING 'kit.tgz/count' AS n FROM words"

# shellcheck disable=SC2016 # The script's shell expands these.
expect "no leak" "${LD_LIBRARY_PATH-none} ${LD_PRELOAD-none}" rowpipe run words/a.tsv \
  --map 'echo "${LD_LIBRARY_PATH-none} ${LD_PRELOAD-none}"; ! grep rowpipe/lib/ /proc/self/maps'

rowpipe run words -o "$S3_FOLDER/words.tsv.gz" 2> errors
expect s3 "$(< words/a.tsv)" rowpipe run "$S3_FOLDER/words.tsv.gz"

python=python3 environment=''
if [[ -v PACK ]]; then
  rowpipe pack --python 3.13 -o env.tar > /dev/null
  python=env.tar/bin/python environment=", 'environment' = 'env.tar'"
fi
printf 'import rowpipe\nrowpipe.write((n * 2,) for n, in rowpipe.rows())\n' > double.py
expect "python script" $'2\n4\n6' sql "${PACK+ADD ARCHIVE env.tar;} ADD FILE double.py;
  SELECT TRANSFORM(n) USING '$python double.py' AS (n INT) FROM words"

call() { sql "CREATE TEMPORARY FUNCTION f(INT) RETURNS INT PROPERTIES ($1); SELECT f(n) FROM words"; }
echo 'def triple(n): return n * 3' > triple.py
expect "python function" $'3\n6\n9' call "'type' = 'PYTHON_UDF', 'file' = 'triple.py', 'symbol' = 'triple' $environment"
expect "native function" $'1\n2\n3' call "'type' = 'NATIVE', 'file' = '$NATIVE_LIBRARY', 'symbol' = 'same'"
if [[ -v FUNCTION_SERVICE ]]; then
  expect "remote function" $'1\n2\n3' call "'type' = 'RPC', 'object_file' = '$FUNCTION_SERVICE', 'symbol' = 'add'"
fi
