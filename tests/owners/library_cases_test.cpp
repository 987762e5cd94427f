// What only the owners of the libraries meet: above all, a release that waits for the device.
#include <cubind/cublas.hpp>
#include <cubind/cusparse.hpp>
#include <cubind/nccl.hpp>
#include <future>
#include <thread>

#include "fixture.hpp"
#include "subject.hpp"

namespace owners {
namespace {

namespace cublas = cubind::cublas;

class WaitingRelease : public Owners {
 protected:
  void SetUp() override {
    Owners::SetUp();
    handle.emplace(stand_in<cublas::unique_handle>(fate::ends_with_context));
    handle->function = spy_on<cublas::raw::destroy>(cublas::raw::destroy);
    watched = &*handle;
  }

  void TearDown() override {
    handle.reset();
    Owners::TearDown();
    watched = nullptr;
  }

  std::size_t releases() const { return handle->calls.size(); }

  static cu::unique_stream capturing() {
    auto stream = cu::stream_create(cu::stream_flags::non_blocking);
    cu::stream_begin_capture(stream, cu::stream_capture_mode::relaxed);
    return stream;
  }

  std::optional<subject> handle;
};

TEST_F(WaitingRelease, FollowsTheLastOfSeveralCaptures) {
  const auto stream = capturing();
  const cu::stream own(CU_STREAM_PER_THREAD);
  cu::stream_begin_capture(own, cu::stream_capture_mode::relaxed);
  handle->owner.reset();
  EXPECT_TRUE(cu::try_stream_end_capture(stream));
  EXPECT_EQ(releases(), 0U);
  EXPECT_TRUE(cu::try_stream_end_capture(own));
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, FollowsACaptureThatFails) {
  const auto stream = capturing();
  handle->owner.reset();
  EXPECT_FALSE(cu::try_stream_synchronize(stream));
  EXPECT_EQ(releases(), 0U);
  EXPECT_FALSE(cu::try_stream_end_capture(stream));
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, FollowsTheEndOfACapturingStream) {
  auto stream = capturing();
  handle->owner.reset();
  EXPECT_EQ(releases(), 0U);
  stream.reset();
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, IsPutOffByItsReleaseFunctionToo) {
  const auto stream = capturing();
  cublas::destroy(std::move(*std::static_pointer_cast<cublas::unique_handle>(handle->owner)));
  EXPECT_EQ(releases(), 0U);
  EXPECT_TRUE(cu::try_stream_end_capture(stream));
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, TellsTheOwnStreamsOfTwoContextsApart) {
  const cu::stream own(CU_STREAM_PER_THREAD);
  cu::stream_begin_capture(own, cu::stream_capture_mode::relaxed);
  {
    const auto other = cu::ctx_create({}, cu::device(0));
    cu::stream_begin_capture(own, cu::stream_capture_mode::relaxed);
    handle->owner.reset();
    EXPECT_TRUE(cu::try_stream_end_capture(own));
  }
  EXPECT_EQ(releases(), 0U);
  EXPECT_TRUE(cu::try_stream_end_capture(own));
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, DoesNotWaitForACaptureThatEndedWithItsContext) {
  {
    auto other = cu::ctx_create({}, cu::device(0));
    const auto stream = capturing();
    other.reset();
  }
  handle->owner.reset();
  EXPECT_EQ(releases(), 1U);
}

TEST_F(WaitingRelease, HoldsUpACaptureOfItsOwnContextAlone) {
  const auto stream = cu::stream_create();
  std::future<void> begun;
  handle->in_release = [&] {
    std::thread([] {
      const auto other = cu::ctx_create({}, cu::device(0));
      EXPECT_TRUE(cu::try_stream_end_capture(capturing().get()));
    }).join();
    begun = std::async(std::launch::async,
                       [&] { cu::stream_begin_capture(stream, cu::stream_capture_mode::relaxed); });
    EXPECT_EQ(begun.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    cu::ctx_synchronize();
  };
  handle->owner.reset();
  begun.get();
  EXPECT_TRUE(cu::try_stream_end_capture(stream));
}

template <class Result, class... Parameters>
void let_succeed(cubind::detail::function<Result(Parameters...)>& raw) {
  raw.address_ = [](Parameters...) { return Result(); };
}

CUBIND_BEGIN_QUIET
TEST_F(Owners, AnInfoIsNotReleasedThroughAHandleOrAStreamThatHasEnded) {
  namespace sparse = cubind::cusparse;
  let_succeed(sparse::raw::set_stream);
  let_succeed(sparse::raw::scsrilu02_analysis);
  // Each round has the addresses of the one before it.
  for (const std::string first : {"stream", "info", "handle", "info"}) {
    auto stream = cu::stream_create();
    subject handle = stand_in<sparse::unique_handle>(fate::ends_with_context);
    handle.function = spy_on<sparse::raw::destroy>(sparse::raw::destroy);
    int unused = 0;
    subject info(sparse::unique_csrilu02_info(reinterpret_cast<csrilu02Info_t>(&unused)),
                 fate::ends_with_context);
    info.is_stand_in = true;
    info.function = spy_on<sparse::raw::destroy_csrilu02_info>(sparse::raw::destroy_csrilu02_info);
    const auto with = std::static_pointer_cast<sparse::unique_handle>(handle.owner)->get();
    sparse::set_stream(with, stream);
    sparse::scsrilu02_analysis(with, 0, 0, {}, nullptr, nullptr, nullptr,
                               reinterpret_cast<csrilu02Info_t>(&unused), {}, nullptr);
    const auto end = [](subject& one) { watched = &one, one.owner.reset(), watched = nullptr; };
    if (first == "stream") stream.reset();
    if (first == "handle") end(handle);
    end(info), end(handle);
    EXPECT_EQ(handle.calls.size(), 1U) << first;
    EXPECT_EQ(info.calls.size(), first == "info" ? 1U : 0U) << first;
    EXPECT_EQ(take_failures().size(), first == "info" ? 0U : 1U) << first;
  }
}
CUBIND_END_QUIET

TEST_F(Owners, AReleaseFunctionThatCanAnswerNotReadyReleasesOnceFromACallback) {
  namespace nccl = cubind::nccl;
  subject comm = stand_in<nccl::unique_aborting_comm>(fate::outlives_context);
  comm.function = spy_on<nccl::raw::comm_abort>(nccl::raw::comm_abort);
  watched = &comm;
  const auto stream = cu::stream_create();
  cu::launch_host_func(
      stream,
      [](void* owner) {
        EXPECT_TRUE(nccl::comm_abort(std::move(*static_cast<nccl::unique_aborting_comm*>(owner))));
      },
      comm.owner.get());
  cu::stream_synchronize(stream);
  cubind::finish_releases();
  watched = nullptr;
  EXPECT_EQ(comm.calls.size(), 1U);
}

}  // namespace
}  // namespace owners
