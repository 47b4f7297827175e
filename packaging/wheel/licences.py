"""Adds the licences of what an unpacked wheel bundles: licences.py TOOLS_FOLDER WHEEL_FOLDER."""
from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# These leave no file of their own in a wheel.
COMPILED_IN = ("cli11", "fmt", "libarchive", "libstdcxx", "nlohmann_json", "utfcpp", "valgrind", "xxhash")
# The files that come from Debian, by the start of their names.
DEBIAN_PACKAGES = {"libcsv": "libcsv-dev", "libmd4c": "libmd4c-dev", "DejaVu": "fonts-dejavu-core",
                   "MaterialIcons": "fonts-material-design-icons-iconfont"}
# For conda's packages that keep their terms elsewhere. A Path is in the environment, and a name is another package.
TEXT_ELSEWHERE: dict[str, Path | str] = {
    "libfreetype6": "freetype",
    "libgcc": Path("share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION"),
    "libstdcxx": Path("share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION"),
    "utfcpp": Path("include/utf8.h"),
    "valgrind": Path("include/valgrind/memcheck.h"),  # Its headers have other terms than the program.
}


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    origin: str
    # A file or a folder.
    licence: Path


def plain_name(file: str) -> str:
    """Without the version, and the hash that auditwheel adds: libdw-1a2b3c4d.194.so gives libdw."""
    return re.sub(r"(-[0-9a-f]{8}|-\d+)+$", "", file.split(".")[0])


def conda_components(environment: Path) -> dict[str, Component]:
    """By the package's name, and by the plain name of each of its libraries."""
    records = {record["name"]: record
               for record in (json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json"))}
    packages, libraries = {}, {}
    for name, record in records.items():
        holder = TEXT_ELSEWHERE.get(name, name)
        licence = (environment / holder if isinstance(holder, Path)
                   else Path(records[holder]["link"]["source"], "info/licenses"))
        packages[name] = Component(name, record["version"], "conda-forge", licence)
        for file in record["files"]:
            if re.fullmatch(r"lib/[^/]+\.so\.[\d.]+", file):
                libraries[plain_name(Path(file).name)] = packages[name]
    return {**packages, **libraries}


def debian_component(package: str) -> Component:
    name, version = subprocess.check_output(["dpkg-query", "-Wf", "${source:Package} ${Version}", package]).split()
    return Component(name.decode(), version.decode(), "Debian", Path("/usr/share/doc", package, "copyright"))


def source_component(sources: Path, package: str) -> Component:
    folder, = sources.glob(f"{package}-*/debian")
    return Component(package, folder.parent.name.partition("-")[2], "Debian", folder / "copyright")


def bundled(tools: Path, wheel: Path) -> set[Component]:
    known = conda_components(tools / "conda")
    known["fmt"] = source_component(tools / "sources", "fmtlib")
    known["libQCustomPlotQt6"] = source_component(tools / "sources", "qcustomplot")
    found = {known[name] for name in COMPILED_IN}
    for file in (*wheel.rglob("lib*.so*"), *wheel.rglob("*.ttf")):
        if file.parent.name == "tensorsleuth":
            continue
        name = "qt6-main" if "plugins" in file.relative_to(wheel).parts else plain_name(file.name)
        package = next((package for start, package in DEBIAN_PACKAGES.items() if name.startswith(start)), None)
        if not package and name not in known:
            sys.exit(f"{file.name} is in the wheel, but its licence is not known")
        found.add(debian_component(package) if package else known[name])
    return found


def main(tools: str, wheel: str) -> None:
    metadata, = Path(wheel).glob("*.dist-info")
    folder = metadata / "licenses/bundled"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).resolve().parents[2] / "LICENSE", folder.parent)
    lines = ["This wheel bundles the following. The source of each is in the named distribution.", ""]
    for component in sorted(bundled(Path(tools), Path(wheel)), key=lambda component: component.name):
        if component.licence.is_dir():
            shutil.copytree(component.licence, folder / component.name)
        elif component.licence.exists():
            (folder / component.name).mkdir()
            shutil.copy(component.licence, folder / component.name)
        else:
            sys.exit(f"the licence of {component.name} is not at {component.licence}; delete {tools} and build again")
        lines.append(f"{component.name} {component.version} ({component.origin})")
    (folder / "README").write_text("\n".join(lines) + "\n")
    # Debian's copyright files refer to these.
    for name in ("Apache-2.0", "LGPL-2", "LGPL-2.1"):
        shutil.copy(Path("/usr/share/common-licenses", name), folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
