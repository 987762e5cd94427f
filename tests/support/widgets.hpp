// A scratch folder with the small library of plan/cases/widgets, ready to be generated.
#pragma once

#include "support/shell.hpp"

class Widgets : public support::Scratch {
 public:
  Widgets() {
    for (const char* name : {"widgets.h", "spec.json"})
      write(name, support::read_file(cases() / name));
    write("toolkit/include/cuda.h", "#define CUDA_VERSION 14000\n");
  }

  static std::filesystem::path cases() { return CUBIND_SOURCE_DIR "/tests/plan/cases/widgets"; }

  support::Ran generate(const std::string& options = "") const {
    return run("cubind generate --toolkit toolkit --spec spec.json --library widgets --out out " +
               options);
  }

  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    std::string text = read(name);
    const auto at = text.find(from);
    ASSERT_NE(at, std::string::npos) << from;
    write(name, text.replace(at, from.size(), to));
  }

  std::string api() const { return read("out/ctk14/include/cubind/widgets/api/other.hpp"); }
};
