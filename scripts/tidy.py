"""Runs clang-tidy for scripts/lint, on each target's sources as one translation unit.

Most of clang-tidy's time goes to the libraries that a file includes, so one unit for a target
costs little more than one of its files. A file that no unit reaches is linted on its own.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# The build's own compiler reports warnings, and joining sources would add false ones.
QUIET = ["-w", "-fno-caret-diagnostics", "-ferror-limit=0"]
INCLUDED = re.compile(r"^\.+ (.+)\n", re.MULTILINE)  # a line that -H prints


@dataclass
class Unit:
    name: str
    flags: list[str]
    sources: list[Path]


def flags_of(command: str) -> list[str]:
    """The options that change what the code means. Others may be the build's compiler's alone."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-isystem", "-idirafter", "-include"):
            flags.append(word + next(words))
        elif re.match(r"-[DUI]|-std=|-fno-exceptions|-fno-rtti|-pthread", word):
            flags.append(word)
    # CMake names no standard where the compiler's default will do, and Clang's is older.
    return flags if any(flag.startswith("-std=") for flag in flags) else [*flags, "-std=c++17"]


def read_targets(build: Path) -> list[Unit]:
    targets: dict[tuple[str, ...], Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = [Path(entry["file"])]
        if sources[0].parent.name == "Unity":
            sources = list(map(Path, re.findall(r'#include "(.+)"', sources[0].read_text())))
        folder = re.search(r"CMakeFiles/([^/]+)\.dir/", entry["command"])
        name, flags = folder[1] if folder else entry["file"], flags_of(entry["command"])
        unit = targets.setdefault((name, *flags), Unit(name, flags, []))
        unit.sources += [source.resolve() for source in sources]
    return list(targets.values())


def borrowed_flags(file: Path, targets: list[Unit]) -> list[str]:
    """For a file in no target: its nearest target's flags, then every other include path."""

    def nearness(target: Unit) -> int:
        return max(len(Path(os.path.commonpath([file, each])).parts) for each in target.sources)

    nearest, *others = sorted(targets, key=nearness, reverse=True)
    paths = [flag for each in others for flag in each.flags if flag.startswith(("-I", "-isystem"))]
    beside = [folder / "include" for folder in file.parents if folder.is_relative_to(Path.cwd())]
    paths += [f"-I{folder}" for folder in beside if folder.is_dir()]
    return list(dict.fromkeys(nearest.flags + paths))


def joined(sources: list[Path]) -> str:
    return "".join(f'#include "{source}"\n' for source in sources)


def without_clashes(unit: Unit) -> list[Unit]:
    """Splits off the sources whose private names clash with an earlier source's."""
    if len(unit.sources) == 1:
        return [unit]
    command = ["clang++", "-fsyntax-only", *QUIET, *unit.flags, "-xc++", "-"]
    result = subprocess.run(
        command, input=joined(unit.sources), capture_output=True, text=True, check=False
    )
    if result.returncode == 0:
        return [unit]
    blamed = set(re.findall(r"^(.+?):\d+:\d+: (?:fatal )?error", result.stderr, re.MULTILINE))
    first = [each for each in unit.sources if str(each) not in blamed or each == unit.sources[0]]
    if first == unit.sources:  # the error is in a header, or is no clash at all
        first = first[: len(first) // 2]
    second = [each for each in unit.sources if each not in first]
    halves = (Unit(unit.name, unit.flags, sources) for sources in (first, second))
    return [part for half in halves for part in without_clashes(half)]


def tidy(unit: Unit, clang_tidy: list[str]) -> tuple[bool, set[Path]]:
    """Prints the findings. Returns whether there were none, and the files that were read."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as file:
        file.write(joined(unit.sources))
        file.flush()
        command = [*clang_tidy, file.name, "--", "-H", *QUIET, *unit.flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.stdout.write(f"In {unit.name}:\n{result.stdout or INCLUDED.sub('', result.stderr)}")
    return result.returncode == 0, {Path(p).resolve() for p in INCLUDED.findall(result.stderr)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", default="clang-tidy", metavar="COMMAND")
    parser.add_argument("files", nargs="+", type=Path, help="under the current folder")
    arguments = parser.parse_args()
    root = Path.cwd()
    files = {file.resolve() for file in arguments.files}
    # Every source is included by its unit, so the filter for headers decides what is reported.
    tops = sorted({str(root / file.relative_to(root).parts[0]) for file in files})
    reported = "|".join(re.sub(r"[][\\.^$|?*+(){}]", r"\\\g<0>", top) for top in tops)
    clang_tidy = [arguments.clang_tidy, "--quiet", f"--config-file={root / '.clang-tidy'}"]
    clang_tidy.append(f"--header-filter=^({reported})(/|$)")

    targets = read_targets(root / "build")
    units, waiting = [], set(files)
    for target in sorted(targets, key=lambda each: len(each.sources), reverse=True):
        if sources := [source for source in target.sources if source in waiting]:
            units.append(Unit(target.name, target.flags, sources))
            waiting -= set(sources)

    clean, count = True, 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:

        def run(batch: list[Unit]) -> None:
            nonlocal clean, count
            for passed, reached in pool.map(lambda unit: tidy(unit, clang_tidy), batch):
                clean, count = clean and passed, count + 1
                waiting.difference_update(reached)

        def alone(file: Path) -> Unit:
            name = f"{file.relative_to(root)}, with its nearest target's flags"
            return Unit(name, borrowed_flags(file, targets), [file])

        run([part for parts in pool.map(without_clashes, units) for part in parts])
        run([alone(file) for file in sorted(waiting) if file.suffix == ".cpp"])
        run([alone(file) for file in sorted(waiting)])
    print(f"clang-tidy read {len(files)} files in {count} units")
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
