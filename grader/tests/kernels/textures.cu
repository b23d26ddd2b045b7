// Texture and surface objects.
#include <cmath>
#include <numeric>

#include "support.hpp"

using Texture = cudaTextureObject_t;

__managed__ float4 fetched;

template <typename Fetch>
__global__ void fetch_one(Texture texture, Fetch fetch) {
  fetched.x = fetch(texture);
}

// Whether an expression in `t`, evaluated on the device, gives the value.
#define GIVES(texture, expression, value)                                        \
  fetch_one<<<1, 1>>>(texture, [] __device__(Texture t) { return expression; }); \
  OK(cudaDeviceSynchronize());                                                   \
  EXPECT(std::abs(fetched.x - (value)) < 0.01F)

// Texel i, in the order of rows, has the value i.
template <typename T = float>
void number_texels(cudaArray_t array) {
  cudaExtent extent;
  OK(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  extent.height += extent.height == 0 ? 1 : 0;
  extent.depth += extent.depth == 0 ? 1 : 0;
  std::vector<T> values(extent.width * extent.height * extent.depth);
  std::iota(values.begin(), values.end(), T(0));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {values.data(), extent.width * sizeof(T), extent.width, extent.height};
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
}

template <typename T = float>
cudaResourceDesc numbered_array(cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>();
  OK(cudaMalloc3DArray(&resource.res.array.array, &channels, extent, flags));
  number_texels<T>(resource.res.array.array);
  return resource;
}

cudaTextureDesc sampling(cudaTextureAddressMode mode = cudaAddressModeClamp,
                         cudaTextureFilterMode filter = cudaFilterModePoint,
                         bool is_normalised = false) {
  cudaTextureDesc how = {};
  how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = mode;
  how.filterMode = filter;
  how.normalizedCoords = is_normalised ? 1 : 0;
  how.borderColor[0] = 50;
  return how;
}

Texture texture_of(const cudaResourceDesc& resource, const cudaTextureDesc& how = sampling()) {
  Texture texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  return texture;
}

void linear_and_pitched_memory() {
  const Array<int> values(64, 1);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {values.data(), cudaCreateChannelDesc<int2>(), 32 * sizeof(int)};
  const Texture pairs = texture_of(resource, {});
  GIVES(pairs, tex1Dfetch<int2>(t, 2).y, 5);
  GIVES(pairs, tex1Dfetch<int2>(t, 16).x, 0);
  OK(cudaDestroyTextureObject(pairs));

  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {values.data(), cudaCreateChannelDesc<int>(), 3, 4, 16 * sizeof(int)};
  GIVES(texture_of(resource), tex2D<int>(t, 9, 2), 34);

  const cudaTextureDesc filtered = sampling(cudaAddressModeClamp, cudaFilterModeLinear);
  Texture refused = 0;
  EXPECT(cudaCreateTextureObject(&refused, &resource, &filtered, nullptr) != cudaSuccess);
  cudaGetLastError();
}

void address_modes() {
  const cudaResourceDesc line = numbered_array({4, 0, 0});
  const auto with = [&](cudaTextureAddressMode mode) {
    return texture_of(line, sampling(mode, cudaFilterModePoint, true));
  };
  GIVES(with(cudaAddressModeClamp), tex1D<float>(t, 1.3F), 3);
  GIVES(with(cudaAddressModeWrap), tex1D<float>(t, 1.3F), 1);
  GIVES(with(cudaAddressModeWrap), tex1D<float>(t, -0.1F), 3);
  GIVES(with(cudaAddressModeMirror), tex1D<float>(t, 1.3F), 2);
  GIVES(with(cudaAddressModeBorder), tex1D<float>(t, 1.3F), 50);
  OK(cudaFreeArray(line.res.array.array));
}

__global__ void gather(Texture texture) {
  fetched = tex2Dgather<float4>(texture, 1, 1);
}

void filtering() {
  const cudaTextureDesc linear = sampling(cudaAddressModeClamp, cudaFilterModeLinear);
  const cudaResourceDesc square = numbered_array({4, 4, 0}, cudaArrayTextureGather);
  const cudaResourceDesc volume = numbered_array({2, 2, 2});
  GIVES(texture_of(square, linear), tex2D<float>(t, 1.75F, 1), 3.25F);
  GIVES(texture_of(square, sampling(cudaAddressModeWrap, cudaFilterModeLinear, true)),
        tex2D<float>(t, 0, 0.125F), 1.5F);
  GIVES(texture_of(volume, linear), tex3D<float>(t, 1, 1, 1), 3.5F);
  gather<<<1, 1>>>(texture_of(square));
  OK(cudaDeviceSynchronize());
  EXPECT(fetched.x == 4 && fetched.y == 5 && fetched.z == 1 && fetched.w == 0);

  const cudaResourceDesc bytes = numbered_array<unsigned char>({256, 0, 0});
  cudaTextureDesc as_fraction = linear;
  as_fraction.readMode = cudaReadModeNormalizedFloat;
  GIVES(texture_of(bytes, as_fraction), tex1D<float>(t, 51.5F), 0.2F);
  GIVES(texture_of(bytes), tex1D<unsigned char>(t, 200), 200);
  for (const cudaResourceDesc& resource : {square, volume, bytes}) {
    OK(cudaFreeArray(resource.res.array.array));
  }
}

void layers_and_faces() {
  const cudaResourceDesc lines = numbered_array({4, 0, 3}, cudaArrayLayered);
  const cudaResourceDesc squares = numbered_array({2, 2, 3}, cudaArrayLayered);
  const cudaResourceDesc cubes = numbered_array({2, 2, 12}, cudaArrayCubemap | cudaArrayLayered);
  GIVES(texture_of(lines), tex1DLayered<float>(t, 1, 2), 9);
  GIVES(texture_of(squares), tex2DLayered<float>(t, 0, 1, 1), 6);
  const Texture cube = texture_of(cubes, sampling(cudaAddressModeClamp, cudaFilterModePoint, true));
  GIVES(cube, texCubemapLayered<float>(t, 1, 0.5F, -0.5F, 0), 1);
  GIVES(cube, texCubemapLayered<float>(t, -0.5F, -1, -0.5F, 1), 38);
  for (const cudaResourceDesc& resource : {lines, squares, cubes}) {
    OK(cudaFreeArray(resource.res.array.array));
  }
}

__device__ unsigned width_of(Texture texture) {
  unsigned width = 0;
  asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(texture));
  return width;
}

void mipmaps() {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, {4, 4, 0}, 3));
  for (unsigned level = 0; level < 3; ++level) {
    cudaArray_t array;
    OK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    number_texels(array);
  }
  cudaTextureDesc how = sampling(cudaAddressModeClamp, cudaFilterModePoint, true);
  how.mipmapFilterMode = cudaFilterModeLinear;
  how.maxMipmapLevelClamp = 2;
  const Texture texture = texture_of(resource, how);
  GIVES(texture, tex2DLod<float>(t, 0.9F, 0.9F, 1), 3);
  GIVES(texture, tex2DLod<float>(t, 0.9F, 0.9F, 0.5F), 9);
  GIVES(texture, tex2DGrad<float>(t, 0.9F, 0.9F, {0.5F, 0}, {0, 0.5F}), 3);
  GIVES(texture, width_of(t), 4);
  OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

__global__ void double_texels(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x * sizeof(float);
  const float value = surf2Dread<float>(surface, x, threadIdx.y, cudaBoundaryModeZero);
  surf2Dwrite(2 * value, surface, x, threadIdx.y, cudaBoundaryModeZero);
}

void surfaces() {
  const cudaResourceDesc square = numbered_array({4, 4, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  OK(cudaCreateSurfaceObject(&surface, &square));
  double_texels<<<1, dim3(5, 5)>>>(surface);
  GIVES(texture_of(square), tex2D<float>(t, 3, 1), 14);
  GIVES(surface, surf2Dread<float>(t, 400, -1, cudaBoundaryModeClamp), 6);
  float corner[2][2];
  OK(cudaMemcpy2DFromArray(corner, sizeof corner[0], square.res.array.array, 2 * sizeof(float), 2,
                           sizeof corner[0], 2, cudaMemcpyDeviceToHost));
  EXPECT(corner[0][0] == 20 && corner[1][1] == 30);
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(square.res.array.array));
}

int main() {
  linear_and_pitched_memory();
  address_modes();
  filtering();
  layers_and_faces();
  mipmaps();
  surfaces();
  return failures;
}
