#!/usr/bin/env python3
"""Fetches the CUDA releases that specs/releases.json pins, and pins new ones.

pip downloads the wheels, so PIP_INDEX_URL applies. Exit codes: 0 done, 2 bad input or download.
"""

import argparse
import hashlib
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pinning import cache, index
from pinning.errors import ToolkitError
from pinning.pins import Pins, Release, Wheel, load, save

ROOT = Path(__file__).resolve().parent.parent


def fetch(pins: Pins, arguments: argparse.Namespace) -> None:
    releases = [Release.parse(text) for text in arguments.releases]
    if arguments.libraries and not releases:
        raise ToolkitError(
            "--libraries takes hundreds of megabytes a release, so name the releases"
        )
    for release in releases:
        pins.wheels(release, "headers")  # refuse an unpinned one before any download

    def fetch_one(release: Release) -> None:
        cache.fetch(pins, release, arguments.cache, libraries=arguments.libraries)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch_one, releases or [*pins.releases, *pins.test_releases]))


def list_pinned(pins: Pins, arguments: argparse.Namespace) -> None:
    for release in sorted(pins.test_releases if arguments.test_only else pins.releases):
        print(release)


def list_unpinned(pins: Pins, _: argparse.Namespace) -> None:
    oldest = min(pins.releases, default=Release(0, 0))
    current = [each for each in pins.packages if each.until is None or each.until > oldest]
    with ThreadPoolExecutor(4) as pool:
        listings = pool.map(index.releases, [package.name for package in current])
    published = dict(zip(current, listings, strict=True))
    seen = {each for package in current for each in published[package] if package.covers(each)}
    for release in sorted(seen - pins.releases.keys() - pins.test_releases.keys()):
        if release < oldest:
            continue
        missing = [
            each.name for each in pins.packages_of(release) if release not in published[each]
        ]
        if missing:
            print(f"{release} is only partly published: no {', '.join(missing)}", file=sys.stderr)
        else:
            print(release)


def pin(pins: Pins, arguments: argparse.Namespace) -> None:
    release = Release.parse(arguments.release)
    names = [package.name for package in pins.packages_of(release)]
    if not names:
        raise ToolkitError(f'no entry of "packages" in {pins.path} covers {release}; add them')
    if arguments.test_only and release in pins.releases:
        raise ToolkitError(f"{release} is a supported release, so it cannot be test-only")
    pinned = []
    with tempfile.TemporaryDirectory() as folder:
        files = index.download(dict.fromkeys(names, f"=={release}.*"), Path(folder))
        for name in names:
            version = files[name].name.split("-")[1]
            if not index.FINAL_VERSION.fullmatch(version):
                raise ToolkitError(f"{name} has only the pre-release {version}; try again later")
            pinned.append(
                Wheel(name, version, hashlib.sha256(files[name].read_bytes()).hexdigest())
            )
    test_only = arguments.test_only or release in pins.test_releases
    (pins.test_releases if test_only else pins.releases)[release] = pinned
    save(pins)
    for wheel in pinned:
        print(wheel.package, wheel.version)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pins", type=Path, default=ROOT / "specs/releases.json", metavar="FILE")
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/toolkits", metavar="DIR")
    commands = parser.add_subparsers(required=True, dest="command")

    command = commands.add_parser("fetch", help="unpack headers into CACHE/RELEASE/include")
    command.add_argument("releases", nargs="*", metavar="RELEASE", help="default: all")
    command.add_argument("--libraries", action="store_true", help="add lib/ and include/cccl/")
    command.set_defaults(run=fetch)

    command = commands.add_parser("list", help="print the supported releases, oldest first")
    command.add_argument("--test-only", action="store_true", help="the test-only ones instead")
    command.set_defaults(run=list_pinned)

    command = commands.add_parser("unpinned", help="print the published releases that have no pin")
    command.set_defaults(run=list_unpinned)

    command = commands.add_parser("pin", help="pin the newest patch of a release")
    command.add_argument("release", metavar="RELEASE")
    command.add_argument("--test-only", action="store_true", help="keep it out of specs/ir")
    command.set_defaults(run=pin)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        arguments.run(load(arguments.pins), arguments)
    except (ToolkitError, OSError) as error:
        print(f"toolkits.py: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
