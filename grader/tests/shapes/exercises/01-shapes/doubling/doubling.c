#include "doubling.h"

int twice(int x) {
  return 0;
}
