// The model of texture and surface objects, which share one series of numbers in each context.
#include "arrays.hpp"
#include "code.hpp"
#include "timeline.hpp"

namespace cubind_mock {
namespace {

constexpr Handle most_views = Handle{1} << 20U;

/// A texture or a surface.
struct View : Object {
  static constexpr Kind kind = Kind::view;
  void end() override {
    if (Context* context = find<Context>(parent)) context->vacant_views.insert(number);
  }

  bool is_surface = false;
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampling{};
  std::optional<CUDA_RESOURCE_VIEW_DESC> part;
};

struct TextureReference : Object {
  static constexpr Kind kind = Kind::texture_reference;
};

// The handles of contexts are 512 or more apart, and below 2^47.
Handle view_handle(Handle number, Handle context = current_context().handle) {
  return number < most_views ? context / 512 * most_views + number : 0;
}

CUresult check_resource(const CUDA_RESOURCE_DESC& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  std::size_t element = 0;
  switch (resource.resType) {
    case CU_RESOURCE_TYPE_ARRAY:
      CUBIND_REQUIRE(find<Array>(resource.res.array.hArray), INVALID_VALUE);
      return CUDA_SUCCESS;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      CUBIND_REQUIRE(find<Mipmap>(resource.res.mipmap.hMipmappedArray), INVALID_VALUE);
      return CUDA_SUCCESS;
    case CU_RESOURCE_TYPE_LINEAR:
      CUBIND_REQUIRE(memory_at(linear.devPtr) && linear.devPtr % 512 == 0, INVALID_VALUE);
      return element_size(linear.format, linear.numChannels, element);
    case CU_RESOURCE_TYPE_PITCH2D:
      CUBIND_REQUIRE(memory_at(pitched.devPtr) && pitched.devPtr % 512 == 0, INVALID_VALUE);
      CUBIND_PASS_ON(element_size(pitched.format, pitched.numChannels, element));
      CUBIND_REQUIRE(
          pitched.pitchInBytes % 32 == 0 && pitched.width <= pitched.pitchInBytes / element,
          INVALID_VALUE);
      return CUDA_SUCCESS;
    default:
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult create_view(CUtexObject* out, const CUDA_RESOURCE_DESC* resource, bool is_surface) {
  CUBIND_REQUIRE(out != nullptr && resource != nullptr && resource->flags == 0, INVALID_VALUE);
  CUBIND_REQUIRE(!is_surface || resource->resType == CU_RESOURCE_TYPE_ARRAY, INVALID_VALUE);
  CUBIND_PASS_ON(check_resource(*resource));
  Context& context = current_context();
  std::set<Handle>& vacant = context.vacant_views;
  CUBIND_REQUIRE(!vacant.empty() || context.last_view + 1 < most_views, OUT_OF_MEMORY);
  const Handle number =
      vacant.empty() ? ++context.last_view : vacant.extract(vacant.begin()).value();
  auto& view = create<View>(is_surface ? "surface object" : "texture object", context.handle,
                            view_handle(number));
  view.number = number;
  view.is_surface = is_surface;
  view.resource = *resource;
  return give(out, number);
}

View* find_view(Handle number, bool is_surface) {
  View* view = find<View>(view_handle(number));
  return view != nullptr && view->is_surface == is_surface ? view : nullptr;
}

CUresult give_resource(CUDA_RESOURCE_DESC* out, Handle number, bool is_surface) {
  CUBIND_REQUIRE(find_view(number, is_surface), INVALID_VALUE);
  return give(out, find_view(number, is_surface)->resource);
}

/// Null if the resource has no such level, or is no array.
const Array* array_in(const CUDA_RESOURCE_DESC& resource, std::size_t level) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    return level == 0 ? find<Array>(resource.res.array.hArray) : nullptr;
  }
  if (resource.resType != CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) return nullptr;
  const Mipmap* mipmap = find<Mipmap>(resource.res.mipmap.hMipmappedArray);
  return mipmap && level < mipmap->levels.size() ? find<Array>(mipmap->levels[level]) : nullptr;
}

CUresult check_part(const CUDA_RESOURCE_VIEW_DESC& part, const CUDA_RESOURCE_DESC& resource) {
  const Array* array = array_in(resource, 0);
  CUBIND_REQUIRE(array && array_in(resource, part.lastMipmapLevel), INVALID_VALUE);
  if (part.format > CU_RES_VIEW_FORMAT_FLOAT_4X32) return unmodelled("view format", part.format);
  const CUDA_ARRAY3D_DESCRIPTOR& shape = array->shape;
  CUBIND_REQUIRE(
      part.width == shape.Width && part.height == shape.Height && part.depth == shape.Depth,
      INVALID_VALUE);
  const std::size_t layers = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0 ? shape.Depth : 1;
  CUBIND_REQUIRE(part.firstMipmapLevel <= part.lastMipmapLevel &&
                     part.firstLayer <= part.lastLayer && part.lastLayer < layers,
                 INVALID_VALUE);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuTexObjectCreate, context, CUtexObject* out, const CUDA_RESOURCE_DESC* resource,
             const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* part) {
  CUBIND_REQUIRE(resource != nullptr && sampling != nullptr, INVALID_VALUE);
  if (part != nullptr) {
    CUBIND_PASS_ON(check_part(*part, *resource));
  }
  CUBIND_PASS_ON(create_view(out, resource, false));
  View& view = *find_view(*out, false);
  view.sampling = *sampling;
  if (part != nullptr) view.part = *part;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuTexObjectGetTextureDesc, context, CUDA_TEXTURE_DESC* out, CUtexObject texture) {
  CUBIND_REQUIRE(find_view(texture, false), INVALID_VALUE);
  return give(out, find_view(texture, false)->sampling);
}

CUBIND_MODEL(cuTexObjectGetResourceViewDesc, context, CUDA_RESOURCE_VIEW_DESC* out,
             CUtexObject texture) {
  const View* view = find_view(texture, false);
  CUBIND_REQUIRE(view != nullptr && out != nullptr, INVALID_VALUE);
  // Without a view the driver writes nothing, though its manual promises an error.
  return view->part ? give(out, *view->part) : CUDA_SUCCESS;
}

CUBIND_MODEL(cuSurfObjectCreate, context, CUsurfObject* out, const CUDA_RESOURCE_DESC* resource) {
  return create_view(out, resource, true);
}

CUBIND_MODEL(cuTexObjectGetResourceDesc, context, CUDA_RESOURCE_DESC* out, CUtexObject texture) {
  return give_resource(out, texture, false);
}

CUBIND_MODEL(cuSurfObjectGetResourceDesc, context, CUDA_RESOURCE_DESC* out, CUsurfObject surface) {
  return give_resource(out, surface, true);
}

// The driver accepts a number that is not in use. Queued stand-ins may need the object, so they run
// first, but that is no wait.
CUBIND_MODEL(cuTexObjectDestroy, context, CUtexObject texture) {
  const Handle handle = view_handle(texture);
  const CUresult status = find<View>(handle) ? run_what_can(all_work()) : CUDA_SUCCESS;
  release(Kind::view, handle, CUDA_SUCCESS);
  return status;
}

CUBIND_MODEL(cuSurfObjectDestroy, context, CUsurfObject surface) {
  return model_cuTexObjectDestroy(surface);
}

CUBIND_MODEL(cuTexRefCreate, context, CUtexref* out) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  return give(out, create<TextureReference>("texture reference", current_context().handle).handle);
}

CUBIND_MODEL(cuTexRefDestroy, init, CUtexref reference) {
  return release(Kind::texture_reference, handle_of(reference), CUDA_ERROR_INVALID_HANDLE);
}

mock::texels texels_in(const Array* array) {
  if (array == nullptr) mock::detail::misuse("texels_of: the array is gone, or has no such level");
  return {view_of(array->memory.address, array->size),
          array->shape.Format,
          array->shape.NumChannels,
          array->shape.Width,
          array->rows(),
          array->layers(),
          array->pitch()};
}

std::size_t texel_size(CUarray_format format, unsigned channels) {
  std::size_t element = 0;
  element_size(format, channels, element);
  return element;
}

mock::texels texels_in(const View& view, std::size_t level) {
  const CUresourcetype type = view.resource.resType;
  if (type == CU_RESOURCE_TYPE_LINEAR && level == 0) {
    const auto& [address, format, channels, size] = view.resource.res.linear;
    return {
        view_of(address, size), format, channels, size / texel_size(format, channels), 1, 1, size};
  }
  if (type == CU_RESOURCE_TYPE_PITCH2D && level == 0) {
    const auto& [address, format, channels, width, height, pitch] = view.resource.res.pitch2D;
    const std::size_t size = pitch * (height - 1) + width * texel_size(format, channels);
    return {view_of(address, size), format, channels, width, height, 1, pitch};
  }
  if (!view.part) return texels_in(array_in(view.resource, level));
  const CUDA_RESOURCE_VIEW_DESC& part = *view.part;
  level += part.firstMipmapLevel;
  const Array* array = level <= part.lastMipmapLevel ? array_in(view.resource, level) : nullptr;
  mock::texels found = texels_in(array);
  if ((array->shape.Flags & CUDA_ARRAY3D_LAYERED) == 0) return found;
  found.data = static_cast<char*>(found.data) + part.firstLayer * found.height * found.pitch;
  found.depth = part.lastLayer - part.firstLayer + 1;
  return found;
}

}  // namespace
}  // namespace cubind_mock

cubind::mock::texels cubind::mock::texels_of(CUarray array) {
  const cubind_mock::Lock lock;
  return cubind_mock::texels_in(cubind_mock::find<cubind_mock::Array>(array));
}

cubind::mock::texels cubind::mock::texels_of(CUtexObject object, unsigned level) {
  using namespace cubind_mock;
  const Lock lock;
  Handle context = stand_in_context;
  if (context == 0 && check_context() == CUDA_SUCCESS) context = current_context().handle;
  const View* view = find<View>(view_handle(object, context));
  if (view == nullptr) {
    detail::misuse("this context has no texture or surface " + std::to_string(object));
  }
  return texels_in(*view, level);
}

void* cubind::mock::texels::place(std::size_t size, std::size_t x, std::size_t y,
                                  std::size_t z) const {
  using std::to_string;
  if (x >= width || y >= height || z >= depth) {
    detail::misuse("there is no texel at " + to_string(x) + ", " + to_string(y) + ", " +
                   to_string(z) + " among " + to_string(width) + " x " + to_string(height) + " x " +
                   to_string(depth));
  }
  if (const std::size_t element = cubind_mock::texel_size(format, channels); element != size) {
    detail::misuse("a texel has " + to_string(element) + " bytes, and was read as a type of " +
                   to_string(size));
  }
  return static_cast<char*>(data) + (z * height + y) * pitch + x * size;
}
