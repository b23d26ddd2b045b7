#include "product.hpp"

void product(const float* a, const float* b, float* c, int n) {}
