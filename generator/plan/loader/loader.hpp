// The plan of a standalone loader: the chosen functions, and their types in the order to declare.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "spec/selection.hpp"

namespace cubind::plan {

/// specs/loader.json.
struct LoaderSpec {
  std::map<std::string, std::string> system_types;
  std::map<std::string, std::string> libraries;     ///< To the include guard of NVIDIA's header.
  std::map<std::string, std::string> shared_types;  ///< To the guard around its definition.
};
LoaderSpec read_loader_spec(const Node& root);

struct LoaderFunction {
  std::string name;  ///< In C++.
  spec::ChosenFunction chosen;
  std::size_t file = 0;  ///< Which of the loader's shared libraries has it.
};

struct LoaderConstant {
  std::string name;  ///< In C++, where NVIDIA's macro hides the C name.
  ir::Constant constant;
  bool is_pointer = false;
  bool is_text = false;
};

/// What a C name stands for in each default stream mode.
struct LoaderRename {
  std::string name;
  std::string symbol;
  std::string per_thread_symbol;
};

struct LoaderLibrary {
  std::string name;
  std::string include_guard;
  bool is_main = false;  ///< Its names win where two libraries have the same.
  std::vector<ir::Enum> enums;
  std::vector<ir::Typedef> typedefs;  ///< Each after those it names.
  std::vector<ir::Record> records;    ///< Each after those it holds.
  std::vector<LoaderConstant> constants;
  std::vector<LoaderFunction> functions;
  std::vector<LoaderRename> renames;
};

/// A shared library to open.
struct LoaderFile {
  std::string library;
  std::vector<std::string> linux_names;
  std::vector<std::string> windows_names;
  bool system = false;
  std::string missing_library;  ///< A status, as a number.
  std::string missing_function;
  ir::Release oldest;     ///< The oldest release that has every function.
  std::string needed_by;  ///< A function that no older release has.
};

struct Loader {
  std::string name;
  ir::Release release;  ///< Whose types these are.
  std::string per_thread_macro;
  std::map<std::string, std::string> shared_types;
  std::vector<LoaderLibrary> libraries;
  std::vector<LoaderFile> files;
};

/// `specs` is the folder with words.json and published/. The selection is not empty.
Loader plan_loader(const std::string& name, spec::Selection selection, const LoaderSpec& spec,
                   const std::filesystem::path& specs);

}  // namespace cubind::plan
