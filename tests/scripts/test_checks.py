"""The checks of the test suite itself can fail."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(cubind LANGUAGES NONE)
enable_testing()
add_executable(cubind IMPORTED)
set_target_properties(cubind PROPERTIES IMPORTED_LOCATION /bin/true)
set(Python3_EXECUTABLE "{sys.executable}")
include("{ROOT}/cmake/testing/tests.cmake")
include("{ROOT}/cmake/testing/all_is_run.cmake")
add_subdirectory(suite)
cubind_require_all_is_run()
"""
TEST = "import unittest\nimport helper\nclass T(unittest.TestCase):\n  def test_it(self): {}\n"
SUITE = "cubind_python_test(one test_one.py)\n"


def run(*command):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, text=True, check=False, **merged)


class Checks(unittest.TestCase):
    def configure(self, changes):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.build = Path(scratch.name) / "build"
        files = {
            "CMakeLists.txt": PROJECT,
            "suite/CMakeLists.txt": SUITE,
            "suite/test_one.py": TEST.format("pass"),
            "suite/helper.py": "",
            "suite/data/input.txt": "",
        }
        for name, text in (files | changes).items():
            file = Path(scratch.name) / "tests" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return run("cmake", "-S", Path(scratch.name) / "tests", "-B", self.build)

    def run_as_ci(self, changes):
        configured = self.configure(changes)
        self.assertEqual(configured.returncode, 0, configured.stdout)
        report = self.build / "tests.xml"
        tested = run("ctest", "--test-dir", self.build, "--output-junit", report)
        return (
            tested if tested.returncode else run(sys.executable, ROOT / "scripts/skips.py", report)
        )

    def test_what_nothing_runs_stops_the_configuration(self):
        for name, text, message in [
            ("lost/test_two.py", TEST, "lost/test_two.py holds tests that nothing runs"),
            ("suite/more.cpp", "TEST_F(A, B) {}", "suite/more.cpp holds tests that nothing runs"),
            ("suite/spare.hpp", "", "suite/spare.hpp is used by no test"),
            ("lost/helper.py", "", "lost/helper.py is used by no test"),
            ("lost/data/input.txt", "", "lost/data/input.txt is in a folder that has no"),
            ("suite/CMakeLists.txt", "", "suite/CMakeLists.txt adds no test"),
        ]:
            with self.subTest(name):
                ran = self.configure({name: text})
                self.assertNotEqual(ran.returncode, 0)
                self.assertIn(message, ran.stdout)

    def test_only_a_missing_gpu_excuses_a_skip(self):
        for command, passes in [
            ("echo skipped: there is no GPU && exit 77", True),
            ("echo skipped: there is no nvcc && exit 77", False),
            ("echo skipped: there is no GPU with clusters && exit 77", False),
            ("echo '[  SKIPPED ] 1 test.'", False),
            ("echo skipped: there is no second GPU && echo '[  SKIPPED ] 1 test.'", True),
            ("echo skipped: there is no second GPU && echo '[  SKIPPED ] 2 tests.'", False),
            ("echo '  YOU HAVE 1 DISABLED TEST'", False),
        ]:
            with self.subTest(command):
                suite = f'{SUITE}cubind_command_test(two sh -c "{command}")'
                ran = self.run_as_ci({"suite/CMakeLists.txt": suite})
                self.assertEqual(ran.returncode == 0, passes, ran.stdout)

    def test_a_python_module_must_run_all_of_its_tests_and_have_some(self):
        for text in (TEST.format("self.skipTest('why')"), "import helper\n"):
            with self.subTest(text):
                self.assertNotEqual(self.run_as_ci({"suite/test_one.py": text}).returncode, 0)
