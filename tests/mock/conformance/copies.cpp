// Copies and memsets, and their bounds.
#include "suite.hpp"

namespace {

std::string text_at(CUdeviceptr address, std::size_t size) {
  std::string text(size, '?');
  WORKS(ctx_synchronize());
  WORKS(memcpy_dtoh(text.data(), address, size));
  return text;
}

TEST_F(Driver, Copies) {
  const CUdeviceptr one = allocate(8);
  const CUdeviceptr other = allocate(8);
  char back[16] = {};
  WORKS(memcpy_htod(one, "abcdefgh", 8));
  WORKS(memcpy_dtod(other, one + 6, 2));
  WORKS(memcpy(other + 2, address_of("12"), 2));
  WORKS(memcpy_htod_async(other + 4, "3", 1, stream));
  WORKS(memcpy_dtod_async(other + 5, one, 1, stream));
  WORKS(memcpy_async(other + 6, one + 2, 2, stream));
  WORKS(memcpy_dtoh_async(back, other, 8, stream));
  WORKS(stream_synchronize(stream));
  EXPECT_STREQ(back, "gh123acd");
  WORKS(memcpy(address_of(back), address_of("host"), 5));
  EXPECT_STREQ(back, "host");

  FAILS(INVALID_VALUE, memcpy_htod(one, back, 9));
  FAILS(INVALID_VALUE, memcpy_htod(one + 8, back, 1));
  FAILS(INVALID_VALUE, memcpy_dtoh(back, one + 1, 8));
  FAILS(INVALID_VALUE, memcpy_dtod(one, other, SIZE_MAX));
  FAILS(INVALID_VALUE, memcpy_htod(one, nullptr, 1));
  FAILS(INVALID_VALUE, memcpy_htod(0, back, 1));
  FAILS(INVALID_VALUE, memcpy_htod(address_of(back), "x", 1));
  WORKS(memcpy_htod(0, nullptr, 0));
  WORKS(mem_alloc_host(&host, 4));
  FAILS(INVALID_VALUE, memcpy_dtoh(host, one, 8));
  WORKS(mem_free(other));
  FAILS(INVALID_VALUE, memcpy_dtod(one, other, 1));
  EXPECT_EQ(text_at(one, 8), "abcdefgh");
}

TEST_F(Driver, Memsets) {
  address = allocate(24);
  WORKS(memset_d8(address, '.', 24));
  WORKS(memset_d8_async(address, 'a', 1, stream));
  WORKS(memset_d16(address + 2, 0x6362, 1));
  WORKS(memset_d16_async(address + 4, 0x6564, 3, stream));
  WORKS(memset_d32(address + 12, 0x69686766, 1));
  WORKS(memset_d32_async(address + 20, 0x6a6a6a6a, 1, stream));
  FAILS(INVALID_VALUE, memset_d8(address, 0, 25));
  FAILS(INVALID_VALUE, memset_d32(address, 0, 7));
  FAILS(INVALID_VALUE, memset_d32(address + 2, 0, 1));
  FAILS(INVALID_VALUE, memset_d8(address_of(&value), 0, 1));
  WORKS(memset_d8(0, 0, 0));
  EXPECT_EQ(text_at(address, 24), "a.bcdedede..fghi....jjjj");

  WORKS(memset_d2d32(address, 12, 0x2e2e2e2e, 3, 2));
  WORKS(memset_d2d8(address, 12, 'a', 1, 2));
  WORKS(memset_d2d8_async(address + 1, 12, 'b', 1, 2, stream));
  WORKS(memset_d2d16(address + 2, 12, 0x6363, 1, 2));
  WORKS(memset_d2d16_async(address + 4, 12, 0x6464, 1, 1, stream));
  WORKS(memset_d2d32_async(address + 8, 12, 0x65656565, 1, 2, stream));
  FAILS(INVALID_VALUE, memset_d2d8(address, 12, 0, 1, 3));
  FAILS(INVALID_VALUE, memset_d2d8(address, 2, 0, 3, 2));
  FAILS(INVALID_VALUE, memset_d2d32(address, 6, 0, 1, 2));
  EXPECT_EQ(text_at(address, 24), "abccdd..eeeeabcc....eeee");
}

template <class Box>
Box box_into(CUdeviceptr address) {
  Box box{};
  box.srcMemoryType = CU_MEMORYTYPE_HOST;
  box.srcHost = "abcdefghijkl";
  box.srcPitch = 3;
  box.srcXInBytes = 1;
  box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.dstDevice = address;
  box.dstPitch = 4;
  box.dstY = 1;
  box.WidthInBytes = 2;
  box.Height = 2;
  return box;
}

TEST_F(Driver, CopiesOfBoxes) {
  address = allocate(24);
  auto flat = box_into<CUDA_MEMCPY2D>(address);
  for (int way = 0; way < 3; ++way) {
    WORKS(memset_d8(address, '.', 24));
    if (way == 0) WORKS(memcpy_2d(&flat));
    if (way == 1) WORKS(memcpy_2d_unaligned(&flat));
    if (way == 2) WORKS(memcpy_2d_async(&flat, stream));
    EXPECT_EQ(text_at(address, 12), "....bc..ef..");
  }
  flat.srcMemoryType = flat.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  flat.srcDevice = address_of("ABCDEF");
  WORKS(memcpy_2d(&flat));
  EXPECT_EQ(text_at(address, 12), "....BC..EF..");
  flat.dstY = 5;
  FAILS(INVALID_VALUE, memcpy_2d(&flat));
  flat.dstY = 0;
  flat.dstPitch = 1;
  FAILS(INVALID_VALUE, memcpy_2d(&flat));

  auto deep = box_into<CUDA_MEMCPY3D>(address);
  deep.srcHeight = 2;
  deep.dstHeight = 3;
  deep.Depth = 2;
  WORKS(memcpy_3d(&deep));
  deep.dstXInBytes = 2;
  WORKS(memcpy_3d_async(&deep, stream));
  EXPECT_EQ(text_at(address, 24), "....bcbcefef....hihiklkl");
  deep.dstZ = 1;
  FAILS(INVALID_VALUE, memcpy_3d(&deep));
  deep.dstZ = 0;
  deep.dstHeight = 1;
  FAILS(INVALID_VALUE, memcpy_3d(&deep));
}

}  // namespace
