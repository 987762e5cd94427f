// Gathers what each release says of one declaration, in C and in C++.
#pragma once

#include "plan/context.hpp"
#include "report/reports.hpp"

namespace cubind::report {

/// `majors` are of one library, oldest first. Without facts if none declares `c_name`.
Biography biography(const Engine& engine, const std::vector<const plan::Context*>& majors,
                    const std::string& c_name);

}  // namespace cubind::report
