"""The stages of a trampoline under real compilers, and what the generator makes of its spec."""

import json
import shutil
import subprocess

from commands import SOURCE, TOOLKITS, Scratch, cubind

INCLUDES = ("runtime/core/include", "runtime/kit/include", "generated/ctk13/include")
QUIET = "-Wno-deprecated-declarations"
USES = """#include <cubind/driver.hpp>
namespace cu = cubind::driver;
void checked() { cu::mem_advise_v2({}, 8, {}, CUmemLocation{}); }
void tried() { (void)cu::try_device_get_uuid_v2(cu::device(0)); }
void raw(float* time) { cu::raw::event_elapsed_time_v2(time, nullptr, nullptr); }
void written() { (void)cu::ctx_create_v3({}, {}, cu::device(0)); }
void alias() { (void)cu::graph_instantiate_with_flags({}); }
"""
ADVICE = ("use mem_advise", "use try_device_get_uuid", "use raw::event_elapsed", "use ctx_create")


class Stages(Scratch):
    def diagnostics(self, compiler, release, *flags):
        command = [compiler, "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", *flags]
        command += [f"-I{SOURCE / folder}" for folder in INCLUDES]
        command += ["-isystem", TOOLKITS / release / "include", "-S", "-o", self.folder / "out.s"]
        command.append(self.write("uses.cpp", USES))
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        lines = [
            line for line in ran.stderr.splitlines() if ": warning:" in line or "error:" in line
        ]
        return ran.returncode, lines

    def expect(self, kind, status, found):
        self.assertEqual(found[0], status, found)
        # No more than these, so the many names that the file does not use are silent.
        self.assertEqual(len(found[1]), len(ADVICE), found)
        for advice in ADVICE:
            self.assertTrue(any(kind in line and advice in line for line in found[1]), found)

    def test_each_stage(self):
        for compiler in ("g++", "clang++"):
            with self.subTest(compiler):
                self.expect("deprecated", 0, self.diagnostics(compiler, "13.0"))
                self.assertEqual(self.diagnostics(compiler, "13.2", QUIET), (0, []))
                self.expect("warning", 0, self.diagnostics(compiler, "13.3", QUIET, "-O1"))
                self.expect("was removed in CUDA 13.5", 1, self.diagnostics(compiler, "13.5"))


class Spec(Scratch):
    def setUp(self):
        super().setUp()
        for folder in ("specs", "templates"):
            shutil.copytree(SOURCE / folder, self.folder / folder)
        self.spec = json.loads((SOURCE / "specs/trampolines/nvrtc.json").read_text())
        self.entry = self.spec["trampolines"][0]

    def generate(self, status, **changes):
        self.entry.update(changes)
        self.write("specs/trampolines/nvrtc.json", json.dumps(self.spec))
        options = "--library", "nvrtc", "--strict", "--out", self.folder / "out"
        return cubind("generate", *options, status=status, data=self.folder).stderr

    def test_a_removal_cannot_come_sooner(self):
        self.assertIn("`get_nvvm forwards in 13.4` is published", self.generate(2, removed="13.4"))

    def test_a_stage_may_start_in_a_release_to_come(self):
        header = self.folder / "out/ctk13/include/cubind/nvrtc/trampolines.hpp"
        self.generate(0, removed="13.90")
        self.assertIn("#if CUDA_VERSION >= 13900\nCUBIND_STAGE_REMOVED", header.read_text())
        self.generate(0, removed="20.0")
        self.assertNotIn("CUBIND_STAGE_REMOVED", header.read_text())

    def test_mistakes_are_named(self):
        forward = self.entry["forward"]
        for extra, status, message in (
            ({"nvrtcTypo": "nvrtcVersion"}, 1, "nvrtcTypo was never published"),
            ({"nvrtcOld": "nvrtcAbsent"}, 1, "nvrtcAbsent is not in this major"),
            ({"a b": "nvrtcVersion"}, 2, "expected the old function's C name"),
        ):
            self.assertIn(message, self.generate(status, forward=forward | extra))
        self.assertIn("must start after", self.generate(2, forward=forward, notice="12.0"))
        self.assertIn('"notice"', self.generate(2, notise="13.3"))
