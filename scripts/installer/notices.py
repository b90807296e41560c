"""The notices of what an installation bundles, from the conda packages' own licence files.

Those files stay in the installer's cache, which may be emptied, so scripts/setup keeps them: notices.py DEPS
"""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

type Package = dict[str, Any]

# Each lets us pass on a binary along with its notice. Read a new one before adding it.
PERMISSIVE = {
    *("0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "ISC", "MIT", "OpenSSL", "X11", "Zlib"),
    *("bzip2-1.0.6", "curl"),
}
PUBLIC_DOMAIN = {"blessing", "LicenseRef-Public-Domain"}
# These also ask for the source. docs/install.md says what follows from that.
GCC_RUNTIME = "GPL-3.0-only WITH GCC-exception-3.1"
COPYLEFT = {"LGPL-2.1-only", "LGPL-2.1-or-later", "GPL-2.0-or-later", GCC_RUNTIME}

PREAMBLE = """\
rowpipe is under the Apache License 2.0: see LICENSE. It comes with the works below, as conda-forge builds them, each
under its own licence. The only change to them is that the path of the folder they were installed in is overwritten.
A recipe names the exact source of its work, and holds the patches and the scripts that build it.
"""


def packages_in(deps: Path) -> list[Package]:
    return [json.loads(path.read_text()) for path in sorted(deps.glob("conda-meta/*.json"))]


def kept_folder(deps: Path, package: Package) -> Path:
    return deps / "licences" / "{name}-{version}-{build}".format_map(package)


def keep_licences(deps: Path) -> None:
    for package in packages_in(deps):
        cached = Path(package.get("extracted_package_dir") or package["link"]["source"], "info")
        kept = kept_folder(deps, package)
        if (cached / "licenses").is_dir():
            shutil.copytree(cached / "licenses", kept / "texts", dirs_exist_ok=True, copy_function=shutil.copyfile)
        if cached.is_dir():
            kept.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(cached / "about.json", kept / "about.json")


def bundled(deps: Path, places: list[str], sources: Path) -> list[Package]:
    """Those that own an installed file, or a header that we include and whose code may thus be in ours."""
    code = "".join(path.read_text() for path in sources.rglob("*.[ch]*") if path.is_file())
    used = {f"include/{name}" for name in re.findall(r"^#include <(.+)>", code, re.MULTILINE)}
    used |= {*places, *(f"bin/{Path(place).name}" for place in places)}
    return [
        package
        for package in packages_in(deps)
        if any(name in used or name.rpartition("/")[0] in used for name in package["files"])
    ]


def licence_texts(deps: Path, package: Package) -> list[str]:
    licence = package["license"]
    if unread := set(re.split(" AND | OR ", licence)) - PERMISSIVE - PUBLIC_DOMAIN - COPYLEFT:
        sys.exit(f"{package['name']} is under {', '.join(unread)}: see whether it may be bundled, then edit {__file__}")
    paths = sorted(path for path in kept_folder(deps, package).glob("texts/**/*") if path.is_file())
    if licence == GCC_RUNTIME:  # These packages hold the exception, but not the licence that it amends.
        paths += [deps / name for name in package["files"] if name.startswith("share/licenses/")]
        paths.append(max(deps.glob("licences/ld_impl*/texts/COPYING3")))
    if not paths and licence not in PUBLIC_DOMAIN:
        sys.exit(f"{package['name']} has no licence file")
    return [path.read_text(errors="replace").strip("\n") for path in paths]


def describe(deps: Path, package: Package) -> str:
    path = kept_folder(deps, package) / "about.json"
    if not path.exists():
        sys.exit(f"the licence of {package['name']} has left the installer's cache: delete .deps, and build again")
    about = json.loads(path.read_text())
    lines = ["{name} {version}: {license}".format_map(package), f"  home: {about.get('home', 'not given')}"]
    if (recipe := about.get("extra", {})).get("remote_url"):
        lines.append(f"  recipe: {recipe['remote_url']} at {recipe.get('sha')}")
    return "\n".join(lines)


def for_installation(deps: Path, places: list[str], sources: Path) -> str:
    by_texts: dict[tuple[str, ...], list[str]] = {}
    for package in bundled(deps, places, sources):
        description = describe(deps, package)
        by_texts.setdefault(tuple(licence_texts(deps, package)), []).append(description)
    rule = "=" * 80
    sections = ["\n\n".join(["\n".join([rule, *works, rule]), *texts]) for texts, works in by_texts.items()]
    return "\n\n".join([PREAMBLE, *sections]) + "\n"


if __name__ == "__main__":
    keep_licences(Path(sys.argv[1]))
