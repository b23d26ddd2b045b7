// Which names a source file defines for the linker, and which it only declares.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace forkjoin {

// A member is named with its class, as in "Pool::take". Namespaces and parameters are left out.
struct LinkedNames {
  std::set<std::string> declared;
  std::set<std::string> defined;
};

// From the tokens alone, so it can miss a name that a macro makes or an unusual declarator hides.
LinkedNames linked_names_in(std::string_view source);

}  // namespace forkjoin
