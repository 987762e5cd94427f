"""Fills CACHE/<release>/{include,lib}. A folder is whole or absent, whatever interrupts it."""

import fcntl
import re
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import wheels
from .errors import ToolkitError
from .index import Index
from .pins import Pins, Release, Wheel

STAMP = ".wheels"  # in each folder: the wheels that it came from


def fetch(pins: Pins, index: Index, release: Release, cache: Path, *, libraries: bool) -> None:
    parts: list[tuple[str, str, Callable[[list[Wheel], Index, Path], None]]] = [
        ("headers", "include", _unpack_headers)
    ]
    if libraries:
        parts += [("cccl", "include/cccl", _unpack_headers), ("libraries", "lib", _unpack_libraries)]
    for providing, name, unpack in parts:
        sources = pins.wheels(release, providing)
        folder = cache / str(release) / name
        stamp = "".join(f"{w.package} {w.version} {w.sha256} {w.headers_sha256}\n" for w in sources)
        if not sources or _holds(folder, stamp):
            continue
        work = cache / ".work" / str(release)
        work.parent.mkdir(parents=True, exist_ok=True)
        with (work.parent / f"{release}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _holds(folder, stamp):  # another run got there first
                continue
            sys.stderr.write(f"fetching the {providing} of CUDA {release}\n")
            shutil.rmtree(work, ignore_errors=True)  # what a killed run left
            try:
                (work / "new").mkdir(parents=True)
                unpack(sources, index, work / "new")
                (work / "new" / STAMP).write_text(stamp)
                folder.parent.mkdir(exist_ok=True)
                if folder.exists():
                    folder.rename(work / "old")
                (work / "new").rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)


def _holds(folder: Path, stamp: str) -> bool:
    try:
        return (folder / STAMP).read_bytes() == stamp.encode()
    except FileNotFoundError:
        return False


def _unpack_headers(sources: list[Wheel], index: Index, folder: Path) -> None:
    with ThreadPoolExecutor() as pool:
        contents = pool.map(lambda wheel: wheels.read_headers(wheel, index.locate(wheel)), sources)
    for wheel, headers in zip(sources, contents, strict=True):
        for name, content in headers.items():
            # CCCL has a folder of its own from 13.0; earlier releases get the same layout.
            path = folder / name.removeprefix("cccl/")
            if path.exists() and path.read_bytes() != content:
                raise ToolkitError(f"{wheel.package} and another wheel disagree about {name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _unpack_libraries(sources: list[Wheel], index: Index, folder: Path) -> None:
    def extract(wheel: Wheel) -> None:
        wheels.extract_libraries(wheel, index.locate(wheel), folder)

    with ThreadPoolExecutor() as pool:
        list(pool.map(extract, sources))
    # A wheel cannot hold links, so each library comes under one of its two names.
    for library in sorted(folder.glob("*.so*")):
        other = library.name.partition(".so")[0] + ".so"
        if other == library.name:
            soname = re.search(re.escape(other.encode()) + rb"(\.\d+)+(?=\0)", library.read_bytes())
            other = soname[0].decode() if soname else other
        if not (folder / other).exists():
            (folder / other).symlink_to(library.name)
