"""Tables, inputs, outputs and resources on S3 and HDFS. A start of Hadoop's client is slow, so each run does much."""

import gzip
import io
import random
import tarfile

import servers


def test_partitioned_tables_live_their_whole_life_there(rowpipe, place):
    place.write("logs/day=1/a.tsv", "1\tone\n")
    place.write("logs/day=2 x%3Ay/b.tsv.gz", gzip.compress(b"2\ttwo\n"))
    place.write("logs/day=1/_hidden/c.tsv", "9\tnine\n")
    place.write("incoming/d.tsv", "4\tfour\n")
    place.write("neighbour", "stays")
    script = f"""
        CREATE EXTERNAL TABLE logs (n INT, s STRING) PARTITIONED BY (day STRING)
          ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{place}/logs';
        MSCK REPAIR TABLE logs;
        LOAD DATA INPATH '{place}/incoming' INTO TABLE logs PARTITION (day='../4');
        SELECT * FROM logs ORDER BY n;"""
    expected = ["1\tone\t1", "2\ttwo\t2 x:y", "4\tfour\t../4"]
    for kind in ("textfile", "orc", "parquet"):
        script += f"""
            CREATE TABLE {kind}_copy (n INT, s STRING) PARTITIONED BY (day STRING) STORED AS {kind}
              LOCATION '{place}/{kind}';
            INSERT INTO {kind}_copy PARTITION (day) SELECT * FROM logs;
            INSERT INTO {kind}_copy PARTITION (day='1') VALUES (5, 'five');
            INSERT OVERWRITE TABLE {kind}_copy PARTITION (day='1') SELECT n * 10, s FROM {kind}_copy WHERE day = '1';
            ALTER TABLE {kind}_copy DROP PARTITION (day='../4');
            SELECT n, s FROM {kind}_copy ORDER BY n;"""
        expected += ["2\ttwo", "10\tone", "50\tfive"]
    script += f"""
        SELECT sum(n) FROM orc.`{place}/orc`;
        TRUNCATE TABLE orc_copy;
        SELECT count(*) FROM orc_copy;
        DROP TABLE parquet_copy;
        DROP TABLE logs;"""
    assert rowpipe.sql(script).lines == [*expected, "62", "0"]
    assert [name.rpartition("/")[0] for name in place.files("textfile")] == ["day=1", "day=2 x%3Ay"]
    assert place.files("orc") == place.files("parquet") == place.files("incoming") == []
    assert len(place.files("logs")) == 4
    assert place.read("neighbour") == b"stays"


def test_a_large_file_is_read_in_ranges_and_written_whole(rowpipe, place):
    generator = random.Random(4)
    data = b"".join(generator.randbytes(generator.randrange(2000)).hex().encode() + b"\n" for _ in range(7000))
    rowpipe.write("big.tsv", data)
    rowpipe.sql(
        f"""dfs -put big.tsv {place}/in/big.tsv;
        CREATE EXTERNAL TABLE t (s STRING) LOCATION '{place}/in';
        INSERT OVERWRITE DIRECTORY '{place}/out' SELECT TRANSFORM (s) USING 'cat' AS s FROM t""",
        "--jobs=3",
    )
    assert place.files("out") == ["000000_0", "000001_0", "000002_0"]
    assert b"".join(place.read(f"out/{name}") for name in place.files("out")) == data


def test_streaming_takes_patterns_and_resources_from_there(rowpipe, place):
    place.write("in/2026-01/a", "b\na\n")
    place.write("in/2026-02/a", "c\n")
    place.write("in/2025-01/a", "never\n")
    place.write("lib/up.sh", '#!/bin/sh\nsed "s/^/$(cat kit/word)/"\n')
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(rowpipe.write("word", "x-"), "word")
    place.write("lib/kit.tgz", packed.getvalue())
    rowpipe(
        *f"streaming -files {place}/lib/up.sh -archives {place}/lib/kit.tgz#kit -input {place}/in/2026-*".split(),
        *f"-output {place}/out -mapper up.sh -reducer cat -numReduceTasks 1".split(),
    )
    assert place.files("out") == ["_SUCCESS", "part-00000"]
    assert place.read("out/part-00000") == b"x-a\t\nx-b\t\nx-c\t\n"


def test_run_replaces_a_file_and_a_folder(rowpipe, s3):
    for index in range(30):
        s3.write(f"in/{index:02}.tsv", f"{index}\n")
    rowpipe("run", f"{s3}/in/{{0,1}}?.tsv", "--map", "cat", "-o", f"{s3}/one.tsv")
    assert s3.read("one.tsv").split() == [b"%d" % index for index in range(20)]
    rowpipe("run", f"{s3}/in", "--map", "cat", "-j3", "-o", f"{s3}/out/")
    rowpipe("run", f"{s3}/one.tsv".replace("s3:", "s3n:"), "--map", "wc -l", "-o", f"{s3}/out/".replace("s3:", "s3a:"))
    assert [name for name in s3.files("out") if name != "_SUCCESS"] == ["part-00000"]
    assert s3.read("out/part-00000") == b"20\n"
    rowpipe.fails("run", f"{s3}/in", "--map", "cat; false", "-o", f"{s3}/one.tsv")
    assert len(s3.read("one.tsv").split()) == 20


def test_a_changed_resource_is_fetched_again(rowpipe, s3):
    for word in ("one", "two"):
        s3.write("say.sh", f"#!/bin/sh\necho {word} $(cat lib/inner/word)\n")
        s3.write("lib/inner/word", word)
        assert rowpipe.sql(f"ADD FILES {s3}/say.sh {s3}/lib; SELECT TRANSFORM (1) USING 'say.sh' AS s").lines == [
            f"{word} {word}"
        ]


def test_what_must_not_be_wiped_is_refused(rowpipe, s3):
    s3.write("job/map.sh", "cat")
    assert "it is a root" in rowpipe.sql_fails("INSERT OVERWRITE DIRECTORY 's3://bucket/' SELECT 1").err
    assert "it is a root" in rowpipe.sql_fails("dfs -rm -r s3://bucket/a/..").err
    wipe = f"ADD FILE {s3}/job/map.sh; INSERT OVERWRITE DIRECTORY '{s3}/job' SELECT 1"
    assert "which the job uses" in rowpipe.sql_fails(wipe).err
    assert "not an earlier job's output" in rowpipe.fails("run", "--map", "cat", "-o", f"{s3}/job/", stdin="a\n").err
    assert s3.files() == ["job/map.sh"]


def test_errors_name_the_path_and_the_cause(rowpipe, s3):
    assert f"{s3}/absent: No such file" in rowpipe.fails("run", f"{s3}/absent").err
    assert f"{s3}/absent does not exist" in rowpipe.sql_fails(f"ADD FILE {s3}/absent").err
    s3.write("cut.gz", gzip.compress(b"row\n" * 1000)[:-9])
    assert f"{s3}/cut.gz" in rowpipe.fails("run", f"{s3}/cut.gz").err
    closed = f"SET fs.s3a.endpoint=http://127.0.0.1:{servers.free_ports(1)[0]}; SET fs.s3a.attempts.maximum=1"
    assert "check the network" in rowpipe.sql_fails(f"{closed}; dfs -ls {s3}").err


def site(settings):
    properties = "".join(f"<property><name>{n}</name><value>{v}</value></property>" for n, v in settings.items())
    return f"<configuration>{properties}</configuration>"


def test_hadoops_own_settings_apply(rowpipe, hdfs):
    hdfs.write("data/a", "found\n")
    settings = {
        "fs.defaultFS": "hdfs://cluster",
        "fs.viewfs.mounttable.view.link./here": f"{hdfs}/data",
        "dfs.nameservices": "cluster",
        "dfs.ha.namenodes.cluster": "one,two",
        "dfs.namenode.rpc-address.cluster.one": hdfs.server.root.removeprefix("hdfs://"),
        "dfs.namenode.rpc-address.cluster.two": hdfs.server.root.removeprefix("hdfs://"),
        "dfs.client.failover.proxy.provider.cluster": (
            "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
        ),
    }
    folder = rowpipe.write("conf/core-site.xml", site(settings)).parent
    script = f"""SET dfs.replication=2;
        dfs -cat hdfs://cluster{hdfs.path}/data/a hdfs://{hdfs.path}/data/a viewfs://view/here/a;
        INSERT OVERWRITE DIRECTORY 'viewfs://view/here/out' SELECT 'x';
        dfs -du {hdfs}/data/out;
        dfs -rm {hdfs}/data/a;
        INSERT OVERWRITE DIRECTORY 'hdfs:///user/tester' SELECT 'x'"""
    result = rowpipe.sql_fails(script, env={"HADOOP_CONF_DIR": str(folder)})
    assert result.lines == ["found", "found", "found", f"2  4  {hdfs}/data/out/000000_0"]
    assert "home folder" in result.err
    assert hdfs.server.read(f"/user/tester/.Trash/Current{hdfs.path}/data/a") == b"found\n"


def test_an_installed_hadoop_is_used_and_its_refusals_are_told(rowpipe, hdfs):
    hdfs.write("a", "found\n")
    launcher = f"""#!/bin/bash
        jars="{hdfs.server.jars}/*:$HADOOP_CLASSPATH"
        [[ $1 == classpath ]] && exec echo "$jars"
        [[ $1 == *.* ]] || exit 1  # As Hadoop 3's does.
        exec java -XX:TieredStopAtLevel=1 -DHADOOP_USER_NAME=guest -cp "$jars" "$@"
    """
    home = rowpipe.write("hadoop/bin/hadoop", launcher, 0o755).parents[1]
    del rowpipe.env["HADOOP_USER_NAME"]
    script = f"dfs -cat {hdfs}/a; INSERT OVERWRITE DIRECTORY '{hdfs}' SELECT 1"
    result = rowpipe.sql_fails(script, env={"HADOOP_HOME": str(home)})
    assert result.lines == ["found"]
    assert "Permission denied: user=guest" in result.err
    assert hdfs.files() == ["a"]


def test_a_missing_java_or_maven_is_named(rowpipe):
    assert "need a JDK" in rowpipe.sql_fails("dfs -ls hdfs:///", env={"JAVA_HOME": str(rowpipe.folder)}).err
    home = rowpipe.write("jdk/bin/java", "").parents[1]
    assert "no mvn" in rowpipe.sql_fails("dfs -ls hdfs:///", env={"JAVA_HOME": str(home), "PATH": str(home)}).err


def test_a_job_may_name_its_default_file_system(rowpipe, s3):
    rowpipe.write("rows", "a\n")
    script = f"""SET fs.defaultFS=s3a://bucket;
        CREATE EXTERNAL TABLE t (s STRING) LOCATION '{s3.path}/t';
        LOAD DATA LOCAL INPATH 'rows' INTO TABLE t;
        dfs -put rows {s3.path}/t/more;
        INSERT OVERWRITE DIRECTORY '{s3.path}/out' SELECT count(*) FROM t;
        INSERT OVERWRITE LOCAL DIRECTORY 'out' SELECT * FROM t"""
    rowpipe.sql(script)
    assert s3.files() == ["out/000000_0", "t/more", "t/rows"]
    assert s3.read("out/000000_0") == b"2\n"
    assert (rowpipe.folder / "out/000000_0").read_text() == "a\na\n"


def test_an_inner_table_is_spared_however_its_path_is_written(rowpipe, s3):
    s3.write("outer/inner/a", "kept")
    script = f"""CREATE TABLE outside (s STRING) LOCATION '{s3}/outer';
        CREATE EXTERNAL TABLE inside (s STRING) LOCATION 's3a://bucket{s3.path}//outer/inner/';
        DROP TABLE outside;
        INSERT OVERWRITE DIRECTORY 's3n://bucket{s3.path}/outer' SELECT 1"""
    assert "default.inside" in rowpipe.sql_fails(script).err
    assert s3.files() == ["outer/inner/a"]


def test_many_partitions_are_written_by_a_run_that_has_not_yet_used_s3(rowpipe, s3):
    rowpipe.sql(f"CREATE TABLE t (n INT) PARTITIONED BY (p INT) LOCATION '{s3}'")
    rowpipe.sql("INSERT INTO t PARTITION (p) SELECT n, n FROM (SELECT posexplode(split(space(79), ' ')) AS (n, s)) x")
    assert rowpipe.sql("SELECT count(*), sum(n) FROM t WHERE n = p").rows == [["80", "3160"]]


def test_a_missing_bucket_is_no_empty_table(rowpipe, s3):
    rowpipe.sql(f"""CREATE EXTERNAL TABLE t (s STRING) PARTITIONED BY (p INT) LOCATION '{s3}/t';
        ALTER TABLE t ADD PARTITION (p=1); ALTER TABLE t PARTITION (p=1) SET LOCATION 's3://absent/p=1'""")
    assert "the bucket does not exist" in rowpipe.sql_fails("SELECT * FROM t").err
