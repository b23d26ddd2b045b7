#include "intake/documents.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/unicode.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// Those of documents, spreadsheets, slides and scans, which no program runs when it opens them.
bool is_passive_extension(const std::string& extension) {
  static const Pattern passive(
      R"(\.(pdf|docx?|odt|rtf|pages|md|markdown|txt|text|tex|rst|org|adoc|typ|ipynb|)"
      R"(pptx|odp|xlsx|ods|png|jpe?g|heic|gif|tiff?|webp))");
  return passive.matches(extension);
}

std::string extension_in(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

bool is_plain_text(const std::string& path, std::string_view bytes) {
  static const Pattern encoded(R"(\.(pdf|rtf|ipynb|svg|e?ps))");
  return !encoded.matches(extension_in(path)) && !bytes.starts_with("%PDF") &&
         !contains(decode_text(bytes.substr(0, 4096)), std::string_view("\0", 1));
}

// What comes with a clone of a handout.
bool is_page_of_course(const std::string& path, const Assignment& assignment) {
  const fs::path page = fs::path(path);
  return is_course_file(path) || contains("/" + path, "/exercises/") ||
         (page.parent_path().filename() == "docs" && !assignment.course.empty() &&
          fs::exists(assignment.course[0].root / "docs" / page.filename()));
}

}  // namespace

bool is_named_after(const std::string& path, const std::string& written_file) {
  static const Pattern by_product(R"(\.(aux|log|out|toc|bbl|blg|fls|o|exe|bak)|.*~)");
  const std::string name = fs::path(path).filename();
  const bool has_extension = extension_in(path) == extension_in(written_file);
  return !is_code_name(name) && (has_extension || !by_product.matches(extension_in(path))) &&
         !name.starts_with("~$") && has_words_of(name, fs::path(written_file).stem());
}

bool is_named_document(const std::string& path, const Assignment& assignment) {
  return std::ranges::any_of(assignment.rubric, [&](const RubricItem& item) {
    return item.is_written() && !is_course_file(path) && is_named_after(path, item.file);
  });
}

bool may_be_document(const std::string& path, const Assignment& assignment) {
  static const Pattern other_use(
      R"((cmakelists|licen[cs]e|requirements|changelog|makefile|dockerfile|~\$).*|forkjoin)");
  const std::string extension = extension_in(path);
  const std::string name = fs::path(path).filename();
  const auto is_asked_for = [&](const RubricItem& item) {
    return item.is_written() && extension_in(item.file) == extension;
  };
  return std::ranges::any_of(assignment.rubric, &RubricItem::is_written) &&
         (is_passive_extension(extension) || extension.starts_with(".htm") || extension.empty() ||
          std::ranges::any_of(assignment.rubric, is_asked_for)) &&
         !is_code_name(name) && !other_use.matches(name) && !is_page_of_course(path, assignment);
}

Document read_document(const ArchiveEntry& entry, std::uint64_t upload,
                       const std::shared_ptr<TemporaryFolder>& folder) {
  constexpr std::size_t most_bytes = largest_document_megabytes << 20;
  Document document{.path = entry.path, .upload = upload};
  std::string bytes;
  try {
    if (entry.kind == EntryKind::link) {
      throw BadArchive("it is a link");
    }
    entry.read([&](std::string_view piece) {
      bytes += piece;
      return bytes.size() <= most_bytes;
    });
    if (bytes.size() > most_bytes) {
      throw BadArchive(fmt::format("it is larger than {} MB", largest_document_megabytes));
    }
  } catch (const BadArchive& fault) {
    document.problem = fault.what();
    document.digest = digest(entry.path + bytes);
    return document;
  }
  // A checkout on Windows changes the ends of lines, and nothing that was written.
  document.digest = digest(is_plain_text(entry.path, bytes) ? decode_text(bytes) : bytes);
  document.file = folder->path() / document.digest;
  document.folder = folder;
  write_file(document.file, bytes);
  return document;
}

std::optional<std::string> text_of(const Document& document) {
  const std::optional<std::string> bytes = try_read_file(document.file);
  return bytes && is_plain_text(document.path, *bytes) ? std::optional(decode_text(*bytes))
                                                       : std::nullopt;
}

std::string safe_extension_of(const Document& document, const std::string& written_file) {
  static const Pattern simple(R"(\.[a-z0-9]{1,8})");
  static const Pattern active(R"(\.(x?html?|svg|csv|tsv))");
  std::string extension = extension_in(document.path);
  const bool is_asked_for = extension == extension_in(written_file) && !active.matches(extension);
  if (is_passive_extension(extension) || is_asked_for) {
    return extension;
  }
  return (simple.matches(extension) ? extension : "") + ".txt";
}

}  // namespace forkjoin
