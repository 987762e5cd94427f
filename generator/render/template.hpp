// One template: parsed by inja, and expanded within limits.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "render/data.hpp"

namespace cubind::render {

/// Every mistake in it is an InputError with its file and line.
class Template {
 public:
  Template(const std::string& file, const std::string& text);
  ~Template();

  /// Gives the template that an `include` names; null if there is none.
  using Parts = std::function<const Template*(const std::string&)>;

  /// Safe to call from several threads.
  std::string expand(const Data& data, const Parts& parts) const;

  struct Parsed;
  const Parsed& parsed() const { return *parsed_; }

 private:
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace cubind::render
