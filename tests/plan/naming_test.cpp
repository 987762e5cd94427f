#include <gtest/gtest.h>

#include <random>

#include "plan/names/snake_case.hpp"
#include "spec/annotations.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace naming_test {

using cubind::plan::Naming;
using namespace cubind;

Naming naming_of(const std::string& library) {
  const std::string specs = CUBIND_SOURCE_DIR "/specs/";
  return {spec::read_library_spec(load_json(specs + "libraries/" + library + ".json")),
          spec::read_whole_words(load_json(specs + "words.json"))};
}

std::string members(const std::string& enum_name, const Words& enumerators) {
  const Naming naming = naming_of("driver");
  const std::string prefix = naming.enumerator_prefix(enum_name, enumerators);
  Words names;
  for (const auto& name : enumerators) names.push_back(naming.enumerator(name, prefix));
  return join(names, " ");
}

TEST(Naming, FunctionsAndTypes) {
  const Naming driver = naming_of("driver");
  EXPECT_EQ(driver.function("cuMemAlloc"), "mem_alloc");
  EXPECT_EQ(driver.function("cuMemcpyHtoDAsync"), "memcpy_htod_async");
  EXPECT_EQ(driver.function("cuMemcpy2D"), "memcpy_2d");
  EXPECT_EQ(driver.function("cuMemsetD2D16Async"), "memset_d2d16_async");
  EXPECT_EQ(driver.function("cuDeviceGetP2PAttribute"), "device_get_p2p_attribute");
  EXPECT_EQ(driver.function("cuDeviceGetPCIBusId"), "device_get_pci_bus_id");
  EXPECT_EQ(driver.function("cuCtxCreate_v3"), "ctx_create_v3");
  EXPECT_EQ(driver.type("CUfunction_attribute"), "function_attribute");
  EXPECT_EQ(driver.parameter("phGraphNode"), "graph_node");
  EXPECT_EQ(driver.parameter("hOffset"), "h_offset");
  EXPECT_EQ(naming_of("runtime").function("cudaMalloc"), "malloc");
  EXPECT_EQ(naming_of("runtime").type("cudaGraphExec_t"), "graph_exec");
  EXPECT_EQ(naming_of("nvrtc").function("nvrtcGetCUBINSize"), "get_cubin_size");
}

TEST(Naming, Enumerators) {
  EXPECT_EQ(members("CUswizzle", {"CU_SWIZZLE_NONE", "CU_SWIZZLE_32B"}), "none swizzle_32b");
  EXPECT_EQ(members("CUmode", {"CU_MODE_DEFAULT", "CU_MODE_IF"}), "default_ if_");
  EXPECT_EQ(members("CUcigDataType", {"CIG_DATA_TYPE_D3D12_QUEUE"}), "d3d12_queue");
  EXPECT_EQ(members("CUsync", {"CU_SYNC_NO_PRE", "CU_SYNC_NO_POST"}), "no_pre no_post");
}

TEST(Naming, AnyCNameGivesAnIdentifierThatLosesNoLetter) {
  const Naming naming = naming_of("driver");
  const Words parts{"cu", "CU", "_", "Mem", "HtoD", "2D", "3", "P2P", "int", "X", "v2", "CUDA_"};
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 5000; ++round) {
    std::string name = round % 2 == 0 ? "cu" : "A";
    for (auto count = 1 + random() % 6; count > 0; --count) name += parts[random() % parts.size()];
    SCOPED_TRACE(name);
    EXPECT_EQ(join(naming.words(name), ""), replace_all(lower(name), "_", ""));
    for (const auto& made : {naming.function(name), naming.type(name), naming.parameter(name),
                             naming.enumerator(name, "cu_mem")}) {
      EXPECT_TRUE(is_identifier(made)) << made;
      EXPECT_EQ(made, cubind::plan::escaped(lower(made)));
      EXPECT_EQ(made.find("__"), std::string::npos) << made;
    }
  }
}

}  // namespace naming_test
