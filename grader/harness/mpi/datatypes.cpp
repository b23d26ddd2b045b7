// MPI_Type_get_contents returns the arguments from which a derived datatype was made. Applied
// recursively, it gives the type map. The type signature is that map without the offsets.
// Signatures are kept in a table in the shared state, so a message carries only the number of its
// own.
#include "harness/mpi/datatypes.hpp"

#include <algorithm>
#include <type_traits>

namespace forkjoin::mpi {
namespace {

constexpr std::size_t most_runs = 1 << 16;

struct NamedType {
  MPI_Datatype handle;
  BasicType type;
};

template <typename T>
constexpr Category category_of() {
  if (std::is_same_v<T, bool>) {
    return Category::boolean;
  }
  if (std::is_floating_point_v<T>) {
    return Category::real;
  }
  return std::is_signed_v<T> ? Category::signed_integer : Category::unsigned_integer;
}

#define NAMED_TYPE(handle, T) NamedType({handle, {#handle, category_of<T>(), sizeof(T)}})

// Null for those that are made of several elements, and for Fortran's.
const BasicType* basic_type_of(MPI_Datatype handle) {
  // Not on the heap: the ranks exchange pointers into it.
  static const std::array table = {
      NAMED_TYPE(MPI_DOUBLE, double),
      NAMED_TYPE(MPI_INT, int),
      NAMED_TYPE(MPI_FLOAT, float),
      NAMED_TYPE(MPI_LONG_DOUBLE, long double),
      NAMED_TYPE(MPI_CHAR, signed char),
      NAMED_TYPE(MPI_SIGNED_CHAR, signed char),
      NAMED_TYPE(MPI_SHORT, short),
      NAMED_TYPE(MPI_LONG, long),
      NAMED_TYPE(MPI_LONG_LONG, long long),
      NAMED_TYPE(MPI_INT8_T, std::int8_t),
      NAMED_TYPE(MPI_INT16_T, std::int16_t),
      NAMED_TYPE(MPI_INT32_T, std::int32_t),
      NAMED_TYPE(MPI_INT64_T, std::int64_t),
      NAMED_TYPE(MPI_AINT, MPI_Aint),
      NAMED_TYPE(MPI_OFFSET, MPI_Offset),
      NAMED_TYPE(MPI_COUNT, MPI_Count),
      NAMED_TYPE(MPI_UNSIGNED_CHAR, unsigned char),
      NAMED_TYPE(MPI_UNSIGNED_SHORT, unsigned short),
      NAMED_TYPE(MPI_UNSIGNED, unsigned),
      NAMED_TYPE(MPI_UNSIGNED_LONG, unsigned long),
      NAMED_TYPE(MPI_UNSIGNED_LONG_LONG, unsigned long long),
      NAMED_TYPE(MPI_UINT8_T, std::uint8_t),
      NAMED_TYPE(MPI_UINT16_T, std::uint16_t),
      NAMED_TYPE(MPI_UINT32_T, std::uint32_t),
      NAMED_TYPE(MPI_UINT64_T, std::uint64_t),
      NAMED_TYPE(MPI_C_BOOL, bool),
      NAMED_TYPE(MPI_CXX_BOOL, bool),
      NamedType{MPI_BYTE, {"MPI_BYTE", Category::byte, 1}},
      NamedType{MPI_PACKED, {"MPI_PACKED", Category::any, 1}},
  };
  const auto* found = std::ranges::find(table, handle, &NamedType::handle);
  return found == table.end() ? nullptr : &found->type;
}

// Complex numbers, and the pairs for MPI_MINLOC and MPI_MAXLOC.
std::optional<std::array<MPI_Datatype, 2>> parts_of_pair(MPI_Datatype handle) {
  static const std::vector<std::array<MPI_Datatype, 3>>& table =
      *new std::vector<std::array<MPI_Datatype, 3>>{
          {MPI_2INT, MPI_INT, MPI_INT},
          {MPI_SHORT_INT, MPI_SHORT, MPI_INT},
          {MPI_LONG_INT, MPI_LONG, MPI_INT},
          {MPI_FLOAT_INT, MPI_FLOAT, MPI_INT},
          {MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT},
          {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT},
          {MPI_C_FLOAT_COMPLEX, MPI_FLOAT, MPI_FLOAT},
          {MPI_CXX_FLOAT_COMPLEX, MPI_FLOAT, MPI_FLOAT},
          {MPI_C_DOUBLE_COMPLEX, MPI_DOUBLE, MPI_DOUBLE},
          {MPI_CXX_DOUBLE_COMPLEX, MPI_DOUBLE, MPI_DOUBLE}};
  for (const auto& [pair, first, second] : table) {
    if (pair == handle) {
      return std::array{first, second};
    }
  }
  return std::nullopt;
}

int combiner_of(MPI_Datatype type, std::array<int, 3>& counts) {
  int combiner = MPI_COMBINER_NAMED;
  PMPI_Type_get_envelope(type, counts.data(), &counts[1], &counts[2], &combiner);
  return combiner;
}

class TypeMapBuilder {
 public:
  explicit TypeMapBuilder(MPI_Datatype type) {
    MPI_Count size = 0;
    MPI_Aint start = 0;
    MPI_Aint extent = 0;
    PMPI_Type_size_x(type, &size);
    PMPI_Type_get_extent(type, &start, &extent);
    map_.size = size;
    map_.extent = extent;
    std::array<int, 3> counts{};
    if (const int combiner = combiner_of(type, counts); combiner == MPI_COMBINER_NAMED) {
      add_named(type);
    } else if (size > 0) {
      read_contents(type, counts);
      add_derived(combiner);
    }
    if (!is_known_) {
      map_.runs.clear();
    }
  }

  TypeMap take() { return std::move(map_); }

 private:
  void add_named(MPI_Datatype type) {
    if (const BasicType* basic = basic_type_of(type)) {
      add_run({0, 1, basic});
    } else if (const auto parts = parts_of_pair(type)) {
      const BasicType* first = basic_type_of(parts->front());
      const BasicType* second = basic_type_of(parts->back());
      map_.has_addresses = first != second;
      add_run({0, 1, first});
      add_run({std::max(first->size, second->size), 1, second});
    }
  }

  void read_contents(MPI_Datatype type, const std::array<int, 3>& counts) {
    integers_.resize(counts[0]);
    addresses_.resize(counts[1]);
    std::vector<MPI_Datatype> types(counts[2]);
    PMPI_Type_get_contents(type, counts[0], counts[1], counts[2], integers_.data(),
                           addresses_.data(), types.data());
    for (MPI_Datatype& part : types) {
      parts_.push_back(TypeMapBuilder(part).take());
      if (std::array<int, 3> unused{}; combiner_of(part, unused) != MPI_COMBINER_NAMED) {
        PMPI_Type_free(&part);
      }
    }
  }

  void add_derived(int combiner) {
    if (combiner == MPI_COMBINER_DUP || combiner == MPI_COMBINER_RESIZED) {
      add_block(parts_.at(0), 0, 1);
    } else if (combiner == MPI_COMBINER_CONTIGUOUS) {
      add_block(parts_.at(0), 0, integers_.at(0));
    } else if (combiner == MPI_COMBINER_SUBARRAY) {
      add_subarray(0, 0);
    } else {
      is_known_ = !integers_.empty() && !parts_.empty();
      for (int block = 0; is_known_ && block < integers_.at(0); ++block) {
        add_listed_block(combiner, block);
      }
    }
  }

  void add_listed_block(int combiner, int block) {
    const TypeMap& part = parts_.at(combiner == MPI_COMBINER_STRUCT ? block : 0);
    switch (combiner) {
      case MPI_COMBINER_VECTOR:
        return add_block(part, part.extent * integers_.at(2) * block, integers_.at(1));
      case MPI_COMBINER_HVECTOR:
        return add_block(part, addresses_.at(0) * block, integers_.at(1));
      case MPI_COMBINER_INDEXED:
        return add_block(part, part.extent * integers_.at(1 + integers_.at(0) + block),
                         integers_.at(1 + block));
      case MPI_COMBINER_INDEXED_BLOCK:
        return add_block(part, part.extent * integers_.at(2 + block), integers_.at(1));
      case MPI_COMBINER_HINDEXED_BLOCK:
        map_.has_addresses = true;
        return add_block(part, addresses_.at(block), integers_.at(1));
      case MPI_COMBINER_HINDEXED:
      case MPI_COMBINER_STRUCT:
        map_.has_addresses = true;
        return add_block(part, addresses_.at(block), integers_.at(1 + block));
      default:
        is_known_ = false;
    }
  }

  // `depth` counts the dimensions from the slowest, and `index` is the position in those before it.
  void add_subarray(int depth, std::int64_t index) {
    const int dimensions = integers_.at(0);
    const int dimension = integers_.back() == MPI_ORDER_C ? depth : dimensions - 1 - depth;
    const int length = integers_.at(1 + dimensions + dimension);
    index = (index * integers_.at(1 + dimension)) + integers_.at(1 + (2 * dimensions) + dimension);
    if (depth + 1 == dimensions) {
      add_block(parts_.at(0), index * parts_.at(0).extent, length);
    }
    for (int step = 0; is_known_ && depth + 1 < dimensions && step < length; ++step) {
      add_subarray(depth + 1, index + step);
    }
  }

  void add_block(const TypeMap& part, std::int64_t offset, std::int64_t count) {
    if (part.size == 0 || count == 0) {
      return;
    }
    map_.has_addresses |= part.has_addresses;
    is_known_ &= !part.runs.empty();
    if (part.runs.size() == 1 && part.size == part.extent) {
      const ElementRun& run = part.runs.front();
      return add_run({offset + run.offset, run.count * count, run.type});
    }
    for (std::int64_t copy = 0; is_known_ && copy < count; ++copy) {
      for (const ElementRun& run : part.runs) {
        add_run({offset + (copy * part.extent) + run.offset, run.count, run.type});
      }
    }
  }

  void add_run(const ElementRun& run) {
    std::vector<ElementRun>& runs = map_.runs;
    if (!runs.empty() && runs.back().type == run.type && runs.back().end() == run.offset) {
      runs.back().count += run.count;
    } else {
      runs.push_back(run);
      is_known_ &= runs.size() <= most_runs;
    }
  }

  TypeMap map_;
  bool is_known_ = true;
  std::vector<int> integers_;
  std::vector<MPI_Aint> addresses_;
  std::vector<TypeMap> parts_;
};

Signature signature_of(const TypeMap& map) {
  Signature signature{};
  for (const ElementRun& run : map.runs) {
    if (signature.length == 0 || signature.parts.at(signature.length - 1).type != run.type) {
      if (signature.length == signature.parts.size()) {
        signature.is_cut = true;
        break;
      }
      signature.parts.at(signature.length++).type = run.type;
    }
    signature.parts.at(signature.length - 1).count += run.count;
  }
  if (signature.length == 1) {
    signature.parts[0].count = 1;  // All such datatypes can share an entry.
  }
  return signature;
}

SignatureNumber enter_signature(const Signature& signature) {
  const SharedStateLock lock;
  auto& table = shared_state().signatures;
  for (std::size_t number = unknown_signature + 1; number < table.size(); ++number) {
    if (table.at(number).length == 0 || table.at(number) == signature) {
      table.at(number) = signature;
      return static_cast<SignatureNumber>(number);
    }
  }
  return unknown_signature;
}

using SharedTypeMap = std::shared_ptr<const TypeMap>;

// A datatype keeps its map as an attribute, which MPI deletes with it.
int attribute_of_type_maps() {
  const auto release = [](MPI_Datatype /*type*/, int /*key*/, void* value, void* /*state*/) {
    delete static_cast<SharedTypeMap*>(value);
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, release, &key, nullptr);
  return key;
}

// Walks through a signature that is repeated for as long as the message lasts.
class SignatureCursor {
 public:
  explicit SignatureCursor(SignatureNumber number)
      : signature_(shared_state().signatures.at(number)) {}

  bool is_at_end() const { return part_ >= signature_.length; }
  const BasicType* type() const { return signature_.parts.at(part_).type; }

  std::int64_t elements_left() const {
    return signature_.length == 1 ? INT32_MAX : signature_.parts.at(part_).count - used_;
  }

  void advance(std::int64_t elements) {
    if (elements < elements_left()) {
      used_ += elements;
    } else {
      used_ = 0;
      part_ = signature_.is_cut ? part_ + 1 : (part_ + 1) % signature_.length;
    }
  }

 private:
  const Signature& signature_;
  std::size_t part_ = 0;
  std::int64_t used_ = 0;
};

}  // namespace

std::shared_ptr<const TypeMap> type_map_of(MPI_Datatype type) {
  static const int key = attribute_of_type_maps();
  SharedTypeMap* kept = nullptr;
  int found = 0;
  PMPI_Type_get_attr(type, key, static_cast<void*>(&kept), &found);
  if (found == 0) {
    TypeMap map = TypeMapBuilder(type).take();
    map.signature = map.runs.empty() ? unknown_signature : enter_signature(signature_of(map));
    kept = new SharedTypeMap(std::make_shared<const TypeMap>(std::move(map)));
    PMPI_Type_set_attr(type, key, kept);
  }
  return *kept;
}

std::optional<TypeMismatch> compare_signatures(SignatureNumber sent, SignatureNumber received,
                                               std::int64_t bytes) {
  constexpr int most_steps = 256;
  SignatureCursor one(sent);
  SignatureCursor other(received);
  for (int step = 0; sent != received && step < most_steps && bytes > 0; ++step) {
    if (one.is_at_end() || other.is_at_end() || one.type()->category == Category::any ||
        other.type()->category == Category::any) {
      break;
    }
    if (one.type()->category != other.type()->category || one.type()->size != other.type()->size) {
      return TypeMismatch{one.type(), other.type()};
    }
    const std::int64_t elements = std::min(one.elements_left(), other.elements_left());
    bytes -= elements * one.type()->size;
    one.advance(elements);
    other.advance(elements);
  }
  return std::nullopt;
}

}  // namespace forkjoin::mpi
