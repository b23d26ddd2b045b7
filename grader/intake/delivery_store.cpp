#include "intake/delivery_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "intake/format_1.hpp"
#include "intake/names.hpp"
#include "report/json_reader.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr int delivery_format = 1;

Json interval_json(const std::optional<TimeInterval>& interval) {
  return interval ? Json::array({interval->earliest, interval->latest}) : Json();
}

std::optional<TimeInterval> parse_interval(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(TimeInterval{json.at(0), json.at(1)});
}

Json arrival_json(const std::optional<Arrival>& arrival) {
  return arrival ? Json{{"time", interval_json(arrival->time)},
                        {"overdue", interval_json(arrival->overdue)},
                        {"extended", arrival->extended},
                        {"unreadable", arrival->unreadable}}
                 : Json();
}

std::optional<Arrival> parse_arrival(const Json& json) {
  if (json.is_null()) {
    return std::nullopt;
  }
  return Arrival{parse_interval(json.at("time")), parse_interval(json.at("overdue")),
                 json.at("extended"), json.at("unreadable")};
}

Json files_json(const std::vector<DeliveredFile>& files) {
  Json json = Json::array();
  for (const DeliveredFile& file : files) {
    json.push_back({{"path", file.path},
                    {"digest", file.digest},
                    {"upload", file.upload},
                    {"source", decode_text(file.source)}});
  }
  return json;
}

std::vector<DeliveredFile> parse_files(const Json& json) {
  std::vector<DeliveredFile> files;
  for (const Json& file : json) {
    files.push_back({file.at("path"), file.at("source"), file.at("digest"), file.at("upload")});
  }
  return files;
}

fs::path document_file(const fs::path& results, const std::string& digest) {
  return results / "state/documents" / safe_file_name(digest);
}

Json documents_json(const std::vector<Document>& documents) {
  Json json = Json::array();
  for (const Document& document : documents) {
    json.push_back({{"path", document.path},
                    {"digest", document.digest},
                    {"upload", document.upload},
                    {"problem", document.problem}});
  }
  return json;
}

std::vector<Document> parse_documents(const Json& json, const fs::path& results) {
  std::vector<Document> documents;
  for (const Json& entry : json) {
    Document& document = documents.emplace_back(
        Document{entry.at("path"), entry.at("digest"), entry.at("upload"), entry.at("problem")});
    document.file = document.problem.empty() ? document_file(results, document.digest) : "";
  }
  return documents;
}

// Earlier versions stay, since a mark may have been given for one.
void save_documents(const fs::path& results, const Attempt& attempt) {
  for (const Document& document : attempt.documents) {
    const fs::path file = document_file(results, document.digest);
    if (document.folder && !fs::exists(file)) {
      write_file(file, read_file(document.file));
    }
  }
}

Json attempt_json(const Attempt& attempt) {
  return {{"arrival", arrival_json(attempt.arrival)},
          {"relisted", arrival_json(attempt.relisted)},
          {"settled", arrival_json(attempt.settled)},
          {"covered_by", attempt.covered_by},
          {"inherited", attempt.is_inherited},
          {"first_seen", attempt.first_seen},
          {"commit", attempt.commit},
          {"dates_disagree", attempt.dates_disagree},
          {"links", attempt.links},
          {"unreadable", attempt.unreadable},
          {"files", files_json(attempt.files)},
          {"companions", files_json(attempt.companions)},
          {"predates_companions", attempt.predates_companions},
          {"documents", documents_json(attempt.documents)},
          {"documents_sought", attempt.documents_sought}};
}

Attempt parse_attempt(const Json& json, const fs::path& results) {
  return {.files = parse_files(json.at("files")),
          .companions = parse_files(json.value("companions", Json::array())),
          .predates_companions = json.value("predates_companions", true),
          .links = json.at("links").get<Strings>(),
          .unreadable = json.at("unreadable").get<Strings>(),
          .arrival = parse_arrival(json.at("arrival")).value_or(Arrival()),
          .first_seen = json.at("first_seen"),
          .commit = json.at("commit"),
          .dates_disagree = json.at("dates_disagree"),
          .is_inherited = json.at("inherited"),
          .relisted = parse_arrival(json.at("relisted")),
          .settled = parse_arrival(json.at("settled")),
          .covered_by = json.at("covered_by").get<Strings>(),
          .documents = parse_documents(json.value("documents", Json::array()), results),
          .documents_sought = json.value("documents_sought", Strings())};
}

Json delivery_json(const Delivery& delivery) {
  const Owner& owner = delivery.owner;
  Json json = {{"platform", platform_names().at(static_cast<std::size_t>(owner.platform))},
               {"id", owner.id},
               {"name", owner.name},
               {"other_name", owner.other_name},
               {"anonymous", owner.is_anonymous},
               {"loose_file", owner.is_loose_file},
               {"refusal", delivery.refusal},
               {"download", delivery.download.string()},
               {"history_read_for", delivery.history_read_for},
               {"ruled_to", delivery.ruled_to},
               {"superseded", delivery.superseded},
               {"rulings_read", delivery.rulings_read},
               {"identified", delivery.is_identified},
               {"from_format_1", delivery.is_from_format_1},
               {"attempts", Json::array()}};
  for (const Attempt& attempt : delivery.attempts) {
    json["attempts"].push_back(attempt_json(attempt));
  }
  return json;
}

Delivery parse_delivery(const Json& json, const fs::path& results) {
  const Strings& names = platform_names();
  const auto platform = std::ranges::find(names, json.at("platform").get<std::string>());
  Delivery delivery{
      .owner = {static_cast<Platform>(platform == names.end() ? 0 : platform - names.begin()),
                json.at("id"), json.at("name"), json.at("other_name"), json.at("anonymous"),
                json.at("loose_file")},
      .attempts = {parse_attempt(json.at("attempts").at(0), results)},
      .refusal = json.at("refusal"),
      .download = json.at("download").get<std::string>(),
      .history_read_for = json.at("history_read_for"),
      .ruled_to = json.at("ruled_to"),
      .superseded = json.at("superseded").get<Strings>(),
      .rulings_read = json.at("rulings_read").get<Strings>(),
      .is_remembered = true,
      .is_identified = json.at("identified"),
      .is_from_format_1 = json.at("from_format_1")};
  for (std::size_t i = 1; i < json.at("attempts").size(); ++i) {
    delivery.attempts.push_back(parse_attempt(json.at("attempts").at(i), results));
  }
  return delivery;
}

}  // namespace

fs::path delivery_file(const fs::path& results) {
  return results / "state/deliveries.json";
}

std::vector<Delivery> load_deliveries(const fs::path& results, const Assignment& assignment) {
  const fs::path file = delivery_file(results);
  if (!fs::exists(file)) {
    return deliveries_in_reports(results, assignment);
  }
  std::vector<Delivery> deliveries;
  try {
    const Json json = parse_json(read_file(file));
    if (json.at("format") > delivery_format) {
      throw UsageError(
          fmt::format("{} is from a later Forkjoin; update the course", display_path(file)));
    }
    for (const Json& delivery : json.at("deliveries")) {
      deliveries.push_back(parse_delivery(delivery, results));
    }
  } catch (const Json::exception&) {
    throw UsageError(fmt::format("{} is damaged; delete it, and grade the whole class again",
                                 display_path(file)));
  }
  return deliveries;
}

void save_deliveries(const fs::path& results, const std::vector<Delivery>& deliveries) {
  Json json = {{"format", delivery_format}, {"deliveries", Json::array()}};
  for (const Delivery& delivery : deliveries) {
    json["deliveries"].push_back(delivery_json(delivery));
    for (const Attempt& attempt : delivery.attempts) {
      save_documents(results, attempt);
    }
  }
  write_file(delivery_file(results), to_text(json));
}

}  // namespace forkjoin
