#include "parse/symbols.hpp"

#include <algorithm>
#include <optional>

#include "support/text.hpp"

namespace cubind::parse {
namespace {

using Bindings = std::map<std::string, Binding>;
constexpr const char* device_only = "a function for device code only";

// Empty for a function with C++ linkage.
std::string c_symbol(const Declaration& function) {
  for (const CXCursor child : children(function.cursor)) {
    if (child.kind == CXCursor_AsmLabelAttr) return spelling(child);
  }
  const std::string mangled = take(clang_Cursor_getMangling(function.cursor));
  return mangled == function.name || mangled == "_" + function.name ? function.name : "";
}

std::string signature_of(CXCursor function) {
  return take(clang_getTypeSpelling(clang_getCanonicalType(clang_getCursorType(function))));
}

// The names of the functions that are marked for the device and not for the host, by their offset.
// A host compiler never sees those marks, and for the most part not the functions either.
std::map<std::size_t, std::string_view> device_functions(const Header& header,
                                                         const std::string& prefix) {
  std::map<std::size_t, std::string_view> names;
  for (const std::size_t mark : header.outline->device_marks) {
    const std::size_t start = header.text.find_last_of("\n;{}/", mark) + 1;
    Lexer lexer(header.text, start);
    std::string_view previous;
    for (auto token = lexer.next(); !contains(";{", token) && token != "__host__";
         previous = std::exchange(token, lexer.next())) {
      if (token == "(" && previous.starts_with(prefix)) {
        names.emplace(previous.data() - header.text.data(), previous);
        break;
      }
    }
  }
  return names;
}

// The tokens between the braces; libclang was told to pass over them.
std::vector<std::string_view> body_of(const Declaration& function) {
  Lexer lexer(function.header->text, function.offset);
  std::vector<std::string_view> body;
  int depth = 0;
  for (auto token = lexer.next(); !token.empty(); token = lexer.next()) {
    if ((token == "}" && --depth == 0) || (token == ";" && depth == 0)) break;
    if (depth > 0) body.push_back(token);
    if (token == "{") ++depth;
  }
  return body;
}

bool passed_alike(CXType left, CXType right) {
  left = clang_getCanonicalType(left);
  right = clang_getCanonicalType(right);
  return left.kind == right.kind &&
         (left.kind != CXType_Record || clang_equalTypes(left, right) != 0);
}

bool only_forwards(const Declaration& function, const std::vector<std::string_view>& body,
                   const Declaration& target) {
  const CXType type = clang_getCursorType(function.cursor);
  const CXType target_type = clang_getCursorType(target.cursor);
  if (clang_getNumArgTypes(type) != clang_getNumArgTypes(target_type) ||
      clang_isFunctionTypeVariadic(target_type) != 0 ||
      !passed_alike(clang_getResultType(type), clang_getResultType(target_type))) {
    return false;
  }
  std::vector<std::string> arguments;
  for (unsigned i = 0; i < static_cast<unsigned>(clang_getNumArgTypes(type)); ++i) {
    if (!passed_alike(clang_getArgType(type, i), clang_getArgType(target_type, i))) return false;
    arguments.push_back(spelling(clang_Cursor_getArgument(function.cursor, i)));
  }
  const std::string call = target.name + "(" + join(arguments, ",") + ");";
  const std::string text = join({body.begin(), body.end()}, "");
  return text == call || text == "return" + call;
}

// An inline function stands for the symbol that it calls if one of the two names extends the other.
std::optional<Binding> see_through(const Declaration& function, const Bindings& external) {
  const auto body = body_of(function);
  for (const std::string_view token : body) {
    const auto target = external.find(std::string(token));
    if (target == external.end()) continue;
    const bool is_versioned = contains(token, function.name + "_");
    if (!is_versioned && !function.name.starts_with(target->first + "_")) continue;
    Binding binding = target->second;
    binding.is_shim = !is_versioned || !only_forwards(function, body, *binding.declarations[0]);
    binding.signature = signature_of(function.cursor);
    binding.declarations.insert(binding.declarations.begin(), &function);
    return binding;
  }
  return std::nullopt;
}

class SymbolReader {
 public:
  SymbolReader(const Survey& survey, const std::string& prefix) {
    for (const Header& header : survey.headers()) {
      if (header.owned) on_device_[&header] = device_functions(header, prefix);
    }
    for (const Declaration& declaration : survey.declarations()) {
      if (declaration.header->owned) sort_out(declaration);
    }
  }

  Symbols finish(const Expansions& expansions) && {
    resolve_inline_functions();
    name_functions(expansions);
    for (const auto& [name, reason] : unbound_) {
      const auto bound = symbols_.by_name.find(name);
      const bool overloads = bound != symbols_.by_name.end() && !bound->second.is_shim;
      skip(name, overloads ? "a C++ overload; the C function of this name is bound" : reason);
    }
    for (const auto& [header, names] : on_device_) {
      for (const auto& [offset, name] : names) {
        if (!symbols_.by_name.contains(std::string(name))) skip(std::string(name), device_only);
      }
    }
    return std::move(symbols_);
  }

 private:
  void skip(const std::string& name, const std::string& reason) {
    symbols_.skipped.push_back({name, reason});
  }

  void sort_out(const Declaration& declaration) {
    const CXCursor cursor = declaration.cursor;
    if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_FunctionTemplate) return;
    if (on_device_[declaration.header].contains(declaration.offset)) return;
    if (cursor.kind == CXCursor_FunctionTemplate ||
        clang_Cursor_isNull(clang_getSpecializedCursorTemplate(cursor)) == 0) {
      unbound_.emplace(declaration.name, "a C++ template");
    } else if (!is_external_function(cursor)) {
      inline_functions_.push_back(&declaration);
    } else if (std::string symbol = c_symbol(declaration); !is_identifier(symbol)) {
      unbound_.emplace(declaration.name, "a function without a C symbol");
    } else {
      Binding& binding = declared_[declaration.name];
      binding.symbol = std::move(symbol);
      binding.signature = signature_of(cursor);
      binding.declarations.push_back(&declaration);
    }
  }

  void resolve_inline_functions() {
    Bindings resolved;
    for (const Declaration* function : inline_functions_) {
      auto binding =
          declared_.contains(function->name) ? std::nullopt : see_through(*function, declared_);
      if (!binding || binding->is_shim) {
        unbound_.emplace(function->name, "an inline function, which has no symbol");
      } else {
        forwarded_.insert(binding->declarations.back()->name);
      }
      if (binding) resolved.emplace(function->name, std::move(*binding));
    }
    declared_.merge(resolved);
  }

  void name_functions(const Expansions& expansions) {
    std::set<std::string> renamed;
    for (const auto& [name, expansion] : expansions) {
      if (const auto target = declared_.find(expansion); target != declared_.end()) {
        symbols_.by_name.emplace(name, target->second);
        renamed.insert(expansion);
      }
    }
    for (const auto& entry : declared_) {
      const std::string& name = entry.first;
      if (forwarded_.contains(name)) continue;
      const bool is_spelt_out = std::ranges::any_of(
          entry.second.declarations,
          [&](const auto* one) { return word_at(one->header->text, one->offset) == name; });
      if (const auto macro = expansions.find(name);
          macro != expansions.end() && macro->second != name && macro->second != "?") {
        if (is_spelt_out) skip(name, "a declaration that a macro of the same name hides");
      } else if (is_spelt_out || !renamed.contains(name)) {
        symbols_.by_name.insert(entry);
      }
    }
  }

  std::map<const Header*, std::map<std::size_t, std::string_view>> on_device_;
  Bindings declared_;  ///< By the name that the compiler sees.
  std::vector<const Declaration*> inline_functions_;
  std::set<std::string> forwarded_;
  std::map<std::string, std::string> unbound_;
  Symbols symbols_;
};

}  // namespace

Symbols read_symbols(const Survey& survey, const Expansions& expansions,
                     const std::string& prefix) {
  return SymbolReader(survey, prefix).finish(expansions);
}

}  // namespace cubind::parse
