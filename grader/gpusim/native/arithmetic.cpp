// The intrinsics that only compute.
#include <bit>
#include <numbers>

#include "gpusim/integers.hpp"
#include "gpusim/math.hpp"

namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

std::uint64_t joined(unsigned high, unsigned low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace

unsigned long long __brevll(unsigned long long bits) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) {
    reversed = reversed << 1 | (bits >> bit & 1);
  }
  return reversed;
}

unsigned __brev(unsigned bits) {
  return __brevll(bits) >> 32;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= (joined(high, low) >> (8 * (selector >> (4 * byte) & 7)) & 0xFF) << (8 * byte);
  }
  return result;
}

unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return joined(high, low) << (shift % 32) >> 32;
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return joined(high, low) >> (shift % 32);
}
int __mul24(int a, int b) {
  return std::int64_t{a << 8 >> 8} * (b << 8 >> 8);
}
unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xFFFFFF) * (b & 0xFFFFFF);
}
int __mulhi(int a, int b) {
  return std::int64_t{a} * b >> 32;
}
unsigned __umulhi(unsigned a, unsigned b) {
  return std::uint64_t{a} * b >> 32;
}
long long __mul64hi(long long a, long long b) {
  return Wide{a} * b >> 64;
}
unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return UnsignedWide{a} * b >> 64;
}
unsigned __sad(int a, int b, unsigned sum) {
  return sum + std::abs(std::int64_t{a} - b);
}
unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return sum + std::abs(std::int64_t{a} - b);
}
int __double2hiint(double value) {
  return std::bit_cast<std::uint64_t>(value) >> 32;
}
int __double2loint(double value) {
  return std::bit_cast<std::uint64_t>(value);
}
double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(joined(high, low));
}
float min(float a, float b) {
  return std::fmin(a, b);
}
float max(float a, float b) {
  return std::fmax(a, b);
}
double min(double a, double b) {
  return std::fmin(a, b);
}
double max(double a, double b) {
  return std::fmax(a, b);
}
double min(float a, double b) {
  return std::fmin(a, b);
}
double max(float a, double b) {
  return std::fmax(a, b);
}
double min(double a, float b) {
  return std::fmin(a, b);
}
double max(double a, float b) {
  return std::fmax(a, b);
}

double gpusim::reciprocal_root(double x) noexcept {
  return 1 / std::sqrt(x);
}

// Whole numbers give exactly 0.
double gpusim::sine_of_pi_times(double x) noexcept {
  const double nearest = std::round(x);
  const double sine = std::sin(std::numbers::pi * (x - nearest));
  return std::fmod(nearest, 2) == 0 || sine == 0 ? sine : -sine;
}

double gpusim::cosine_of_pi_times(double x) noexcept {
  return sine_of_pi_times(0.5 - std::abs(std::fmod(x, 2)));
}
