"""A folder with a small library of one's own, in which to run cubind."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = """#ifdef __cplusplus
extern "C" {{
#endif
typedef enum {{ AB_SUCCESS, AB_FAILURE }} abStatus;
abStatus abInit(void);
{}
#ifdef __cplusplus
}}
#endif
"""
SPEC = {
    "library": "ab",
    "headers": ["ab.h"],
    "prefix": "ab",
    "status": {"type": "abStatus", "success": "AB_SUCCESS"},
    "shared_library": {"linux": ["libab.so"]},
}
OWN = ("--toolkit", "toolkit", "--spec", "ab.json", "--library", "ab")


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("toolkit/include/cuda.h", "#define CUDA_VERSION 14000\n")
        self.library("")

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def library(self, declarations, **keys):
        self.write("ab.h", HEADER.format(declarations))
        self.write("ab.json", json.dumps(SPEC | keys, indent=1))

    def tree(self, name="."):
        """Every file's bytes, and None for every folder."""
        top = self.folder / name
        return {
            str(path.relative_to(top)): path.read_bytes() if path.is_file() else None
            for path in top.rglob("*")
        }

    def cubind(self, *arguments, exits=0, before=(), stdout=subprocess.PIPE):
        """All that it printed."""
        command = [*before, os.environ["CUBIND"], *arguments]
        ran = subprocess.run(command, cwd=self.folder, stdout=stdout, stderr=subprocess.PIPE)
        printed = ((ran.stdout or b"") + ran.stderr).decode(errors="replace")
        self.assertEqual(ran.returncode, exits, printed[:2000])
        return printed

    def generate(self, *options, exits=0):
        return self.cubind("generate", *OWN, "--out", "out", *options, exits=exits)
