// Compiles a kernel with the real NVRTC, and says which tree and which library did it.
#include <cstdio>
#include <cubind/nvrtc.hpp>

int compile() {
  namespace nvrtc = cubind::nvrtc;
  auto program = nvrtc::try_create_program("extern \"C\" __global__ void answer() {}");
  if (!program) {
    std::printf("ctk%d: %s\n", CUBIND_TOOLKIT_MAJOR, program.error().what());
    return 1;
  }
  nvrtc::compile_program(*program);
  const bool compiled = nvrtc::get_ptx(*program).find(".entry answer") != std::string::npos;
  std::printf("ctk%d compiled with NVRTC %d\n", CUBIND_TOOLKIT_MAJOR, nvrtc::version().major);
  return compiled ? 0 : 1;
}
