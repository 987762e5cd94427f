// Two functions that must compile to the same instructions.
#include <cubind/driver.hpp>

struct Queue {
  CUstream handle;
  CUstream cuda_stream() const { return handle; }
};

extern "C" void with_handle(CUstream stream) { cubind::driver::stream_synchronize(stream); }
extern "C" void with_protocol(Queue queue) { cubind::driver::stream_synchronize(queue); }
