// The parts of a profile that show a call on a GPU.
#pragma once

#include "course/answer.hpp"
#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

// The shares are of `call.seconds`.
std::vector<HotLine> hot_lines_of(const Call& call, const Answer& answer);

// Of all kernels together.
std::vector<Figure> kernel_figures(const Call& call, Origin origin);
std::vector<Figure> host_figures(const Call& call);

// One has a row for each line of a kernel, and one for each kernel.
std::vector<ProfileTable> kernel_tables(const Call& call, Origin origin);
ProfileTable host_table(const Call& call);

}  // namespace forkjoin::gpu_profile
