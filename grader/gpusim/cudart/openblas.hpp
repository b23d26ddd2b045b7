// Calls the Fortran interface of OpenBLAS, which has LAPACK too. It is loaded on first use, so that
// other programs neither need it nor wait for it.
#pragma once

#include <string>
#include <type_traits>

namespace gpusim {

// Such as "dgemm". Ends the run as inconclusive if OpenBLAS is not installed.
void* openblas_routine(const std::string& name);

template <typename T>
constexpr const char* precision_letter = std::is_same_v<T, float> ? "s" : "d";

template <typename T>
const void* by_reference(const T& argument) {
  if constexpr (std::is_pointer_v<T>) {
    return argument;
  } else {
    return &argument;
  }
}

// The lengths of up to four arguments that are characters follow all the others.
template <typename Result, typename... Arguments>
Result call_fortran(const std::string& name, Arguments... arguments) {
  using Length = std::size_t;
  using Routine = Result (*)(decltype(by_reference(arguments))..., Length, Length, Length, Length);
  return reinterpret_cast<Routine>(openblas_routine(name))(by_reference(arguments)..., 1, 1, 1, 1);
}

// `name` lacks the letter for the precision.
template <typename T, typename Result = void, typename... Arguments>
Result openblas(const std::string& name, Arguments... arguments) {
  return call_fortran<Result>(precision_letter<T> + name, arguments...);
}

}  // namespace gpusim
