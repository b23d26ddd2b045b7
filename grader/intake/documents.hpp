// Recognises the files that could be written answers, and keeps their bytes on disk.
#pragma once

#include "intake/archive.hpp"
#include "intake/delivery.hpp"

namespace forkjoin {

constexpr std::size_t largest_document_megabytes = 32;

// Whether its name has the words of the written answer's name, and it is not code. So
// "Ada's Report (2).docx" is named after report.pdf.
bool is_named_after(const std::string& path, const std::string& written_file);

// Whether it is named after any of the assignment's written answers.
bool is_named_document(const std::string& path, const Assignment& assignment);

// Whether it could be a written answer under another name.
bool may_be_document(const std::string& path, const Assignment& assignment);

// Its bytes go to a file in `folder`. An entry that cannot be read gives a document with a problem.
Document read_document(const ArchiveEntry& entry, std::uint64_t upload,
                       const std::shared_ptr<TemporaryFolder>& folder);

// Decoded. Nothing unless it is plain text, such as Markdown.
std::optional<std::string> text_of(const Document& document);

// For a copy that is safe to open: a page or a program gets ".txt".
std::string safe_extension_of(const Document& document, const std::string& written_file);

}  // namespace forkjoin
