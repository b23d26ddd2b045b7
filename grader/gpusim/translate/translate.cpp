#include "gpusim/translate/translate.hpp"

#include <fmt/format.h>

#include "gpusim/translate/variables.hpp"

namespace gpusim {
namespace {

bool is_run_of_three(const Code& code, std::size_t index, const char* text) {
  return code[index] == text && code[index + 1] == text && code[index + 2] == text;
}

// `kernel<<<configuration>>>(arguments)` becomes `kernel(arguments), launch(configuration)`, so
// that overloads, templates and conversions work as in any call.
void translate_launch(Code& code, std::size_t start) {
  std::size_t end = code.find(start + 3, {">", ";"});
  while (code[end] == ">" && !(is_run_of_three(code, end, ">") && code[end + 3] == "(")) {
    end = code.find(end + 1, {">", ";"});
  }
  if (code[end] == ">") {
    code.insert_after(code.end_of(end + 3),
                      fmt::format(", ::gpusim::launch({})", code.text_between(start + 2, end)));
    code.erase(start, end + 2);
  }
}

// ", &name" for each parameter that is a reference, which a copy would not do for.
std::string reference_captures(const Code& code, std::size_t body) {
  std::size_t open = body;
  while (open > 0 && code[open] != "__global__" &&
         (code[open] != "(" || code.end_of(open) + 1 != body)) {
    --open;
  }
  std::string captures;
  for (std::size_t i = open + 1; code[open] == "(" && i < body; i = code.end_of(i) + 1) {
    const std::size_t name = code[i + 1] == "__restrict__" ? i + 2 : i + 1;
    if (code[i] == "&" && code[i - 1] != "=" && code.is_name(name) &&
        code.is_any_of(name + 1, {",", ")"})) {
      captures += ", &" + code[name];
    }
  }
  return captures;
}

// The bodies of the __host__ functions, by the line and the token before each.
using Bodies = std::map<std::pair<int, std::string>, std::string>;

Bodies host_bodies(const Code& code) {
  Bodies bodies;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::size_t body = code[i] == "__host__" ? code.find(i, {"{", ";"}) : 0;
    if (code.end_of(body) > body && body > 0) {
      // Two on one line, as from a macro, cannot be told apart.
      const std::pair key(code.line_of(body), code[code.find(i, {"("}) - 1]);
      const bool is_first = !bodies.contains(key);
      bodies[key] = is_first ? code.text_between(body, code.end_of(body)) : "";
    }
  }
  return bodies;
}

// A function that tests __CUDA_ARCH__ gets both its bodies, and chooses when it is called.
void translate_host_function(Code& code, std::size_t index, const Bodies& on_host) {
  code.erase(index, index);
  const std::size_t body = code.find(index, {"{", ";"});
  if (code.end_of(body) == body) {
    return;
  }
  const auto other = on_host.find({code.line_of(body), code[code.find(index, {"("}) - 1]});
  if (other != on_host.end() && !other->second.empty() &&
      other->second != code.text_between(body, code.end_of(body))) {
    code.insert_before(
        body,
        fmt::format(
            "{{ if (__builtin_is_constant_evaluated() || ::gpusim::is_on_host()) {{ {} }} else",
            other->second));
    code.insert_after(code.end_of(body), "}");
  }
}

// The body of the kernel whose __global__ is at `index` becomes a lambda.
void translate_kernel(Code& code, std::size_t index) {
  const std::size_t body = code.find(index, {"{", ";"});
  std::string bounds;
  std::size_t start = index;
  while (start > 0 && !code.is_any_of(start - 1, {";", "{", "}"})) {
    --start;
  }
  for (std::size_t i = start; i < body; ++i) {
    if (code[i] == "__launch_bounds__" && code.end_of(i + 1) > i + 1) {
      bounds = code.text_between(i + 1, code.end_of(i + 1));
      code.erase(i, code.end_of(i + 1));
    }
  }
  code.erase(index, index);
  if (code[body] != "{" || code.end_of(body) == body) {
    return;
  }
  bool has_restrict = false;
  bool names_itself = false;
  for (std::size_t i = index; i < code.end_of(body); ++i) {
    has_restrict |= code.is_any_of(i, {"__restrict__", "__restrict"});
    if (code.is_any_of(i, {"__func__", "__FUNCTION__"})) {
      code.replace(i, "gpusim_name");
      names_itself = true;
    }
  }
  code.insert_before(
      body, fmt::format("{{ {} ::gpusim::define_kernel({{__func__, __PRETTY_FUNCTION__, {}, "
                        "::gpusim::launch_bound({})}}, [={}]() mutable -> void",
                        names_itself ? "const char* gpusim_name = __func__;" : "", has_restrict,
                        bounds, reference_captures(code, body)));
  code.insert_after(code.end_of(body), "); }");
}

}  // namespace

std::string translate(std::string_view preprocessed, std::string_view for_host) {
  Code code(preprocessed);
  const Bodies on_host = host_bodies(Code(for_host));
  std::size_t device_body = 0;  // Of the latest function that runs on the device.
  for (std::size_t i = 0; i < code.size(); ++i) {
    const bool is_on_device = i > device_body && i < code.end_of(device_body);
    if (is_run_of_three(code, i, "<") && code[i - 1] != "operator") {
      translate_launch(code, i);
    } else if (code[i] == "__host__") {
      translate_host_function(code, i, on_host);
    } else if (code[i] == "__global__") {
      device_body = code.find(i, {"{", ";"});
      translate_kernel(code, i);
    } else if (code[i] == "__device__" && qualifies_function(code, i)) {
      device_body = is_on_device ? device_body : code.find(i, {"{", ";"});
      code.erase(i, i);
    } else if (code.is_any_of(i, {"__device__", "__shared__", "__constant__", "__managed__"}) ||
               (code[i] == "static" && is_on_device && !qualifies_function(code, i) &&
                code.is_any_of(i - 1, {";", "{", "}"}) &&
                !code.is_any_of(i + 1, {"const", "constexpr"}))) {
      i = translate_variables(code, i, is_on_device);
    } else if (code[i] == "__noinline__" && !code.is_any_of(i - 1, {"(", ","})) {
      code.erase(i, i);
    }
  }
  return code.changed_text();
}

const forkjoin::Strings& renamed_functions() {
  static const forkjoin::Strings names = forkjoin::words_of(
      "memcpy memmove memset malloc free _Znwm _Znam _ZdlPv _ZdaPv clock __assert_fail "
      "pthread_mutex_unlock sem_post __sanitizer_cov_trace_pc");
  return names;
}

}  // namespace gpusim
