"""A scratch copy of the scripts, with a package index in a folder for pip to read."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


class Workspace(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()
        self.root = self.scratch / "a checkout"
        self.index = self.scratch / "index"
        self.pins = self.root / "specs/releases.json"
        self.cache = self.root / ".cache/toolkits"
        shutil.copytree(SOURCE / "scripts", self.root / "scripts")
        self.pins.parent.mkdir()
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PIP_", "CUBIND"))
        }
        self.environment |= {"PIP_INDEX_URL": self.index.as_uri(), "PIP_CONFIG_FILE": os.devnull}

    def publish(self, package, version, members, platform="manylinux2014_x86_64"):
        """Adds a wheel to the index, and returns its pin."""
        stem = f"{package.replace('-', '_')}-{version}"
        wheel = self.index / package / f"{stem}-py3-none-{platform}.whl"
        wheel.parent.mkdir(parents=True, exist_ok=True)
        metadata = {
            f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\n",
            f"{stem}.dist-info/METADATA": (
                f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n"
            ),
        }
        with zipfile.ZipFile(wheel, "w") as archive:
            for name, content in (members | metadata).items():
                archive.writestr(name, content)
        links = (f'<a href="{each.name}">{each.name}</a>' for each in wheel.parent.glob("*.whl"))
        (wheel.parent / "index.html").write_text("<!DOCTYPE html>" + "\n".join(links))
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        return {"package": package, "version": version, "sha256": digest}

    def write_pins(self, packages, releases, since="13.0"):
        """`packages` maps a name to what it provides, and `releases` a release to its pins."""
        document = {
            "format": 1,
            "packages": [
                {"name": name, "provides": provides, "since": since}
                for name, provides in packages.items()
            ],
            "releases": [{"release": name, "wheels": pins} for name, pins in releases.items()],
            "test_releases": [],
        }
        self.pins.write_text(json.dumps(document))

    def start(self, *command):
        return subprocess.Popen(
            command,
            cwd=self.root,
            env=self.environment,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def finish(self, process, status=0):
        output, errors = process.communicate(timeout=600)
        self.assertEqual(process.returncode, status, output + errors)
        return subprocess.CompletedProcess(process.args, status, output, errors)

    def call(self, *command, status=0):
        return self.finish(self.start(*command), status)

    def stand_in(self, name, script):
        """Puts a shell script first on PATH under the name of a command."""
        path = self.scratch / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.environment["PATH"] = f"{path.parent}:{os.environ['PATH']}"
        return path


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.name != ".wheels")
    return {str(each.relative_to(folder)): each.read_bytes() for each in files}
