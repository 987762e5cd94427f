"""`diff` and `show` on NVIDIA's releases, against figures that were measured on their headers."""

import functools
import json
import re
import subprocess

from commands import SOURCE, TOOLKITS, Scratch, changes, cubind, verdict


@functools.cache
def across_majors():
    return changes("12.9", "13.0", "--library", "driver,runtime,nvrtc")


def having(library, kind, aspect):
    return [
        change
        for change in across_majors().values()
        if (change["library"], change["kind"]) == (library, kind)
        and any((d["member"], d["aspect"]) == ("", aspect) for d in change["details"])
    ]


def detail(name, member, aspect):
    details = across_majors()[name]["details"]
    (found,) = (d for d in details if (d["member"], d["aspect"]) == (member, aspect))
    return int(found["old"]), int(found["new"])


class Diff(Scratch):
    def test_layouts(self):
        self.assertEqual(detail("cudaDeviceProp", "", "size"), (1032, 1008))
        self.assertEqual(detail("cudaDeviceProp", "multiProcessorCount", "offset"), (388, 384))
        self.assertEqual(detail("CUtensorMap", "", "alignment"), (64, 128))
        self.assertEqual([verdict(c) for c in having("runtime", "record", "size")], ["silent"] * 8)

    def test_the_compiler_agrees_on_every_size_and_offset(self):
        for side, release in (("old", "12.9"), ("new", "13.0")):
            lines = ["#include <cstddef>", "#include <cuda.h>", "#include <cuda_runtime_api.h>"]
            for name, change in across_majors().items():
                for d in change["details"]:
                    size = f"sizeof({name}::{d['member']})" if d["member"] else f"sizeof({name})"
                    fact = {"size": size, "offset": f"offsetof({name}, {d['member']})"}
                    fact |= {"alignment": f"alignof({name})", "value": name}
                    if d["aspect"] in fact:
                        lines.append(f"static_assert({fact[d['aspect']]} == {d[side]});")
            self.assertGreater(len(lines), 60)
            source = self.write("facts.cpp", "\n".join(lines))
            include = f"-I{TOOLKITS / release / 'include'}"
            subprocess.run(["g++", "-fsyntax-only", include, source], check=True)

    def test_functions(self):
        gone = [change["name"] for change in having("driver", "function", "removed")]
        self.assertEqual(len(gone), 15)
        self.assertTrue(all(re.search(r"_v\d$", name) for name in gone))
        retyped = [verdict(c) for c in having("driver", "function", "signature")]
        self.assertEqual(retyped, ["source-breaking"] * 13)
        self.assertEqual(len(having("runtime", "function", "removed")), 20)
        retyped = [verdict(c) for c in having("runtime", "function", "signature")]
        self.assertEqual(retyped, ["silent"] * 11 + ["binary-breaking"])
        gone = [change["name"] for change in having("nvrtc", "function", "removed")]
        self.assertEqual(gone, ["nvrtcGetNVVM", "nvrtcGetNVVMSize"])

    def test_no_false_alarm_inside_a_major(self):
        libraries = "--library", "driver,runtime,nvrtc,nvjitlink"
        cubind("diff", "12.0", "12.9", "--fail-on-breaking", *libraries)
        cubind("diff", "13.1", "13.5", "--fail-on-breaking", *libraries)

    def test_a_release_its_toolkit_and_its_ir_are_alike(self):
        only = "--library", "nvrtc"
        cubind("parse", "--toolkit", TOOLKITS / "13.0", "--out", self.folder, *only)
        expected = cubind("diff", "12.9", "13.0", *only).stdout
        self.assertIn("nvrtc function nvrtcGetNVVM: removed", expected)
        self.assertEqual(cubind("diff", TOOLKITS / "12.9", self.folder, *only).stdout, expected)
        self.assertIn("no changes", cubind("diff", "13.0", self.folder, *only).stdout)

    def gate(self, names, status):
        options = "--functions", self.write("used", names), "--library", "driver,runtime"
        return cubind("diff", "12.9", "13.0", "--fail-on-breaking", *options, status=status)

    def test_the_gate(self):
        self.gate("cuMemAlloc\ncuLaunchKernel\ncuDeviceGetAttribute\ncudaMalloc\n", 0)
        self.assertIn("cudaDeviceProp", self.gate("cudaChooseDevice\n", 1).stdout)
        self.assertIn("cuCtxCreate", self.gate("   U cuCtxCreate_v2\n   U malloc\n", 1).stdout)

    def test_a_list_that_would_check_too_little_is_refused(self):
        message = self.gate("cuInit\ncuMemAloc\n", 2).stderr
        self.assertRegex(message, r"used:2: cuMemAloc .* did you mean cuMemAlloc\?")
        self.assertIn("nothing would be compared", self.gate("", 2).stderr)

    def test_bad_sides(self):
        for side in ("12.7", "absent", ""):
            message = cubind("diff", side, "13.0", "--library", "nvrtc", status=2).stderr
            self.assertIn("12.6, 12.8", message)
        cubind("diff", "12.9", "13.0", "--format", "yaml", status=2)


class Show(Scratch):
    def show(self, name):
        ran = cubind("show", name, "--library", "runtime" if "cuda" in name else "driver")
        return re.sub(" +", " ", ran.stdout)

    def test_a_function_by_any_of_its_names(self):
        text = self.show("cuCtxCreate")
        self.assertIn("12.0 to 12.9 symbol cuCtxCreate_v2, ABI version 3020", text)
        self.assertRegex(text, r"13.0 to \S+ symbol cuCtxCreate_v4, ABI version 12050")
        self.assertIn("driver::unique_context driver::ctx_create(", text)
        for name in ("cuCtxCreate_v2", "cubind::driver::try_ctx_create", "cu::ctx_create"):
            self.assertEqual(self.show(name), text)

    def test_other_kinds(self):
        self.assertIn("12.0 to 12.9 int multiProcessorCount at 388", self.show("cudaDeviceProp"))
        self.assertIn("enum class driver::limit", self.show("CUlimit"))
        self.assertIn("CU_LIMIT_STACK_SIZE = 0, in CUlimit", self.show("limit::stack_size"))
        self.assertIn("use runtime::device_synchronize", self.show("cudaThreadSynchronize"))

    def test_an_unknown_name(self):
        ran = cubind("show", "nvrtcVerson", "--library", "nvrtc", status=2)
        self.assertIn("did you mean nvrtcVersion?", ran.stderr)


class Trampolines(Scratch):
    def test_every_dropped_variant_leads_to_the_same_signature(self):
        for library in ("driver", "runtime", "nvrtc"):
            types = {}
            for major in (12, 13):
                history = json.loads((SOURCE / f"specs/ir/ctk{major}/{library}.json").read_text())
                for f in history["functions"]:
                    types[major, f["name"]] = [p["type"] for p in f["parameters"]]
            spec = json.loads((SOURCE / f"specs/trampolines/{library}.json").read_text())
            covered = set()
            for entry in spec["trampolines"]:
                covered |= set(entry["forward"])
                for old, new in entry["forward"].items() if "deprecated" in entry else ():
                    self.assertEqual(types[12, old], entry.get("parameters", types[13, new]), old)
            gone = {change["name"] for change in having(library, "function", "removed")}
            self.assertLessEqual(gone - covered, {"cudaSetDoubleForDevice", "cudaSetDoubleForHost"})

    def test_the_migration_page_needs_no_toolkit(self):
        pages = []
        for options in ([], ["--toolkit", TOOLKITS / "13.2"]):
            out = self.folder / str(len(options))
            cubind("generate", "--library", "nvrtc", "--out", out, *options)
            pages.append((out / "ctk13/docs/migration.md").read_text())
        self.assertEqual(pages[0], pages[1])
        self.assertIn(
            "| `get_nvvm` | `nvrtcGetNVVM` | `get_ltoir` | 13.0 | 13.3 | 13.5 |", pages[0]
        )
        self.assertIn("| function nvrtcGetNVVM | removed |", pages[0])
