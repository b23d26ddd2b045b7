#include "checks/model.hpp"

namespace forkjoin {

void Model::turn_off_every_check(const std::string& reason) {
  for (const Check check : all_checks()) {
    unavailable[check] = reason;
  }
}

bool applies(Check check, const Model& model, const Manifest& manifest) {
  switch (info_of(check).scope) {
    case Scope::listed:
      return manifest.has(check);
    case Scope::concurrent:
      return manifest.has(check) || model.concurrent;
    case Scope::explored:
      return model.explores_schedules;
    default:
      return true;
  }
}

bool can_run(Check check, const Model& model, const Manifest& manifest) {
  return applies(check, model, manifest) && !model.unavailable.contains(check);
}

}  // namespace forkjoin
