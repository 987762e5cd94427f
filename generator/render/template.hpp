// One template: parsed by inja, and expanded within limits.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace cubind::render {

/// Every mistake in it is an InputError with its file and line.
class Template {
 public:
  Template(const std::string& file, const std::string& text);
  ~Template();

  /// Safe to call from several threads.
  std::string expand(const nlohmann::json& data) const;

  struct Parsed;

 private:
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace cubind::render
