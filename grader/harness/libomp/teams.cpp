// Archer crashes in a `teams` construct. So the teams run one after another on the calling thread,
// as they do in g++'s runtime.
#include <algorithm>

extern "C" {
int omp_get_max_threads();
void omp_set_num_threads(int threads);
}

namespace {

// Written only outside parallel regions, where `teams` must stand.
int team_count = 1;
int team_number = 0;

}  // namespace

extern "C" {

void __wrap_GOMP_teams_reg(void (*body)(void*), void* variables, unsigned teams,
                           unsigned thread_limit, unsigned /*flags*/) {
  constexpr int default_teams = 3;
  const int threads = omp_get_max_threads();
  if (thread_limit != 0) {
    omp_set_num_threads(static_cast<int>(std::min<unsigned>(threads, thread_limit)));
  }
  team_count = teams != 0 ? static_cast<int>(teams) : default_teams;
  for (team_number = 0; team_number < team_count; ++team_number) {
    body(variables);
  }
  team_count = 1;
  team_number = 0;
  omp_set_num_threads(threads);
}

int __wrap_omp_get_num_teams() {
  return team_count;
}

int __wrap_omp_get_team_num() {
  return team_number;
}

}  // extern "C"
