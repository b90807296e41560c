"""Choose and run the linters for scripts/lint, and the formatters for scripts/format."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
DEPS = (CHECKOUT / ".deps").resolve()
LINTERS = DEPS / "linters"
CLANG_FORMAT, CLANG_TIDY, SHELLCHECK = (LINTERS / "bin" / name for name in ("clang-format", "clang-tidy", "shellcheck"))
RUFF, MYPY = (LINTERS / "python/bin" / name for name in ("ruff", "mypy"))
TARGET = "x86_64-conda-linux-gnu"
TOOLCHAIN = (f"--target={TARGET}", f"--gcc-toolchain={DEPS}", f"--sysroot={DEPS / TARGET}/sysroot")
CPP_STANDARD = "-std=gnu++23"

# Code as users write it: faulty on purpose, or kept as it was when the answers were recorded.
RECORDED = (
    "tests/jobs/native",
    "tests/jobs/java-functions",
    "tests/cases/files",
    "tests/streaming",
    "tools/bench/scripts",
)
JAVA_HOST = Path("runtime/java/functions")
LANGUAGES = {".c": "c++", ".cpp": "c++", ".hpp": "c++", ".py": "python", ".sh": "shell", ".java": "java"}
LOCAL_INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.MULTILINE)


def git_files(*arguments: str) -> list[Path]:
    names = subprocess.check_output(["git", *arguments, "-z"], text=True).split("\0")
    return [Path(name) for name in names if os.path.isfile(name)]


def language(path: Path) -> str | None:
    if any(path.is_relative_to(folder) for folder in RECORDED):
        return None
    if path.suffix:
        return LANGUAGES.get(path.suffix)
    match = re.match(rb"#!.*(python|sh)", path.read_bytes())
    return None if not match else "python" if match[1] == b"python" else "shell"


def written_in(wanted: str, files: Iterable[Path]) -> list[Path]:
    return [path for path in files if language(path) == wanted]


def passes(command: list[str | Path], files: list[Path], after: Iterable[str] = ()) -> bool:
    """Run the command on the files, if there are any, and show its output if it fails."""
    if not files:
        return True
    result = subprocess.run([*command, *files, *after], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), end="", flush=True)
    return result.returncode == 0


@functools.cache
def includes(path: Path) -> list[Path]:
    names = LOCAL_INCLUDE.findall(path.read_text())
    return [found for name in names for folder in (Path("src"), path.parent) if (found := folder / name).is_file()]


def with_includes(source: Path) -> list[Path]:
    files = [source]
    for path in files:
        files.extend(found for found in includes(path) if found not in files)
    return files


@functools.cache
def compile_flags() -> dict[Path, list[str]]:
    """Each built source's macros and include folders. The rest, such as the precompiled header, is for GCC alone."""
    flags = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        source = Path(os.path.relpath(Path(entry["directory"], entry["file"])))
        words = shlex.split(entry["command"])
        flags[source] = [word for word in words if word.startswith(("-D", "-isystem", "-I/"))]
    return flags


def precompile_standard_headers(folder: str) -> Path:
    """Reading them is half of clang-tidy's time on a source."""
    result = Path(folder, "standard.pch")
    flags = [CPP_STANDARD, *TOOLCHAIN, "-fpch-instantiate-templates", "-xc++-header"]
    subprocess.run([LINTERS / "bin/clang++-22", *flags, "src/base/pch/standard.hpp", "-o", result], check=True)
    return result


def tidy(source: Path, standard_headers: Path) -> bool:
    is_cpp = source.suffix == ".cpp"
    flags = [
        CPP_STANDARD if is_cpp else "-std=gnu23",
        *TOOLCHAIN,
        *("-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Isrc", "-isystemruntime/include"),
        *(re.sub("^-I", "-isystem", flag) for flag in compile_flags().get(source, [])),
    ]
    settings = [Path(".clang-tidy"), Path("scripts/deps.lock"), Path("scripts/linters.lock")]
    inputs = [(str(path), path.read_bytes()) for path in settings + with_includes(source)]
    receipt = LINTERS / "passed" / hashlib.sha256(repr((flags, inputs)).encode()).hexdigest()
    if receipt.exists():
        return True
    preamble = ["-include-pch", str(standard_headers)] if is_cpp else []
    if not passes([CLANG_TIDY, "--quiet"], [source], ["--", *flags, *preamble]):
        return False
    receipt.parent.mkdir(exist_ok=True)
    receipt.touch()
    return True


def sources_covering(files: list[Path]) -> list[Path]:
    """The sources among the files and, for each header that none of those includes, one that does."""
    sources = [path for path in files if path.suffix != ".hpp"]
    for header in (path for path in files if path.suffix == ".hpp"):
        candidates = [
            *sources,
            header.with_suffix(".cpp"),
            *(path for path in compile_flags() if path.suffix == ".cpp"),
        ]
        user = next((path for path in candidates if path.is_file() and header in with_includes(path)), None)
        if user and user not in sources:
            sources.append(user)
    return sources


def check_types(files: list[Path]) -> bool:
    # Several programs are named `run`, and mypy takes one module of a name at a time.
    results = [passes([MYPY], [path]) for path in files]
    return all(results)


def compiles(sources: list[Path], poms: list[Path], *options: str | Path) -> bool:
    """Compile the sources against the dependencies of the poms."""
    with tempfile.TemporaryDirectory() as scratch:
        lists = [Path(scratch, f"jars-{number}") for number in range(len(poms))]
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
        maven: list[str | Path] = ["mvn", "-q", "-B", "--ignore-transitive-repositories", goal]
        for pom, jars in zip(poms, lists, strict=True):
            if not passes([*maven, f"-Dmdep.outputFile={jars}", "--file"], [pom]):
                return False
        javac = ["javac", "-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-d", scratch]
        return passes([*javac, "-cp", ":".join(jars.read_text() for jars in lists), *options], sources)


def check_java(source: Path) -> bool:
    poms = list(source.parent.glob("pom.xml"))
    # Sources beside a pom may share a package, which a source path would look for in folders of its name.
    return compiles(list(source.parent.glob("*.java")) if poms else [source], poms, "-sourcepath", source.parent)


def check_java_host() -> bool:
    """The host of Java functions is compiled whole, for each Hive."""
    sources = list(JAVA_HOST.glob("host/*.java"))
    return all(
        compiles(
            [*sources, JAVA_HOST / f"hive-{times}/Times.java"],
            [JAVA_HOST / f"hive-{hive}/pom.xml", JAVA_HOST / "hadoop/pom.xml"],
            "--release=17",
        )
        for hive, times in (("2.3", "2.3"), ("3.1", "3.1"), ("4", "3.1"))
    )


def check(files: list[Path]) -> bool:
    cpp, python = written_in("c++", files), written_in("python", files)
    typed = [
        path for path in python if not path.is_relative_to("tests/jobs") and not path.is_relative_to("tests/python")
    ]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.process_cpu_count()) as pool:
        commands: list[tuple[list[str | Path], list[Path]]] = [
            ([CLANG_FORMAT, "--dry-run", "--Werror"], cpp),
            ([RUFF, "check", "--output-format=concise"], python),
            ([RUFF, "format", "--diff"], python),
            ([SHELLCHECK], written_in("shell", files)),
        ]
        results = [pool.submit(passes, *command) for command in commands]
        results.append(pool.submit(check_types, typed))
        java = written_in("java", files)
        results += [pool.submit(check_java, source) for source in java if not source.is_relative_to(JAVA_HOST)]
        if any(source.is_relative_to(JAVA_HOST) for source in java):
            results.append(pool.submit(check_java_host))
        if cpp:
            standard_headers = precompile_standard_headers(scratch)
            results += [pool.submit(tidy, source, standard_headers) for source in sources_covering(cpp)]
    return all(result.result() for result in results)


def reformat(files: list[Path]) -> bool:
    python = written_in("python", files)
    return (
        passes([CLANG_FORMAT, "-i"], written_in("c++", files))
        and passes([RUFF, "check", "--select=I", "--fix"], python)
        and passes([RUFF, "format"], python)
    )


def main(action: str, *names: str) -> int:
    paths = [Path(os.path.relpath(name, CHECKOUT)) for name in names]
    os.chdir(CHECKOUT)
    files = git_files("ls-files", "--others", "--exclude-standard")
    files += git_files("ls-files") if paths or action == "check" else git_files("diff", "--name-only", "HEAD")
    if missing := [path for path in paths if not path.exists()]:
        sys.exit(f"{missing[0]} does not exist")
    files = sorted({file for file in files if not paths or any(file.is_relative_to(path) for path in paths)})
    return 0 if (check if action == "check" else reformat)(files) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
