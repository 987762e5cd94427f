// libclang's C API in C++ terms: owned strings, translation units and cursors as keys.
#pragma once

#include <clang-c/Index.h>

#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace cubind::parse {

/// Copies the text and frees the original.
std::string take(CXString text);

inline std::string spelling(CXCursor cursor) { return take(clang_getCursorSpelling(cursor)); }
std::vector<CXCursor> children(CXCursor cursor);
bool has_child(CXCursor cursor, CXCursorKind kind);
bool is_deprecated(CXCursor cursor);

struct Place {
  CXFile file = nullptr;
  std::size_t offset = 0;
};

/// Where the text stands in a file: at a macro's use, or inside its argument.
Place place_of(CXSourceLocation location);
inline Place place_of(CXCursor cursor) { return place_of(clang_getCursorLocation(cursor)); }
Place start_of(CXCursor cursor);
Place end_of(CXCursor cursor);

struct SameCursor {
  std::size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
  bool operator()(CXCursor left, CXCursor right) const {
    return clang_equalCursors(left, right) != 0;
  }
};
template <class Value>
using CursorMap = std::unordered_map<CXCursor, Value, SameCursor, SameCursor>;

struct Diagnostic {
  std::string file;
  unsigned line = 0;
  std::string message;
  std::string related;  ///< "file:line" of its first note, such as the brace left open.
};

struct VirtualFile {
  std::string path;
  std::string text;
};

/// One run of the compiler's front end over the first of `files`.
class Unit {
 public:
  enum class Bodies { skipped, checked };
  Unit(const std::vector<VirtualFile>& files, const std::vector<std::string>& arguments,
       Bodies bodies = Bodies::skipped);

  CXTranslationUnit get() const { return unit_.get(); }
  std::vector<Diagnostic> errors() const;
  std::vector<CXFile> included_files() const;

 private:
  std::unique_ptr<void, void (*)(CXIndex)> index_{nullptr, clang_disposeIndex};
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_{
      nullptr, clang_disposeTranslationUnit};
};

}  // namespace cubind::parse
