// The calls that g++ puts into code for UndefinedBehaviorSanitizer, so that they name the thread.
#include "gpusim/native/hooks.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

// The records that the compiler passes, as far as they are needed.
struct SourceLine {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

struct TypeName {
  std::uint16_t kind;
  std::uint16_t width_and_sign;

  const char* text() const { return reinterpret_cast<const char*>(this + 1); }

  std::string show(Address value) const {
    const unsigned unused = 64 - std::min(64, 1 << (width_and_sign >> 1));
    return (width_and_sign & 1) != 0
               ? std::to_string(static_cast<std::int64_t>(value << unused) >> unused)
               : std::to_string(value);
  }
};

struct TwoTypes {
  SourceLine where;
  const TypeName* first;
  const TypeName* second;
};

struct Misalignment {
  SourceLine where;
  const TypeName* type;
  unsigned char log_alignment;
};

[[noreturn]] void report_undefined(Address pc, Finding finding) {
  if (running != nullptr) {
    running->at.pc = pc;
  }
  fatal(std::move(finding));
}

}  // namespace

void report_misaligned(Address address, std::size_t alignment, Address pc) {
  report_undefined(pc, misaligned_access(address, alignment));
}

extern "C" {

void __ubsan_handle_type_mismatch_v1(const Misalignment* data, Address address) {
  report_misaligned(address, std::size_t{1} << data->log_alignment, GPUSIM_CALLER);
}

void __ubsan_handle_out_of_bounds(const TwoTypes* data, Address index) {
  report_undefined(GPUSIM_CALLER,
                   index_out_of_bounds(data->second->show(index), data->first->text()));
}

void __ubsan_handle_shift_out_of_bounds(const TwoTypes* data, Address /*value*/, Address shift) {
  report_undefined(GPUSIM_CALLER, shift_too_far(std::string("type ") + data->first->text(),
                                                data->second->show(shift)));
}

void __ubsan_handle_divrem_overflow(const void* /*data*/, Address /*a*/, Address /*b*/) {
  report_undefined(GPUSIM_CALLER, division_by_zero());
}

// C++ leaves it undefined, and a GPU gives the nearest value in range.
void __ubsan_handle_float_cast_overflow(const void* /*data*/, Address /*value*/) {
  if (running != nullptr) {
    running->at.pc = GPUSIM_CALLER;
    unsupported("a cast to an integer type of a value outside its range");
  }
}

}  // extern "C"

}  // namespace gpusim
