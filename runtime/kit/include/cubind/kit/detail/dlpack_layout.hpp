// Decides whether a DLPack tensor can be an array, and says why not in DLPack's own field names.
#pragma once

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <cubind/detail/abi.hpp>
#include <cubind/span.hpp>
#include <optional>
#include <string>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "<cubind/dlpack.hpp> needs the header of DLPack 1.x, which has DLManagedTensorVersioned"
#endif

namespace cubind::detail::dlpack {

/// As NumPy would name it: "float32".
CUBIND_ABI_OF_STRING inline std::string name_of(DLDataType type) {
  constexpr const char* codes[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string bits = std::to_string(type.bits);
  std::string name = type.code <= kDLBool ? codes[type.code] + bits
                                          : "code " + std::to_string(type.code) + ", bits " + bits;
  if (type.lanes != 1) name += 'x' + std::to_string(type.lanes);
  return name;
}

CUBIND_ABI_OF_STRING inline std::string name_of(span<const std::int64_t> numbers) {
  std::string text;
  for (const auto number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return '(' + text + ')';
}

/// None if an extent is negative, or the bytes could not be addressed.
inline std::optional<std::size_t> element_count(span<const std::int64_t> shape,
                                                std::size_t element_size) {
  std::size_t count = 1;
  bool is_empty = false;
  for (const std::int64_t extent : shape) {
    const auto size = static_cast<std::size_t>(extent);
    if (extent < 0 || size > PTRDIFF_MAX / element_size / count) return std::nullopt;
    is_empty = is_empty || extent == 0;
    if (extent != 0) count *= size;
  }
  return is_empty ? 0 : count;
}

/// Writes the strides of a row-major tensor without gaps. The shape must have an element count.
inline void write_strides(span<const std::int64_t> shape, std::int64_t* strides) {
  std::int64_t step = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = step;
    if (shape[axis] != 0) step *= shape[axis];
  }
}

inline span<const std::int64_t> shape_of(const DLTensor& tensor) {
  return {tensor.shape, static_cast<std::size_t>(tensor.ndim)};
}

inline std::uintptr_t address_of(const DLTensor& tensor) {
  return reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset;
}

struct element {
  DLDataType type;
  std::size_t size;
  std::size_t alignment;
  bool is_writable;
};

CUBIND_ABI_OF_STRING inline std::string layout_fault(const DLTensor& tensor,
                                                     const element& wanted) {
  if (tensor.ndim < 0) return "ndim is " + std::to_string(tensor.ndim);
  if (tensor.ndim > 0 && tensor.shape == nullptr) return "shape is null";
  const auto shape = shape_of(tensor);
  const auto count = element_count(shape, wanted.size);
  if (!count) return "shape " + name_of(shape) + " is negative or too large";
  if (*count == 0) return {};

  // Before DLPack 1.2, null strides meant row-major. An axis of one element is never stepped along.
  std::int64_t step = 1;
  for (std::size_t axis = shape.size(); tensor.strides != nullptr && axis-- > 0;) {
    if (shape[axis] != 1 && tensor.strides[axis] != step) {
      return "strides " + name_of({tensor.strides, shape.size()}) + " of shape " + name_of(shape) +
             " are not row-major without gaps: strides[" + std::to_string(axis) + "] must be " +
             std::to_string(step) + "; make the tensor contiguous first";
    }
    step *= shape[axis];
  }
  if (tensor.data == nullptr) return "data is null";
  if (address_of(tensor) % wanted.alignment != 0) {
    return "data + byte_offset is not aligned to " + std::to_string(wanted.alignment) + " bytes";
  }
  return {};
}

/// Empty if the tensor can be an array of these elements.
CUBIND_ABI_OF_STRING inline std::string fault(const DLManagedTensorVersioned* managed,
                                              const element& wanted) {
  if (managed == nullptr) return "the tensor is null";
  // Under another major, no later field may be read.
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    return "version is " + std::to_string(managed->version.major) + '.' +
           std::to_string(managed->version.minor) + ", and only 1.x is understood";
  }
  const DLTensor& tensor = managed->dl_tensor;
  const DLDeviceType place = tensor.device.device_type;
  if (place != kDLCUDA && place != kDLCUDAHost && place != kDLCUDAManaged) {
    return "device_type is " + (place == kDLCPU ? "kDLCPU" : std::to_string(place)) +
           ", and must be kDLCUDA, kDLCUDAHost or kDLCUDAManaged";
  }
  if (tensor.dtype.code != wanted.type.code || tensor.dtype.bits != wanted.type.bits ||
      tensor.dtype.lanes != wanted.type.lanes) {
    return "dtype is " + name_of(tensor.dtype) + ", and the array's is " + name_of(wanted.type);
  }
  if (wanted.is_writable && (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) {
    return "flags has DLPACK_FLAG_BITMASK_READ_ONLY; import it with from_dlpack<const T>";
  }
  return layout_fault(tensor, wanted);
}

}  // namespace cubind::detail::dlpack
