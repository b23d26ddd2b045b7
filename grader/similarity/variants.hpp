// Prepares an exercise's answers for SIM, and groups those that differ only in names and layout.
#pragma once

#include "similarity/dead_code.hpp"
#include "similarity/document.hpp"
#include "similarity/overlap.hpp"

namespace forkjoin::similarity {

struct Variant {
  // Numbers of documents.
  std::vector<std::size_t> students;
  std::vector<std::size_t> others;
  Fragments whole;
  Fragments written;      // Without the stub's code.
  Fragments distinctive;  // Nor what was taught, nor what most of a large class has.
  std::vector<std::uint64_t> statements;  // Their sorted hashes.
  StatementBag added;   // Empty if it only reorders or leaves out some of the stub's statements.
  bool is_cut = false;  // It has more than `most_symbols`.
};

class Preparation {
 public:
  Preparation(const std::vector<Document>& documents, const BaseCode& base);

  // The stub itself is not among them.
  const std::vector<Variant>& variants() const { return variants_; }

  // The fragments of its variant, at every place that they have in this document.
  Variant prepare_again(const Document& document) const;

 private:
  NormalForm normal_form_of(const std::vector<SourceFile>& files) const;
  Variant variant_of(const NormalForm& form) const;
  void exclude_common_code();

  Names used_outside_ = {"main"};
  Fragments stub_statements_;
  KGrams of_stub_;
  KGrams not_distinctive_;
  std::vector<Variant> variants_;
};

}  // namespace forkjoin::similarity
