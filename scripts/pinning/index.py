"""Lists a package's Linux wheels through the simple index API (PEP 503)."""

import os
import re
import threading
import urllib.parse
from dataclasses import dataclass
from html.parser import HTMLParser

from . import download
from .errors import ToolkitError
from .pins import Release, Wheel

# Final versions only: a release candidate's declarations may still change.
WHEEL_NAME = re.compile(r"[^-]+-(\d+(?:\.\d+)+)-.*linux.*x86_64\.whl")


@dataclass(frozen=True)
class Link:
    version: str
    url: str
    sha256: str | None
    yanked: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")))

    @property
    def release(self) -> Release:
        return Release(*self.numbers[:2])


class _Page(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self.links: list[Link] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag != "a" or not (target := attributes.get("href")):
            return
        url, fragment = urllib.parse.urldefrag(urllib.parse.urljoin(self._url, target))
        name = urllib.parse.unquote(urllib.parse.urlsplit(url).path.rpartition("/")[2])
        if match := WHEEL_NAME.fullmatch(name):
            algorithm, _, digest = fragment.partition("=")
            sha256 = digest if algorithm == "sha256" else None
            self.links.append(Link(match[1], url, sha256, "data-yanked" in attributes))


class Index:
    """The index that PIP_INDEX_URL names, or PyPI. Each page is read once."""

    def __init__(self) -> None:
        self._url = (os.environ.get("PIP_INDEX_URL") or "https://pypi.org/simple").rstrip("/")
        self._pages: dict[str, list[Link]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def links(self, package: str) -> list[Link]:
        with self._locks.setdefault(package, threading.Lock()):
            if package not in self._pages:
                url = f"{self._url}/{package}/" + ("index.html" * self._url.startswith("file:"))
                text = download.get(url, lambda response: response.read(), {"Accept": "text/html"})
                page = _Page(url)
                page.feed(text.decode(errors="replace"))
                self._pages[package] = page.links
            return self._pages[package]

    def newest(self, package: str) -> dict[Release, Link]:
        """The newest patch of each release that has not been withdrawn."""
        links = sorted(self.links(package), key=lambda link: (link.numbers, link.url))
        return {link.release: link for link in links if not link.yanked}

    def locate(self, wheel: Wheel) -> str:
        """The URL of a pinned wheel. A version may have several, so the hash chooses."""
        links = [link for link in self.links(wheel.package) if link.version == wheel.version]
        if not links:
            raise ToolkitError(
                f"the index has no Linux x86-64 wheel of {wheel.package} {wheel.version}; "
                "check PIP_INDEX_URL, or pin the release again"
            )
        return max(links, key=lambda link: (link.sha256 == wheel.sha256, link.url)).url
