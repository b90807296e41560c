"""An installation, moved to a path with spaces and reached through a link."""

import http.server
import os
import re
import shutil
import ssl
import subprocess
import sys
import threading

import conftest
import pytest
from conftest import CHECKOUT, PROGRAM
from test_native_functions import FUNCTIONS, compile_library
from test_remote_functions import serving

DEPS = (CHECKOUT / ".deps").resolve()


def install(prefix):
    command = [sys.executable, CHECKOUT / "scripts/installer/install.py", PROGRAM.parent, prefix]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    root = tmp_path_factory.mktemp("install")
    done = install(root / "first")
    assert done.returncode == 0, done.stderr
    yield (root / "first").rename(root / "moved here")
    shutil.rmtree(root)


@pytest.fixture
def installed(rowpipe, prefix, tmp_path, monkeypatch):
    link = tmp_path / "links/rowpipe"
    link.parent.mkdir()
    link.symlink_to(prefix / "bin/rowpipe")
    monkeypatch.setattr(conftest, "PROGRAM", link)
    rowpipe.env["PATH"] = f"{link.parent}:{rowpipe.env['PATH']}"
    return rowpipe


def test_every_kind_of_job_runs(installed, s3, tmp_path):
    library = compile_library(FUNCTIONS, tmp_path / "functions.so")
    with serving(tmp_path) as service:
        environment = installed.env | {
            "S3_FOLDER": str(s3),
            "NATIVE_LIBRARY": str(library),
            "FUNCTION_SERVICE": service,
        }
        tour = ["bash", CHECKOUT / "tests/jobs/tour.sh"]
        done = subprocess.run(tour, cwd=installed.folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "ok remote function" in done.stdout


def test_scripts_import_the_installed_library(installed, prefix):
    shown = installed("run", "--map", "python3 -c 'import rowpipe; print(rowpipe.__file__)'", stdin="a\n").out
    assert shown.startswith(str(prefix))


def test_it_needs_only_the_stated_glibc_and_nothing_of_the_checkout(prefix):
    versions = set()
    for path in filter(os.path.isfile, prefix.rglob("*")):
        content = path.read_bytes()
        assert bytes(DEPS) not in content, path
        assert path.resolve().is_relative_to(prefix)
        versions |= {int(minor) for minor in re.findall(rb"GLIBC_2\.(\d+)[.\d]*\0", content)}
    assert f"glibc 2.{max(versions)} or later" in (CHECKOUT / "docs/install.md").read_text()


def test_manual_completions_and_notices(prefix):
    share = prefix / "share"
    assert ".TH" in (share / "man/man1/rowpipe.1").read_text()
    assert "complete" in (share / "bash-completion/completions/rowpipe").read_text()
    assert "Apache License" in (share / "doc/rowpipe/LICENSE").read_text()
    notices = (share / "doc/rowpipe/NOTICES").read_text()
    # One that is linked, loaded on first need, needed by another, a header, static, a program and data.
    for name in ("libstdcxx", "libduckdb", "libiconv", "cli11", "xxhash", "micromamba", "ca-certificates"):
        assert re.search(f"^{name} [0-9]", notices, re.MULTILINE), name
    assert "GCC RUNTIME LIBRARY EXCEPTION" in notices


def test_all_of_runtime_is_installed(prefix):
    def names(folder):
        return {str(path.relative_to(folder)) for path in folder.rglob("*.*") if path.suffix in {".py", ".java", ".h"}}

    assert names(prefix / "lib/rowpipe/runtime") == names(CHECKOUT / "runtime")


def test_a_stranger_in_the_way_is_kept(tmp_path):
    (tmp_path / "lib/rowpipe").mkdir(parents=True)
    (tmp_path / "lib/rowpipe/mine").touch()
    assert "is in the way" in install(tmp_path).stderr
    assert os.listdir(tmp_path / "lib/rowpipe") == ["mine"]


class Denial(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_error(403)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("statement", ["ADD FILE {}/a", "SET fs.s3a.endpoint={}; dfs -cat s3://bucket/a"])
def test_the_installed_authorities_are_the_ones_trusted(installed, prefix, tmp_path, statement):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ed25519 -noenc -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([DEPS / "bin/openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    installed.env |= {"SSL_CERT_FILE": "", "CURL_CA_BUNDLE": "", "no_proxy": "*"}
    installed.env |= {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b"}
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Denial) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def is_trusted(**variables):
            server.requests = 0
            address = f"https://127.0.0.1:{server.server_port}"
            installed.sql_fails(f"SET fs.s3a.attempts.maximum=1; {statement.format(address)}", env=variables)
            return server.requests > 0

        assert not is_trusted()
        assert is_trusted(SSL_CERT_FILE=str(certificate))
        with (prefix / "lib/rowpipe/ssl/cacert.pem").open("a") as bundle:
            bundle.write(certificate.read_text())
        assert is_trusted()
        server.shutdown()
