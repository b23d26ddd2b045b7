#include "similarity/variants.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "sandbox/process.hpp"
#include "support/tokens.hpp"

namespace forkjoin::similarity {
namespace {

// Code is common if more than half of the different answers have it, and at least this many.
constexpr std::size_t fewest_answers_with_common_code = 10;

KGrams k_grams_in(const std::vector<SourceFile>& files) {
  return k_grams_of(normalise(split_statements(files)).statements);
}

}  // namespace

Preparation::Preparation(const std::vector<Document>& documents, const BaseCode& base)
    : of_stub_(k_grams_in(base.stub)), not_distinctive_(of_stub_) {
  for (const SourceFile& file : base.interface) {
    for (Token& token : tokenize(file.text)) {
      if (is_word(token.text)) {
        used_outside_.insert(std::move(token.text));
      }
    }
  }
  for (const SourceFile& file : base.taught) {
    not_distinctive_.merge(k_grams_in({file}));
  }
  const NormalForm stub = normal_form_of(base.stub);
  stub_statements_ = stub.statements;
  std::map<std::uint64_t, std::size_t> by_fingerprint;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    throw_if_interrupted();
    const NormalForm form = normal_form_of(documents[i].files);
    if (form.statements.empty() || form.fingerprint == stub.fingerprint) {
      continue;
    }
    const auto [entry, is_new] = by_fingerprint.try_emplace(form.fingerprint, variants_.size());
    if (is_new) {
      variants_.push_back(variant_of(form));
    }
    Variant& variant = variants_[entry->second];
    (documents[i].origin == Origin::student ? variant.students : variant.others).push_back(i);
  }
  exclude_common_code();
}

Variant Preparation::prepare_again(const Document& document) const {
  const NormalForm form = normal_form_of(document.files);
  Variant variant = variant_of(form);
  if (symbols_in(form.statements) <= most_symbols) {
    variant.written = without_k_grams(form.statements, of_stub_);
    variant.distinctive = without_k_grams(variant.written, not_distinctive_);
  }
  return variant;
}

NormalForm Preparation::normal_form_of(const std::vector<SourceFile>& files) const {
  return normalise(without_dead_code(split_statements(files), used_outside_));
}

Variant Preparation::variant_of(const NormalForm& form) const {
  Variant variant{.whole = distinct_fragments(form.statements)};
  for (std::size_t size = symbols_in(variant.whole); size > most_symbols;) {
    size -= variant.whole.back().size();
    variant.whole.pop_back();
    variant.is_cut = true;
  }
  variant.written = distinct_fragments(without_k_grams(variant.whole, of_stub_));
  variant.distinctive = distinct_fragments(without_k_grams(variant.written, not_distinctive_));
  variant.statements = sorted_hashes(form.statements);
  variant.added = added_statements(form.statements, stub_statements_);
  return variant;
}

// Copies count once, even with a few changes, so that code does not become common by being copied
// often.
void Preparation::exclude_common_code() {
  std::vector<const Variant*> different;
  std::unordered_map<std::uint64_t, std::size_t> counts;
  for (const Variant& variant : variants_) {
    const auto is_original = [&](const Variant* other) {
      return other->statements == variant.statements ||
             near_duplicate_share(other->added, variant.added);
    };
    if (!variant.students.empty() && std::ranges::none_of(different, is_original)) {
      different.push_back(&variant);
      for (const std::uint64_t gram : k_grams_of(variant.distinctive)) {
        ++counts[gram];
      }
    }
  }
  KGrams common;
  for (const auto& [gram, count] : counts) {
    if (2 * count > different.size() && count >= fewest_answers_with_common_code) {
      common.insert(gram);
    }
  }
  for (Variant& variant : variants_) {
    variant.distinctive = distinct_fragments(without_k_grams(variant.distinctive, common));
  }
  not_distinctive_.merge(common);
}

}  // namespace forkjoin::similarity
