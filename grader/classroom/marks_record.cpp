#include "classroom/marks_record.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "classroom/store.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

fs::path marks_file(const fs::path& results) {
  return Store(results).folder() / "marks.json";
}

Json mark_key_json(const MarkKey& key) {
  return {{"student", key.student}, {"item", key.item}, {"version", key.version}};
}

MarkKey parse_mark_key(const Json& json) {
  return {json.at("student"), json.at("item"), json.at("version")};
}

MarksRecord parse_marks(const Json& json) {
  MarksRecord record{.layout = json.at("layout"), .written = json.at("written")};
  for (const Json& mark : json.at("marks")) {
    std::vector<MarkEdit>& edits = record.marks[parse_mark_key(mark)];
    for (const Json& edit : mark.at("edits")) {
      edits.push_back({edit.at("cells").get<TypedCells>(), edit.at("place"), edit.at("time")});
    }
  }
  for (const auto& [name, rows] : json.at("sheets").items()) {
    auto& sheet = record.sheets[name];
    for (const Json& row : rows) {
      sheet[parse_mark_key(row)] = row.at("cells").get<TypedCells>();
    }
  }
  for (const auto& [student, work] : json.at("whole_work").items()) {
    record.whole_work[student] = {work.at("version"),
                                  work.at("digests").get<std::map<std::string, std::string>>()};
  }
  for (const Json& row : json.at("rows")) {
    record.rows.push_back(parse_mark_key(row));
  }
  return record;
}

}  // namespace

std::string typed_in(const TypedCells& cells, const std::string& column) {
  return cells.contains(column) ? cells.at(column) : "";
}

TypedCells MarksRecord::cells_of(const MarkKey& key) const {
  const auto edits = marks.find(key);
  return edits == marks.end() || edits->second.empty() ? TypedCells() : edits->second.back().cells;
}

MarksRecord load_marks(const fs::path& results) {
  const fs::path file = marks_file(results);
  try {
    return fs::exists(file) ? parse_marks(read_state(file)) : MarksRecord();
  } catch (const Json::exception&) {
    throw UsageError(fmt::format(
        "{} is damaged. Restore it, or delete it to read the marks from marks.csv again",
        display_path(file)));
  }
}

void save_marks(const fs::path& results, const MarksRecord& record) {
  Json json = {{"format", store_format}, {"layout", record.layout},  {"written", record.written},
               {"marks", Json::array()}, {"sheets", Json::object()}, {"whole_work", Json::object()},
               {"rows", Json::array()}};
  for (const auto& [key, edits] : record.marks) {
    Json mark = mark_key_json(key);
    mark["edits"] = Json::array();
    for (const MarkEdit& edit : edits) {
      mark["edits"].push_back({{"cells", edit.cells}, {"place", edit.place}, {"time", edit.time}});
    }
    json["marks"].push_back(std::move(mark));
  }
  for (const auto& [name, rows] : record.sheets) {
    Json& sheet = json["sheets"][name] = Json::array();
    for (const auto& [key, cells] : rows) {
      sheet.push_back(mark_key_json(key));
      sheet.back()["cells"] = cells;
    }
  }
  for (const auto& [student, work] : record.whole_work) {
    json["whole_work"][student] = {{"version", work.version}, {"digests", work.digests}};
  }
  for (const MarkKey& row : record.rows) {
    json["rows"].push_back(mark_key_json(row));
  }
  write_durably(marks_file(results), to_text(json));
}

void add_missing_marks(MarksRecord& record, const MarksRecord& other) {
  for (const auto& [key, edits] : other.marks) {
    if (record.marks[key].empty()) {
      record.marks[key] = edits;
    }
  }
}

}  // namespace forkjoin
