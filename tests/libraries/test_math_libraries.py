"""Five-key specs for the math libraries of an installed toolkit, which no pinned wheel holds."""

import os
import unittest
from pathlib import Path

from bundle import BundleTest, five_keys

TOOLKIT = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
LIBRARIES = {
    "cublas": ("cublas_v2.h", "cublas", "cublasStatus_t", "CUBLAS_STATUS_SUCCESS"),
    "cufft": ("cufft.h", "cufft", "cufftResult", "CUFFT_SUCCESS"),
    "curand": ("curand.h", "curand", "curandStatus_t", "CURAND_STATUS_SUCCESS"),
    "cusolver": ("cusolverDn.h", "cusolverDn", "cusolverStatus_t", "CUSOLVER_STATUS_SUCCESS"),
    "cusparse": ("cusparse.h", "cusparse", "cusparseStatus_t", "CUSPARSE_STATUS_SUCCESS"),
}
# What needs no GPU, against the version macros and against the C functions called directly.
PROGRAM = """
#include <cassert>
#include <cstring>
int main() {
  using namespace cubind;
  assert(cublas::get_property(MAJOR_VERSION) == CUBLAS_VER_MAJOR);
  assert(cufft::get_version() == CUFFT_VERSION);
  assert(cusolver::cusolver_get_property(MAJOR_VERSION) == CUSOLVER_VER_MAJOR);
  static_assert(std::is_same_v<decltype(cublas::create()), cublas::unique_handle>);
  static_assert(std::is_same_v<decltype(cusolver::create_params()), cusolver::unique_params>);

  float ours[8];
  const auto generator = curand::create_generator_host(curand::rng_type::pseudo_philox4_32_10);
  curand::set_pseudo_random_generator_seed(generator, 42);
  curand::generate_uniform(generator, ours, 8);
  float theirs[8];
  curandGenerator_t direct = nullptr;
  curandCreateGeneratorHost(&direct, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandSetPseudoRandomGeneratorSeed(direct, 42);
  curandGenerateUniform(direct, theirs, 8);
  assert(std::memcmp(ours, theirs, sizeof ours) == 0 && ours[0] != ours[1]);
  const auto refused = curand::try_set_quasi_random_generator_dimensions(generator, 2);
  assert(!refused && refused.error().is(curand::status::type_error));

  const auto vector = cusparse::create_const_dn_vec(8, ours, CUDA_R_32F);
  const void* values = nullptr;
  cusparse::raw::const_dn_vec_get_values(vector.get().native(), &values);
  assert(values == ours);
}
"""


@unittest.skipUnless(
    all((TOOLKIT / f"lib64/lib{name}.so").exists() for name in LIBRARIES),
    "no toolkit with its math libraries is installed",
)
class MathLibraries(BundleTest):
    def test_five_keys_give_bindings_that_run(self):
        options = ["--library", ",".join(LIBRARIES)]
        for name, keys in LIBRARIES.items():
            spec = five_keys(name, *keys, f"lib{name}.so")
            options += ["--spec", self.write(f"{name}.json", spec)]
        self.generate(TOOLKIT, *options)
        self.assertIn("int* n, int* inembed", self.signature("cufft", "cufftGetSizeMany"))

        headers = "".join(f"#include <cubind/{name}.hpp>\n" for name in LIBRARIES)
        folder = TOOLKIT / "lib64"
        program = self.build(TOOLKIT, LIBRARIES, headers + PROGRAM, f"-L{folder}", "-lcurand")
        self.environment["LD_LIBRARY_PATH"] = str(folder)
        self.command(program)
