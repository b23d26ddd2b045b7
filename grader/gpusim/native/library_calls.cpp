// Stand-ins for the library functions that a kernel may call. The build renames the calls of the
// user's file to these: see renamed_functions() in translate/translate.cpp.
#include <pthread.h>
#include <semaphore.h>

#include <cstdlib>
#include <cstring>
#include <ctime>

#include "gpusim/native/hooks.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

void* allocate_in_kernel(std::size_t bytes, Address pc) {
  Site* site = device().sites.at({running->at.caller, pc});
  const Region* region = device().regions.allocate(bytes, 0, Space::global, site);
  return region == nullptr ? nullptr : as_pointer(region->start);
}

void free_by_lane(void* memory, Address pc) {
  running->at.pc = pc;
  free_in_kernel(*running->warp, address_of(memory), device().sites.at(running->at));
}

}  // namespace

extern "C" {

void* gpusim_memmove(void* to, const void* from, std::size_t bytes) {
  observe(address_of(to), bytes, Use::write, 16, GPUSIM_CALLER - 1);
  observe(address_of(from), bytes, Use::read, 16, GPUSIM_CALLER);
  return std::memmove(to, from, bytes);
}

void* gpusim_memcpy(void* to, const void* from, std::size_t bytes)
    __attribute__((alias("gpusim_memmove")));

void* gpusim_memset(void* memory, int value, std::size_t bytes) {
  observe(address_of(memory), bytes, Use::write, 16, GPUSIM_CALLER);
  return std::memset(memory, value, bytes);
}

void* gpusim_malloc(std::size_t bytes) {
  return running != nullptr ? allocate_in_kernel(bytes, GPUSIM_CALLER) : std::malloc(bytes);
}

void gpusim_free(void* memory) {
  running != nullptr ? free_by_lane(memory, GPUSIM_CALLER) : std::free(memory);
}

void* gpusim__Znwm(std::size_t bytes) {
  return running != nullptr ? allocate_in_kernel(bytes, GPUSIM_CALLER) : operator new(bytes);
}

void* gpusim__Znam(std::size_t bytes) {
  return running != nullptr ? allocate_in_kernel(bytes, GPUSIM_CALLER) : operator new[](bytes);
}

void gpusim__ZdlPv(void* memory) {
  running != nullptr ? free_by_lane(memory, GPUSIM_CALLER) : operator delete(memory);
}

void gpusim__ZdaPv(void* memory) {
  running != nullptr ? free_by_lane(memory, GPUSIM_CALLER) : operator delete[](memory);
}

// With these a host function in a stream can tell the host how far the stream has come.
int gpusim_pthread_mutex_unlock(pthread_mutex_t* mutex) {
  note_host_signal();
  return pthread_mutex_unlock(mutex);
}

int gpusim_sem_post(sem_t* semaphore) {
  note_host_signal();
  return sem_post(semaphore);
}

std::clock_t gpusim_clock() {
  return running != nullptr ? clock64() : std::clock();
}

void gpusim___assert_fail(const char* condition) {
  if (running != nullptr) {
    running->at.pc = GPUSIM_CALLER;
  }
  fatal(failed_assertion(condition));
}

}  // extern "C"

}  // namespace gpusim
