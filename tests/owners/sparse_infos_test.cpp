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
  bool needs_handle;
  const char* name;
  owner (*make)(sparse::handle, diagonal&);
};

#define ANALYSIS(name, needs_handle, ...)                                  \
  analysis {                                                               \
    needs_handle, #name, [](sparse::handle handle, diagonal& a) -> owner { \
      auto info = sparse::create_##name##_info();                          \
      __VA_ARGS__;                                                         \
      return std::make_shared<decltype(info)>(std::move(info));            \
    }                                                                      \
  }
#define MATRIX side, a.form, a.values, a.rows, a.columns

const analysis analyses[] = {
    ANALYSIS(csric02, true, sparse::scsric02_analysis(handle, side, MATRIX, info, level, a.room)),
    ANALYSIS(csrilu02, true, sparse::scsrilu02_analysis(handle, side, MATRIX, info, level, a.room)),
    ANALYSIS(bsric02, false,
             sparse::sbsric02_analysis(handle, by_row, side, MATRIX, 2, info, level, a.room)),
    ANALYSIS(bsrilu02, true,
             sparse::sbsrilu02_analysis(handle, by_row, side, MATRIX, 2, info, level, a.room)),
    ANALYSIS(bsrsv2, true,
             sparse::sbsrsv2_analysis(handle, by_row, plain, side, MATRIX, 2, info, level, a.room)),
    ANALYSIS(bsrsm2, true,
             sparse::sbsrsm2_buffer_size(handle, by_row, plain, plain, side, 2, MATRIX, 2, info);
             sparse::sbsrsm2_analysis(handle, by_row, plain, plain, side, 2, MATRIX, 2, info, level,
                                      a.room)),
    ANALYSIS(csru2csr, true,
             sparse::scsru2csr_buffer_size_ext(handle, side, side, side, a.values, a.rows,
                                               a.columns, info);
             sparse::scsru2csr(handle, side, side, MATRIX, info, a.room)),
    ANALYSIS(prune, true, int count = 0; sparse::sprune_dense2csr_nnz_by_percentage(
                 handle, side, side, a.values, side, 50, a.form, a.rows, &count, info, a.room)),
};

class SparseInfo : public Owners, public testing::WithParamInterface<analysis> {
 protected:
  void SetUp() override {
    Owners::SetUp();
    matrix.emplace();
    cu::ctx_synchronize();
    stream = cu::stream_create();
    handle = sparse::create();
    sparse::set_stream(handle, stream);
    info = GetParam().make(handle, *matrix);
    cu::ctx_synchronize();
  }

  void TearDown() override {
    info.reset(), handle.reset(), stream.reset(), matrix.reset();
    Owners::TearDown();
  }

  void expect_a_leak_if_needed() {
    info.reset();
    if (GetParam().needs_handle) {
      EXPECT_THAT(take_failures(), ElementsAre(HasSubstr("end it before them")));
    }
  }

  std::optional<diagonal> matrix;
  cu::unique_stream stream;
  sparse::unique_handle handle;
  owner info;
};

TEST_P(SparseInfo, OutlastsItsHandle) {
  handle.reset();
  expect_a_leak_if_needed();
}

TEST_P(SparseInfo, OutlastsItsStream) {
  stream.reset();
  expect_a_leak_if_needed();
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

INSTANTIATE_TEST_SUITE_P(Each, SparseInfo, testing::ValuesIn(analyses),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace owners
