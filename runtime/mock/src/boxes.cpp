// The model of copies in two and three dimensions, and of those that involve an array.
#include "boxes.hpp"

#include "arrays.hpp"

namespace cubind_mock {
namespace {

bool fits_within(std::size_t offset, std::size_t length, std::size_t room) {
  return offset <= room && length <= room - offset;
}

CUresult locate(Side& side, End end, const Shape& shape) {
  CUBIND_REQUIRE(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED,
                 INVALID_VALUE);
  const Shape offset = end.offset;
  if (end.type == CU_MEMORYTYPE_ARRAY) {
    const Array* array = find<Array>(end.place);
    if (array == nullptr) return explain(CUDA_ERROR_INVALID_VALUE, "The copy names no live array");
    end = {CU_MEMORYTYPE_DEVICE, array->memory.address, offset, array->pitch(), array->rows()};
    if (offset.width % array->element != 0 || !fits_within(offset.width, shape.width, end.pitch) ||
        !fits_within(offset.height, shape.height, end.height) ||
        !fits_within(offset.depth, shape.depth, array->layers())) {
      return explain(CUDA_ERROR_INVALID_VALUE,
                     "A copy must begin at an element of its array, and end within the array");
    }
  }
  const bool has_rows = shape.height > 1 || shape.depth > 1 || end.pitch != 0;
  CUBIND_REQUIRE(!has_rows || fits_within(offset.width, shape.width, end.pitch), INVALID_VALUE);
  CUBIND_REQUIRE(shape.depth <= 1 || fits_within(offset.height, shape.height, end.height),
                 INVALID_VALUE);
  side.pitch = end.pitch;
  side.layer = end.pitch * end.height;
  side.address = end.place + offset.width + offset.height * side.pitch + offset.depth * side.layer;
  side.may_be_pageable = end.type != CU_MEMORYTYPE_DEVICE;
  return CUDA_SUCCESS;
}

Handle place_of(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array) {
  if (type == CU_MEMORYTYPE_ARRAY) return handle_of(array);
  return type == CU_MEMORYTYPE_HOST ? handle_of(host) : device;
}

Checked box_work(const CUDA_MEMCPY3D& box, const Route& route) {
  Checked made = copying(route.to, route.from, route.shape, box);
  if (box.dstMemoryType == CU_MEMORYTYPE_ARRAY) made.work.fixed.push_back(0);
  if (box.srcMemoryType == CU_MEMORYTYPE_ARRAY) made.work.fixed.push_back(1);
  return made;
}

CUresult copy_2d(const CUDA_MEMCPY2D* box, Queue queue = {}) {
  CUBIND_REQUIRE(box != nullptr, INVALID_VALUE);
  return copy_box(flat_box(*box), queue);
}

CUBIND_MODEL(cuMemcpy2D, init, const CUDA_MEMCPY2D* box) { return copy_2d(box); }
CUBIND_MODEL(cuMemcpy2DUnaligned, init, const CUDA_MEMCPY2D* box) { return copy_2d(box); }
CUBIND_MODEL(cuMemcpy2DAsync, init, const CUDA_MEMCPY2D* box, CUstream stream) {
  return copy_2d(box, stream);
}

CUBIND_MODEL(cuMemcpy3D, init, const CUDA_MEMCPY3D* box) {
  return box != nullptr ? copy_box(*box) : CUDA_ERROR_INVALID_VALUE;
}
CUBIND_MODEL(cuMemcpy3DAsync, init, const CUDA_MEMCPY3D* box, CUstream stream) {
  return box != nullptr ? copy_box(*box, stream) : CUDA_ERROR_INVALID_VALUE;
}

using std::size_t;

End end_at(const void* host) { return {CU_MEMORYTYPE_HOST, handle_of(host)}; }
End end_at(CUdeviceptr address) { return {CU_MEMORYTYPE_DEVICE, address}; }
End end_at(CUarray array, size_t offset) {
  return {CU_MEMORYTYPE_ARRAY, handle_of(array), {offset, 0, 0}};
}

CUresult copy_row(const End& to, const End& from, size_t size, Queue queue = {}) {
  return copy_box(box_between(to, from, {size}), queue);
}

CUBIND_MODEL(cuMemcpyHtoA, init, CUarray to, size_t offset, const void* from, size_t size) {
  return copy_row(end_at(to, offset), end_at(from), size);
}
CUBIND_MODEL(cuMemcpyHtoAAsync, init, CUarray to, size_t offset, const void* from, size_t size,
             CUstream stream) {
  return copy_row(end_at(to, offset), end_at(from), size, stream);
}
CUBIND_MODEL(cuMemcpyAtoH, init, void* to, CUarray from, size_t offset, size_t size) {
  return copy_row(end_at(to), end_at(from, offset), size);
}
CUBIND_MODEL(cuMemcpyAtoHAsync, init, void* to, CUarray from, size_t offset, size_t size,
             CUstream stream) {
  return copy_row(end_at(to), end_at(from, offset), size, stream);
}
CUBIND_MODEL(cuMemcpyDtoA, init, CUarray to, size_t offset, CUdeviceptr from, size_t size) {
  return copy_row(end_at(to, offset), end_at(from), size);
}
CUBIND_MODEL(cuMemcpyAtoD, init, CUdeviceptr to, CUarray from, size_t offset, size_t size) {
  return copy_row(end_at(to), end_at(from, offset), size);
}
CUBIND_MODEL(cuMemcpyAtoA, init, CUarray to, size_t to_offset, CUarray from, size_t from_offset,
             size_t size) {
  return copy_row(end_at(to, to_offset), end_at(from, from_offset), size);
}

}  // namespace

CUDA_MEMCPY3D box_between(const End& to, const End& from, const Shape& shape) {
  const auto put = [](const End& end, auto& host, CUdeviceptr& device, CUarray& array) {
    if (end.type == CU_MEMORYTYPE_ARRAY) return give(&array, end.place);
    return end.type == CU_MEMORYTYPE_HOST ? give(&host, end.place) : give(&device, end.place);
  };
  CUDA_MEMCPY3D box{};
  put(from, box.srcHost, box.srcDevice, box.srcArray);
  put(to, box.dstHost, box.dstDevice, box.dstArray);
  box.srcMemoryType = from.type, box.dstMemoryType = to.type;
  box.srcXInBytes = from.offset.width, box.dstXInBytes = to.offset.width;
  box.srcY = from.offset.height, box.dstY = to.offset.height;
  box.srcZ = from.offset.depth, box.dstZ = to.offset.depth;
  box.srcPitch = from.pitch, box.dstPitch = to.pitch;
  box.srcHeight = from.height, box.dstHeight = to.height;
  box.WidthInBytes = shape.width, box.Height = shape.height, box.Depth = shape.depth;
  return box;
}

CUresult find_route(const CUDA_MEMCPY3D& box, Route& route) {
  CUBIND_REQUIRE(box.srcLOD == 0 && box.dstLOD == 0, INVALID_VALUE);
  route.shape = {box.WidthInBytes, box.Height, box.Depth};
  const Handle to = place_of(box.dstMemoryType, box.dstHost, box.dstDevice, box.dstArray);
  const Handle from = place_of(box.srcMemoryType, box.srcHost, box.srcDevice, box.srcArray);
  const Shape to_offset{box.dstXInBytes, box.dstY, box.dstZ};
  const Shape from_offset{box.srcXInBytes, box.srcY, box.srcZ};
  CUBIND_PASS_ON(locate(route.to, {box.dstMemoryType, to, to_offset, box.dstPitch, box.dstHeight},
                        route.shape));
  return locate(route.from, {box.srcMemoryType, from, from_offset, box.srcPitch, box.srcHeight},
                route.shape);
}

CUresult copy_box(const CUDA_MEMCPY3D& box, Queue queue) {
  Route route{};
  CUBIND_PASS_ON(find_route(box, route));
  const bool has_array =
      box.srcMemoryType == CU_MEMORYTYPE_ARRAY || box.dstMemoryType == CU_MEMORYTYPE_ARRAY;
  // A captured node must name the array, and not the memory behind it.
  if (has_array && queue && !is_empty(route.shape)) {
    CUBIND_PASS_ON(check_stream(*queue));
    if (capture_of(*queue) != nullptr) return enqueue(*queue, box_work(box, route));
  }
  return copy(route.to, route.from, route.shape, queue);
}

Checked copy_work(const CUDA_MEMCPY3D* box, CUcontext context) {
  CUBIND_REQUIRE(box != nullptr, INVALID_VALUE);
  CUBIND_PASS_ON(check_node_context(context));
  Route route{};
  CUBIND_PASS_ON(find_route(*box, route));
  CUBIND_REQUIRE(!is_empty(route.shape), INVALID_VALUE);
  return box_work(*box, route);
}

}  // namespace cubind_mock
