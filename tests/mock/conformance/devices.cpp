// What a device tells of itself, a context's settings, and the log in a file.
#include <unistd.h>

#include <cstdio>
#include <cubind/profiler/raw.hpp>
#include <string>

#include "../../../runtime/mock/src/h200.hpp"
#include "suite.hpp"

namespace {

int attribute_of_device(CUdevice_attribute attribute) {
  int found = 0;
  WORKS(device_get_attribute(&found, attribute, 0));
  return found;
}

// On a GPU, its output is the list of corrections to the table.
TEST_F(Driver, AttributesAreThoseOfAnH200) {
  namespace h200 = cubind_mock::h200;
  char name[64] = "";
  WORKS(device_get_name(name, sizeof name, 0));
  const bool is_mock = std::strstr(name, "mock") != nullptr;
  if (!is_mock && !std::strstr(name, " H100") && !std::strstr(name, " H200")) GTEST_SKIP() << name;
  int version = 0;
  WORKS(driver_get_version(&version));
  for (const h200::Row& row : h200::rows) {
    const CUresult status = raw::device_get_attribute(&value, row.attribute, 0);
    if (status != CUDA_SUCCESS && version < CUDA_VERSION) continue;
    const bool is_withheld = is_mock && row.feature != nullptr && value == 0;
    if (status == CUDA_SUCCESS && (value == row.value || is_withheld)) continue;
    const bool is_of_chip = row.scope == h200::Scope::chip;
    std::printf("%s: %s has %d (status %d), and the table %d%s\n", row.name, name, value, status,
                row.value, is_of_chip ? "" : "; it depends on the machine");
    HOLDS(!is_mock && (!is_of_chip || row.source == h200::Source::inferred));
  }
}

CUBIND_BEGIN_QUIET
TEST_F(Driver, TheOldQueriesAgreeWithTheAttributes) {
  int minor = 0;
  GIVES(value, attribute_of_device(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        device_compute_capability(&value, &minor, 0));
  SAME(minor, attribute_of_device(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  CUdevprop all{};
  GIVES(all.SIMDWidth, 32, device_get_properties(&all, 0));
  SAME(all.maxThreadsDim[2], 64);
  SAME(all.maxGridSize[1], 65535);
  SAME(all.sharedMemPerBlock, 49152);
  SAME(all.regsPerBlock, 65536);
  SAME(all.textureAlign, attribute_of_device(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT));
  FAILS(INVALID_DEVICE, device_get_properties(&all, 999));
  CUsharedconfig banks{};
  WORKS(ctx_set_shared_mem_config(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  GIVES(banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE, ctx_get_shared_mem_config(&banks));
}
CUBIND_END_QUIET

TEST_F(Driver, ADeviceIsFoundByItsPlaceOnTheBus) {
  char id[32] = "";
  unsigned bus = 0;
  WORKS(device_get_pci_bus_id(id, sizeof id, 0));
  SAME(std::sscanf(id, "%*x:%x:%*x.0", &bus), 1);
  SAME(bus, attribute_of_device(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
  GIVES(value, 0, device_get_by_pci_bus_id(&value, id));
  *std::strchr(id, '.') = '\0';
  GIVES(value, 0, device_get_by_pci_bus_id(&value, id));
  FAILS(INVALID_DEVICE, device_get_by_pci_bus_id(&value, "7fff:ff:1f.0"));
  HOLDS(raw::device_get_by_pci_bus_id(&value, "nowhere") != CUDA_SUCCESS);
  FAILS(INVALID_DEVICE, device_get_pci_bus_id(id, sizeof id, 999));
}

TEST_F(Driver, WhatElseADeviceTells) {
  char luid[8];
  FAILS(NOT_SUPPORTED, device_get_luid(luid, &flags, 0));
  WORKS(device_get_texture_1d_linear_max_width(&size, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0));
  HOLDS(size >= 1U << 27U);
  if (attribute_of_device(CU_DEVICE_ATTRIBUTE_MPS_ENABLED) == 0) {
    GIVES(value, 0, device_get_exec_affinity_support(&value, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 0));
  }
#if CUDA_VERSION >= 13000
  const CUatomicOperation addition = CU_ATOMIC_OPERATION_INTEGER_ADD;
  FAILS(INVALID_VALUE, device_get_host_atomic_capabilities(&flags, &addition, 0, 0));
  FAILS(INVALID_DEVICE, device_get_host_atomic_capabilities(&flags, &addition, 1, 999));
  if (attribute_of_device(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) == 0 &&
      attribute_of_device(CU_DEVICE_ATTRIBUTE_ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED) == 0) {
    GIVES(flags, 0, device_get_host_atomic_capabilities(&flags, &addition, 1, 0));
  }
#endif
}

TEST_F(Driver, APrimaryContextAlwaysMapsTheHost) {
  WORKS(device_primary_ctx_retain(&seen, 0));
  WORKS(ctx_push_current(seen));
  WORKS(ctx_get_flags(&flags));
  SAME(flags & CU_CTX_MAP_HOST, CU_CTX_MAP_HOST);
  WORKS(ctx_pop_current(&seen));
  WORKS(device_primary_ctx_release(0));
}

TEST_F(Driver, AContextTakesSettingsWithinReason) {
  WORKS(ctx_set_flags(CU_CTX_SCHED_YIELD));
  WORKS(ctx_get_flags(&flags));
  SAME(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
  HOLDS(raw::ctx_set_limit(CU_LIMIT_STACK_SIZE, std::size_t{1} << 40U) != CUDA_SUCCESS);
  GIVES(size, 1024, ctx_get_limit(&size, CU_LIMIT_STACK_SIZE));
  (void)raw::ctx_set_limit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 4096);
  WORKS(ctx_get_limit(&size, CU_LIMIT_MAX_L2_FETCH_GRANULARITY));
  HOLDS(size <= 128);
  if (attribute_of_device(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < 9) return;
  FAILS(UNSUPPORTED_LIMIT, ctx_set_limit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 4));
  WORKS(ctx_set_limit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 0));
  GIVES(size, 0, ctx_get_limit(&size, CU_LIMIT_PERSISTING_L2_CACHE_SIZE));
  WORKS(ctx_reset_persisting_l2_cache());
}

TEST_F(Driver, NoTimeElapsesBetweenContexts) {
  CUevent events[2] = {};
  for (CUevent& event : events) {
    if (&event != events) SAME(create_context(&seen), CUDA_SUCCESS);
    WORKS(event_create(&event, 0));
    WORKS(event_record(event, nullptr));
    WORKS(ctx_synchronize());
  }
  float elapsed = 0;
  HOLDS(raw::event_elapsed_time(&elapsed, events[0], events[1]) != CUDA_SUCCESS);
  WORKS(ctx_destroy(seen));
}

TEST_F(Driver, TheProfilerStartsAndStops) {
  SAME(cubind::profiler::raw::start(), CUDA_SUCCESS);
  SAME(cubind::profiler::raw::stop(), CUDA_SUCCESS);
}

TEST_F(Driver, TheLogGoesToAFile) {
  char path[] = "/tmp/cubind-log-XXXXXX";
  close(mkstemp(path));
  CUlogIterator place = 0;
  CUlogIterator last = 0;
  WORKS(logs_current(&place, 0));
  FAILS(INVALID_DEVICE, device_get(&value, 999));
  WORKS(logs_dump_to_file(&place, path, 0));
  GIVES(last, place, logs_current(&last, 0));
  char lines[1024] = "";
  std::FILE* file = std::fopen(path, "r");
  ASSERT_NE(file, nullptr);
  HOLDS(std::fread(lines, 1, sizeof lines - 1, file) != 0 && std::strstr(lines, "cuDeviceGet"));
  std::fclose(file);
  std::remove(path);
  FAILS(INVALID_VALUE, logs_dump_to_file(nullptr, (std::string(path) + "/inside").c_str(), 0));
  WORKS(logs_current(&place, 1));
}

}  // namespace
