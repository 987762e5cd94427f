// What arrays hold, views of them, batches of copies, and tensor maps.
#include "suite.hpp"

namespace {

CUarray new_array(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  CUarray array = nullptr;
  WORKS(array_3d_create(&array, &shape));
  return array;
}

CUDA_MEMCPY3D into(CUarray array, const char* text, std::size_t width, std::size_t height,
                   std::size_t depth) {
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_HOST;
  box.srcHost = text;
  box.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  box.dstArray = array;
  box.srcPitch = box.WidthInBytes = width;
  box.srcHeight = box.Height = height;
  box.Depth = depth;
  return box;
}

std::string text_in(CUarray array, std::size_t width, std::size_t height, std::size_t depth) {
  std::string text(width * height * depth, '?');
  CUDA_MEMCPY3D box = into(nullptr, nullptr, width, height, depth);
  std::swap(box.srcMemoryType, box.dstMemoryType);
  box.srcArray = array;
  box.dstHost = text.data();
  box.dstPitch = width;
  box.dstHeight = height;
  WORKS(ctx_synchronize());
  WORKS(memcpy_3d(&box));
  return text;
}

TEST_F(Driver, CopiesOfAnArrayOfOneRow) {
  const CUarray one = new_array({4, 0, 0, CU_AD_FORMAT_UNSIGNED_INT16, 1, 0});
  const CUarray other = new_array({4, 0, 0, CU_AD_FORMAT_UNSIGNED_INT8, 2, 0});
  char back[16] = {};
  address = allocate(8);
  WORKS(memcpy_htoa(one, 0, "abcdefgh", 8));
  WORKS(memcpy_atoa(other, 0, one, 4, 4));
  WORKS(memcpy_atod(address, one, 2, 2));
  WORKS(memcpy_dtoa(other, 4, address, 2));
  WORKS(memcpy_htoa_async(other, 6, "12", 2, stream));
  WORKS(memcpy_atoh_async(back, other, 0, 8, stream));
  WORKS(stream_synchronize(stream));
  WORKS(memcpy_atoh(back + 8, one, 6, 2));
  EXPECT_STREQ(back, "efghcd12gh");
  FAILS(INVALID_VALUE, memcpy_htoa(one, 2, back, 8));
}

TEST_F(Driver, ArraysHoldLayersFacesAndLevels) {
  constexpr const char* letters = "abcdefghijklmnopqrstuvwx";
  for (const unsigned kind : {0, CUDA_ARRAY3D_LAYERED, CUDA_ARRAY3D_CUBEMAP}) {
    const CUarray array = new_array({2, 2, 6, CU_AD_FORMAT_UNSIGNED_INT8, 1, kind});
    CUDA_MEMCPY3D box = into(array, letters, 2, 2, 6);
    WORKS(memcpy_3d(&box));
    box = into(array, "12", 1, 1, 2);
    box.dstXInBytes = box.dstY = 1;
    box.dstZ = 4;
    WORKS(memcpy_3d_async(&box, stream));
    EXPECT_EQ(text_in(array, 2, 2, 6), "abcdefghijklmnopqrs1uvw2");
    box.dstZ = 5;
    FAILS(INVALID_VALUE, memcpy_3d(&box));
  }
  CUarray level = nullptr;
  CUDA_ARRAY3D_DESCRIPTOR shape{4, 4, 5, CU_AD_FORMAT_UNSIGNED_INT8, 1, CUDA_ARRAY3D_CUBEMAP};
  FAILS(INVALID_VALUE, array_3d_create(&level, &shape));
  shape.Depth = shape.Flags = 0;
  CUmipmappedArray mipmap = nullptr;
  WORKS(mipmapped_array_create(&mipmap, &shape, 2));
  WORKS(mipmapped_array_get_level(&level, mipmap, 1));
  CUDA_MEMCPY3D box = into(level, letters, 2, 2, 1);
  WORKS(memcpy_3d(&box));
  EXPECT_EQ(text_in(level, 2, 2, 1), "abcd");
  box.dstXInBytes = 1;
  FAILS(INVALID_VALUE, memcpy_3d(&box));
  WORKS(mipmapped_array_destroy(mipmap));
}

TEST_F(Driver, AGraphCopiesToAnArray) {
  const CUarray array = new_array({2, 2, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0});
  WORKS(mem_alloc_host(&host, 4));
  CUDA_MEMCPY3D box = into(array, static_cast<char*>(host), 2, 1, 1);
  CUgraph graph = nullptr;
  CUgraphNode node = nullptr;
  CUgraphExec executable = nullptr;
  WORKS(stream_begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  WORKS(memcpy_3d_async(&box, stream));
  WORKS(stream_end_capture(stream, &graph));
  WORKS(graph_get_nodes(graph, &node, &(size = 1)));
  CUDA_MEMCPY3D kept{};
  GIVES(kept.dstArray, array, graph_memcpy_node_get_params(node, &kept));
  box.dstY = box.srcY = 1;
  box.srcHeight = 2;
  WORKS(graph_add_memcpy_node(&node, graph, nullptr, 0, &box, context));
  WORKS(graph_instantiate(&executable, graph, 0));
  std::memcpy(host, "late", 4);
  WORKS(graph_launch(executable, stream));
  EXPECT_EQ(text_in(array, 2, 2, 1), "late");
  WORKS(graph_exec_destroy(executable));
  WORKS(graph_destroy(graph));
}

TEST_F(Driver, ATextureGivesItsDescriptionsBack) {
  CUDA_RESOURCE_DESC resource{};
  resource.res.array.hArray = new_array({8, 4, 3, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_LAYERED});
  CUDA_TEXTURE_DESC sampling{};
  sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
  CUDA_RESOURCE_VIEW_DESC part{CU_RES_VIEW_FORMAT_FLOAT_1X32, 8, 4, 3, 0, 0, 1, 2, {}};
  CUtexObject whole = 0;
  CUtexObject layers = 0;
  WORKS(tex_object_create(&whole, &resource, &sampling, nullptr));
  WORKS(tex_object_create(&layers, &resource, &sampling, &part));
  GIVES(sampling.filterMode, CU_TR_FILTER_MODE_LINEAR,
        tex_object_get_texture_desc(&sampling, whole));
  GIVES(part.firstLayer, 1, tex_object_get_resource_view_desc(&part, layers));
  WORKS(tex_object_get_resource_view_desc(&part, whole));
  SAME(part.firstLayer, 1);
}

#if CUDA_VERSION >= 13000
#define AT_FAULT
#else
#define AT_FAULT &size,
#endif

TEST_F(Driver, BatchesOfCopies) {
  address = allocate(8);
  CUdeviceptr to[] = {address, address + 2};
  CUdeviceptr from[] = {address_of("ab"), address_of("cdef")};
  std::size_t sizes[] = {2, 4};
  std::size_t first = 0;
  CUmemcpyAttributes how{};
  FAILS(INVALID_VALUE, memcpy_batch_async(to, from, sizes, 2, &how, &first, 1, AT_FAULT stream));
  how.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  WORKS(memcpy_batch_async(to, from, sizes, 2, &how, &first, 1, AT_FAULT stream));
  FAILS(INVALID_VALUE, memcpy_batch_async(to, from, sizes, 2, &how, &first, 1, AT_FAULT nullptr));

  const CUarray array = new_array({1, 2, 0, CU_AD_FORMAT_UNSIGNED_INT16, 1, 0});
  CUDA_MEMCPY3D_BATCH_OP rows{};
  rows.src.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  rows.src.op.ptr = {address, 2, 0, {}};
  rows.dst.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
  rows.dst.op.array = {array, {}};
  rows.extent = {1, 2, 1};
  rows.srcAccessOrder = how.srcAccessOrder;
  WORKS(memcpy_3d_batch_async(1, &rows, AT_FAULT 0, stream));
  EXPECT_EQ(text_in(array, 2, 2, 1), "abef");
  rows.extent.depth = 0;
  FAILS(INVALID_VALUE, memcpy_3d_batch_async(1, &rows, AT_FAULT 0, stream));
}

struct Tiling {
  CUresult encode(CUtensorMap& map) const {
    return raw::tensor_map_encode_tiled(&map, type, rank, reinterpret_cast<void*>(address), sizes,
                                        strides, box, steps, {}, swizzle, {}, fill);
  }

  CUdeviceptr address;
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_INT32;
  unsigned rank = 3;
  cuuint64_t sizes[3] = {16, 8, 2};
  cuuint64_t strides[2] = {64, 512};
  cuuint32_t box[3] = {16, 4, 1};
  cuuint32_t steps[3] = {1, 1, 1};
  CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_64B;
  CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
};

TEST_F(Driver, TensorMaps) {
  WORKS(device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, 0));
  if (value == 0) GTEST_SKIP() << "this GPU has no tensor maps";
  const Tiling sound{allocate(2048)};
  alignas(128) CUtensorMap map{};
  const auto with = [&](void (*change)(Tiling&)) {
    Tiling changed = sound;
    return change(changed), changed.encode(map);
  };
  constexpr CUresult refused = CUDA_ERROR_INVALID_VALUE;
  SAME(with([](Tiling& t) { t.rank = 0; }), refused);
  SAME(with([](Tiling& t) { t.address += 8; }), refused);
  SAME(with([](Tiling& t) { t.sizes[2] = 0; }), refused);
  SAME(with([](Tiling& t) { t.strides[1] = 520; }), refused);
  SAME(with([](Tiling& t) { t.box[0] = 3; }), refused);
  SAME(with([](Tiling& t) { t.box[1] = 257; }), refused);
  SAME(with([](Tiling& t) { t.steps[1] = 9; }), refused);
  SAME(with([](Tiling& t) { t.swizzle = CU_TENSOR_MAP_SWIZZLE_32B; }), refused);
  SAME(with([](Tiling& t) { t.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA; }),
       refused);
  SAME(with([](Tiling& t) { t.rank = 1; }), CUDA_SUCCESS);
  SAME(sound.encode(map), CUDA_SUCCESS);
  char* start = reinterpret_cast<char*>(sound.address);
  WORKS(tensor_map_replace_address(&map, start + 1024));
  FAILS(INVALID_VALUE, tensor_map_replace_address(&map, start + 8));
  const auto im2col = [&](unsigned rank, int corner) {
    return raw::tensor_map_encode_im2col(&map, sound.type, rank, start, sound.sizes, sound.strides,
                                         &corner, &corner, 16, 8, sound.steps, {}, {}, {}, {});
  };
  SAME(im2col(3, -1), CUDA_SUCCESS);
  SAME(im2col(3, 40000), refused);
  SAME(im2col(2, 0), refused);
}

}  // namespace
