"""Reads a URL, whole or a range at a time, and retries what may pass."""

import base64
import io
import re
import shutil
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from typing import IO, Any, TypeVar

from .errors import ToolkitError

Result = TypeVar("Result")

PAUSES = (0.0, 1.0, 4.0)  # seconds before each retry
READ_AHEAD = 512 * 1024  # a wheel's headers lie together, so few requests read them all


class NotFoundError(ToolkitError):
    """The server says that there is nothing at the URL."""


class NoRangesError(ToolkitError):
    """The server sends only whole files."""


def get(url: str, read: Callable[[Any], Result], headers: dict[str, str] | None = None) -> Result:
    """Returns read(response). A user and password in the URL are sent, and never printed."""
    parts = urllib.parse.urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    url = parts._replace(netloc=host).geturl()
    if parts.scheme not in ("http", "https", "file"):
        raise ToolkitError(f"{url} is not an http, https or file URL; check PIP_INDEX_URL")
    request = urllib.request.Request(url, headers=headers or {})
    if login:
        token = base64.b64encode(urllib.parse.unquote_to_bytes(login)).decode()
        request.add_unredirected_header("Authorization", f"Basic {token}")

    pauses = iter(() if parts.scheme == "file" else PAUSES)
    while True:
        try:
            with urllib.request.urlopen(request, timeout=120) as response:
                return read(response)
        except (OSError, HTTPException) as error:
            status = error.code if isinstance(error, urllib.error.HTTPError) else None
            if status == 404 or isinstance(getattr(error, "reason", None), FileNotFoundError):
                raise NotFoundError(f"{url} does not exist; check PIP_INDEX_URL") from error
            if status in (416, 501):
                raise NoRangesError(f"cannot read {url}: {error}") from error
            lasting = status is not None and status < 500 and status != 429
            if lasting or (pause := next(pauses, None)) is None:
                raise ToolkitError(
                    f"cannot read {url}: {error}; check the network and PIP_INDEX_URL"
                ) from error
            time.sleep(pause)


def copy(url: str, target: IO[bytes]) -> None:
    def read(response: Any) -> None:
        target.seek(0)
        target.truncate()
        shutil.copyfileobj(response, target, 1 << 20)
        # Reading in pieces does not report a connection that closed early.
        if missing := int(response.headers.get("Content-Length", target.tell())) - target.tell():
            raise IncompleteRead(b"", missing)

    get(url, read)
    target.seek(0)


class RemoteFile(io.RawIOBase):
    """A seekable file whose bytes come from range requests."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._position = 0
        self._blocks: dict[int, bytes] = {}
        _, self._size = self._request(0, 0)

    def _request(self, first: int, last: int) -> tuple[bytes, int]:
        def read(response: Any) -> tuple[bytes, int]:
            sent = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            if not sent or int(sent[1]) != first:
                raise NoRangesError("the server ignores ranges")
            return response.read(), int(sent[2])

        return get(self._url, read, {"Range": f"bytes={first}-{last}"})

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = (0, self._position, self._size)[whence] + offset
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        end = self._size if size < 0 else min(self._size, self._position + size)
        result = bytearray()
        while self._position < end:
            offset = self._position % READ_AHEAD
            first = self._position - offset
            if first not in self._blocks:
                last = min(first + READ_AHEAD, self._size) - 1
                self._blocks[first], _ = self._request(first, last)
            piece = self._blocks[first][offset : end - first]
            if not piece:
                raise NoRangesError("the server sent a short range")
            result += piece
            self._position += len(piece)
        return bytes(result)
