#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int twice(int x);

#ifdef __cplusplus
}
#endif
