"""Takes verified headers and libraries out of a wheel."""

import hashlib
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import download
from .errors import ToolkitError
from .index import Link
from .pins import Wheel

Headers = dict[str, bytes]  # by path under the include folder

HEADER = re.compile(r"nvidia/(?:[^/]+/){1,2}?include/(?!.*(?:\.py|/)$)(.+)")
# The `.alt` builds of NVRTC do not match.
LIBRARY = re.compile(r"nvidia/.*/lib(?:64)?/(lib[\w-]+\.so(?:\.\d+)*|libcudart_static\.a)")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError)


def pin(package: str, link: Link) -> Wheel:
    """Reads the whole wheel, so that the digest of its headers is tied to its own hash."""
    with _whole(f"{package} {link.version}", link.url, link.sha256) as (archive, sha256):
        return Wheel(package, link.version, sha256, _digest(_headers(archive, package)))


def read_headers(wheel: Wheel, url: str) -> Headers:
    """Some wheels are 90 MB for one header, so this asks for only the bytes that it needs."""
    with (
        suppress(download.NoRangesError, OSError, *DAMAGE),
        zipfile.ZipFile(download.RemoteFile(url)) as archive,
    ):
        headers = _headers(archive, wheel.package)
        if _digest(headers) == wheel.headers_sha256:
            return headers
    name = f"{wheel.package} {wheel.version}"
    with _whole(name, url, wheel.sha256) as (archive, _):
        headers = _headers(archive, wheel.package)
    _verify(f"the headers of {name}", _digest(headers), wheel.headers_sha256)
    return headers


def extract_libraries(wheel: Wheel, url: str, folder: Path) -> None:
    with _whole(f"{wheel.package} {wheel.version}", url, wheel.sha256) as (archive, _):
        for member in archive.namelist():
            if match := LIBRARY.fullmatch(member):
                with archive.open(member) as source, (folder / match[1]).open("wb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)


@contextmanager
def _whole(name: str, url: str, expected: str | None) -> Iterator[tuple[zipfile.ZipFile, str]]:
    with tempfile.TemporaryFile() as file:
        download.copy(url, file)
        digest = hashlib.sha256()
        while block := file.read(1 << 20):
            digest.update(block)
        if expected:
            _verify(name, digest.hexdigest(), expected)
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive, digest.hexdigest()
        except DAMAGE as error:
            raise ToolkitError(f"{name} is not a readable wheel: {error}") from error


def _verify(what: str, found: str, expected: str) -> None:
    if found != expected:
        raise ToolkitError(
            f"the sha256 of {what} is {found}, not {expected}; nothing was unpacked. "
            "Check PIP_INDEX_URL, and that the pins were not edited"
        )


def _headers(archive: zipfile.ZipFile, package: str) -> Headers:
    headers = {}
    for member in archive.namelist():
        if match := HEADER.fullmatch(member):
            if {"", ".", ".."} & set(re.split(r"[/\\]", member)):
                raise ToolkitError(f"{package} holds {member!r}, which leaves its folder; refused")
            headers[match[1]] = archive.read(member)
    return headers


def _digest(headers: Headers) -> str:
    """The sha256 of what `sha256sum` prints for the headers, sorted by path."""
    lines = (f"{hashlib.sha256(headers[name]).hexdigest()}  {name}\n" for name in sorted(headers))
    return hashlib.sha256("".join(lines).encode()).hexdigest()
