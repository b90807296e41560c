"""Where S3's credentials come from, and where they must never go."""

import pytest
from servers import ACCESS_KEY, SECRET_KEY


@pytest.fixture
def unset(rowpipe, s3):
    """A file on S3, and an environment that knows only the server."""
    s3.write("a", "found\n")
    del rowpipe.env["AWS_ACCESS_KEY_ID"], rowpipe.env["AWS_SECRET_ACCESS_KEY"]
    return f"{s3}/a"


@pytest.mark.parametrize(
    "names",
    [
        ("fs.s3a.access.key", "fs.s3a.secret.key"),
        ("fs.s3a.bucket.bucket.access.key", "fs.s3a.bucket.bucket.secret.key"),
        ("fs.s3n.awsAccessKeyId", "fs.s3n.awsSecretAccessKey"),
    ],
)
def test_settings_give_them(rowpipe, unset, names):
    script = f"""SET hive.cli.errors.ignore=true; dfs -cat {unset};
        SET {names[0]}={ACCESS_KEY}; SET {names[1]}={SECRET_KEY}; dfs -cat {unset}"""
    result = rowpipe.sql(script)
    assert "check the credentials" in result.err
    assert result.lines == ["found"]


def test_a_profile_gives_them_and_the_endpoint(rowpipe, unset):
    config = rowpipe.write("config", f"[profile work]\nendpoint_url = {rowpipe.env.pop('AWS_ENDPOINT_URL')}\n")
    keys = rowpipe.write("keys", f"[work]\naws_access_key_id = {ACCESS_KEY}\naws_secret_access_key = {SECRET_KEY}\n")
    env = {"AWS_CONFIG_FILE": str(config), "AWS_SHARED_CREDENTIALS_FILE": str(keys), "AWS_PROFILE": "work"}
    assert rowpipe("run", unset, env=env).lines == ["found"]


def test_core_site_gives_them(rowpipe, unset):
    entry = "<property><name>fs.s3a.{}.key</name><value>{}</value></property>".format
    rowpipe.write("conf/keys.xml", f"<configuration>{entry('secret', '${env.HIDDEN}')}</configuration>")
    include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="keys.xml"/>'
    rowpipe.write("conf/core-site.xml", f"<configuration>{entry('access', ACCESS_KEY)}{include}</configuration>")
    assert rowpipe("run", unset, env={"HADOOP_CONF_DIR": "conf", "HIDDEN": SECRET_KEY}).lines == ["found"]


def test_core_site_may_have_the_short_form(rowpipe, unset):
    entry = '<property name="fs.s3a.{}.key" value="{}"/>'.format
    entries = entry("access", ACCESS_KEY) + entry("secret", SECRET_KEY)
    rowpipe.write("conf/core-site.xml", f"<configuration>{entries}</configuration>")
    assert rowpipe("run", unset, env={"HADOOP_CONF_DIR": "conf"}).lines == ["found"]


def test_streaming_takes_them_and_keeps_them_from_scripts(rowpipe, unset):
    keys = ["-D", f"fs.s3a.access.key={ACCESS_KEY}", "-D", f"fs.s3a.secret.key={SECRET_KEY}", "-D", "my.password=mine"]
    rowpipe("streaming", *keys, "-input", unset, "-output", "out", "-mapper", "env", "-numReduceTasks", "0")
    environment = (rowpipe.folder / "out/part-00000").read_text()
    assert "my_password=mine" in environment
    assert SECRET_KEY not in environment


def test_nothing_shows_them(rowpipe, unset, s3):
    script = f"""SET hive.cli.errors.ignore=true;
        SET fs.s3a.access.key={ACCESS_KEY};
        SET fs.s3a.secret.key={SECRET_KEY};
        SET; SET -v; SET fs.s3a.secret.key; SET env:AWS_SESSION_TOKEN;
        CREATE TABLE t (s STRING) LOCATION '{s3}';
        SELECT TRANSFORM (s) USING 'env' AS s FROM t WHERE s = 'found';
        EXPLAIN SELECT * FROM t; DESCRIBE FORMATTED t; SHOW CREATE TABLE t;
        CREATE TABLE u (s STRING) LOCATION 's3n://{ACCESS_KEY}:{SECRET_KEY}@bucket/u';
        CREATE TABLE u (s STRING) LOCATION 's3n://{ACCESS_KEY}:{SECRET_KEY}@bucket/{"u" * 45}' oops;
        CREATE TABLE u (s STRING) LOCATION 's3n://{ACCESS_KEY}:another{SECRET_KEY[-10:]}@bucket/u';
        CREATE TABLE v (s STRING) TBLPROPERTIES ('fs.s3a.secret.key'='{SECRET_KEY}');
        ALTER TABLE t SET SERDEPROPERTIES ('fs.s3a.secret.key'='{SECRET_KEY}');
        ADD FILE s3a://{ACCESS_KEY}:{SECRET_KEY}@bucket/f;
        ADD JAR s3a://{ACCESS_KEY}:{SECRET_KEY}@bucket/f; LIST JARS;
        SET fs.s3a.secret.key={SECRET_KEY}-wrong;
        SELECT * FROM t"""
    rowpipe.write("job.hql", script)
    result = rowpipe.fails("-v", "-f", "job.hql")
    assert "fs.s3a.secret.key=***" in result.lines
    assert "s3n://***@bucket/u has credentials" in result.err
    assert "check the credentials" in result.err
    kept = [
        path.read_bytes() for top in (rowpipe.warehouse, rowpipe.cache) for path in top.rglob("*") if path.is_file()
    ]
    for text in (result.stdout, result.err.encode(), *kept):
        assert ACCESS_KEY.encode() not in text
        assert SECRET_KEY[-10:].encode() not in text


def test_set_hides_those_of_the_environment(rowpipe, s3):
    result = rowpipe.sql("SET hivevar:copy=${env:AWS_SECRET_ACCESS_KEY}; SET")
    assert {"env:AWS_SECRET_ACCESS_KEY=***", "hivevar:copy=***"} <= set(result.lines)


def test_an_encryption_that_cannot_be_given_stops_a_write(rowpipe, s3):
    for method in "SSE-KMS", "SSE-C":
        script = f"SET fs.s3a.encryption.algorithm={method}; SET fs.s3a.encryption.key={'A' * 43}=;"
        script += f"INSERT OVERWRITE DIRECTORY '{s3}/out' SELECT 1"
        assert f"{method} is not supported" in rowpipe.sql_fails(script).err
    assert s3.files() == []


def test_a_pattern_for_urls_is_no_credential(rowpipe):
    pattern = "https://([a-z]+)@host/[?]key=([0-9]+)&token=.*"
    rowpipe.write("t/a", "https://me@host/?key=7&token=none\n")
    script = f"""CREATE EXTERNAL TABLE t (who STRING, n INT) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
        WITH SERDEPROPERTIES ('input.regex'='{pattern}') LOCATION 't'; SELECT * FROM t"""
    assert rowpipe.sql(script).rows == [["me", "7"]]
