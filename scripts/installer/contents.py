"""List what an installation consists of. The build runs this: contents.py DEPS OUTPUT BUILT_FILE...

Each line is a file or a whole folder, as a path from the program's folder. What the build does not have at that path,
DEPS has. `install.py` and src/base/installation.cpp read the list.
"""

import re
import subprocess
import sys
from pathlib import Path

FOLDERS_AND_DATA = ["runtime", "share/zoneinfo", "ssl/cacert.pem"]
LIBRARY_NAME = re.compile(rb"lib[\w+.-]+\.so[.\d]*(?=\0)")


def libraries_of(built: list[Path], folder: Path) -> set[str]:
    """Our files spell out each library that they link or load on first need. The loader knows what those need."""
    named = {name.decode() for path in built for name in LIBRARY_NAME.findall(path.read_bytes())}
    direct = {name for name in named if (folder / name).exists()}
    report = subprocess.check_output(["ldd", *(folder / name for name in direct)], text=True)
    return direct | {name for name in re.findall(r"^\t(\S+) =>", report, re.MULTILINE) if (folder / name).exists()}


def main(deps: Path, output: Path, *built: Path) -> None:
    ours = [path for path in built if not (deps / "bin" / path.name).exists()]
    places = {*FOLDERS_AND_DATA, str(output)} | {str(path) for path in built if not path.is_relative_to("runtime")}
    places |= {f"lib/{name}" for name in libraries_of(ours, deps / "lib")}
    output.write_text("".join(f"{place}\n" for place in sorted(places)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
