// Allocations, copies, memsets, pools and peers.
#include "suite.hpp"

namespace {

std::string text_at(const void* address, std::size_t size) {
  std::string text(size, '?');
  WORKS(cudaDeviceSynchronize());
  WORKS(cudaMemcpy(text.data(), address, size, cudaMemcpyDeviceToHost));
  return text;
}

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes found{};
  WORKS(cudaPointerGetAttributes(&found, address));
  return found;
}

/// 24 dots in device memory.
class Memory : public Runtime {
 protected:
  void SetUp() override {
    Runtime::SetUp();
    ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&dots), 24), cudaSuccess);
    WORKS(cudaMemset(dots, '.', 24));
  }
  void TearDown() override {
    WORKS(cudaFree(dots));
    Runtime::TearDown();
  }

  char* dots = nullptr;
};

TEST_F(Memory, OfTheDevice) {
  std::size_t total = 0;
  WORKS(cudaMemGetInfo(&size, &total));
  HOLDS(size > 0 && size < total);
  FAILS(MemoryAllocation, cudaMalloc(&address, total + 1));
  FAILS(InvalidValue, cudaMalloc(nullptr, 1));
  GIVES(address, nullptr, cudaMalloc(&address, 0));
  WORKS(cudaFree(nullptr));
  FAILS(InvalidValue, cudaFree(dots + 1));
  SAME(attributes_of(dots + 1).type, cudaMemoryTypeDevice);
  SAME(attributes_of(dots + 1).devicePointer, dots + 1);
  SAME(attributes_of(dots + 1).hostPointer, nullptr);
  SAME(attributes_of(this).type, cudaMemoryTypeUnregistered);
  GIVES(size, 1024, cudaMallocPitch(&address, &size, 513, 3));
  WORKS(cudaFree(address));
  cudaPitchedPtr volume{};
  GIVES(volume.ysize, 3, cudaMalloc3D(&volume, {5, 3, 2}));
  WORKS(cudaMemset(volume.ptr, 0, volume.pitch * 6));
  WORKS(cudaFree(volume.ptr));
}

TEST_F(Memory, OfTheHost) {
  void* mapped = nullptr;
  WORKS(cudaHostAlloc(&address, 8, cudaHostAllocPortable));
  WORKS(cudaHostGetFlags(&flags, address));
  HOLDS((flags & cudaHostAllocPortable) != 0);
  GIVES(mapped, address, cudaHostGetDevicePointer(&mapped, address, 0));
  FAILS(InvalidValue, cudaFree(address));
  WORKS(cudaFreeHost(address));
  WORKS(cudaMallocHost(&address, 8));
  SAME(attributes_of(address).type, cudaMemoryTypeHost);
  WORKS(cudaFreeHost(address));
  WORKS(cudaFreeHost(nullptr));
  FAILS(InvalidValue, cudaFreeHost(dots));
  alignas(4096) static char page[4096];
  WORKS(cudaHostRegister(page, sizeof page, 0));
  FAILS(HostMemoryAlreadyRegistered, cudaHostRegister(page, sizeof page, 0));
  WORKS(cudaHostUnregister(page));
  FAILS(HostMemoryNotRegistered, cudaHostUnregister(page));
}

TEST_F(Memory, ThatIsManaged) {
  constexpr std::size_t bytes = 2 << 20;
  [[maybe_unused]] constexpr cudaMemLocation gpu{cudaMemLocationTypeDevice, {0}};
  ASSERT_EQ(cudaMallocManaged(&address, bytes, cudaMemAttachGlobal), cudaSuccess);
  SAME(attributes_of(address).type, cudaMemoryTypeManaged);
  SAME(attributes_of(address).hostPointer, address);
#if CUDART_VERSION >= 13000
  WORKS(cudaMemAdvise(address, bytes, cudaMemAdviseSetPreferredLocation, gpu));
  WORKS(cudaMemPrefetchAsync(address, bytes, gpu, 0, stream));
#else
  WORKS(cudaMemAdvise(address, bytes, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  WORKS(cudaMemPrefetchAsync(address, bytes, cudaCpuDeviceId, stream));
  WORKS(cudaMemAdvise_v2(address, bytes, cudaMemAdviseSetPreferredLocation, gpu));
  WORKS(cudaMemPrefetchAsync_v2(address, bytes, gpu, 0, stream));
#endif
  WORKS(cudaStreamAttachMemAsync(stream, address, 0, cudaMemAttachGlobal));
  WORKS(cudaStreamSynchronize(stream));
  GIVES(
      value, 0,
      cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributePreferredLocation, address, bytes));
  void* place = &value;
  cudaMemRangeAttribute which = cudaMemRangeAttributeLastPrefetchLocation;
  GIVES(value, 0, cudaMemRangeGetAttributes(&place, &(size = 4), &which, 1, address, bytes));
  WORKS(cudaFree(address));
}

TEST_F(Memory, OfPools) {
  cudaMemPool_t usual = nullptr;
  cudaMemPool_t pool = nullptr;
  cudaMemPool_t current = nullptr;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  WORKS(cudaMemPoolCreate(&pool, &properties));
  WORKS(cudaDeviceGetDefaultMemPool(&usual, 0));
  WORKS(cudaDeviceSetMemPool(0, pool));
  GIVES(current, pool, cudaDeviceGetMemPool(&current, 0));
  void* other = nullptr;
  WORKS(cudaMallocAsync(&address, 1024, stream));
  WORKS(cudaMallocFromPoolAsync(&other, 512, usual, stream));
  GIVES(size, 1024, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));
  WORKS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  GIVES(size, 1024, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  WORKS(cudaFreeAsync(address, stream));
  WORKS(cudaFreeAsync(other, stream));
  WORKS(cudaStreamSynchronize(stream));
  WORKS(cudaMemPoolTrimTo(pool, 0));
  GIVES(size, 0, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));
  WORKS(cudaMemPoolDestroy(pool));
  GIVES(current, usual, cudaDeviceGetMemPool(&current, 0));
}

TEST_F(Memory, IsNotOpenedByItsOwnProcess) {
  cudaIpcMemHandle_t handle{};
  FAILS(InvalidValue, cudaIpcGetMemHandle(&handle, this));
  WORKS(cudaIpcGetMemHandle(&handle, dots));
  FAILS(DeviceUninitialized,
        cudaIpcOpenMemHandle(&address, handle, cudaIpcMemLazyEnablePeerAccess));
  FAILS(InvalidValue, cudaIpcCloseMemHandle(dots));
}

TEST_F(Memory, IsCopiedByKind) {
  char back[8] = {};
  WORKS(cudaMemcpy(dots, "abc", 3, cudaMemcpyHostToDevice));
  WORKS(cudaMemcpy(dots + 3, dots, 1, cudaMemcpyDeviceToDevice));
  WORKS(cudaMemcpyAsync(dots + 4, "d", 1, cudaMemcpyDefault, stream));
  WORKS(cudaMemcpyAsync(back, dots, 6, cudaMemcpyDeviceToHost, stream));
  WORKS(cudaStreamSynchronize(stream));
  WORKS(cudaMemcpy(back + 6, "e", 1, cudaMemcpyHostToHost));
  EXPECT_STREQ(back, "abcad.e");
  WORKS(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  FAILS(InvalidValue, cudaMemcpy(dots + 20, back, 5, cudaMemcpyHostToDevice));
  FAILS(InvalidValue, cudaMemcpy(back, dots, 1, cudaMemcpyHostToDevice));
  FAILS(InvalidMemcpyDirection, cudaMemcpy(dots, back, 1, static_cast<cudaMemcpyKind>(7)));
}

TEST_F(Memory, IsCopiedInBoxes) {
  char letters[] = "abcdefgh";
  WORKS(cudaMemcpy2D(dots, 3, letters, 4, 1, 2, cudaMemcpyHostToDevice));
  WORKS(cudaMemcpy2DAsync(dots + 1, 3, dots + 12, 1, 1, 2, cudaMemcpyDefault, stream));
  FAILS(InvalidPitchValue, cudaMemcpy2D(dots, 1, letters, 4, 2, 2, cudaMemcpyHostToDevice));
  FAILS(InvalidValue, cudaMemcpy2D(dots, 4, letters, 1, 2, 1, cudaMemcpyHostToDevice));
  cudaMemcpy3DParms box{nullptr,   {1, 0, 0},       {letters, 2, 2, 2}, nullptr,
                        {0, 0, 1}, {dots, 3, 3, 2}, {1, 2, 2},          cudaMemcpyHostToDevice};
  WORKS(cudaMemcpy3D(&box));
  box.dstPos = {2, 0, 2};
  WORKS(cudaMemcpy3DAsync(&box, stream));
  EXPECT_EQ(text_at(dots, 24), "a..e..b..d..f.bh.d..f..h");
  box.srcPtr.ptr = nullptr;
  FAILS(InvalidValue, cudaMemcpy3D(&box));
}

TEST_F(Memory, IsFilled) {
  WORKS(cudaMemsetAsync(dots, 0x100 + 'a', 1, stream));
  WORKS(cudaMemset2D(dots + 1, 4, 'b', 1, 2));
  WORKS(cudaMemset2DAsync(dots + 2, 4, 'c', 2, 1, stream));
  WORKS(cudaMemset3D({dots + 8, 2, 2, 2}, 'd', {1, 2, 2}));
  WORKS(cudaMemset3DAsync({dots + 16, 2, 2, 2}, 'e', {2, 1, 2}, stream));
  FAILS(InvalidValue, cudaMemset(dots, 0, 25));
  WORKS(cudaMemset(nullptr, 0, 0));
  EXPECT_EQ(text_at(dots, 24), "abcc.b..d.d.d.d.ee..ee..");
}

#if CUDART_VERSION >= 13000
#define AT_FAULT
#else
#define AT_FAULT &size,
#endif

TEST_F(Memory, IsCopiedInBatches) {
  char letters[] = "abcd";
  void* to[] = {dots, dots + 3};
  void* from[] = {letters, letters + 2};
  std::size_t sizes[] = {2, 1};
  std::size_t first = 0;
  cudaMemcpyAttributes how{};
  how.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  WORKS(cudaMemcpyBatchAsync(to, from, sizes, 2, &how, &first, 1, AT_FAULT stream));
  cudaMemcpy3DBatchOp rows{};
  rows.src.type = rows.dst.type = cudaMemcpyOperandTypePointer;
  rows.src.op.ptr = {dots, 3, 0, {}};
  rows.dst.op.ptr = {dots + 8, 0, 0, {}};
  rows.extent = {1, 2, 1};
  rows.srcAccessOrder = how.srcAccessOrder;
  WORKS(cudaMemcpy3DBatchAsync(1, &rows, AT_FAULT 0, stream));
  EXPECT_EQ(text_at(dots, 11), "ab.c....ac.");
}

TEST_F(Memory, IsCopiedBetweenDevices) {
  WORKS(cudaGetDeviceCount(&value));
  const int last = value - 1;
  WORKS(cudaSetDevice(last));
  WORKS(cudaMalloc(&address, 4));
  WORKS(cudaMemcpy(address, "abcd", 4, cudaMemcpyHostToDevice));
  WORKS(cudaDeviceSynchronize());
  WORKS(cudaSetDevice(0));
  WORKS(cudaMemcpyPeer(dots, 0, address, last, 2));
  WORKS(cudaMemcpyPeerAsync(dots + 2, 0, address, last, 1, stream));
  FAILS(InvalidDevice, cudaMemcpyPeer(dots, 0, address, 999, 1));
  cudaMemcpy3DPeerParms box{nullptr,  {1, 0, 0}, {address, 2, 2, 2}, last,
                            nullptr,  {0, 1, 0}, {dots, 4, 4, 3},    0,
                            {1, 2, 1}};
  WORKS(cudaMemcpy3DPeer(&box));
  box.dstPos.x = 2;
  WORKS(cudaMemcpy3DPeerAsync(&box, stream));
  EXPECT_EQ(text_at(dots, 12), "aba.b.b.d.d.");
  WORKS(cudaFree(address));
}

TEST_F(Runtime, PeersAreNamedByDevice) {
  GIVES(value, 0, cudaDeviceCanAccessPeer(&value, 0, 0));
  FAILS(InvalidDevice, cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
  FAILS(InvalidDevice, cudaDeviceEnablePeerAccess(999, 0));
  FAILS(PeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
  FAILS(InvalidDevice, cudaDeviceDisablePeerAccess(999));
  WORKS(cudaGetDeviceCount(&value));
  WORKS(cudaDeviceCanAccessPeer(&value, 0, value > 1 ? 1 : 0));
  if (value == 0) return;
  WORKS(cudaDeviceEnablePeerAccess(1, 0));
  FAILS(PeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(1, 0));
  WORKS(cudaDeviceDisablePeerAccess(1));
  FAILS(PeerAccessNotEnabled, cudaDeviceDisablePeerAccess(1));
}

}  // namespace
