#include "plan/wrappers/inference.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

const Role unclassified{"unclassified"};

bool is_plural(const Words& words) {
  return !words.empty() && words.back().ends_with('s') && !words.back().ends_with("ss") &&
         !words.back().ends_with("us") && !has_word({words.back()}, {"flags", "bytes"});
}

// A struct that begins by stating its version or size is one that the caller must prepare.
bool is_versioned(const Type& type) {
  if (type.kind != Type::record || type.fields->fields.empty()) return false;
  const std::string first = lower(type.fields->fields[0].name);
  return first.ends_with("version") || first.starts_with("struct");
}

class Rules {
 public:
  Rules(const Context& context, const FunctionForm& form, Roles& roles)
      : context_(context),
        form_(form),
        parameters_(form.function->parameters),
        roles_(roles),
        verbs_(context.naming.stem(form.function->name)) {
    for (const auto& parameter : parameters_) {
      words_.push_back(split(context.naming.parameter(parameter.name), '_'));
    }
  }

  void apply(bool trust_pointers) {
    const Roles noted = roles_;
    if (trust_pointers) {
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        if (is_open(i) && pointee(i)) roles_[i] = counted_role(i);
      }
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        if (is_open(i) && pointee(i)) roles_[i] = single_role(i);
      }
    }
    const auto in_doubt = [](const Role& role) { return role.kind == unclassified.kind; };
    if (!trust_pointers || std::any_of(roles_.begin(), roles_.end(), in_doubt)) {
      roles_ = noted;
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        if (is_open(i) && pointee(i)) roles_[i] = passed_role(i);
      }
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (is_open(i)) roles_[i] = value_role(i);
    }
  }

 private:
  std::optional<std::string> pointee(std::size_t i) const {
    return ir::pointee(parameters_[i].type);
  }

  bool is_open(std::size_t i) const {
    const std::string& name = parameters_[i].name;
    return roles_[i].kind.empty() &&
           std::none_of(roles_.begin(), roles_.end(),
                        [&](const auto& role) { return !name.empty() && role["count"] == name; });
  }

  bool is_integer_value(std::size_t i) const {
    return i < parameters_.size() && is_open(i) &&
           context_.type_of(parameters_[i].type).kind == Type::integer;
  }

  bool says_count(std::size_t i) const {
    return has_word(words_[i], {"num", "count", "nb", "n", "len", "length", "number", "rank"});
  }

  bool says_size(std::size_t i) const {
    return says_count(i) || join(words_[i], "").ends_with("size") || has_word(words_[i], {"bytes"});
  }

  bool says_many(std::size_t i) const {
    if (has_word(words_[i], {"size"}) && verbs_.back() == "size") return false;
    return parameters_[i].many || has_word(words_[i], {"list", "buffer", "buf", "arr"});
  }

  // Whether some other parameter might say how many elements this one has.
  bool may_be_counted(std::size_t i) const {
    for (std::size_t other = 0; other < parameters_.size(); ++other) {
      if (other == i || !is_open(other) || !says_count(other)) continue;
      if (is_integer_value(other) || (pointee(other) && !says_count(i))) return true;
    }
    return false;
  }

  Role value_role(std::size_t i) const {
    if (parameters_[i].type.spelling().ends_with(']')) return unclassified;
    return {parameters_[i].zero && is_plain_flags(context_, parameters_[i]) ? "reserved" : "value"};
  }

  // Text and untyped memory cross as they are, so no guess is involved.
  Role passed_role(std::size_t i) const {
    if (*pointee(i) == "const char") return {"string"};
    return ir::without_const(*pointee(i)) == "void" ? Role{"value"} : unclassified;
  }

  // `const T* items` with `numItems`; `char* name` with its length; a buffer with a size function.
  Role counted_role(std::size_t i) const {
    const std::string element = *pointee(i);
    const Type::Kind kind = context_.type_of(element).kind;
    if (ir::is_const(element) && kind != Type::nothing && kind != Type::character) {
      for (std::size_t count = 0; count < parameters_.size(); ++count) {
        if (!is_integer_value(count) || !says_count(count)) continue;
        Words noun = words_[count];
        std::erase_if(noun, [](auto& word) { return has_word({word}, {"num", "count", "nb"}); });
        if (noun == words_[i]) return {"span", {{"count", parameters_[count].name}}};
      }
    }
    if (element != "char" && element != "void") return {};
    if (element == "char" && has_word(verbs_, {"get"}) && is_integer_value(i + 1) &&
        says_size(i + 1) && !has_word(words_[i], {"data", "buffer", "buf"})) {
      return {"text", {{"count", parameters_[i + 1].name}, {"length", "4096"}}};
    }
    if (i + 1 != parameters_.size() || !has_size_function()) return {};
    Role role{"query", {{"size", form_.function->name + "Size"}}};
    if (element == "char" && has_word(verbs_, {"log"})) role.options["text"];
    return role;
  }

  bool has_size_function() const {
    const FunctionForm* size = context_.function(form_.function->name + "Size", form_.releases);
    if (size == nullptr) return false;
    const auto& others = size->function->parameters;
    return others.size() == parameters_.size() && others.back().type == "size_t *" &&
           std::equal(others.begin(), others.end() - 1, parameters_.begin(),
                      [](const auto& left, const auto& right) { return left.type == right.type; });
  }

  Role single_role(std::size_t i) const {
    const std::string element = *pointee(i);
    const Type type = context_.type_of(element);
    if (type.kind == Type::nothing || type.kind == Type::character) return passed_role(i);
    if (says_many(i) || may_be_counted(i) || type.kind == Type::unknown) return unclassified;
    if (type.kind == Type::record && is_plural(words_[i]) &&
        !is_plural(context_.naming.words(context_.naming.type(type.fields->name)))) {
      return unclassified;
    }
    if (ir::is_const(element)) {
      if (type.kind != Type::record) return unclassified;
      return parameters_[i].nullable ? Role{"in", {{"optional", ""}}} : Role{"in"};
    }
    if (is_versioned(type)) return {"inout"};
    return is_output(i, type) ? Role{"out"} : unclassified;
  }

  // Outputs come first or last. A pointer between two values is more likely an array to be read.
  bool stands_among_inputs(std::size_t i) const {
    const auto is_number = [&](const ir::Parameter& parameter) {
      return context_.type_of(parameter.type).kind == Type::integer;
    };
    const auto place = parameters_.begin() + static_cast<std::ptrdiff_t>(i);
    return std::any_of(parameters_.begin(), place, is_number) &&
           std::any_of(place, parameters_.end(), is_number);
  }

  // Beside another output, a struct without const may well say what to get.
  bool has_other_output(std::size_t i) const {
    for (std::size_t other = 0; other < parameters_.size(); ++other) {
      const auto target = pointee(other);
      if (other != i && target && !ir::is_const(*target) && *target != "void") return true;
    }
    return false;
  }

  // Such a member may be a buffer for the caller to supply.
  bool holds_pointer(const ir::Record& record) const {
    return std::any_of(record.fields.begin(), record.fields.end(), [&](const auto& field) {
      return context_.type_of(field.type).kind == Type::pointer;
    });
  }

  bool is_output(std::size_t i, const Type& type) const {
    const std::string& direction = parameters_[i].direction;
    const bool gives = has_word(verbs_, {"get", "query", "create", "version"});
    if (direction != "out" && !(direction.empty() && gives)) return false;
    if (direction.empty() && stands_among_inputs(i)) return false;
    if (type.kind == Type::record) {
      return direction == "out" ||
             (has_word(verbs_, {"get"}) && !holds_pointer(*type.fields) && !has_other_output(i));
    }
    if (type.kind == Type::handle && type.cpp.ends_with("::" + join(words_[i], "_"))) return true;
    // Floating-point pointers are mostly arrays, and plural names always may be.
    if (type.kind == Type::floating || (is_plural(words_[i]) && !says_count(i))) return false;
    if (type.kind != Type::integer) return true;
    if (is_integer_value(i + 1) && says_size(i + 1)) return false;
    // A size beside a buffer goes in as well as out.
    for (std::size_t other = 0; other < parameters_.size(); ++other) {
      if (says_size(i) && pointee(other) == "void" && roles_[other].kind != "untyped") return false;
    }
    return true;
  }

  const Context& context_;
  const FunctionForm& form_;
  const std::vector<ir::Parameter>& parameters_;
  Roles& roles_;
  Words verbs_;
  std::vector<Words> words_;
};

}  // namespace

void apply_rules(const Context& context, const FunctionForm& form, bool trust_pointers,
                 Roles& roles) {
  Rules(context, form, roles).apply(trust_pointers);
}

bool is_plain_flags(const Context& context, const ir::Parameter& parameter) {
  return lower(parameter.name).ends_with("flags") &&
         context.type_of(ir::pointee(parameter.type).value_or(parameter.type)).kind ==
             Type::integer;
}

}  // namespace cubind::plan
