// What a new download changes about the work that earlier ones brought.
//
// Downloads are graded in any order and more than once, so the latest one need not have the latest
// work. And a roster's time belongs to the files that it was first read with.
#pragma once

#include <functional>

#include "intake/delivery.hpp"

namespace forkjoin {

// Whether the remembered delivery is later work than the fresh one.
bool is_superseded(const Delivery& fresh, const Delivery& remembered);

using AssessAttempt = std::function<Lateness(const Attempt&)>;

// Gives `fresh` the earlier attempts that may still count, and what is known of its own.
void inherit(Delivery& fresh, const Delivery& remembered, const AssessAttempt& assess);

}  // namespace forkjoin
