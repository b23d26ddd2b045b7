// Notices when one folder or archive holds the work of several students.
#pragma once

#include "intake/delivery.hpp"

namespace forkjoin {

// Two names in it that look like those of different students; none if it looks like one student's.
Strings students_inside(const Delivery& delivery, const Assignment& assignment);

}  // namespace forkjoin
