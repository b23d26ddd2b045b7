#include "product.hpp"

void product(const float*, const float*, float*, int) {}
