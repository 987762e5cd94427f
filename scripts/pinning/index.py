"""Finds and downloads wheels through pip, so its index, proxy and login settings all apply."""

import re
import subprocess
import sys
from pathlib import Path

from .errors import ToolkitError
from .pins import Release

# The same wheels on every machine, so that the same headers give the same IR.
PLATFORMS = ["manylinux1", "manylinux2010", "manylinux2014"]
PLATFORMS += [f"manylinux_2_{glibc}" for glibc in range(17, 45)]
# Final versions only: a release candidate's declarations may still change.
FINAL_VERSION = re.compile(r"(\d+\.\d+)(?:\.\d+)*")


def releases(package: str) -> set[Release]:
    """The releases of which the index has a Linux wheel."""
    listing = _pip(f"list the versions of {package}", "index", "versions", package)
    versions = re.search(r"^Available versions: (.*)$", listing, re.MULTILINE)
    if not versions:
        raise ToolkitError(f"pip listed no versions of {package}:\n{listing}")
    finals = map(FINAL_VERSION.fullmatch, versions[1].split(", "))
    return {Release.parse(final[1]) for final in finals if final}


def download(requirements: dict[str, str], folder: Path) -> dict[str, Path]:
    """Takes what follows each package's name in a requirements file; returns each one's wheel."""
    folder.mkdir(parents=True, exist_ok=True)
    listing = folder / "requirements.txt"
    listing.write_text("".join(f"{name}{wanted}\n" for name, wanted in requirements.items()))
    options = ["--no-deps", "--no-cache-dir", "--quiet", f"--dest={folder}"]
    _pip("download the wheels", "download", *options, f"--requirement={listing}")
    return {re.sub(r"[_.]", "-", f.name.split("-")[0].lower()): f for f in folder.glob("*.whl")}


def _pip(purpose: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "pip", *arguments, "--disable-pip-version-check", "--no-input"]
    command += ["--only-binary=:all:", *(f"--platform={name}_x86_64" for name in PLATFORMS)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ToolkitError(
            f"pip could not {purpose}. Check that pip is installed and reaches its index "
            f"(PIP_INDEX_URL). It said:\n{result.stderr.rstrip()}"
        )
    return result.stdout
