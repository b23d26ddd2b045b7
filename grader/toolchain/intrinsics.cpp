// g++ instruments a plain vector load or store, but not one that <immintrin.h> writes as a call of
// a built-in function: masked loads and stores, gathers, scatters, broadcasts and streaming stores.
// The header made here defines a macro with the name of each such function. The macro reports the
// active lanes to harness/vector_accesses.cpp, and then calls the function.
#include "toolchain/intrinsics.hpp"

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"

namespace forkjoin {
namespace {

constexpr const char* mask_and_lane_helpers = R"(#pragma GCC system_header
#define __FORKJOIN_LANES(v) (sizeof v / sizeof v[0])
#ifdef __cplusplus
#define __FORKJOIN_AUTO auto
#define __FORKJOIN_BOOL bool
#define __FORKJOIN_EXTERN extern "C"
#else
#define __FORKJOIN_AUTO __auto_type
#define __FORKJOIN_BOOL _Bool
#define __FORKJOIN_EXTERN
#endif
__FORKJOIN_EXTERN unsigned long __forkjoin_sign_bits(const void*, unsigned long, unsigned long);
__FORKJOIN_EXTERN void __forkjoin_access_lanes(
  __FORKJOIN_BOOL, const void*, unsigned long, unsigned long, unsigned long);
__FORKJOIN_EXTERN void __forkjoin_access_indexed(__FORKJOIN_BOOL, const void*, unsigned long,
  unsigned long, unsigned long, const void*, unsigned long, int);
// A mask is an integer, or a vector with as many lanes as `v`.
#define __FORKJOIN_BITS(mask, v) __extension__({ \
  __FORKJOIN_AUTO __k = (mask); \
  unsigned long __bits = 0; \
  __builtin_memcpy(&__bits, &__k, sizeof __k < 8 ? sizeof __k : 8); \
  sizeof __k <= 8 ? __bits \
    : __forkjoin_sign_bits(&__k, sizeof __k / __FORKJOIN_LANES(v), __FORKJOIN_LANES(v)); })
#define __FORKJOIN_WHOLE(writes, p) __forkjoin_access_lanes(writes, p, sizeof *p, 1, 1)
#define __FORKJOIN_MASKED(writes, p, v, lane_bytes, mask) \
  __forkjoin_access_lanes(writes, p, lane_bytes, __FORKJOIN_LANES(v), __FORKJOIN_BITS(mask, v))
#define __FORKJOIN_PACKED(writes, p, v, mask) \
  __forkjoin_access_lanes(writes, p, sizeof v[0], \
    __builtin_popcountl(mask & (~0UL >> (64 - __FORKJOIN_LANES(v)))), ~0UL)
#define __FORKJOIN_INDEXED(writes, p, v, mask, index, scale) \
  __forkjoin_access_indexed(writes, p, sizeof v[0], \
    __FORKJOIN_LANES(v) < __FORKJOIN_LANES(index) ? __FORKJOIN_LANES(v) : __FORKJOIN_LANES(index), \
    __FORKJOIN_BITS(mask, v), &index, sizeof index[0], scale)
)";

struct IntrinsicFamily {
  const char* stems;  // Each is joined with each suffix. A name that g++ lacks does no harm.
  const char* suffixes;
  const char* parameters;
  const char* check;
};

constexpr const char* masked_widths = "128_mask 256_mask 512_mask";
constexpr const char* narrowed_widths = "128mem_mask 256mem_mask 512mem_mask";
constexpr const char* indexed_shapes =
    "2df 4df 8df 2di 4di 8di 4sf 8sf 16sf 4si 8si 16si 4sf256 4si256";

constexpr auto intrinsic_families = std::to_array<IntrinsicFamily>({
    {"maskload", "ps pd d q ps256 pd256 d256 q256", "p m",
     "MASKED(0, __p, __m, sizeof __m[0], __m)"},
    {"maskstore", "ps pd d q ps256 pd256 d256 q256", "p m v",
     "MASKED(1, __p, __v, sizeof __v[0], __m)"},
    {"maskmov", "dqu", "v m p", "MASKED(1, __p, __v, 1, __m)"},
    {"loadups loadupd loadaps loadapd loaddquqi loaddquhi loaddqusi loaddqudi movdqa32load "
     "movdqa64load",
     masked_widths, "p v m", "MASKED(0, __p, __v, sizeof __v[0], __m)"},
    {"storeups storeupd storeaps storeapd storedquqi storedquhi storedqusi storedqudi "
     "movdqa32store movdqa64store",
     masked_widths, "p v m", "MASKED(1, __p, __v, sizeof __v[0], __m)"},
    {"loadss loadsd", "_mask", "p v m", "MASKED(0, __p, __v, sizeof __v[0], __m & 1)"},
    {"storess storesd", "_mask", "p v m", "MASKED(1, __p, __v, sizeof __v[0], __m & 1)"},
    {"pmovwb pmovswb pmovuswb pmovdb pmovsdb pmovusdb pmovqb pmovsqb pmovusqb", narrowed_widths,
     "p v m", "MASKED(1, __p, __v, 1, __m)"},
    {"pmovdw pmovsdw pmovusdw pmovqw pmovsqw pmovusqw", narrowed_widths, "p v m",
     "MASKED(1, __p, __v, 2, __m)"},
    {"pmovqd pmovsqd pmovusqd", narrowed_widths, "p v m", "MASKED(1, __p, __v, 4, __m)"},
    {"expandloadsf expandloaddf expandloadqi expandloadhi expandloadsi expandloaddi",
     "128_mask 256_mask 512_mask 128_maskz 256_maskz 512_maskz", "p v m",
     "PACKED(0, __p, __v, __m)"},
    {"compressstoresf compressstoredf compressstoreuqi compressstoreuhi compressstoresi "
     "compressstoredi",
     masked_widths, "p v m", "PACKED(1, __p, __v, __m)"},
    {"gathersiv gatherdiv gather3siv gather3div", indexed_shapes, "v p i m scale",
     "INDEXED(0, __p, __v, __m, __i, scale)"},
    {"scattersiv scatterdiv", indexed_shapes, "p m i v scale",
     "INDEXED(1, __p, __v, __m, __i, scale)"},
    {"vbroadcast", "ss ss256 sd256 f128_ps256 f128_pd256", "p", "WHOLE(0, __p)"},
    {"movnt", "dqa dqa256 dqa512", "p", "WHOLE(0, __p)"},
    {"movnt", "i i64 ps pd dq ps256 pd256 dq256 ps512 pd512 dq512", "p v",
     "WHOLE(1, (__typeof__(__v)*)__p)"},
    {"loadh loadl", "ps pd", "v p", "WHOLE(0, __p)"},
    {"storeh storel", "ps", "p v", "WHOLE(1, __p)"},
    {"lddq", "u", "p", "WHOLE(0, (const char(*)[16])__p)"},
    {"lddq", "u256", "p", "WHOLE(0, (const char(*)[32])__p)"},
});

// Each argument is evaluated once, except a scale, which must stay a constant.
std::string checking_macro(const std::string& name, const IntrinsicFamily& family) {
  const Strings parameters = words_of(family.parameters);
  std::string copies;
  Strings arguments;
  for (const std::string& parameter : parameters) {
    const bool is_copied = parameter != "scale";
    copies += is_copied ? fmt::format("__FORKJOIN_AUTO __{0} = ({0}); ", parameter) : "";
    arguments.push_back(is_copied ? "__" + parameter : parameter);
  }
  return fmt::format("#define {0}({1}) __extension__({{ {2}__FORKJOIN_{3}; {0}({4}); }})\n", name,
                     join(parameters, ", "), copies, family.check, join(arguments, ", "));
}

}  // namespace

const std::string& intrinsic_checks_header() {
  static const std::string header = [] {
    std::string text = mask_and_lane_helpers;
    for (const IntrinsicFamily& family : intrinsic_families) {
      for (const std::string& stem : words_of(family.stems)) {
        for (const std::string& suffix : words_of(family.suffixes)) {
          text += checking_macro("__builtin_ia32_" + stem + suffix, family);
        }
      }
    }
    return text;
  }();
  return header;
}

}  // namespace forkjoin
