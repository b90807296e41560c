"""Jars of users' Java functions, built as a user would: with javac, against `rowpipe classpath`."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

SOURCES = Path(__file__).with_name("java-functions")
VERSIONS = ["2.3", "3.1", "4"]


class Jars:
    """What rowpipe fetches and compiles goes to `cache`, once, however long that takes."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.folder, self.cache = folder, folder / "cache"
        env = {name: value for name, value in os.environ.items() if name not in ("HIVE_HOME", "HADOOP_HOME")}
        self._env = env | {"ROWPIPE_CACHE": str(self.cache), "ROWPIPE_WAREHOUSE": str(folder / "warehouse")}
        self._program = program
        self.class_path = functools.cache(self._class_path)
        self.of = functools.cache(self._of)

    def rowpipe(self, *arguments: str, **env: str) -> str:
        return subprocess.check_output([self._program, *arguments], env=self._env | env, text=True).strip()

    def _class_path(self, version: str) -> str:
        self.rowpipe(
            "--hiveconf", f"rowpipe.hive.version={version}", "-e", "SELECT reflect('java.lang.Math', 'abs', 1)"
        )
        return self.rowpipe("classpath", "--hive", version)

    def _of(self, name: str) -> Path:
        """The jar of a folder of SOURCES."""
        return self._build([*(SOURCES / name).glob("*.java")], "2.3" if name == "any" else name.removeprefix("hive-"))

    def of_text(self, **classes: str) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for name, text in classes.items():
            (folder / f"{name}.java").write_text(text)
        return self._build([*folder.iterdir()], "2.3")

    def _build(self, sources: list[Path], version: str) -> Path:
        classes = Path(tempfile.mkdtemp(dir=self.folder))
        javac = ["javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-nowarn", "-proc:none"]
        subprocess.run([*javac, "-cp", self.class_path(version), "-d", classes, *sources], check=True)
        subprocess.run(["jar", "cf", f"{classes}.jar", "-C", classes, "."], check=True)
        return Path(f"{classes}.jar")


def functions(jar: Path, **classes: str) -> str:
    return "".join(f"CREATE TEMPORARY FUNCTION {f} AS '{name}' USING JAR '{jar}';\n" for f, name in classes.items())
