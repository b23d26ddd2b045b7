// The parser of g++'s record of what it vectorised.
#include "checks/vectoriser_record.hpp"
#include "checks/vectorisation.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(Vectorisation, ADamagedRecordIsHarmless) {
  const std::string record = R"([{}, [], [{"kind": "scope", "function": "f", "count": {"value": 9},
      "message": ["=== analyze_loop_nest ==="], "location": {"file": "a.cpp", "line": 1},
      "children": [{"kind": "failure", "message": ["not vectorized: control flow in loop."]}]}]])";
  ASSERT_EQ(parse_vectoriser_record(record, "a.cpp").loops.size(), 1);
  for_mutations_of(record, [](const std::string& text) {
    Finding finding;
    explain_vectorisation(finding, {text}, single_file_answer("a.cpp", "for (;;) { while"));
    EXPECT_FALSE(finding.facts.empty());
  });
}

}  // namespace
}  // namespace forkjoin
