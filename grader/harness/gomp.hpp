// The part of the interface between g++ and an OpenMP runtime that concerns tasks.
#pragma once

extern "C" {

using TaskBody = void (*)(void* variables);
using TaskCopy = void (*)(void* to, void* from);  // Null if copying the bytes is enough.

void __real_GOMP_task(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                      bool deferred, unsigned flags, void** depend, int priority, void* detach);

}  // extern "C"
