"""Takes the headers and the libraries out of wheels."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from .errors import ToolkitError

# CCCL has a folder of its own from 13.0. Dropping it gives every release one layout.
HEADER = re.compile(r"nvidia/(?:[^/]+/){1,2}?include/(?:cccl/)?(?!.*(?:\.py|/)$)(.+)")
# The `.alt` builds of NVRTC do not match.
LIBRARY = re.compile(r"nvidia/.*/lib(?:64)?/(lib[\w-]+\.so(?:\.\d+)*|libcudart_static\.a)")


def unpack(wheels: list[Path], wanted: re.Pattern[str], folder: Path) -> None:
    """Writes each member that matches to the path under `folder` that the pattern captures."""
    checksums: dict[str, int] = {}
    for wheel in wheels:
        try:
            with zipfile.ZipFile(wheel) as archive:
                for name, member in _members(archive, wanted):
                    if checksums.setdefault(name, member.CRC) != member.CRC:
                        raise ToolkitError(f"{wheel.name} and another wheel disagree about {name}")
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as source, (folder / name).open("wb") as target:
                        shutil.copyfileobj(source, target, 1 << 20)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
            raise ToolkitError(f"{wheel.name} cannot be unpacked: {error}") from error


def link_libraries(folder: Path) -> None:
    """A wheel cannot hold links, so each library comes under only one of its two names."""
    for library in sorted(folder.glob("*.so*")):
        other = library.name.partition(".so")[0] + ".so"
        if other == library.name:
            soname = re.search(re.escape(other.encode()) + rb"(\.\d+)+(?=\0)", library.read_bytes())
            other = soname[0].decode() if soname else other
        if not (folder / other).exists():
            (folder / other).symlink_to(library.name)


def _members(
    archive: zipfile.ZipFile, wanted: re.Pattern[str]
) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    found = False
    for member in archive.infolist():
        if match := wanted.fullmatch(member.filename):
            if {"", ".", ".."} & set(re.split(r"[/\\]", match[1])):
                raise ValueError(f"{member.filename!r} would leave its folder")
            found = True
            yield match[1], member
    if not found:
        raise ValueError(f"its layout is new; nothing in it matches {wanted.pattern}")
