#include "intake/archive.hpp"

#include "intake/deflate64.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#ifdef FORKJOIN_HAS_ARCHIVE
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <ctime>
#include <memory>
#endif

namespace forkjoin {

std::optional<std::string> archive_stem(std::string_view file_name) {
  const std::string name = lower_case(file_name);
  for (const std::string_view ending :
       {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z", ".rar"}) {
    if (name.ends_with(ending)) {
      return std::string(file_name.substr(0, name.size() - ending.size()));
    }
  }
  return std::nullopt;
}

#ifdef FORKJOIN_HAS_ARCHIVE

namespace {

// libarchive converts names to the thread's locale, and drops those that it cannot.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(uselocale(shared())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  static locale_t shared() {
    static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return utf8;
  }

  locale_t previous_;
};

std::string error_text_of(archive* handle) {
  const char* const text = archive_error_string(handle);
  return text == nullptr ? "it is damaged" : printable(trim(text));
}

EntryKind kind_of(archive_entry* entry) {
  if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) {
    return EntryKind::link;
  }
  if (archive_entry_filetype(entry) == AE_IFDIR) {
    return EntryKind::folder;
  }
  return archive_entry_filetype(entry) == AE_IFREG ? EntryKind::file : EntryKind::other;
}

void read_content(archive* reader, const std::function<bool(std::string_view)>& take) {
  std::array<char, 65536> buffer;
  while (true) {
    const la_ssize_t count = archive_read_data(reader, buffer.data(), buffer.size());
    if (count < 0) {
      throw BadArchive(error_text_of(reader));
    }
    if (count == 0 || !take({buffer.data(), static_cast<std::size_t>(count)})) {
      return;
    }
  }
}

}  // namespace

bool reads_archives() {
  return true;
}

void for_each_entry(const Machine& machine, const fs::path& archive,
                    const std::function<void(const ArchiveEntry&)>& visit) {
  const Utf8Locale locale;
  const std::unique_ptr<::archive, int (*)(::archive*)> owner(archive_read_new(),
                                                              archive_read_free);
  ::archive* const reader = owner.get();
  // Not all of them: for some filters libarchive starts other programs. And a zip is read from
  // its index, since only that tells a link from a file, and a whole zip from one cut short.
  for (const auto enable : {archive_read_support_format_zip_seekable,
                            archive_read_support_format_tar, archive_read_support_format_7zip,
                            archive_read_support_format_rar, archive_read_support_format_rar5,
                            archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                            archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    enable(reader);
  }
  if (archive_read_open_filename(reader, archive.c_str(), 65536) < ARCHIVE_WARN) {
    throw BadArchive("it is cut short, damaged, or no archive at all");
  }
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
      throw BadArchive(error_text_of(reader));
    }
    const char* const stored = archive_entry_pathname(entry);
    const std::string name = stored == nullptr ? "?" : stored;
    const auto size =
        static_cast<std::uint64_t>(std::max<la_int64_t>(archive_entry_size(entry), 0));
    const bool is_deflate64 = contains(archive_format_name(reader), "deflation-64-bit");
    visit({.path = printable_name(replace_all(name, "\\", "/")),
           .kind = kind_of(entry),
           .size = size,
           .read = [&](const auto& take) {
             if (is_deflate64) {
               take(read_deflate64_entry(machine, archive, name, size));
             } else {
               read_content(reader, take);
             }
           }});
  }
}

void write_zip(const fs::path& folder, const fs::path& zip) {
  const Utf8Locale locale;
  const TemporaryFolder scratch;
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_write_new(), archive_write_free);
  archive* const writer = owner.get();
  const auto must = [&](la_ssize_t status) {
    if (status < 0) {
      throw std::runtime_error("cannot write " + zip.string() + ": " + error_text_of(writer));
    }
  };
  must(archive_write_set_format_zip(writer));
  must(archive_write_open_filename(writer, (scratch.path() / "draft").c_str()));
  Paths paths(fs::recursive_directory_iterator(folder), {});
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    const bool is_folder = fs::is_directory(path);
    const std::string content = is_folder ? "" : read_file(path);
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.lexically_relative(folder).c_str());
    archive_entry_set_filetype(entry.get(), is_folder ? AE_IFDIR : AE_IFREG);
    archive_entry_set_perm(entry.get(), static_cast<mode_t>(fs::status(path).permissions()));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    must(archive_write_header(writer, entry.get()));
    must(content.empty() ? 0 : archive_write_data(writer, content.data(), content.size()));
  }
  must(archive_write_close(writer));
  write_file(zip, read_file(scratch.path() / "draft"));
}

#else

bool reads_archives() {
  return false;
}

void for_each_entry(const Machine& /*machine*/, const fs::path& archive,
                    const std::function<void(const ArchiveEntry&)>& /*visit*/) {
  throw UsageError("install libarchive-dev to read " + display_path(archive) + ", or unpack it");
}

void write_zip(const fs::path& /*folder*/, const fs::path& /*zip*/) {
  throw UsageError("install libarchive-dev to write a zip");
}

#endif

}  // namespace forkjoin
