// Remembers, for every byte of an array, who last wrote it and two of those who used it since.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gpusim {

// Blocks and copies are numbered from 1, in the order in which they are issued.
using Unit = std::uint32_t;

// Counts the barriers and fences of one launch.
using Time = std::uint32_t;

enum class Use : std::uint8_t {
  read,
  write,
  relaxed_read,     // Through a volatile pointer.
  relaxed_write,    // The same, or an atomic operation.
  agreed_write,     // By several threads, all with the same value.
  undefined_write,  // Of a value that is itself undefined.
};

inline bool is_read(Use use) {
  return use == Use::read || use == Use::relaxed_read;
}

inline bool is_relaxed(Use use) {
  return use == Use::relaxed_read || use == Use::relaxed_write;
}

struct Access {
  Unit unit = 0;  // 0 if there has been none.
  Time time = 0;
  std::uint32_t site : 18 = 0;
  std::uint32_t thread : 10 = 0;
  Use use : 3 = Use::read;
  bool is_block_scoped : 1 = false;  // Relaxed only towards threads of its own block.
};

struct Cell {
  Access write;
  Access first;   // A read.
  Access second;  // A read, or the latest relaxed write.
};

// A page has one cell while all its bytes are alike, then one for each word, and one for each byte
// only once a part of a word is used.
class Shadow {
 public:
  // Calls `visit` on each cell of the range, in order, with the number of its bytes.
  template <typename Visit>
  void for_each(std::size_t offset, std::size_t bytes, Visit visit) {
    for (const std::size_t end = offset + bytes; offset < end;) {
      const std::size_t start = offset % page_bytes;
      const std::size_t length = std::min(end - offset, page_bytes - start);
      Page& page = page_for(offset / page_bytes, start | length);
      for (std::size_t i = start >> page.shift; i < (start + length) >> page.shift; ++i) {
        visit(page.cells[i], std::size_t{1} << page.shift);
      }
      offset += length;
    }
  }

  // The cell of the word at `offset`, if it has one to itself. This is the usual case, made quick.
  Cell* word_at(std::size_t offset) {
    const std::size_t index = offset / page_bytes;
    return offset % 4 == 0 && index < pages_.size() && pages_[index].shift == 2
               ? &pages_[index].cells[offset % page_bytes / 4]
               : nullptr;
  }

 private:
  static constexpr unsigned page_shift = 12;
  static constexpr std::size_t page_bytes = 1 << page_shift;

  struct Page {
    unsigned shift = page_shift;  // A cell covers 2^shift bytes.
    std::vector<Cell> cells = std::vector<Cell>(1);
  };

  // With cells so small that no multiple of `edges`' lowest bit falls inside one.
  Page& page_for(std::size_t index, std::size_t edges) {
    if (index >= pages_.size() || edges % (std::size_t{1} << pages_[index].shift) != 0) {
      refine(index, edges);
    }
    return pages_[index];
  }

  [[gnu::noinline]] void refine(std::size_t index, std::size_t edges) {
    pages_.resize(std::max(pages_.size(), index + 1));
    Page& page = pages_[index];
    if (edges % (std::size_t{1} << page.shift) == 0) {
      return;
    }
    const unsigned shift = edges % 4 == 0 ? 2 : 0;
    std::vector<Cell> cells(page_bytes >> shift);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = page.cells[(i << shift) >> page.shift];
    }
    page = {shift, std::move(cells)};
  }

  std::vector<Page> pages_;
};

}  // namespace gpusim
