// Arrays to and from DLPack tensors, without a copy. Only this header needs <dlpack/dlpack.h>.
#pragma once

#include <complex>
#include <cubind/driver/failure.hpp>
#include <cubind/kit/array.hpp>
#include <cubind/kit/detail/dlpack_layout.hpp>
#include <memory>
#include <vector>

struct __half;
struct __nv_bfloat16;

namespace cubind {

/// Specialise this, with `static constexpr DLDataType value`, for an element type of your own.
template <class T, class Enable = void>
struct dlpack_type {
  static_assert(detail::never<T>,
                "DLPack has no name for this type: specialise cubind::dlpack_type");
};

namespace detail::dlpack {

template <DLDataTypeCode Code, std::size_t Size>
struct scalar {
  static constexpr DLDataType value{Code, Size * 8, 1};
};

struct call_deleter {
  void operator()(DLManagedTensorVersioned* tensor) const noexcept {
    if (tensor->deleter != nullptr) tensor->deleter(tensor);
  }
};

}  // namespace detail::dlpack

template <class T>
struct dlpack_type<T, std::enable_if_t<std::is_integral_v<T>>>
    : detail::dlpack::scalar<std::is_signed_v<T> ? kDLInt : kDLUInt, sizeof(T)> {};
template <>
struct dlpack_type<bool> : detail::dlpack::scalar<kDLBool, 1> {};
template <>
struct dlpack_type<__half> : detail::dlpack::scalar<kDLFloat, 2> {};
template <>
struct dlpack_type<__nv_bfloat16> : detail::dlpack::scalar<kDLBfloat, 2> {};
template <>
struct dlpack_type<float> : detail::dlpack::scalar<kDLFloat, 4> {};
template <>
struct dlpack_type<double> : detail::dlpack::scalar<kDLFloat, 8> {};
template <>
struct dlpack_type<std::complex<float>> : detail::dlpack::scalar<kDLComplex, 8> {};
template <>
struct dlpack_type<std::complex<double>> : detail::dlpack::scalar<kDLComplex, 16> {};

/// Owns a tensor, and calls its deleter. `release()` hands it to another library.
using unique_dlpack = std::unique_ptr<DLManagedTensorVersioned, detail::dlpack::call_deleter>;

inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {
namespace detail {

struct array_access {
  template <class Array>
  static auto& buffer_of(Array& elements) noexcept {
    return elements.buffer_;
  }
};

template <class T>
constexpr dlpack::element dlpack_element() {
  constexpr DLDataType type = dlpack_type<std::remove_cv_t<T>>::value;
  static_assert(std::size_t{type.bits} * type.lanes == sizeof(T) * 8,
                "the bits and lanes of this dlpack_type do not add up to the size of its type");
  return {type, sizeof(T), alignof(T), !std::is_const_v<T>};
}

struct CUBIND_ABI_OF_VECTOR exported_tensor {
  DLManagedTensorVersioned managed{};
  buffer memory;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
};

inline result<unique_dlpack> export_tensor(const buffer& memory, const dlpack::element& element,
                                           span<const std::int64_t> shape, CUstream producer,
                                           CUstream consumer) {
  const std::size_t count = memory.size() / element.size;
  auto made = std::make_unique<exported_tensor>();
  made->shape.assign(shape.begin(), shape.end());
  if (shape.empty()) made->shape.push_back(static_cast<std::int64_t>(count));
  if (dlpack::element_count(made->shape, element.size) != count) {
    const std::string why = "shape " + dlpack::name_of(shape) + " does not have the array's " +
                            std::to_string(count) + " elements";
    return refuse("to_dlpack", why.c_str());
  }
  made->strides.resize(made->shape.size());
  dlpack::write_strides(made->shape, made->strides.data());

  DLTensor& tensor = made->managed.dl_tensor;
  if (memory.kind() == memory_kind::pinned) {
    tensor.device = {kDLCUDAHost, 0};
  } else if (memory.kind() == memory_kind::managed) {
    tensor.device = {kDLCUDAManaged, 0};
  } else {
    const auto ordinal = memory.device_ordinal(producer);
    if (!ordinal) return ordinal.error();
    tensor.device = {kDLCUDA, *ordinal};
  }
  if (const auto ordered = order_streams(producer, consumer); !ordered) return ordered.error();

  tensor.data = memory.data();
  tensor.dtype = element.type;
  tensor.ndim = static_cast<std::int32_t>(made->shape.size());
  tensor.shape = made->shape.data();
  tensor.strides = made->strides.data();
  made->memory = memory.share();
  made->managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  made->managed.flags = element.is_writable ? 0 : DLPACK_FLAG_BITMASK_READ_ONLY;
  made->managed.manager_ctx = made.get();
  made->managed.deleter = [](DLManagedTensorVersioned* self) {
    delete static_cast<exported_tensor*>(self->manager_ctx);
  };
  return unique_dlpack(&made.release()->managed);
}

inline result<buffer> import_tensor(unique_dlpack& owner, const dlpack::element& element,
                                    CUstream producer, CUstream consumer) {
  const std::string fault = dlpack::fault(owner.get(), element);
  if (!fault.empty()) return refuse("from_dlpack", fault.c_str());

  const DLTensor& tensor = owner->dl_tensor;
  memory_kind kind = memory_kind::device;
  if (tensor.device.device_type == kDLCUDAHost) kind = memory_kind::pinned;
  if (tensor.device.device_type == kDLCUDAManaged) kind = memory_kind::managed;
  if (kind == memory_kind::device) {
    const auto ordinal = device_ordinal_of(consumer);
    if (!ordinal) return ordinal.error();
    if (*ordinal != tensor.device.device_id) {
      const std::string why = "device_id is " + std::to_string(tensor.device.device_id) +
                              ", and the stream is on device " + std::to_string(*ordinal);
      return refuse("from_dlpack", why.c_str());
    }
  }
  if (const auto ordered = order_streams(producer, consumer); !ordered) return ordered.error();

  const std::size_t count = *dlpack::element_count(dlpack::shape_of(tensor), element.size);
  auto adopted = buffer::adopt(
      reinterpret_cast<void*>(dlpack::address_of(tensor)), count * element.size, kind, consumer,
      [](void* held) { dlpack::call_deleter()(static_cast<DLManagedTensorVersioned*>(held)); },
      owner.get());
  if (adopted) static_cast<void>(owner.release());
  return adopted;
}

}  // namespace detail

/// A tensor that shares the array's memory, which lasts until both have ended. Work on `consumer`
/// will follow what is now queued on `producer`. Without a shape, the tensor has one axis. A const
/// array, or one of const elements, gives a read-only tensor.
template <class Array>
result<unique_dlpack> try_to_dlpack(Array&& elements, detail::any_stream producer,
                                    detail::any_stream consumer,
                                    span<const std::int64_t> shape = {}) {
  using element = std::remove_pointer_t<decltype(elements.device_data())>;
  return detail::export_tensor(detail::array_access::buffer_of(elements),
                               detail::dlpack_element<element>(), shape, producer.get(),
                               consumer.get());
}

template <class Array>
[[nodiscard]] unique_dlpack to_dlpack(Array&& elements, detail::any_stream producer,
                                      detail::any_stream consumer,
                                      span<const std::int64_t> shape = {}) {
  return try_to_dlpack(elements, producer, consumer, shape).value();
}

/// An array of all the elements of a row-major tensor without gaps. Work on `consumer` will follow
/// what is now queued on `producer`. It takes the tensor over, unless it fails.
template <class T>
result<array<T>> try_from_dlpack(unique_dlpack&& tensor, detail::any_stream producer,
                                 detail::any_stream consumer) {
  auto imported =
      detail::import_tensor(tensor, detail::dlpack_element<T>(), producer.get(), consumer.get());
  if (!imported) return imported.error();
  array<T> elements;
  detail::array_access::buffer_of(elements) = std::move(*imported);
  return {std::move(elements)};
}

template <class T>
[[nodiscard]] array<T> from_dlpack(unique_dlpack&& tensor, detail::any_stream producer,
                                   detail::any_stream consumer) {
  return try_from_dlpack<T>(std::move(tensor), producer, consumer).value();
}

/// For a tensor that is already in order on this stream, as after Python's `__dlpack__(stream=)`.
template <class T>
result<array<T>> try_from_dlpack(unique_dlpack&& tensor, detail::any_stream stream) {
  return try_from_dlpack<T>(std::move(tensor), stream, stream);
}

template <class T>
[[nodiscard]] array<T> from_dlpack(unique_dlpack&& tensor, detail::any_stream stream) {
  return try_from_dlpack<T>(std::move(tensor), stream, stream).value();
}

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
