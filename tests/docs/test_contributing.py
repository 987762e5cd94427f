"""The role that CONTRIBUTING.md adds compiles, and the build names whatever it leaves out."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Under another name, since a reader may have added the role to this checkout.
GUIDE = (
    (ROOT / "CONTRIBUTING.md").read_text().replace("by_value", "shown").replace("ByValue", "Shown")
)
ROLE, TEST = re.findall(r"^```cpp\n(.*?)^```", GUIDE, re.S | re.M)
(SNIPPET,) = re.findall(r"^```json\n(.*?)^```", GUIDE, re.S | re.M)
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(roles LANGUAGES CXX)
include("{ROOT}/cmake/roles.cmake")
add_library(plan STATIC "{ROOT}/generator/plan/steps.cpp")
cubind_list_roles(plan)
"""


class AddingARole(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        roles = self.scratch / "plan/wrappers/roles"
        shutil.copytree(ROOT / "generator/plan/wrappers/roles", roles)
        (roles / "shown.hpp").write_text(ROLE)
        (self.scratch / "CMakeLists.txt").write_text(PROJECT)
        (self.scratch / "templates").mkdir()

    def configure(self, snippet):
        text = (ROOT / "templates/roles.json").read_text()
        added = text.replace('"roles": {', '"roles": {' + (snippet and snippet + ","), 1)
        (self.scratch / "templates/roles.json").write_text(added)
        command = ["cmake", "-S", self.scratch, "-B", self.scratch / "build"]
        return subprocess.run(command, capture_output=True, text=True)

    def compile(self, code):
        """As roles_test.cpp is compiled, with the scratch folder's roles."""
        database = Path(os.environ["CUBIND_BUILD"], "compile_commands.json").read_text()
        entry = next(e for e in json.loads(database) if "/plan_test.dir/" in e["command"])
        compiler, *words = shlex.split(entry["command"].split(" -o ")[0])
        first = [f"-I{self.scratch}", f"-I{self.scratch}/build/include", f"-I{ROOT}/tests/plan"]
        command = [compiler, *first, *words, "-fsyntax-only", "-xc++", "-"]
        return subprocess.run(command, input=code, capture_output=True, text=True)

    def test_the_role_and_its_test_compile(self):
        configured = self.configure(SNIPPET)
        self.assertEqual(configured.returncode, 0, configured.stderr)
        tests = (ROOT / "tests/plan/roles_test.cpp").read_text()
        listed = "cubind::plan::Role role = cubind::plan::roles::Shown{};"
        compiled = self.compile(tests.replace("\nTEST(", f"\n{TEST}\nTEST(", 1) + listed)
        self.assertEqual(compiled.returncode, 0, compiled.stderr)

    def test_the_compiler_names_a_member_that_is_left_out(self):
        self.configure(SNIPPET)
        code = (ROOT / "generator/plan/wrappers/role.cpp").read_text()
        for member in ("word", "options", "read", "key", "flow", "fit"):
            with self.subTest(member):
                lacking = re.sub(rf"\b{member}\b", "another", ROLE)
                (self.scratch / "plan/wrappers/roles/shown.hpp").write_text(lacking)
                said = self.compile(code).stderr
                self.assertIn("roles::Shown", said)
                self.assertRegex(said, rf"(R::|role\.){member}\b.* (is|would be) invalid")

    def test_the_word_is_the_name_of_the_file(self):
        (self.scratch / "plan/wrappers/roles/shown.hpp").write_text(ROLE.replace('"shown"', '"x"'))
        self.assertRegex(self.configure(SNIPPET).stderr, r"name\s+the\s+file\s+after")

    def test_a_snippet_or_a_text_that_is_left_out_stops_the_build(self):
        for lacking in ("shown", "parameter", "argument"):
            with self.subTest(lacking):
                configured = self.configure(SNIPPET.replace(f'"{lacking}"', '"finish"'))
                self.assertNotEqual(configured.returncode, 0)
                self.assertRegex(configured.stderr, rf"{lacking}'\s+not\s+found")
