// Prints every property of a kernel, and when each is settled.
#include <cstdio>
#include <cubind/driver.hpp>

namespace cu = cubind::driver;

namespace {

constexpr const char* ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry idle() .maxntid 128, 1, 1 { ret; }
)";

const char* when(cubind::fixed_at fixed) {
  if (fixed == cubind::fixed_at::compile_time) return "compile time";
  return fixed == cubind::fixed_at::run_time ? "run time" : "run time, unless compiled in";
}

}  // namespace

int main() try {
  if (!cu::try_init()) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  const auto context = cu::device_primary_ctx_retain(cu::device_get(0));
  cu::ctx_set_current(context);
  const auto code = cu::module_load_data_ex(ptx, cu::jit_options().optimization_level(4));
  const cu::function kernel = cu::module_get_function(code, "idle");
  kernel.set_preferred_shared_memory_carveout(50);

  for (const auto& property : cubind::properties<cu::function>()) {
    const auto value = property.try_text(kernel);
    std::printf("%-38s %-30s %s\n", property.name, when(property.fixed),
                value ? value->c_str() : value.error().what());
  }
  return kernel.max_threads_per_block() == 128 && kernel.preferred_shared_memory_carveout() == 50
             ? 0
             : 1;
} catch (const cubind::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
