#include "harness/mpi/groups.hpp"

#include <map>
#include <numeric>

#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {
namespace {

std::map<MPI_Comm, SharedGroup>& known_groups() {
  static auto* const groups = new std::map<MPI_Comm, SharedGroup>;
  return *groups;
}

std::uint64_t mix(std::uint64_t id, std::uint64_t more) {
  id = (id ^ (id >> 29) ^ (more << 1)) * 0x9E3779B97F4A7C15;
  return id | 1;
}

SharedGroup describe_group(MPI_Comm comm, std::uint64_t origin) {
  auto group = std::make_shared<Group>();
  PMPI_Comm_rank(comm, &group->rank);
  MPI_Group own = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &own);
  group->members = members_of(own);
  PMPI_Group_free(&own);
  for (const int member : group->members) {
    group->all |= only(member);
  }
  group->id = mix(origin, group->all);
  return group;
}

}  // namespace

SharedGroup group_of(MPI_Comm comm) {
  if (comm == MPI_COMM_WORLD && self().team_size > 0 && !self().is_whole_program()) {
    refuse_call("wrong-answer", "is given MPI_COMM_WORLD",
                "Use the communicator that your function is given. It may hold only some of the "
                "program's ranks, as it does in these tests.");
  }
  SharedGroup& group = known_groups()[comm];
  if (!group) {
    group = describe_group(comm, 0);
  }
  return group;
}

std::vector<int> members_of(MPI_Group group) {
  int size = 0;
  PMPI_Group_size(group, &size);
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  std::vector<int> ranks(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> members(size);
  PMPI_Group_translate_ranks(group, size, ranks.data(), world, members.data());
  PMPI_Group_free(&world);
  return members;
}

void require_rank(int rank, const Group& group) {
  if (rank != MPI_PROC_NULL && (rank < 0 || rank >= group.size())) {
    const std::string name =
        rank == MPI_ANY_SOURCE ? "MPI_ANY_SOURCE" : "rank " + std::to_string(rank);
    refuse_call("crash",
                "names " + name + ", and the ranks are 0 to " + std::to_string(group.size() - 1),
                rank < 0 ? "In C++, (rank - 1) % size is -1 on rank 0: add size first."
                         : "Does every rank have a partner, whatever the number of ranks?");
  }
}

Group derived_group(const Group& parent) {
  Group group = parent;
  group.id = mix(parent.id, parent.collective_calls);
  group.collective_calls = 0;
  return group;
}

void adopt(MPI_Comm comm, const Group& parent) {
  if (comm != MPI_COMM_NULL) {
    known_groups()[comm] = describe_group(comm, derived_group(parent).id);
  }
}

void forget(MPI_Comm comm) {
  known_groups().erase(comm);
}

}  // namespace forkjoin::mpi
