// cuSPARSE's analyses, once used, when they outlast what they were used with. It needs a GPU.
#include <cubind/cusparse.hpp>
#include <numeric>

#include "fixture.hpp"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace owners {
namespace {

namespace sparse = cubind::cusparse;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int side = 64;
constexpr auto level = sparse::solve_policy::use_level;
constexpr auto by_row = sparse::direction::row;
constexpr auto plain = sparse::operation::non_transpose;

/// A diagonal matrix, of numbers or of blocks.
struct diagonal {
  static std::vector<int> counting() {
    std::vector<int> made(side + 1);
    std::iota(made.begin(), made.end(), 0);
    return made;
  }

  cu::stream stream;
  cu::array<int> rows{counting(), stream};
  cu::array<int> columns{counting(), stream};
  cu::array<float> values{std::size_t{side} * side, 4.0F, stream};
  cu::array<float> room{1 << 22, stream};
  sparse::unique_mat_descr form = sparse::create_mat_descr();
};

using owner = std::shared_ptr<void>;

struct analysis {
  const char* name;
  owner (*make)(sparse::handle, diagonal&, bool is_only_sized);
};

#define ANALYSIS(name, measure, analyse)                                           \
  analysis {                                                                       \
    (#name), [](sparse::handle handle, diagonal& a, bool is_only_sized) -> owner { \
      auto info = sparse::create_##name##_info();                                  \
      static_cast<void>(sparse::measure);                                          \
      if (!is_only_sized) sparse::analyse;                                         \
      return std::make_shared<decltype(info)>(std::move(info));                    \
    }                                                                              \
  }
#define ROWS handle, side, side, a.form, a.values, a.rows, a.columns
#define BLOCKS side, a.form, a.values, a.rows, a.columns, 2, info
#define DENSE handle, side, side, a.values, side, 50, a.form

int count = 0;
const analysis analyses[] = {
    ANALYSIS(csric02, scsric02_buffer_size(ROWS, info),
             scsric02_analysis(ROWS, info, level, a.room)),
    ANALYSIS(csrilu02, scsrilu02_buffer_size(ROWS, info),
             scsrilu02_analysis(ROWS, info, level, a.room)),
    ANALYSIS(bsric02, sbsric02_buffer_size(handle, by_row, side, BLOCKS),
             sbsric02_analysis(handle, by_row, side, BLOCKS, level, a.room)),
    ANALYSIS(bsrilu02, sbsrilu02_buffer_size(handle, by_row, side, BLOCKS),
             sbsrilu02_analysis(handle, by_row, side, BLOCKS, level, a.room)),
    ANALYSIS(bsrsv2, sbsrsv2_buffer_size(handle, by_row, plain, side, BLOCKS),
             sbsrsv2_analysis(handle, by_row, plain, side, BLOCKS, level, a.room)),
    ANALYSIS(bsrsm2, sbsrsm2_buffer_size(handle, by_row, plain, plain, side, 2, BLOCKS),
             sbsrsm2_analysis(handle, by_row, plain, plain, side, 2, BLOCKS, level, a.room)),
    ANALYSIS(
        csru2csr,
        scsru2csr_buffer_size_ext(handle, side, side, side, a.values, a.rows, a.columns, info),
        scsru2csr(handle, side, side, side, a.form, a.values, a.rows, a.columns, info, a.room)),
    ANALYSIS(prune,
             sprune_dense2csr_by_percentage_buffer_size_ext(DENSE, a.room, a.rows, a.columns, info),
             sprune_dense2csr_nnz_by_percentage(DENSE, a.rows, &count, info, a.room)),
};

class SparseInfo : public Owners, public testing::WithParamInterface<std::tuple<analysis, bool>> {
 protected:
  void SetUp() override {
    Owners::SetUp();
    matrix.emplace();
    cu::ctx_synchronize();
    stream = cu::stream_create();
    handle = sparse::create();
    sparse::set_stream(handle, stream);
    const auto& [kind, is_only_sized] = GetParam();
    info = kind.make(handle, *matrix, is_only_sized);
    cu::ctx_synchronize();
  }

  void TearDown() override {
    info.reset(), handle.reset(), stream.reset(), matrix.reset();
    Owners::TearDown();
  }

  void expect_a_leak() {
    info.reset();
    EXPECT_THAT(take_failures(), ElementsAre(HasSubstr("end it before them")));
  }

  std::optional<diagonal> matrix;
  cu::unique_stream stream;
  sparse::unique_handle handle;
  owner info;
};

TEST_P(SparseInfo, OutlastsItsHandle) {
  handle.reset();
  expect_a_leak();
}

TEST_P(SparseInfo, OutlastsItsStream) {
  stream.reset();
  expect_a_leak();
}

TEST_P(SparseInfo, OutlastsAStreamThatTheHandleHasLeft) {
  sparse::set_stream(handle, cu::stream());
  stream.reset();
  info.reset();
  EXPECT_THAT(take_failures(), IsEmpty());
}

TEST_P(SparseInfo, EndsWhileAnotherStreamCaptures) {
  const auto other = cu::stream_create();
  cu::stream_begin_capture(other, cu::stream_capture_mode::global);
  info.reset();
  EXPECT_TRUE(cu::try_stream_end_capture(other));
}

INSTANTIATE_TEST_SUITE_P(Each, SparseInfo,
                         testing::Combine(testing::ValuesIn(analyses), testing::Bool()),
                         [](const auto& row) {
                           return std::get<0>(row.param).name +
                                  std::string(std::get<1>(row.param) ? "_sized" : "");
                         });

}  // namespace
}  // namespace owners
