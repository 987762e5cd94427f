// Gathers what each release says of one declaration, in C and in C++.
#pragma once

#include "report/reports.hpp"

namespace cubind::report {

/// One library in one major.
struct Chapter {
  const history::History* history;
  const plan::Library* plan;
};

/// `majors` are of one library, oldest first. Without facts if none declares `c_name`.
Biography biography(const Engine& engine, const std::vector<Chapter>& majors,
                    const std::string& c_name);

}  // namespace cubind::report
