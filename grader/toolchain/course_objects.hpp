// The course's own files as object files. They are trusted, and so are cached.
#pragma once

#include "course/course.hpp"
#include "toolchain/artifact.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// Each throws if its file does not compile. Where an answer is a header, the tests and the
// benchmark are compiled with the reference's.
class CourseObjects {
 public:
  CourseObjects(const Machine& machine, const BuildSettings& settings, const Exercise& exercise)
      : machine_(machine), settings_(settings), exercise_(exercise) {}

  fs::path tests(const TestsFile& file) const;
  fs::path benchmark() const;

  // As it is timed. In a handout it is the spare stub.
  Paths reference() const;

 private:
  fs::path stage_reference() const;
  Strings reference_command() const;
  fs::path compile_driver(const Strings& command, Variant variant, const fs::path& driver) const;

  const Machine& machine_;
  const BuildSettings& settings_;
  const Exercise& exercise_;
};

// The given files that are compiled, and not included.
Strings given_sources(const Exercise& exercise);

}  // namespace forkjoin
