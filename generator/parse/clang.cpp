#include "parse/clang.hpp"

#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "support/error.hpp"

namespace cubind::parse {
namespace {

std::vector<std::string> base_arguments() {
  // Under C99 some alignments are dropped, and only C++ shows default arguments.
  std::vector<std::string> arguments{"-xc++",           "-std=c++17",          "-w",
                                     "-ferror-limit=0", "-fno-spell-checking", "-fsigned-char"};
#if defined(__linux__) && defined(__x86_64__)
  // Any other host has no C library for this target. 64-bit Linux hosts agree on layouts.
  arguments.emplace_back("--target=x86_64-linux-gnu");
#endif
  // libclang looks for its builtin headers beside itself, where distributions do not put them.
  const char* chosen = std::getenv("CUBIND_CLANG_RESOURCE_DIR");  // NOLINT(concurrency-mt-unsafe)
  const std::string folder = chosen != nullptr ? chosen : CUBIND_CLANG_RESOURCE_DIR;
  std::error_code error;
  if (std::filesystem::exists(folder + "/include/stddef.h", error)) {
    arguments.push_back("-resource-dir=" + folder);
  } else if (chosen != nullptr) {
    throw InputError(folder +
                     "/include/stddef.h: clang's builtin headers are missing; install "
                     "libclang-dev, or correct CUBIND_CLANG_RESOURCE_DIR");
  }
  return arguments;
}

Diagnostic describe(CXDiagnostic diagnostic) {
  Diagnostic result{.message = take(clang_getDiagnosticSpelling(diagnostic))};
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &result.line, nullptr,
                             nullptr);
  result.file = take(clang_getFileName(file));
  return result;
}

}  // namespace

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::vector<CXCursor> children(CXCursor cursor) {
  std::vector<CXCursor> found;
  clang_visitChildren(
      cursor,
      [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &found);
  return found;
}

bool has_child(CXCursor cursor, CXCursorKind kind) {
  for (const CXCursor child : children(cursor)) {
    if (child.kind == kind) return true;
  }
  return false;
}

bool is_deprecated(CXCursor cursor) {
  return clang_getCursorAvailability(cursor) == CXAvailability_Deprecated;
}

Place place_of(CXSourceLocation location) {
  CXFile file = nullptr;
  unsigned offset = 0;
  clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
  return {file, offset};
}

Place start_of(CXCursor cursor) {
  return place_of(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

Place end_of(CXCursor cursor) { return place_of(clang_getRangeEnd(clang_getCursorExtent(cursor))); }

Unit::Unit(const std::vector<VirtualFile>& files, const std::vector<std::string>& arguments,
           Bodies bodies) {
  {
    static std::mutex one_at_a_time;  // Making an index sets up LLVM's globals.
    const std::scoped_lock lock(one_at_a_time);
    index_.reset(clang_createIndex(0, 0));
  }
  std::vector<std::string> all = base_arguments();
  all.insert(all.end(), arguments.begin(), arguments.end());
  std::vector<const char*> pointers;
  pointers.reserve(all.size());
  for (const auto& argument : all) pointers.push_back(argument.c_str());
  std::vector<CXUnsavedFile> unsaved;
  unsaved.reserve(files.size());
  for (const auto& file : files) {
    unsaved.push_back({file.path.c_str(), file.text.data(), file.text.size()});
  }
  constexpr unsigned outline =
      CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_DetailedPreprocessingRecord;
  CXTranslationUnit unit = nullptr;
  clang_parseTranslationUnit2(index_.get(), files.front().path.c_str(), pointers.data(),
                              static_cast<int>(pointers.size()), unsaved.data(),
                              static_cast<unsigned>(unsaved.size()),
                              bodies == Bodies::skipped ? outline : 0, &unit);
  unit_.reset(unit);
}

std::vector<Diagnostic> Unit::errors() const {
  std::vector<Diagnostic> found;
  // Asking for one diagnostic by its index counts them all again.
  CXDiagnosticSet all = clang_getDiagnosticSetFromTU(get());
  for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count; ++i) {
    CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) continue;
    found.push_back(describe(diagnostic));
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    if (clang_getNumDiagnosticsInSet(notes) > 0) {
      const Diagnostic note = describe(clang_getDiagnosticInSet(notes, 0));
      found.back().related = note.file + ":" + std::to_string(note.line);
    }
  }
  return found;
}

std::vector<CXFile> Unit::included_files() const {
  std::vector<CXFile> files;
  clang_getInclusions(
      get(),
      [](CXFile file, CXSourceLocation* /*stack*/, unsigned depth, CXClientData list) {
        if (depth > 0) static_cast<std::vector<CXFile>*>(list)->push_back(file);
      },
      &files);
  return files;
}

}  // namespace cubind::parse
