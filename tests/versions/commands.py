"""Runs the generator that CUBIND names, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TOOLKITS = SOURCE / ".cache/toolkits"


def cubind(*arguments, status=0, data=SOURCE):
    command = [os.environ["CUBIND"], *map(str, arguments)]
    environment = os.environ | {"CUBIND_DATA": str(data)}
    ran = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert ran.returncode == status, f"exit {ran.returncode}:\n{ran.stdout[:2000]}{ran.stderr}"
    return ran


def changes(*arguments):
    """The changes of a diff by name, worst first."""
    report = json.loads(cubind("diff", *arguments, "--format", "json").stdout)
    return {change["name"]: change for change in report["changes"]}


def verdict(change):
    return "silent" if change["silent"] else change["class"]


class Scratch(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
