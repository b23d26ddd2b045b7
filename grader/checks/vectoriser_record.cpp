#include "checks/vectoriser_record.hpp"

#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace forkjoin {
namespace {

using Remark = nlohmann::json;

const Remark& member_of(const Remark& remark, const char* name) {
  static const Remark none;
  return remark.contains(name) ? remark.at(name) : none;
}

// The first line, up to any quotation of the compiler's own intermediate code.
std::string message_of(const Remark& remark) {
  std::string text;
  for (const Remark& part : remark.at("message")) {
    if (!part.is_string()) {
      break;
    }
    text += part.get<std::string>();
  }
  return std::string(trim(before(text, "\n")));
}

CodeOrigin origin_of(const Remark& remark, const std::string& file_name) {
  CodeOrigin origin{.function = remark.value("function", "")};
  const auto add = [&](const Remark& location) {
    const Remark& file = member_of(location, "file");
    if (file.is_string() && fs::path(file.get<std::string>()).lexically_normal() == file_name) {
      origin.lines.push_back(location.at("line"));
    } else if (!location.is_null()) {
      origin.headers.push_back(location.at("file"));
    }
  };
  add(member_of(remark, "location"));
  for (const Remark& call : member_of(remark, "inlining_chain")) {
    add(member_of(call, "site"));
  }
  return origin;
}

// g++ tries one width after another. The first that works is the one used, and the first that
// fails has the telling reason: later ones fail for being too narrow.
class LoopReader {
 public:
  explicit LoopReader(LoopRecord& loop) : loop_(loop) {}

  void read(const Remark& scope) {
    for (const Remark& remark : member_of(scope, "children")) {
      const std::string message = message_of(remark);
      if (remark.at("kind") == "scope") {
        read(remark);
      } else if (message.starts_with("***** Analysis")) {
        loop_.in_order |= in_order_ && !has_succeeded_ && contains(message, "succeeded");
        has_succeeded_ |= contains(message, "succeeded");
        has_reason_ |= !loop_.complaints.empty();
        in_order_ = false;
      } else if (remark.at("kind") == "failure" && !has_reason_) {
        loop_.complaints.push_back(message);
        has_reason_ = message.starts_with("not vectorized");
      } else {
        in_order_ |= contains(message, "in-order (fold-left) reduction");
      }
    }
  }

 private:
  LoopRecord& loop_;
  bool in_order_ = false;
  bool has_succeeded_ = false;
  bool has_reason_ = false;
};

VectoriserRecord read_remarks(const Remark& remarks, const std::string& file_name) {
  VectoriserRecord record;
  bool awaits_verdict = false;
  for (const Remark& remark : remarks) {
    const std::string message = message_of(remark);
    if (contains(message, "=== analyze_loop_nest ===")) {
      LoopRecord& loop = record.loops.emplace_back();
      loop.origin = origin_of(remark, file_name);
      loop.heat = remark.contains("count") ? remark.at("count").value("value", 0.0) : 0;
      LoopReader(loop).read(remark);
      awaits_verdict = true;
    } else if (message.starts_with("basic block part vectorized")) {
      record.vectorised_blocks.push_back(origin_of(remark, file_name));
    } else if (awaits_verdict && message.starts_with("loop vectorized using ")) {
      record.loops.back().vectors = after(message, "using ");
      awaits_verdict = false;  // A second such remark is about the loop's tail.
    } else if (awaits_verdict && message.starts_with("not vectorized")) {
      Strings& complaints = record.loops.back().complaints;
      if (complaints.empty() || !complaints.back().starts_with("not vectorized")) {
        complaints.push_back(message);
      }
    } else if (message.starts_with("couldn't vectorize loop")) {
      awaits_verdict = false;
    }
  }
  return record;
}

}  // namespace

VectoriserRecord parse_vectoriser_record(const std::string& text, const std::string& file_name) {
  try {
    // Before the remarks come the compiler's version and its list of passes.
    return read_remarks(Remark::parse(text).at(2), file_name);
  } catch (const Remark::exception&) {
    return {};
  }
}

}  // namespace forkjoin
