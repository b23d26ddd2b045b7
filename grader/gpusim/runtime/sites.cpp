#include "gpusim/runtime/sites.hpp"

#include <execinfo.h>

#include <cstdlib>
#include <sstream>

#include "gpusim/library_files.hpp"
#include "gpusim/runtime/regions.hpp"

// The program is linked with AddressSanitizer's library, which can read its debugging information.
extern "C" void __sanitizer_symbolize_pc(void* pc, const char* format, char* text,
                                         std::size_t room);

namespace gpusim {
namespace {

// The compiler writes these for a structure, and gives them the line of the structure.
bool is_copy_function(const std::string& function) {
  const std::string name = function.substr(0, function.find('('));
  const std::size_t colons = name.rfind("::");
  if (name.ends_with("operator=") || colons == std::string::npos) {
    return name.ends_with("operator=");
  }
  const std::string type = name.substr(0, colons);
  return function.ends_with("(" + type + " const&)") || function.ends_with("(" + type + "&&)");
}

void look_up(const Site& site) {
  std::array<char, 8192> text{};
  __sanitizer_symbolize_pc(as_pointer(site.pc), "%l\t%s\t%f", text.data(), text.size());
  std::istringstream fields(text.data());
  Place place;
  std::string function;
  (fields >> place.line).ignore();
  std::getline(fields, place.file, '\t');
  std::getline(fields, function);
  site.is_launch_stub = function.find("__device_stub_") != std::string::npos;
  site.place = place.line <= 0 || !is_users_source(place.file) || is_copy_function(function)
                   ? Place()
                   : place;
}

}  // namespace

bool is_users_source(const std::string& file) {
  return !file.empty() && !is_library_file(file) && observer::is_users_file(file);
}

bool operator<(Position first, Position second) {
  while (first.caller != second.caller) {
    Position& deeper = first.caller->depth > second.caller->depth ? first : second;
    deeper = {deeper.caller->caller, deeper.caller->pc};
  }
  return first.pc < second.pc;
}

Site* Sites::find_or_add(Position position) {
  std::vector<std::unique_ptr<Site>>& callees = position.caller->callees;
  for (const std::unique_ptr<Site>& callee : callees) {
    if (callee->pc == position.pc) {
      return callee.get();
    }
  }
  callees.push_back(std::make_unique<Site>(
      Site{.caller = position.caller, .pc = position.pc, .depth = position.caller->depth + 1}));
  return callees.back().get();
}

Site* Sites::on_host() {
  if (site_of_replayed_call != nullptr) {
    return site_of_replayed_call;
  }
  std::array<void*, 64> stack{};
  Site* site = root();
  for (int frame = backtrace(stack.data(), stack.size()) - 1; frame >= 0; --frame) {
    site = at({site, reinterpret_cast<Address>(stack[frame])});
  }
  return site;
}

std::uint32_t Sites::number_of(const Site* site) {
  if (site->number == 0 && numbered_.size() < most_numbers) {
    site->number = numbered_.size();
    numbered_.push_back(site);
  }
  return site->number;
}

Place place_of(const Site* site) {
  // nvcc gives the line of a kernel to its stubs, and to the function of its name that calls them.
  for (bool calls_stub = false; site != nullptr && site->caller != nullptr; site = site->caller) {
    if (!site->place) {
      look_up(*site);
    }
    const bool is_generated = std::exchange(calls_stub, site->is_launch_stub) || calls_stub;
    if (site->place->line > 0 && !is_generated) {
      return *site->place;
    }
  }
  return {};
}

}  // namespace gpusim
