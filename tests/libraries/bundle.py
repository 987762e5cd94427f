"""Generates a bundle in a scratch folder, and builds a program on it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(__file__).resolve().parent / "data"
TOOLKITS = ROOT / ".cache/toolkits"
STRICT = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]


def five_keys(library, header, prefix, status, success, file):
    return {
        "library": library,
        "headers": [header],
        "prefix": prefix,
        "status": {"type": status, "success": success},
        "shared_library": {"linux": [file]},
    }


class BundleTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()
        self.out = self.scratch / "out"
        self.environment = dict(os.environ)

    def write(self, name, content):
        """Takes bytes, text, or data to be written as JSON."""
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def command(self, *words, exits=0):
        """Returns all that it printed."""
        ran = subprocess.run(
            [str(word) for word in words],
            cwd=self.scratch,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self.assertEqual(ran.returncode, exits, ran.stdout[:3000])
        return ran.stdout

    def generate(self, toolkit, *options, exits=0):
        common = ["--toolkit", toolkit, "--bundle", "--out", self.out]
        return self.command(os.environ["CUBIND"], "generate", *common, *options, exits=exits)

    def tree(self):
        (tree,) = self.out.glob("ctk*")
        return tree

    def signature(self, library, c_name):
        """The newest C++ signature of a function, as the tree's own reference gives it."""
        pages = (self.tree() / "docs" / library).glob("*.md")
        rows = [row for page in pages for row in page.read_text().splitlines()]
        found = [row.split("`")[3] for row in rows if row.startswith(f"| `{c_name}` | `")]
        return found[-1] if found else None

    def compile(self, toolkit, libraries, source, *options):
        """Compiles a source in one unit with the bindings, which costs least."""
        folders = [self.tree() / "src", self.out / "runtime/kit/src"]
        units = [
            f'#include "{file}"\n'
            for library in libraries
            for folder in folders
            for file in sorted((folder / library).glob("*.cpp"))
            if not file.stem.endswith("_per_thread")
        ]
        unit = self.write("unit.cpp", "".join(units) + source)
        includes = [self.tree() / "include", *self.out.glob("runtime/*/include")]
        self.command(
            "clang++",
            *STRICT,
            *[f"-I{folder}" for folder in includes],
            f"-isystem{toolkit / 'include'}",
            f"-isystem{self.scratch}",
            unit,
            *options,
        )

    def check_syntax(self, toolkit, libraries, source=""):
        headers = "".join(f"#include <cubind/{library}.hpp>\n" for library in libraries)
        self.compile(toolkit, libraries, headers + source, "-fsyntax-only")

    def build(self, toolkit, libraries, source, *options):
        program = self.scratch / "program"
        linked = [os.environ["CUBIND_CORE"], "-ldl", "-o", program]
        self.compile(toolkit, libraries, source, *options, *linked)
        return program
