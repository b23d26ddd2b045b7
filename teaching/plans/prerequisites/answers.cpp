// Computes the answers of the test of prerequisites that a program can give.
#include <array>
#include <cstdint>
#include <iostream>
#include <memory>
#include <utility>
#include <vector>

namespace {

void change(std::vector<int> first, std::vector<int>& second) {
  first[0] = 7;
  second[1] = 8;
}

void parameters() {
  std::vector<int> v = {1, 2, 3};
  change(v, v);
  std::cout << v[0] << ' ' << v[1] << ' ' << v[2];
}

void division() {
  const int n = 10;
  const int p = 4;
  std::cout << n / p << ' ' << n % p << ' ' << (n + p - 1) / p;
}

void captures() {
  int x = 1;
  const auto f = [x] { return x; };
  const auto g = [&x] { return x; };
  x = 5;
  std::cout << f() << ' ' << g();
}

struct Noisy {
  char name;
  ~Noisy() { std::cout << name; }
};

void destructors() {
  const Noisy a{'a'};
  {
    const Noisy b{'b'};
  }
  const Noisy c{'c'};
}

void pointer_arithmetic() {
  int a[] = {10, 20, 30, 40, 50};
  int* p = a + 1;
  p[2] += *p;
  std::cout << a[3] << ' ' << (a + 4) - p;
}

void aliases() {
  int x = 1;
  int y = 2;
  int* p = &x;
  int* q = p;
  p = &y;
  *q += *p;
  std::cout << x << ' ' << y;
}

void ownership() {
  auto first = std::make_unique<int>(3);
  const int* raw = first.get();
  const auto second = std::move(first);
  std::cout << *raw + *second;
}

void triangle() {
  const int n = 100;
  int steps = 0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) {
      ++steps;
    }
  }
  std::cout << steps;
}

void halving() {
  int halvings = 0;
  for (int n = 1024; n > 1; n /= 2) {
    ++halvings;
  }
  std::cout << halvings;
}

void wrap_around() {
  std::uint8_t small = 250;
  small += 10;
  std::cout << int{small} << ' ' << (13 >> 1) << ' ' << (13 & 6);
}

void rounding() {
  const float big = 1e8F;
  std::cout << (big + 1) - big << ' ' << (big - big) + 1;
}

using Matrix = std::array<std::array<int, 2>, 2>;

void matrix_product() {
  const Matrix a = {{{1, 2}, {3, 4}}};
  const Matrix b = {{{0, 1}, {1, 1}}};
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      std::cout << (i + j > 0 ? " " : "") << (a[i][0] * b[0][j]) + (a[i][1] * b[1][j]);
    }
  }
}

void answer(int question, void (*print)()) {
  std::cout << question << ": ";
  print();
  std::cout << '\n';
}

}  // namespace

int main() {
  answer(1, parameters);
  answer(2, division);
  answer(3, captures);
  answer(4, destructors);
  answer(5, pointer_arithmetic);
  answer(6, aliases);
  answer(7, ownership);
  answer(9, triangle);
  answer(10, halving);
  answer(13, wrap_around);
  answer(14, rounding);
  answer(18, matrix_product);
}
