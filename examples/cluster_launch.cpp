// Launches a cluster of 16 blocks, more than is portable, by each of the two routes.
#include <cstdio>
#include <cubind/driver.hpp>

namespace cu = cubind::driver;

namespace {

// Writes the number of blocks in its cluster.
constexpr const char* ptx = R"(
.version 7.8
.target sm_90
.address_size 64
.visible .entry count(.param .u64 out) {
  .reg .u64 %address;
  .reg .u32 %blocks;
  ld.param.u64 %address, [out];
  mov.u32 %blocks, %cluster_nctarank;
  st.u32 [%address], %blocks;
  ret;
}
)";

unsigned cluster_size(cu::function kernel, const cu::launch_config& config) {
  cu::array<unsigned> out(1, cu::stream());
  cu::launch(kernel, config, out);
  return out.to_host(cu::stream())[0];
}

}  // namespace

int main() try {
  if (!cu::try_init()) return std::puts("skipped: there is no GPU"), 77;
  if (!cu::device_get(0).cluster_launch()) return std::puts("skipped: it needs clusters"), 77;
  const auto context = cu::device_primary_ctx_retain(cu::device_get(0));
  cu::ctx_set_current(context);

  // On the kernel, for every launch from now on.
  const auto first = cu::module_load_data(ptx);
  const cu::function kernel = cu::module_get_function(first, "count");
  kernel.set_cluster_dimension(16);
  kernel.set_non_portable_cluster_size_allowed(true);
  const unsigned by_kernel = cluster_size(kernel, cu::launch_config(32, 64));

  // On one launch, of a copy that nothing was set on.
  const auto second = cu::module_load_data(ptx);
  const unsigned by_launch = cluster_size(
      cu::module_get_function(second, "count"),
      cu::launch_config(32, 64).cluster_dimension(16).non_portable_cluster_size_allowed(true));

  std::printf("blocks in a cluster: %u by the kernel, %u by the launch\n", by_kernel, by_launch);
  return by_kernel == 16 && by_launch == 16 ? 0 : 1;
} catch (const cubind::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
