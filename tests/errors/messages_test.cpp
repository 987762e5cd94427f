// What a message says, where the mock can fail on demand.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <cubind/driver.hpp>
#include <cubind/driver/facts.hpp>
#include <cubind/mock.hpp>
#include <optional>
#include <thread>

#include "driver_abi.hpp"

namespace {

namespace cu = cubind::driver;
namespace mock = cubind::mock;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Messages : public testing::Test {
 protected:
  void SetUp() override {
    mock::reset();
    cu::init();
    context.emplace(cu::device(0));
  }

  template <class Result>
  static std::string what(const Result& outcome) {
    return outcome ? "no failure" : outcome.error().what();
  }
  template <class Result>
  static std::string reason(const Result& outcome) {
    return outcome ? "no failure" : outcome.error().reason();
  }
  static std::string for_path(const char* path) {
    mock::fail("cuModuleLoad", CUDA_ERROR_FILE_NOT_FOUND);
    return what(cu::try_module_load(path));
  }

  std::optional<cu::scoped_context> context;
};

TEST_F(Messages, TheCoreKnowsTheDefaultStreams) {
  EXPECT_EQ(cubind::detail::cuda::legacy_stream, std::uintptr_t(CU_STREAM_LEGACY));
  EXPECT_EQ(cubind::detail::cuda::per_thread_stream, std::uintptr_t(CU_STREAM_PER_THREAD));
}

TEST_F(Messages, GoOnWithTheReasonAndTheArguments) {
  EXPECT_EQ(what(cu::try_mem_alloc(0)),
            "cuMemAlloc failed: CUDA_ERROR_INVALID_VALUE (1): invalid value; "
            "An allocation cannot have 0 bytes; bytesize = 0");
}

TEST_F(Messages, AReasonIsNeverAnEarlierFailures) {
  EXPECT_THAT(reason(cu::try_mem_alloc(0)), HasSubstr("0 bytes"));
  mock::fail("cuMemAlloc", CUDA_ERROR_INVALID_VALUE);  // This writes nothing to the log.
  EXPECT_EQ(reason(cu::try_mem_alloc(4)), "");

  CUdevice unused = 0;
  cu::raw::device_get(&unused, 99);
  EXPECT_EQ(reason(cu::try_mem_alloc(std::size_t{1} << 50U)), "");
}

TEST_F(Messages, AReasonIsNeverAnotherThreads) {
  mock::replace(cu::raw::device_get, [](CUdevice* device, int ordinal) {
    const CUresult status = ordinal == 7 ? cuDeviceGet(device, 7) : CUDA_ERROR_INVALID_DEVICE;
    std::thread([] {
      mock::restore("cuDeviceGet");
      CUdevice unused = 0;
      cuDeviceGet(&unused, 99);
    }).join();
    return status;
  });
  EXPECT_THAT(reason(cu::try_device_get(7)), AllOf(HasSubstr("ordinal 7"), Not(HasSubstr("99"))));
}

TEST_F(Messages, AReasonThatTheDriverRepeatsIsGivenOnce) {
  int dumps = 0;
  mock::replace(cu::raw::logs_dump_to_memory,
                [&](CUlogIterator* from, char* text, std::size_t* size, unsigned flags) {
                  const CUresult status = cuLogsDumpToMemory(from, text, size, flags);
                  const std::string log = text;
                  const std::string longer = log.substr(0, log.find('\n') + 1) + log;
                  text[longer.copy(text, longer.size())] = '\0';
                  ++dumps;
                  return status;
                });
  EXPECT_EQ(reason(cu::try_mem_alloc(0)), "An allocation cannot have 0 bytes");
  EXPECT_EQ(dumps, 1);
}

TEST_F(Messages, AnOlderDriverHasNoReason) {
  mock::set_driver_version(12080);
  EXPECT_THAT(what(cu::try_mem_alloc(0)), EndsWith("invalid value; bytesize = 0"));
  EXPECT_THAT(mock::complaints(), testing::IsEmpty());
}

TEST_F(Messages, NameEnumsFlagsSizesAndNullHandles) {
  mock::fail("cuCtxSetLimit", CUDA_ERROR_UNKNOWN);
  EXPECT_THAT(what(cu::try_ctx_set_limit(cu::limit::stack_size, std::size_t{3} << 40U)),
              EndsWith("; limit = stack_size, value = 3298534883328 (3 TiB)"));
  mock::fail("cuEventCreate", CUDA_ERROR_UNKNOWN);
  EXPECT_THAT(
      what(cu::try_event_create(cu::event_flags::blocking_sync | cu::event_flags::interprocess)),
      EndsWith("; flags = blocking_sync | interprocess"));
  EXPECT_THAT(what(cu::try_event_synchronize({})), EndsWith("; event = null"));
  EXPECT_THAT(what(cu::try_array_create({16, 0, CU_AD_FORMAT_FLOAT, 3})),
              HasSubstr("Format = float_, NumChannels = 3}"));
}

TEST_F(Messages, Row49ALaunchGivesItsDimensions) {
  mock::add_kernel<>("k");
  const auto module = cu::module_load_data("");
  const auto config = cu::launch_config({5, 2}, 2048).dynamic_shared_memory(64);
  EXPECT_THAT(what(cu::try_launch(cu::module_get_function(module, "k"), config)),
              EndsWith("; grid = 5 x 2, block = 2048, dynamic_shared_memory = 64"));
}

TEST_F(Messages, AStringIsEscapedAndCutBetweenCharacters) {
  EXPECT_THAT(for_path("a\n\x1b[0m%s"), EndsWith(R"(fname = "a\n\x1b[0m%s")"));
  for (const char* start : {"", "x"}) {
    std::string path = start;
    for (int i = 0; i < 5000; ++i) path += "é";
    EXPECT_THAT(for_path(path.c_str()),
                AllOf(EndsWith("éé\"..."), testing::SizeIs(testing::Lt(400))));
  }
}

TEST_F(Messages, AStringIsReadOnlyWhereItCanBe) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  char* const pages = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::memset(pages, 'x', page);
  mprotect(pages + page, page, PROT_NONE);
  // The mock's own log would read the string.
  const auto shown = [](const char* text) -> std::string {
    namespace detail = cubind::detail;
    const detail::library_facts& facts = cu::detail::facts;
    cu::raw::module_load.available();
    return cubind::error(
               detail::explain(facts, cu::raw::module_load, 2, "sname", detail::word(text)))
        .what();
  };
  EXPECT_THAT(shown(pages + page - 3), EndsWith("name = \"xxx\"..."));
  EXPECT_THAT(shown(pages + page), EndsWith(", which cannot be read"));
  EXPECT_THAT(shown(nullptr), EndsWith("name = null"));
  munmap(pages, 2 * page);
}

TEST_F(Messages, ARemedyFitsItsFunctionAndStatus) {
  const auto event = cu::event_create();
  EXPECT_THAT(what(cu::try_event_elapsed_time(event, event)), HasSubstr("must have been recorded"));
  mock::fail("cuEventQuery", CUDA_ERROR_INVALID_HANDLE);
  EXPECT_THAT(what(cu::try_event_query(event)), EndsWith("invalid handle"));
}

TEST_F(Messages, AFailureToStartNamesTheFile) {
  mock::fail("cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
  EXPECT_THAT(what(cu::try_init()),
              testing::ContainsRegex("in use is /.*cuda13_mock/libcuda.so.1$"));
}

/// Fails as the JIT does, which writes its log only where the options say.
CUresult refuse_code(unsigned count, const CUjit_option* options, void* const* values) {
  for (unsigned i = 0; i < count; ++i) {
    if (options[i] == CU_JIT_ERROR_LOG_BUFFER) std::memcpy(values[i], "line 4", sizeof "line 4");
  }
  return CUDA_ERROR_INVALID_PTX;
}

TEST_F(Messages, HaveTheJitsLogHoweverCodeIsLoaded) {
  mock::fail_always("cuModuleLoadData", CUDA_ERROR_INVALID_PTX);
  mock::fail_always("cuModuleLoad", CUDA_ERROR_INVALID_PTX);
  mock::replace(cu::raw::module_load_data_ex,
                [](auto, auto, unsigned count, auto ids, auto values) {
                  return refuse_code(count, ids, values);
                });
  mock::replace(cu::raw::library_load_data,
                [](auto, auto, auto ids, auto values, unsigned count, auto...) {
                  return refuse_code(count, ids, values);
                });
  EXPECT_STREQ(cu::try_module_load_data("").error().log(), "line 4");
  EXPECT_STREQ(cu::try_module_load(__FILE__).error().log(), "line 4");
  EXPECT_STREQ(cu::try_module_load_data_ex("").error().log(), "line 4");
  EXPECT_THAT(what(cu::try_library_load_data("")), EndsWith("\nline 4"));
}

}  // namespace
