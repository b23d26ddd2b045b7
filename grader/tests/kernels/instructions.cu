// Arithmetic, inline PTX and control flow, compared with plain C++ and with the host's results.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>

#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "device_support.hpp"

using Wide = unsigned __int128;
using Long = unsigned long long;

__global__ void inline_ptx() {
  const unsigned t = threadIdx.x;
  const unsigned a = scrambled(t);
  const unsigned b = scrambled(a);
  const unsigned c = scrambled(b);
  const Long x = Long{a} << 32 | b;
  const Long y = Long{c} << 32 | a;
  unsigned low = 0;
  unsigned high = 0;
  asm("add.cc.u32 %0, %2, %3; addc.u32 %1, %3, %4;"
      : "=&r"(low), "=r"(high)
      : "r"(b), "r"(a), "r"(c));
  DEVICE_EXPECT((Long{high} << 32 | low) == x + y);
  asm("sub.cc.u32 %0, %2, %3; subc.u32 %1, %3, %4;"
      : "=&r"(low), "=r"(high)
      : "r"(b), "r"(a), "r"(c));
  DEVICE_EXPECT((Long{high} << 32 | low) == x - y);
  asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, 0;"
      : "=&r"(low), "=r"(high)
      : "r"(a), "r"(b), "r"(c));
  DEVICE_EXPECT((Long{high} << 32 | low) == Long{a} * b + c);

  unsigned r = 0;
  for (int copy = 0; copy < 2; ++copy) {
    asm volatile(
        "{.reg .pred p; .reg .u32 i; mov.u32 i, 0; mov.u32 %0, 0;\n"
        "AGAIN: add.u32 %0, %0, i; add.u32 i, i, 1; setp.le.u32 p, i, %1; @p bra AGAIN;}"
        : "=&r"(r)
        : "r"(t));
    DEVICE_EXPECT(r == t * (t + 1) / 2);
  }
  asm("bfe.u32 %0, %1, %2, 5;" : "=r"(r) : "r"(a), "r"(t % 32));
  DEVICE_EXPECT(r == (a >> t % 32 & 31));
  asm("bfe.s32 %0, %1, 8, 8;" : "=r"(r) : "r"(a));
  DEVICE_EXPECT(static_cast<int>(r) == static_cast<signed char>(a >> 8));
  asm("bfi.b32 %0, %1, %2, 4, 2 * 4 + (1 << 2);" : "=r"(r) : "r"(a), "r"(b));
  DEVICE_EXPECT(r == ((b & ~0xFFF0U) | (a << 4 & 0xFFF0)));
  asm("lop3.b32 %0, %1, %2, %3, (0xF0 & 0xCC) ^ ~0xAA & 0xFF;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  DEVICE_EXPECT(r == ((a & b) ^ ~c));
  asm("prmt.b32 %0, %1, %2, 0x8541;" : "=r"(r) : "r"(a), "r"(b));
  DEVICE_EXPECT(r == ((a >> 8 & 255) | (b & 0xFFFF) << 8 | (a & 128 ? 0xFF000000 : 0)));
  asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(t));
  DEVICE_EXPECT(r == static_cast<unsigned>((Long{b} << 32 | a) >> t % 4 * 8));
  asm("prmt.b32.rc8 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(t));
  DEVICE_EXPECT(r == (a >> t % 4 * 8 & 255) * 0x01010101);
  asm("shl.b32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(t));
  DEVICE_EXPECT(r == (t < 32 ? a << t : 0));
  asm("szext.clamp.s32 %0, %1, 8;" : "=r"(r) : "r"(a));
  DEVICE_EXPECT(static_cast<int>(r) == static_cast<signed char>(a));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(t * 9), "r"(t - 9), "r"(c));
  DEVICE_EXPECT(r == (c << 16 | min(t * 9, 255U) << 8 | (t < 9 ? 0 : t - 9)));
  asm("vadd.u32.u32.u32.add %0, %1.b1, %2.h1, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  DEVICE_EXPECT(r == (a >> 8 & 255) + (b >> 16) + c);
  asm("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(t % 32), "r"(c));
  DEVICE_EXPECT(r == (a >> t % 32) + c);
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  DEVICE_EXPECT(r == __vsadu4(a, b) + c);

  const Wide product = Wide{x} * y;
  DEVICE_EXPECT(static_cast<Long>(product >> 64) == __umul64hi(x, y) && product / y == x);
  DEVICE_EXPECT((Wide{1} << 2 * t) >> (2 * t ^ 1) == 0 &&
                product << t >> t == (product & ~Wide{0} >> t));
  DEVICE_EXPECT(static_cast<Long>(Wide{x} << 2 * t) == (t < 32 ? x << 2 * t : 0));
  DEVICE_EXPECT(__clz(__brev(a)) == __ffs(a) - 1 && __popcll(x) == __popc(a) + __popc(b));
  DEVICE_EXPECT(__funnelshift_l(b, a, t) == static_cast<unsigned>(x << t % 32 >> 32));
  DEVICE_EXPECT(__umul24(a, b) == (a & 0xFFFFFF) * (b & 0xFFFFFF));
  DEVICE_EXPECT(__uhadd(a, b) == (Long{a} + b) / 2 && __fns(a, 0, 1) == __ffs(a) - 1U);
}

// Applies `function` to each pair of elements of type T.
template <typename T, typename Function>
__device__ unsigned each(unsigned a, unsigned b, Function function) {
  constexpr int bits = 8 * sizeof(T);
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const int value = function(static_cast<T>(a >> shift), static_cast<T>(b >> shift));
    result |= (value & ((1U << bits) - 1)) << shift;
  }
  return result;
}

#define EXPECT_EACH(T, call, formula) \
  DEVICE_EXPECT(call == each<T>(a, b, [](int x, int y) { return formula; }))

__global__ void simd_in_a_word() {
  const unsigned a = scrambled(threadIdx.x);
  const unsigned b = scrambled(a) & (threadIdx.x % 2 == 0 ? ~0U : a);
  EXPECT_EACH(uint8_t, __vadd4(a, b), x + y);
  EXPECT_EACH(int8_t, __vaddss4(a, b), max(-128, min(x + y, 127)));
  EXPECT_EACH(uint8_t, __vsubus4(a, b), max(x - y, 0));
  EXPECT_EACH(uint8_t, __vabsdiffu4(a, b), abs(x - y));
  EXPECT_EACH(int8_t, __vabsdiffs4(a, b), abs(x - y));
  EXPECT_EACH(uint8_t, __vavgu4(a, b), (x + y + 1) / 2);
  EXPECT_EACH(int8_t, __vavgs4(a, b), (x + y + (x + y < 0 ? -1 : 1)) / 2);
  EXPECT_EACH(int8_t, __vcmplts4(a, b), x < y ? -1 : 0);
  EXPECT_EACH(uint8_t, __vseteq4(a, b), x == y ? 1 : 0);
  EXPECT_EACH(uint8_t, __vmaxu4(a, b), max(x, y));
  EXPECT_EACH(int8_t, __vabsss4(a), min(abs(x), 127) + 0 * y);
  EXPECT_EACH(int16_t, __vsub2(a, b), x - y);
  EXPECT_EACH(int16_t, __vmins2(a, b), min(x, y));
  EXPECT_EACH(uint16_t, __vaddus2(a, b), min(x + y, 65535));
  EXPECT_EACH(int16_t, __vsubss2(a, b), max(-32768, min(x - y, 32767)));
  EXPECT_EACH(int16_t, __vabsdiffs2(a, b), abs(x - y));
  EXPECT_EACH(uint16_t, __vcmpgeu2(a, b), x >= y ? -1 : 0);
  EXPECT_EACH(int16_t, __vimax_s16x2_relu(a, b), max(0, max(x, y)));
  EXPECT_EACH(uint16_t, __viaddmin_u16x2(a, b, a), min((x + y) & 65535, x));
  DEVICE_EXPECT(__vsadu4(a, b) == __dp4a(__vabsdiffu4(a, b), 0x01010101U, 0U));
  DEVICE_EXPECT(__dp2a_hi(a, b, 1U) == 1 + (a & 65535) * (b >> 16 & 255) + (a >> 16) * (b >> 24));
  bool is_first = false;
  DEVICE_EXPECT(__vibmax_u32(a, b, &is_first) == max(a, b) && is_first == (a >= b));
}

// Each function gives the same results on both sides, to within `tolerance`.
template <typename T, int Count, typename Function>
__global__ void tabulate(Function function, T* results) {
  function(threadIdx.x, results + threadIdx.x * Count);
}

template <typename T, int Count, typename Function>
void compare_with_host(const char* name, double tolerance, Function function) {
  const Managed<T> results(64 * Count);
  tabulate<T, Count><<<1, 64>>>(function, results.data());
  finish();
  for (int t = 0; t < 64; ++t) {
    T expected[Count] = {};
    function(t, expected);
    for (int i = 0; i < Count; ++i) {
      const double want = expected[i];
      const double got = results[t * Count + i];
      if (got != want && !(std::isnan(got) && std::isnan(want)) &&
          !(std::fabs(got - want) <= tolerance * (std::fabs(want) + 1e-2))) {
        std::printf("%s %d of thread %d: %a, not %a\n", name, i, t, got, want);
        ++failures;
      }
    }
  }
}

template <typename T>
struct MathLibrary {
  __host__ __device__ void operator()(int t, T* out) const {
    const T x = T(3 * t + 1) / 8;
    const T unit = T(t - 32) / 33;
    int exponent = 0;
    for (const T value : {std::sin(x),
                          std::cos(x * 1048576),
                          std::tan(unit),
                          std::exp(x),
                          std::log(x),
                          std::pow(x, unit),
                          std::atan2(unit, x),
                          std::asin(unit),
                          std::tanh(unit),
                          std::cbrt(x),
                          std::erf(unit),
                          std::erfc(x / 8),
                          std::tgamma(x),
                          std::lgamma(x + 3),
                          std::hypot(x, unit),
                          std::log1p(x),
                          std::expm1(unit),
                          std::fmod(x, T(0.7)),
                          std::remainder(x, T(0.7)),
                          std::round(unit * 9),
                          std::rint(x),
                          std::floor(-x),
                          std::ldexp(x, t),
                          std::frexp(x, &exponent),
                          std::nextafter(x, unit),
                          std::sqrt(unit),
                          std::copysign(x, unit),
                          std::sinh(x),
                          T(std::llround(x)),
                          std::log10(x)}) {
      *out++ = value;
    }
  }
};

struct NarrowTypes {
  __host__ __device__ void operator()(int t, float* out) const {
    const float x = std::ldexp(static_cast<float>(static_cast<int>(scrambled(t)) / 256), t - 62);
    const float y = static_cast<float>(t - 20) / 8;
    const __half h = __float2half(x);
    const __nv_bfloat16 b = __float2bfloat16(x);
    const __half2 pair = __floats2half2_rn(y, x);
    const __nv_bfloat162 brains = __floats2bfloat162_rn(y, x);
    const float2 bytes = static_cast<float2>(__nv_fp8x2_e4m3(make_float2(x, y)));
    for (const float value : {float(h),
                              float(__float2half_rz(x)),
                              float(__float2half_ru(x)),
                              float(__float2half_rd(x)),
                              float(b),
                              float(__float2bfloat16_rz(x)),
                              float(__double2half(x / 3.0)),
                              float(__hadd(h, __half(y))),
                              float(__hmul(h, __half(y))),
                              float(__hmax(h, __half(y))),
                              float(__hmul(b, __nv_bfloat16(y))),
                              float(__hsub(b, __nv_bfloat16(y))),
                              __high2float(__hmul2(pair, __lowhigh2highlow(pair))),
                              __low2float(__hneg2(pair)),
                              __high2float(__hgt2(pair, __lowhigh2highlow(pair))),
                              __high2float(__hadd2(brains, brains)),
                              __low2float(__habs2(brains)),
                              float(__hadd_sat(h, __half(y))),
                              float(__nv_fp8_e4m3(x)),
                              float(__nv_fp8_e5m2(x)),
                              bytes.x,
                              bytes.y,
                              float(__half2int_rz(__half(y))),
                              float(__int2half_rn(t * 997)),
                              float(h < __half(y)),
                              float(__hisinf(h))}) {
      *out++ = value;
    }
  }
};

__global__ void round_each_way(const float* in, float* out) {
  const float a = in[threadIdx.x];
  const float b = in[threadIdx.x + 1];
  const int whole = scrambled(threadIdx.x);
  out += 15 * threadIdx.x;
  for (const float value :
       {__fadd_rz(a, b), __fmaf_rz(a, b, a), __fdiv_rz(a, b), __int2float_rz(whole),
        __double2float_rz(__ddiv_rz(a, b)), __fadd_ru(a, b), __fmaf_ru(a, b, a), __fdiv_ru(a, b),
        __int2float_ru(whole), __double2float_ru(__ddiv_ru(a, b)), __fadd_rd(a, b),
        __fmaf_rd(a, b, a), __fdiv_rd(a, b), __int2float_rd(whole),
        __double2float_rd(__ddiv_rd(a, b))}) {
    *out++ = value;
  }
}

void rounding_modes() {
  const Managed<float> in(33, [](int i) { return static_cast<int>(scrambled(i)) / 7e5F; });
  const Managed<float> out(32 * 15);
  round_each_way<<<1, 32>>>(in, out);
  finish();
  const float* got = out;
  for (int t = 0; t < 32; ++t) {
    for (const int mode : {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
      const volatile float a = in[t];
      const volatile float b = in[t + 1];
      const volatile int whole = scrambled(t);
      std::fesetround(mode);
      const volatile float expected[] = {a + b, std::fmaf(a, b, a), a / b,
                                         static_cast<float>(whole),
                                         static_cast<float>(double{a} / b)};
      std::fesetround(FE_TONEAREST);
      for (const float want : expected) {
        EXPECT(*got++ == want);
      }
    }
  }
}

__global__ void special_values(float zero, float huge) {
  const float nan = zero / zero;
  DEVICE_EXPECT(signbit(fminf(zero, -zero)) && signbit(fminf(-zero, zero)));
  DEVICE_EXPECT(!signbit(fmaxf(zero, -zero)) && !signbit(fmaxf(-zero, zero)));
  DEVICE_EXPECT(fminf(nan, huge) == huge && __hisnan(__hmax_nan(__half(nan), __half(zero))));
  DEVICE_EXPECT(__float2int_rz(huge) == INT_MAX && __float2uint_rn(-huge) == 0);
  DEVICE_EXPECT(__float2int_rz(nan) == 0 && __double2int_rz(nan) == INT_MIN);
  DEVICE_EXPECT(__saturatef(huge) == 1 && __saturatef(nan) == 0);
  DEVICE_EXPECT(fabsf(__expf(zero + 1) - 2.7182818F) < 1e-5F &&
                fabsf(rsqrtf(zero + 4) - 0.5F) < 1e-6F);
  DEVICE_EXPECT(float(__hfma(__half(zero + 2), __half(3), __half(1))) == 7);
  DEVICE_EXPECT(fabsf(float(hexp(__half(zero + 1))) - 2.718F) < 0.01F);
  DEVICE_EXPECT(fabsf(__low2float(h2sqrt(__float2bfloat162_rn(zero + 9))) - 3) < 0.05F);
}

__global__ void narrow_atomics(__half* one, __half2* pair, __nv_bfloat16* brain, float2* floats) {
  atomicAdd(one, __half(1));
  atomicAdd(pair, __floats2half2_rn(1, 2));
  atomicAdd(brain, __nv_bfloat16(2));
  atomicAdd(floats, make_float2(1, 3));
}

struct alignas(16) Halves {
  Long low;
  Long high;
};

__global__ void wide_values(Halves* cell) {
  if (threadIdx.x >= 9) {
    return;
  }
  for (Halves guess = {}, seen = {};; guess = seen) {
    seen = atomicCAS(cell, guess, Halves{guess.low + 1, guess.high + 2});
    if (seen.low == guess.low) {
      break;
    }
  }
  __syncwarp(0x1FF);
  Long high = 0;
  asm volatile("{.reg .v2 .u64 v; ld.v2.u64 v, [%1]; mov.u64 %0, v.y;}"
               : "=l"(high)
               : "l"(cell)
               : "memory");
  int are_alike = 0;
  DEVICE_EXPECT(__match_all_sync(all_lanes, high, &are_alike) != 0 && are_alike && high == 18);
  void* aligned = __nv_aligned_device_malloc(8, 64);
  DEVICE_EXPECT(reinterpret_cast<Long>(aligned) % 64 == 0);
  free(aligned);
}

// Skipping ahead must agree with drawing, and the draws must have the right moments.
template <typename State>
__global__ void draw(float* sums) {
  State state;
  State ahead;
  curand_init(7, threadIdx.x, 0, &state);
  curand_init(7, threadIdx.x, 5, &ahead);
  for (int i = 0; i < 5; ++i) {
    curand(&state);
  }
  DEVICE_EXPECT(curand(&state) == curand(&ahead));
  for (int i = 0; i < 64; ++i) {
    const float normal = curand_normal(&state);
    atomicAdd(sums, curand_uniform(&state) / 2048);
    atomicAdd(sums + 1, normal * normal / 2048);
  }
}

template <typename State>
void random_numbers() {
  const Managed<float> sums(2);
  draw<State><<<1, 32>>>(sums);
  finish();
  EXPECT(std::fabs(sums[0] - 0.5F) < 0.04F && std::fabs(sums[1] - 1) < 0.15F);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Square {
  using Square::Square;
  __device__ int area() const override { return side; }
};

struct Triple {
  char tag;
  double sum;
  short depth;
};

__host__ __device__ __noinline__ Triple descend(int n) {
  if (n < 2) {
    return {'x', static_cast<double>(n), 0};
  }
  const Triple left = descend(n - 1);
  return {left.tag, left.sum + descend(n - 2).sum, static_cast<short>(left.depth + 1)};
}

__host__ __device__ __noinline__ int choose(int which, int x) {
  switch (which) {
    case 0:
      return x + 3;
    case 1:
      return x * x;
    case 2:
      x ^= 5;
      [[fallthrough]];
    case 3:
      return x / 3;
    case 4:
      return -x;
    case 5:
      return x % 7;
    case 6:
      return x << 2;
    case 7:
      return x | 64;
    case 9:
      return x * 11;
    default:
      return 0;
  }
}

__device__ int twice(int x) {
  return 2 * x;
}
__device__ int negated(int x) {
  return -x;
}
__device__ int (*operations[])(int) = {twice, negated};

__global__ void indirect_calls() {
  const int t = threadIdx.x;
  const Shape* shape = t % 3 == 0 ? new Strip(t) : new Square(t);
  DEVICE_EXPECT(shape->area() == (t % 3 == 0 ? t : t * t));
  delete shape;
  DEVICE_EXPECT(operations[t % 2](t) == (t % 2 == 0 ? 2 * t : -t));
  auto* cells = static_cast<int*>(malloc((t + 1) * sizeof(int)));
  memset(cells, 1, (t + 1) * sizeof(int));
  DEVICE_EXPECT(cells[t / 2] == 0x01010101);
  free(cells);
  if (t == 5) {
    printf("[%s|%5.2f|%-3d|%llx|%c|%%|%lu]\n", "text", t / 2.0F, t, 1ULL << 8 * t, 'a' + t,
           sizeof t);
  }
}

struct ControlFlow {
  __host__ __device__ void operator()(int t, double* out) const {
    const Triple triple = descend(t % 9);
    out[0] = triple.sum + triple.tag * triple.depth;
    out[1] = choose(t % 11, t);
  }
};

int main() {
  inline_ptx<<<1, 64>>>();
  simd_in_a_word<<<1, 128>>>();
  special_values<<<1, 1>>>(0, 1e30F);
  wide_values<<<1, 32>>>(Array<int>(4).as<Halves>());
  indirect_calls<<<1, 40>>>();
  finish();
  compare_with_host<float, 30>("float", 1e-5, MathLibrary<float>());
  compare_with_host<double, 30>("double", 1e-13, MathLibrary<double>());
  compare_with_host<float, 26>("narrow", 0, NarrowTypes());
  compare_with_host<double, 2>("control", 0, ControlFlow());
  rounding_modes();
  random_numbers<curandState>();
  random_numbers<curandStatePhilox4_32_10_t>();
  random_numbers<curandStateMRG32k3a>();
  const Managed<__half> one(2);
  const Managed<__half2> pair(1);
  const Managed<__nv_bfloat16> brain(2);
  const Managed<float2> floats(1);
  narrow_atomics<<<2, 32>>>(one, pair, brain, floats);
  finish();
  EXPECT(float(one[0]) == 64 && __high2float(pair[0]) == 128 && float(brain[0]) == 128 &&
         floats[0].y == 192);
  return exit_code();
}
