// Students whose answers differ only in names and layout share a variant, and one match. Each
// variant is listed with the closest published answer, with the closest answer of each earlier
// year, and with its closest few classmates. So the list grows with the class, and not with the
// number of pairs.
#include "similarity/compare.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "similarity/likeness.hpp"

namespace forkjoin::similarity {
namespace {

constexpr std::size_t most_classmates_listed = 5;
constexpr std::size_t most_matches_marked = 100;

// A mistake is often the reference with one change, and must be clearly closer to be named instead.
constexpr double preference_for_reference = 0.05;

class MatchFinder {
 public:
  MatchFinder(const std::vector<Document>& documents, const std::vector<Variant>& variants,
              const LikenessTable& table)
      : documents_(documents), variants_(variants), table_(table) {}

  std::vector<Match> find() {
    for (std::size_t i = 0; i < variants_.size(); ++i) {
      if (!variants_[i].students.empty()) {
        add_matches_of(i);
      }
    }
    std::ranges::stable_sort(matches_, ranks_before);
    // A student has several documents if their work came at several penalties.
    std::set<std::pair<std::set<std::string>, std::string>> seen;
    std::erase_if(matches_, [&](const Match& match) {
      std::set<std::string> ids;
      for (const std::size_t document : match.students) {
        ids.insert(id_of(document));
      }
      return !seen.emplace(ids, documents_[match.right.document].source).second;
    });
    return std::move(matches_);
  }

 private:
  struct Candidate {
    std::size_t number = 0;  // Of a variant, or of a document that is no student's.
    Likeness likeness;
  };

  const std::string& id_of(std::size_t document) const {
    return documents_[document].authors.at(0).id;
  }

  void add_matches_of(std::size_t own) {
    std::vector<Candidate> classmates;
    std::map<std::pair<Origin, std::string>, Candidate> originals;
    for (std::size_t other = 0; other < variants_.size(); ++other) {
      const std::optional<Likeness> likeness = table_.between(own, other);
      if (!likeness) {
        continue;
      }
      if (other != own && !variants_[other].students.empty()) {
        classmates.push_back({other, *likeness});
      }
      for (const std::size_t number : variants_[other].others) {
        const Document& document = documents_[number];
        Candidate candidate = {number, *likeness};
        candidate.likeness.closeness +=
            document.source == "reference" ? preference_for_reference : 0;
        Candidate& best =
            originals[{document.origin, document.origin == Origin::earlier ? document.source : ""}];
        best = candidate.likeness.closeness > best.likeness.closeness ? candidate : best;
      }
    }
    const std::vector<std::size_t>& students = variants_[own].students;
    for (const auto& [source, candidate] : originals) {
      add_match(students, candidate.number, candidate.likeness);
    }
    // That they all have a published answer says that they have the same.
    const bool is_published = std::ranges::any_of(variants_[own].others, [&](std::size_t number) {
      return documents_[number].origin == Origin::published;
    });
    if (const std::optional<Likeness> same = table_.between(own, own); same && !is_published) {
      add_among_students(students, students, *same);
    }
    // Nor is it news that two copies of a published answer resemble each other.
    if (const auto published = originals.find({Origin::published, ""});
        published != originals.end()) {
      std::erase_if(classmates, [&](const Candidate& classmate) {
        return classmate.likeness.closeness <= published->second.likeness.closeness;
      });
    }
    std::ranges::stable_sort(classmates, std::greater(),
                             [](const Candidate& one) { return one.likeness.closeness; });
    classmates.resize(std::min(classmates.size(), most_classmates_listed));
    for (const Candidate& classmate : classmates) {
      add_among_students(students, variants_[classmate.number].students, classmate.likeness);
    }
  }

  void add_among_students(std::vector<std::size_t> first, const std::vector<std::size_t>& second,
                          const Likeness& likeness) {
    const auto other = std::ranges::find_if(
        second, [&](std::size_t document) { return id_of(document) != id_of(first[0]); });
    if (other != second.end()) {
      first.insert(first.end(), second.begin(), second.end());
      add_match(first, *other, likeness);
    }
  }

  void add_match(const std::vector<std::size_t>& students, std::size_t other,
                 const Likeness& likeness) {
    Match match{.left = {students[0]},
                .right = {other},
                .score = std::round(100 * likeness.score) / 100,
                .symbols = likeness.symbols,
                .is_weak = likeness.is_weak};
    std::set<std::string> ids;
    for (const std::size_t document : students) {
      if (ids.insert(id_of(document)).second) {
        match.students.push_back(document);
      }
    }
    std::ranges::sort(match.students);
    matches_.push_back(std::move(match));
  }

  const std::vector<Document>& documents_;
  const std::vector<Variant>& variants_;
  const LikenessTable& table_;
  std::vector<Match> matches_;
};

// A weak match has little distinctive code, so all that is not the stub's is marked.
void mark_passages(const Machine& machine, const std::vector<Document>& documents,
                   const Preparation& preparation, std::vector<Match>& matches) {
  struct Inputs {
    std::size_t text = 0;
    std::size_t distinctive = 0;
    std::size_t written = 0;
  };
  Sim sim(machine);
  std::map<std::size_t, Inputs> inputs;
  const auto inputs_of = [&](const MarkedDocument& side) {
    const auto [entry, is_new] = inputs.try_emplace(side.document);
    if (is_new) {
      const Variant variant = preparation.prepare_again(documents[side.document]);
      entry->second = {sim.add_text(variant.whole), sim.add_query(variant.distinctive),
                       sim.add_query(variant.written)};
    }
    return entry->second;
  };
  std::vector<Sim::Pair> pairs;
  const std::size_t count = std::min(matches.size(), most_matches_marked);
  for (std::size_t i = 0; i < count; ++i) {
    const Inputs left = inputs_of(matches[i].left);
    const Inputs right = inputs_of(matches[i].right);
    const auto query = matches[i].is_weak ? &Inputs::written : &Inputs::distinctive;
    pairs.emplace_back(left.*query, right.text);
    pairs.emplace_back(right.*query, left.text);
  }
  const auto passages = sim.passages(pairs);
  for (std::size_t i = 0; i < count; ++i) {
    matches[i].left.passages = passages.at(pairs[2 * i]);
    matches[i].right.passages = passages.at(pairs[(2 * i) + 1]);
    matches[i].is_marked = true;
  }
}

// The reference decides, or without one the median answer.
bool has_too_little_code(const std::vector<Document>& documents,
                         const std::vector<Variant>& variants) {
  std::vector<std::size_t> sizes;
  for (const Variant& variant : variants) {
    if (!variant.others.empty() && documents[variant.others[0]].source == "reference") {
      return symbols_in(variant.distinctive) < enough_symbols;
    }
    sizes.insert(sizes.end(), variant.students.size(), symbols_in(variant.distinctive));
  }
  std::ranges::sort(sizes);
  return !sizes.empty() && sizes[sizes.size() / 2] < enough_symbols;
}

}  // namespace

bool ranks_before(const Match& first, const Match& second) {
  return std::tuple(!first.is_weak, first.score, first.symbols) >
         std::tuple(!second.is_weak, second.score, second.symbols);
}

Comparison compare_documents(const Machine& machine, const std::vector<Document>& documents,
                             const BaseCode& base) {
  const Preparation preparation(documents, base);
  const std::vector<Variant>& variants = preparation.variants();
  const LikenessTable table(machine, variants, documents);
  Comparison comparison{.matches = MatchFinder(documents, variants, table).find(),
                        .is_too_short = has_too_little_code(documents, variants)};
  mark_passages(machine, documents, preparation, comparison.matches);
  for (const Variant& variant : variants) {
    if (variant.is_cut) {
      comparison.cut.insert(comparison.cut.end(), variant.students.begin(), variant.students.end());
    }
  }
  return comparison;
}

}  // namespace forkjoin::similarity
