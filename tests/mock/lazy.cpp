// A program that names no symbol of the driver. It prints the device's name, found before main.
#include <cstdio>
#include <cubind/driver/raw.hpp>

namespace {

char name[64];
const bool is_found = cubind::driver::raw::init(0) == CUDA_SUCCESS &&
                      cubind::driver::raw::device_get_name(name, sizeof name, 0) == CUDA_SUCCESS;

}  // namespace

int main() { return is_found && std::puts(name) >= 0 ? 0 : 1; }
