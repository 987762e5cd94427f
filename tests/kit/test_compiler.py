"""What must not compile does not, and says why; our headers stand beside CCCL's."""

import os
import subprocess
import unittest
from pathlib import Path

root = Path(__file__).resolve().parents[2]
toolkit = f"{root}/.cache/toolkits/13.0/include"
command = [os.environ["CXX"], "-std=c++17", "-fsyntax-only", "-xc++", "-"]
command += [f"-I{root}/{x}/include" for x in ("runtime/core", "runtime/kit", "generated/ctk13")]
command += ["-isystem", toolkit, "-isystem", f"{toolkit}/cccl"]

OURS = "#include <cubind/driver.hpp>\n#include <cubind/runtime.hpp>\n#include <cubind/nvrtc.hpp>\n"
CCCL = "#include <cuda/stream_ref>\n#include <thrust/device_ptr.h>\n"
ADAPTER = """
template <> struct cubind::stream_adapter<cuda::stream_ref> {
  static CUstream cuda_stream(cuda::stream_ref stream) { return stream.get(); }
};
void wait(cuda::stream_ref stream) {
  cubind::driver::array<int> values(1, stream);
  cubind::runtime::stream_synchronize(stream);
}
"""
REFUSED = {
    "a[0] = 1;": "bulk construction or fill(); or host_view(), for pinned or managed memory; or a",
    "cu::launch(f, {1, 1}, std::string());": "each must be trivially copyable",
    "float host[2]{}; cu::launch(f, {1, 1}, host);": "a C array is neither",
    "cu::launch(f, {1, 1}, &a);": "pass it without &",
    "auto m = cu::mem_alloc(4); cu::launch(f, {1, 1}, &m);": "pass it without &",
    "cu::array<float> swapped(2.5F, 4, {});": "deleted",
    "cu::array<std::string> strings;": "elements are copied as bytes",
    "cu::array<const int>().fill(1, {});": "const elements is read-only",
    "a.copy_from(cu::array<int>(), {});": "the same element type",
    "struct { CUstream cuda_stream; } s{}; cu::stream_synchronize(s);": "rename the member",
    "rt::launch(kernel, {1, 1});": "the number of arguments",
    "rt::launch(kernel, {1, 1}, a);": "does not convert to the kernel's parameter",
}


def diagnose(source):
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False)


class Compiler(unittest.TestCase):
    def test_accepts_our_headers_before_and_after_cccls(self):
        for source in (OURS + CCCL + ADAPTER, CCCL + OURS + ADAPTER):
            accepted = diagnose(source)
            self.assertEqual(accepted.returncode, 0, accepted.stderr)

    def test_refuses_each_mistake_with_its_cure(self):
        source = OURS + "namespace cu = cubind::driver; namespace rt = cubind::runtime;"
        source += "void kernel(int*);"
        for index, statement in enumerate(REFUSED):
            source += f"\nvoid case{index}(cu::array<float>& a, cu::function f) {{ {statement} }}"
        errors = [line for line in diagnose(source).stderr.splitlines() if "error" in line]
        for statement, message in REFUSED.items():
            self.assertTrue(any(message in line for line in errors), f"{statement}: {errors}")
