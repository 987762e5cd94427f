"""Fills CACHE/<release>/{include,lib}. A folder is whole or absent, whatever interrupts it."""

import fcntl
import shutil
import sys
from pathlib import Path

from . import index, wheels
from .pins import Pins, Release, Wheel

FOLDERS = {"headers": "include", "cccl": "include/cccl", "libraries": "lib"}
STAMP = ".wheels"  # in each folder: the wheels that it came from


def fetch(pins: Pins, release: Release, cache: Path, *, libraries: bool) -> None:
    home = cache / str(release)
    parts = {part: pins.wheels(release, part) for part in (FOLDERS if libraries else ["headers"])}
    if not _stale(parts, home):
        return
    work = cache / ".work" / str(release)
    work.parent.mkdir(parents=True, exist_ok=True)
    with (work.parent / f"{release}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stale := _stale(parts, home):  # unless another run got there first
            sys.stderr.write(f"fetching CUDA {release}: {', '.join(stale)}\n")
            shutil.rmtree(work, ignore_errors=True)  # what a killed run left
            try:
                _replace(stale, home, work)
            finally:
                shutil.rmtree(work, ignore_errors=True)


def _stamp(sources: list[Wheel]) -> bytes:
    return "".join(f"{each.package} {each.version} {each.sha256}\n" for each in sources).encode()


def _stale(parts: dict[str, list[Wheel]], home: Path) -> dict[str, list[Wheel]]:
    def current(part: str) -> bool:
        try:
            return (home / FOLDERS[part] / STAMP).read_bytes() == _stamp(parts[part])
        except FileNotFoundError:
            return False

    # CCCL lies inside the headers' folder, and goes when that is replaced.
    return {
        part: sources
        for part, sources in parts.items()
        if sources and not (current(part) and (part != "cccl" or current("headers")))
    }


def _replace(parts: dict[str, list[Wheel]], home: Path, work: Path) -> None:
    requirements = {
        wheel.package: f"=={wheel.version} --hash=sha256:{wheel.sha256}"
        for sources in parts.values()
        for wheel in sources
    }
    files = index.download(requirements, work / "wheels")
    for part, sources in parts.items():
        pattern = wheels.LIBRARY if part == "libraries" else wheels.HEADER
        wheels.unpack([files[wheel.package] for wheel in sources], pattern, work / part)
        wheels.link_libraries(work / part)
        (work / part / STAMP).write_bytes(_stamp(sources))
    home.mkdir(exist_ok=True)
    for part in parts:
        folder = home / FOLDERS[part]
        if folder.exists():
            folder.rename(work / f"old-{part}")
        (work / part).rename(folder)
