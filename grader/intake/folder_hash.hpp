// Which hash identifies the students' files in a results folder.
//
// A folder keeps the hash that it began with. Its digests cannot be converted: they are of bytes
// that it has not kept, they are part of file names, and instructors have copied some into
// assignment files. A folder that uses XXH3 says so in state/hash.txt; version 0.1.0 wrote no such
// file.
#pragma once

#include "intake/delivery.hpp"

namespace forkjoin {

Hash hash_of_folder(const fs::path& results);

// Call it before anything else is stored in the folder.
void record_hash_of_folder(const fs::path& results);

// For a delivery whose files have just been read: gives them their digests by `delivery.hash`.
void set_digests(Delivery& delivery);

}  // namespace forkjoin
