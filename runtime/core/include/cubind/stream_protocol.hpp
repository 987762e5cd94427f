// The stream protocol: any object with a `cuda_stream()` method is a stream.
// This header stands alone, so that a library can adopt the protocol without adopting cubind.
#pragma once

#include <type_traits>
#include <utility>

struct CUstream_st;  // What CUstream and cudaStream_t both point to.

namespace cubind {

/// Specialise this, with `static CUstream_st* cuda_stream(const T&)`, for a type you cannot edit.
template <class T, class Enable = void>
struct stream_adapter {};

namespace detail {

template <class T>
using bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class Result>
using if_stream = std::enable_if_t<std::is_convertible_v<Result, CUstream_st*>>;

template <class T, class = void>
inline constexpr bool has_stream_adapter = false;
template <class T>
inline constexpr bool has_stream_adapter<
    T, if_stream<decltype(stream_adapter<bare<T>>::cuda_stream(std::declval<T&>()))>> = true;

template <class T, class = void>
inline constexpr bool has_stream_data_member = false;
template <class T>
inline constexpr bool has_stream_data_member<
    T, std::enable_if_t<!std::is_function_v<bare<decltype(std::declval<T&>().cuda_stream)>>>> =
    true;

template <class T, class = void>
inline constexpr bool has_stream_method = false;
template <class T>
inline constexpr bool has_stream_method<T, if_stream<decltype(std::declval<T&>().cuda_stream())>> =
    !has_stream_data_member<T>;

}  // namespace detail

/// Whether `T` is a stream. Asking evaluates nothing.
template <class T>
inline constexpr bool has_cuda_stream_v =
    detail::has_stream_adapter<T> || detail::has_stream_method<T>;

/// The object's stream. It calls the method, or the adapter, exactly once.
template <class T>
constexpr CUstream_st* cuda_stream_of(T&& object) {
  if constexpr (detail::has_stream_adapter<T>) {
    return stream_adapter<detail::bare<T>>::cuda_stream(object);
  } else if constexpr (detail::has_stream_method<T>) {
    return object.cuda_stream();
  } else {
    static_assert(!detail::has_stream_data_member<T>,
                  "cuda_stream is a data member of this type, and the stream protocol needs a "
                  "method: rename the member and add `CUstream cuda_stream() const`, or "
                  "specialise cubind::stream_adapter");
    static_assert(detail::has_stream_data_member<T>,
                  "this type is no stream: add `CUstream cuda_stream() const`, or specialise "
                  "cubind::stream_adapter");
    return nullptr;
  }
}

namespace detail {

/// A data member passes too, so that its type gets the message above and not "no conversion".
template <class T>
inline constexpr bool offers_stream = has_cuda_stream_v<T> || has_stream_data_member<T>;

}  // namespace detail
}  // namespace cubind
