// The suite's surroundings on a real driver: a second process that shares memory.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "suite.hpp"

namespace {

int ends[2];
pid_t child = 0;
CUipcMemHandle shared;

[[noreturn]] void share_until_closed() {
  close(ends[0]);
  CUcontext context = nullptr;
  CUdeviceptr address = 0;
  if (raw::init(0) != CUDA_SUCCESS) _exit(77);
  const bool is_sent = create_context(&context) == CUDA_SUCCESS &&
                       raw::mem_alloc(&address, 4096) == CUDA_SUCCESS &&
                       raw::ipc_get_mem_handle(&shared, address) == CUDA_SUCCESS &&
                       write(ends[1], &shared, sizeof shared) == sizeof shared;
  _exit(is_sent && read(ends[1], &shared, 1) == 0 ? 0 : 1);
}

}  // namespace

void prepare() {
  // A process cannot use the driver if it was forked after cuInit.
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  if ((child = fork()) == 0) share_until_closed();
  close(ends[1]);
  if (read(ends[0], &shared, sizeof shared) == sizeof shared) return;
  int status = 0;
  waitpid(child, &status, 0);
  ASSERT_EQ(WEXITSTATUS(status), 77) << "the second process could not share memory";
  std::puts("skipped: there is no GPU");
  std::exit(77);
}

CUipcMemHandle foreign_memory() { return shared; }

void finish() {
  close(ends[0]);
  waitpid(child, nullptr, 0);
}
