// Short vectors with the size and alignment of CUDA's float2, float3 and float4, on every back end.
// They are plain aggregates, so host and device code use them alike.
#pragma once

namespace kola {

struct alignas(8) Float2 {
  float x, y;
};

struct Float3 {
  float x, y, z;
};

struct alignas(16) Float4 {
  float x, y, z, w;
};

// A CUDA build also asserts these against CUDA's own types.
static_assert(sizeof(Float2) == 8 && sizeof(Float3) == 12 && sizeof(Float4) == 16);
static_assert(alignof(Float2) == 8 && alignof(Float3) == 4 && alignof(Float4) == 16);

}  // namespace kola
