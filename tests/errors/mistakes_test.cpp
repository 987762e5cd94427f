// Ordinary mistakes on a real driver. A message names the cause if it says what to change.
#include <gmock/gmock.h>

#include <cstdlib>
#include <cubind/driver.hpp>
#include <cubind/runtime.hpp>
#include <functional>
#include <thread>

#include "support/gpu.hpp"

namespace {

namespace cu = cubind::driver;
namespace rt = cubind::runtime;
using testing::ContainsRegex;

struct mistake {
  const char* what;
  const char* cause;  ///< A pattern for the message. Null where it is known not to name the cause.
  std::function<void()> make;
  bool needs_compiler = false;  ///< The mock has none, and does not find such a mistake.
};

constexpr std::size_t two_mib = std::size_t{2} << 20U;
const cu::device first(0);

std::string ptx(const char* body, const char* version = "7.0", const char* target = "sm_75") {
  return std::string(".version ") + version + "\n.target " + target + "\n.address_size 64\n" + body;
}
const std::string good = ptx(".visible .entry square() { ret; }");
const std::string bad = ptx(".visible .entry square() { frob; }");

void launch_with(const cu::launch_config& config) {
  const auto module = cu::module_load_data(good.c_str());
  cu::launch(cu::module_get_function(module, "square"), config);
}

/// Runs `work` in a capture, and ends that.
void capturing(const std::function<void(cu::stream)>& work) {
  const auto stream = cu::stream_create();
  cu::stream_begin_capture(stream, cu::stream_capture_mode::global);
  work(stream);
}

CUmemAllocationProp on_device() {
  auto properties = cubind::zeroed<CUmemAllocationProp>();
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return properties;
}

std::vector<mistake> with_code() {
  return {
      {"a block of 2,048", "block.*2048",
       [] {
         launch_with({1, 2048});
       }},
      {"an empty grid", "[Gg]rid.*0",
       [] {
         launch_with({0, 32});
       }},
      {"100 KiB of shared memory", "[Ss]hared.*102400",
       [] { launch_with(cu::launch_config(1, 32).dynamic_shared_memory(102400)); }},
      {"a cluster that does not divide the grid", "[Cc]luster.*(divi|multiple)",
       [] { launch_with(cu::launch_config(3, 32).cluster_dimension(2)); }},
      {"a misspelt kernel", "name = \"sqare\"",
       [] {
         const auto module = cu::module_load_data(good.c_str());
         cu::module_get_function(module, "sqare");
       }},
      {"a misspelt global", "name = \"countr\"",
       [] {
         const auto library = cu::library_load_data(good.c_str());
         cu::library_get_global(library, "countr");
       }},
      {"a missing file", "\"no/such.cubin\"", [] { cu::module_load("no/such.cubin").reset(); }},
      {"bad PTX", "frob", [] { cu::module_load_data(bad.c_str()).reset(); }, true},
      {"too new PTX", "99\\.9", [] { cu::module_load_data(ptx("", "99.9").c_str()).reset(); },
       true},
      {"PTX for a newer GPU", "\\.target is higher",
       [] {
         cu::module_load_data(ptx(".visible .entry k() { ret; }", "8.7", "sm_120").c_str()).reset();
       },
       true},
      {"CUDA C++ in place of PTX", "compile|\\.version",
       [] { cu::module_load_data("__global__ void k() {}").reset(); }, true},
      {"bad PTX in a library", "frob",
       [] {
         const auto library = cu::library_load_data(bad.c_str());
         cu::library_get_kernel(library, "square");
       },
       true},
      {"an undefined function at link time", "missing_part",
       [] {
         const std::string code =
             ptx(".extern .func missing_part();\n.visible .entry k() { call missing_part; ret; }");
         const auto link = cu::link_create();
         cu::link_add_data(link, cu::jit_input_type::ptx, {code.c_str(), code.size() + 1});
         cu::link_complete(link);
       },
       true},
      {"too much shared memory allowed", "[Ss]hared.*(1048576|exceed|greater|larger)",
       [] {
         const auto module = cu::module_load_data(good.c_str());
         cu::func_set_attribute(cu::module_get_function(module, "square"),
                                cu::function_attribute::max_dynamic_shared_size_bytes, 1 << 20);
       }},
  };
}

std::vector<mistake> with_memory() {
  return {
      {"a petabyte", "1 PiB", [] { cu::mem_alloc(std::size_t{1} << 50U).reset(); }},
      {"a petabyte in an array", "4 PiB",
       [] { cu::array<int>(std::size_t{1} << 50U, cu::stream()); }},
      {"no bytes", "0 byte|bytesize = 0", [] { cu::mem_alloc(0).reset(); }},
      {"a copy past the end", "(exceed|larger|bound|range|beyond).*4096",
       [] {
         const auto memory = cu::mem_alloc(1024);
         cu::memcpy_htod(memory, std::vector<char>(4096));
       }},
      {"a copy to null", "[Nn]ull", [] { cu::memcpy_htod({}, std::vector<char>(4)); }},
      {"a free inside an allocation", "base|start",
       [] {
         const auto memory = cu::mem_alloc(1024);
         cu::mem_free(memory.get() + 8);
       }},
      {"a misaligned fill", "align",
       [] {
         const auto memory = cu::mem_alloc(1024);
         cu::memset_d32(memory.get() + 1, 0, 1);
       }},
      {"a pitch for elements of 3 bytes", "element_size_bytes = 3",
       [] { cu::mem_alloc_pitch(30, 30, 3).memory.reset(); }},
      {"a size that is no whole granule", "granul.*|size = 1000.*multiple",
       [] { cu::mem_create(1000, on_device()).reset(); }},
      {"a mapping outside any range", "reserv",
       [] {
         const auto memory = cu::mem_create(two_mib, on_device());
         cu::mem_map(cu::device_ptr(two_mib), two_mib, 0, memory);
       }},
      {"a prefetch of plain memory", "[Mm]anaged",
       [] {
         const auto memory = cu::mem_alloc(4096);
         cu::mem_prefetch_async(memory, 4096, first, {});
       }},
      {"an array of three channels", "NumChannels = 3.*1, 2 or 4",
       [] {
         cu::array_create({16, 16, CU_AD_FORMAT_FLOAT, 3}).reset();
       }},
      {"an array that is too wide", "Width = 10000000.*limit",
       [] {
         cu::array_create({10000000, 16, CU_AD_FORMAT_FLOAT, 1}).reset();
       }},
      {"a misaligned texture", "align",
       [] {
         const auto memory = cu::mem_alloc(4096);
         auto where = cubind::zeroed<CUDA_RESOURCE_DESC>();
         where.resType = CU_RESOURCE_TYPE_LINEAR;
         where.res.linear = {memory.native() + 4, CU_AD_FORMAT_FLOAT, 1, 1024};
         cu::tex_object_create(where, cubind::zeroed<CUDA_TEXTURE_DESC>()).reset();
       }},
      {"pinned memory that was never allocated", "start of pinned",
       [] {
         std::vector<char> host(4);
         cu::mem_free_host(host.data());
       }},
  };
}

std::vector<mistake> with_order() {
  return {
    {"device 99", "ordinal = 99", [] { cu::device_get(99); }},
        {"no context", "no current context",
         [] {
           const auto context = cu::ctx_pop_current();
           const auto memory = cu::try_mem_alloc(4);
           cu::ctx_push_current(context);
           memory.value().get();
         }},
        {"a green context's stream that blocks", "non_blocking",
         [] {
           const auto all = cu::device_get_dev_resource(first, cu::dev_resource_type::sm);
           const auto part = cu::dev_sm_resource_split_by_count(1, all, {}, 16);
           const auto green =
               cu::green_ctx_create(cu::dev_resource_generate_desc(part.groups), first,
                                    cu::green_ctx_create_flags::default_stream);
           cu::green_ctx_stream_create(green, {}, 0).reset();
         }},
        {"access to a range that is half mapped", "whole mappings",
         [] {
           const auto physical = cu::mem_create(two_mib, on_device());
           const auto range = cu::mem_address_reserve(2 * two_mib, 0, {});
           const auto mapping = cu::scoped_mem_map(range, two_mib, 0, physical);
           const CUmemAccessDesc access{on_device().location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
           cu::mem_set_access(range, 2 * two_mib, {access});
         }},
        {"a context as its own peer", "same|itself|own",
         [] { cu::ctx_enable_peer_access(cu::ctx_get_current()); }},
        {"timing events that were not recorded", "recorded",
         [] {
           const auto event = cu::event_create();
           cu::event_elapsed_time(event, event);
         }},
        {"timing events that keep no time", "disable_timing",
         [] {
           const auto event = cu::event_create(cu::event_flags::disable_timing);
           cu::event_record(event, {});
           cu::event_synchronize(event);
           cu::event_elapsed_time(event, event);
         }},
        {"an interprocess event that keeps time", "[Tt]iming|TIMING",
         [] { cu::event_create(cu::event_flags::interprocess).reset(); }},
        {"a null event", "event = null", [] { cu::stream_wait_event({}, {}); }},
        {"an allocation in a capture", "unsafe",
         [] { capturing([](auto) { cu::mem_alloc(4).reset(); }); }},
        {"a capture of the legacy stream", "legacy",
         [] { cu::stream_begin_capture({}, cu::stream_capture_mode::global); }},
        {"ending no capture", "not capturing",
         [] {
           const auto stream = cu::stream_create();
           cu::stream_end_capture(stream).reset();
         }},
        {"a cycle in a graph", "[Cc]ycl",
         [] {
           const auto graph = cu::graph_create();
           const auto a = cu::graph_add_empty_node(graph, {});
           const auto b = cu::graph_add_empty_node(graph, {a});
           cu::graph_add_dependencies(graph, {b}, {a});
           cu::graph_instantiate(graph).reset();
         }},
        {"a dependency in another graph", "not present in hGraph|no node of this graph",
         [] {
           const auto one = cu::graph_create(), other = cu::graph_create();
           cu::graph_add_empty_node(one, {cu::graph_add_empty_node(other, {})});
         }},
#if CUDA_VERSION >= 13000
        {"edges without their data", "edge_data", [] {
           const auto module = cu::module_load_data(good.c_str());
           const auto graph = cu::graph_create();
           auto kernel = cubind::zeroed<CUDA_KERNEL_NODE_PARAMS>();
           kernel.func = cu::module_get_function(module, "square").native();
           kernel.gridDimX = kernel.gridDimY = kernel.gridDimZ = kernel.blockDimX =
               kernel.blockDimY = kernel.blockDimZ = 1;
           auto edge = cubind::zeroed<CUgraphEdgeData>();
           edge.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
           edge.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
           cu::graph_add_dependencies(graph, {cu::graph_add_kernel_node(graph, {}, kernel)},
                                      {cu::graph_add_kernel_node(graph, {}, kernel)}, {edge});
           cu::graph_get_edges(graph);
         }},
#endif
  };
}

std::vector<mistake> with_the_runtime() {
  return {
      {"device 99, in the runtime", "device = 99", [] { rt::set_device(99); }},
      {"a negative size", "16 EiB", [] { rt::malloc(static_cast<std::size_t>(-4096)).reset(); }},
      {"a fill of host memory", "no allocation|not.*device",
       [] {
         std::vector<char> host(4);
         rt::memset(host.data(), 0, 4);
       }},
      {"a pitch below the width", "dpitch = 8.*width = 16",
       [] {
         const auto memory = rt::malloc(1024);
         rt::memcpy_2d(memory, 8, memory, 8, 16, 4, rt::memcpy_kind::device_to_device);
       }},
      {"a symbol by its name", "not its name",
       [] {
         int value = 0;
         rt::memcpy_to_symbol("counter", &value, sizeof value);
       }},
      {"three channels, in the runtime", "1, 2 or 4",
       [] {
         rt::malloc_array({32, 32, 32, 0, cudaChannelFormatKindFloat}, 16, 16).reset();
       }},
      {"the legacy stream beside a capture", "legacy stream",
       [] {
         const auto memory = rt::malloc(4);
         capturing([&](auto) { rt::memset(memory, 0, 4); });
       }},
      {"bad PTX, in the runtime", "frob",
       [] {
         const auto library = rt::library_load_data(bad.c_str());
         rt::library_get_kernel(library, "square");
       },
       true},
  };
}

std::string message_of(const std::function<void()>& make) {
  try {
    make();
  } catch (const cubind::error& failure) {
    return failure.what();
  }
  return "";
}

TEST(Mistakes, NameTheirCause) {
  int made = 0;
  int named = 0;
  for (const auto& group : {with_code(), with_memory(), with_order(), with_the_runtime()}) {
    for (const mistake& one : group) {
      if (one.needs_compiler && std::getenv("CUBIND_MOCK") != nullptr) continue;
      const std::string message = message_of(one.make);
      std::printf("%s\n    %s\n", one.what, message.c_str());
      EXPECT_NE(message, "") << one.what;
      EXPECT_THAT(message, testing::Not(ContainsRegex("invalidated by a prior"))) << one.what;
      ++made;
      if (one.cause == nullptr) continue;
      EXPECT_THAT(message, ContainsRegex(one.cause)) << one.what;
      named += testing::Value(message, ContainsRegex(one.cause)) ? 1 : 0;
    }
  }
  std::printf("%d of %d name their cause\n", named, made);
  EXPECT_GE(named * 10, made * 9);
}

TEST(Reason, IsOfThisFailureOnThisThread) {
  const auto reason_of = [](const auto& outcome) { return std::string(outcome.error().reason()); };
  const auto too_much = [] { return cu::try_mem_alloc(std::size_t{1} << 50U); };
  if (!cu::raw::logs_dump_to_memory.available()) GTEST_SKIP() << "this driver keeps no log";
  EXPECT_THAT(reason_of(cu::try_mem_alloc(0)), ContainsRegex("0 byte"));
  EXPECT_EQ(reason_of(too_much()), "");

  CUdeviceptr unused = 0;
  cu::raw::mem_alloc(&unused, 0);
  EXPECT_EQ(reason_of(too_much()), "");
  EXPECT_THAT(reason_of(rt::try_set_device(99)), ContainsRegex("99"));
  EXPECT_EQ(reason_of(too_much()), "");

  // The runtime's own lines have no end, so only their age tells them apart.
  cudaSetDevice(99);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(reason_of(too_much()), "");

  std::thread other([] {
    for (int i = 0; i < 2000; ++i) static_cast<void>(cu::try_device_get(99));
  });
  for (int i = 0; i < 200; ++i) {
    EXPECT_THAT(reason_of(cu::try_mem_alloc(0)), testing::Not(ContainsRegex("ordinal")));
  }
  other.join();
}

TEST(CheckedLaunch, Row50FailsNoCallAfterTheFirst) {
  const auto module = cu::module_load_data(good.c_str());
  const auto kernel = cu::module_get_function(module, "square");
  cu::checked_launch(kernel, {1, 1});
  auto place = cu::logs_current();
  cu::checked_launch(kernel, {1, 1});
  EXPECT_EQ(cu::logs_dump_to_memory(place), "");
}

}  // namespace
