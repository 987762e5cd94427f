// Kernels as PTX, so that these tests need nothing but a driver.
#pragma once

namespace kernels {

/// `store(unsigned* out, unsigned value)`, `fetch(unsigned* out, texture)`, and a global `answer`.
inline constexpr char ptx[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .global .u32 answer = 42;
.visible .entry store(.param .u64 out, .param .u32 value) {
  .reg .u64 address;
  .reg .u32 word;
  ld.param.u64 address, [out];
  ld.param.u32 word, [value];
  st.u32 [address], word;
  ret;
}
.visible .entry fetch(.param .u64 out, .param .u64 texture) {
  .reg .u64 address, object;
  .reg .u32 r, g, b, a, index;
  ld.param.u64 address, [out];
  ld.param.u64 object, [texture];
  mov.u32 index, 2;
  tex.1d.v4.u32.s32 {r, g, b, a}, [object, {index}];
  st.u32 [address], r;
  ret;
}
)";

}  // namespace kernels
