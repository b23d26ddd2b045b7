// How a command travels to the warden, the program that confines and watches it.
#pragma once

#include "sandbox/command.hpp"

namespace forkjoin {

constexpr int side_channel_descriptor = 3;

// The warden writes "ENDING CODE SECONDS" here. When the other end closes, it ends the command.
constexpr int control_descriptor = 4;

Strings to_warden_arguments(const Command& command);
Command from_warden_arguments(const Strings& arguments);

// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> c_array(Strings& strings);

}  // namespace forkjoin
