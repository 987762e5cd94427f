// What reaches the library under CUDA 13 when a program uses the names and arguments of 12.
#include <gtest/gtest.h>

#include <cubind/driver.hpp>
#include <cubind/mock.hpp>
#include <vector>

CUBIND_BEGIN_QUIET
namespace {

namespace cu = cubind::driver;
namespace mock = cubind::mock;

struct Forwarding : testing::Test {
  void SetUp() override { mock::reset(); }
};

TEST_F(Forwarding, ADeviceBecomesALocation) {
  std::vector<std::pair<int, int>> seen;
  mock::replace(cu::raw::mem_advise, [&](CUdeviceptr, size_t, CUmem_advise, CUmemLocation at) {
    seen.emplace_back(at.type, at.id);
    return CUDA_SUCCESS;
  });
  mock::replace(cu::raw::mem_prefetch_async,
                [&](CUdeviceptr, size_t, CUmemLocation at, unsigned flags, CUstream) {
                  seen.emplace_back(at.type, at.id);
                  return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
                });
  cu::mem_advise({}, 8, cu::memory_advise::set_accessed_by, cu::device(3));
  cu::mem_prefetch_async({}, 8, cu::constants::device_cpu, {});
  cu::mem_prefetch_async_v2({}, 8, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 5}, 0, {});
  EXPECT_EQ(seen, (decltype(seen){{CU_MEM_LOCATION_TYPE_DEVICE, 3},
                                  {CU_MEM_LOCATION_TYPE_HOST, 0},
                                  {CU_MEM_LOCATION_TYPE_HOST_NUMA, 5}}));
}

TEST_F(Forwarding, AffinitiesGoIntoTheStruct) {
  std::vector<int> counts;
  CUexecAffinityParam affinities[2] = {};
  mock::replace(cu::raw::ctx_create, [&](CUcontext*, CUctxCreateParams* parameters, unsigned flags,
                                         CUdevice device) {
    counts.push_back(parameters != nullptr ? parameters->numExecAffinityParams : -1);
    EXPECT_TRUE(parameters == nullptr || parameters->execAffinityParams == affinities);
    EXPECT_EQ(flags, unsigned{CU_CTX_SCHED_YIELD});
    EXPECT_EQ(device, 4);
    return CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY;
  });
  const auto flags = cu::ctx_flags::sched_yield;
  EXPECT_FALSE(cu::try_ctx_create_v3(affinities, flags, cu::device(4)));
  EXPECT_THROW(cu::ctx_create_v3({}, flags, cu::device(4)), cubind::error);
  CUcontext context = nullptr;
  EXPECT_EQ(cu::raw::ctx_create_v3(&context, affinities, 1, CU_CTX_SCHED_YIELD, 4),
            CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
  EXPECT_EQ(counts, (std::vector{2, -1, 1}));
}

TEST_F(Forwarding, CaptureInformationLosesOnlyItsEdges) {
  const CUgraphNode nodes[3] = {};
  const CUgraphEdgeData edges[3] = {};
  mock::replace(cu::raw::stream_get_capture_info,
                [&](CUstream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph*,
                    const CUgraphNode** dependencies, const CUgraphEdgeData** data, size_t* count) {
                  *status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
                  *id = 42;
                  *dependencies = nodes;
                  if (data != nullptr) *data = edges;
                  *count = 3;
                  return CUDA_SUCCESS;
                });
  const auto [status, id, graph, dependencies] = cu::stream_get_capture_info_v2({});
  EXPECT_EQ(status, cu::stream_capture_status::active);
  EXPECT_EQ(id, 42U);
  EXPECT_EQ(dependencies.size(), 3U);
  EXPECT_EQ(cu::try_stream_get_capture_info_v2({})->id, 42U);
}

TEST_F(Forwarding, AvailabilityIsThatOfTheReplacement) {
  EXPECT_TRUE(cu::raw::device_get_uuid_v2.available());
  mock::remove(cu::raw::device_get_uuid);
  EXPECT_FALSE(cu::raw::device_get_uuid_v2.available());
}

}  // namespace
CUBIND_END_QUIET
