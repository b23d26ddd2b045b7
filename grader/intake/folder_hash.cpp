#include "intake/folder_hash.hpp"

#include "support/digest.hpp"

namespace forkjoin {

Hash hash_of_folder(const fs::path& results) {
  // In this order, since another shard may be writing the two files in the opposite one.
  return fs::exists(results / "state/class.json") && !fs::exists(results / "state/hash.txt")
             ? Hash::murmur
             : Hash::xxh3;
}

void record_hash_of_folder(const fs::path& results) {
  if (!fs::exists(results / "state/class.json")) {
    write_file(results / "state/hash.txt", "xxh3\n");
  }
}

void set_digests(Delivery& delivery) {
  for (Attempt& attempt : delivery.attempts) {
    for (auto* files : {&attempt.files, &attempt.companions}) {
      for (DeliveredFile& file : *files) {
        file.digest = digest(file.source, delivery.hash);
      }
    }
  }
}

}  // namespace forkjoin
