// Compares every property of a subject with a C call that writes between guard bytes.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <cubind/property_table.hpp>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace witness {

/// Calls C for an attribute, and gives its status.
using CRead = std::function<int(const cubind::property_info&, void*, std::size_t)>;

struct Answer {
  int status = 0;
  std::vector<unsigned char> bytes;
};

/// Two calls over different fillings show exactly which bytes the library writes.
inline Answer ask(const CRead& read, const cubind::property_info& row) {
  constexpr std::size_t guard = 64;
  const bool is_list = row.kind == cubind::value_kind::list;
  const std::size_t width = row.width * (is_list ? 16 : 1);
  std::vector<unsigned char> first(width + 2 * guard, 0xA5);
  std::vector<unsigned char> second(first.size(), 0x5A);
  Answer answer{read(row, &first[guard], width), {}};
  EXPECT_EQ(read(row, &second[guard], width), answer.status) << row.c_name;
  if (answer.status != 0) return answer;
  const bool may_have_gaps =
      row.kind == cubind::value_kind::text || row.kind == cubind::value_kind::record;
  for (std::size_t at = 0; at < first.size(); ++at) {
    const bool is_written = first[at] != 0xA5 || second[at] != 0x5A;
    const bool is_inside = at >= guard && at < guard + width;
    if (is_written != is_inside && !(is_inside && may_have_gaps)) {
      ADD_FAILURE() << row.c_name << " has the width " << width << ", but byte " << at - guard
                    << (is_written ? " is written" : " is not written");
      break;
    }
    if (is_inside) answer.bytes.push_back(is_written ? first[at] : 0);
  }
  answer.bytes.resize(width);
  return answer;
}

// One struct has padding between its members, which an optimised copy does not keep.
template <class Value, class = void>
inline constexpr bool has_node = false;
template <class Value>
inline constexpr bool has_node<Value, std::void_t<decltype(Value::devNode)>> = true;

template <class Property>
bool equals(const typename Property::value_type& value, const std::vector<unsigned char>& bytes) {
  using Value = typename Property::value_type;
  if constexpr (std::is_same_v<Value, std::string>) {
    return value == reinterpret_cast<const char*>(bytes.data());
  } else if constexpr (std::is_same_v<Value, std::vector<int>>) {
    std::vector<int> padded = value;
    padded.resize(bytes.size() / sizeof(int), -2);
    return std::memcmp(padded.data(), bytes.data(), bytes.size()) == 0;
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    // The number is the same, so a bool or an unsigned hides nothing.
    long long wide = 0;
    int narrow = 0;
    std::memcpy(&wide, bytes.data(), bytes.size());
    std::memcpy(&narrow, bytes.data(), std::min(bytes.size(), sizeof narrow));
    const bool is_unsigned = std::is_same_v<typename Property::storage_type, unsigned>;
    return static_cast<long long>(value) == (bytes.size() == 4 && !is_unsigned ? narrow : wide);
  } else if constexpr (has_node<Value>) {
    const auto written = cubind::detail::load_as<Value>(bytes.data());
    return value.deviceUpdatable == written.deviceUpdatable && value.devNode == written.devNode;
  } else {
    // The structs that end in padding have it after their last four bytes of value.
    const std::size_t compared = bytes.size() > 8 ? bytes.size() / 8 * 8 - 4 : bytes.size();
    return sizeof value == bytes.size() && std::memcmp(&value, bytes.data(), compared) == 0;
  }
}

/// Both fail alike, or both give the same value. Returns the names of those that fail.
template <class Subject>
std::set<std::string> compare(const char* title, const Subject& subject, const CRead& read,
                              int driver_version) {
  std::set<std::string> refused;
  int equal = 0;
  int newer = 0;
  cubind::properties<Subject>().for_each_tag([&](const auto& tag) {
    const Answer answer = ask(read, tag);
    const auto value = subject.try_get(tag);
    ASSERT_EQ(value ? 0 : value.error().code(), answer.status) << tag.c_name;
    if (value) {
      EXPECT_TRUE(equals<std::decay_t<decltype(tag)>>(*value, answer.bytes))
          << tag.c_name << " " << testing::PrintToString(answer.bytes);
      ++equal;
    } else if (tag.since > driver_version) {
      EXPECT_NE(std::strstr(value.error().what(), "needs driver"), nullptr) << tag.c_name;
      ++newer;
    } else {
      std::printf("  %s\n", value.error().what());
      refused.insert(tag.name);
    }
  });
  std::printf("read  %-24s %3d equal, %d newer than the driver, %zu refused by both\n", title,
              equal, newer, refused.size());
  return refused;
}

/// Writes every writable number, reads it back, and restores it. A bool is flipped, and the others
/// take their value from `values`. Returns the names of those that are refused or do not stick.
template <class Subject>
std::set<std::string> write_back(const char* title, const Subject& subject,
                                 const std::map<std::string, long long>& values,
                                 int driver_version) {
  std::set<std::string> refused;
  int written = 0;
  cubind::properties<Subject>().for_each_tag([&](const auto& tag) {
    using Property = std::decay_t<decltype(tag)>;
    using Value = typename Property::value_type;
    if constexpr (Property::is_writable && (std::is_integral_v<Value> || std::is_enum_v<Value>)) {
      if (tag.since > driver_version) return;
      const auto before = subject.try_get(tag);
      Value value{};
      if constexpr (std::is_same_v<Value, bool>) {
        value = !before.value_or(false);
      } else {
        ASSERT_EQ(values.count(tag.name), 1U) << "add a value for " << tag.name;
        value = static_cast<Value>(values.at(tag.name));
      }
      const auto done = subject.try_set(tag, value);
      const auto after = subject.try_get(tag);
      if (done && after && *after == value) {
        ++written;
      } else {
        std::printf("  %s: %s\n", tag.name, done ? "reads back otherwise" : done.error().what());
        refused.insert(tag.name);
      }
      if (before) static_cast<void>(subject.try_set(tag, *before));
    }
  });
  std::printf("write %-24s %3d read back, %zu not\n", title, written, refused.size());
  return refused;
}

/// `count` writes the size of its cluster; `paired` has a cluster of two compiled in.
inline constexpr const char* kernels = R"(
.version 7.8
.target sm_90
.address_size 64
.visible .entry count(.param .u64 out) {
  .reg .u64 %address;
  .reg .u32 %blocks;
  ld.param.u64 %address, [out];
  mov.u32 %blocks, %cluster_nctarank;
  st.u32 [%address], %blocks;
  ret;
}
.visible .entry paired() .explicitcluster .reqnctapercluster 2, 1, 1 { ret; }
)";

/// The headers allow these on streams or nodes, and driver 13.0 refuses them in C too.
inline const std::vector<std::string> launch_only = {"nvlink_util_centric_scheduling",
                                                     "preferred_cluster_dimension"};

inline const std::map<std::string, long long> values = {{"max_dynamic_shared_size_bytes", 100000},
                                                        {"preferred_shared_memory_carveout", 50},
                                                        {"required_cluster_width", 2},
                                                        {"required_cluster_height", 2},
                                                        {"required_cluster_depth", 2},
                                                        {"cluster_scheduling_policy_preference", 2},
                                                        {"shared_memory_mode", 2},
                                                        {"stack_size", 2048},
                                                        {"printf_fifo_size", 16 << 20},
                                                        {"malloc_heap_size", 32 << 20},
                                                        {"dev_runtime_sync_depth", 4},
                                                        {"dev_runtime_pending_launch_count", 4096},
                                                        {"max_l2_fetch_granularity", 32},
                                                        {"persisting_l2_cache_size", 0},
                                                        {"per_block_memory_size", 0},
                                                        {"release_threshold", 5LL << 30},
                                                        {"reserved_mem_high", 0},
                                                        {"used_mem_high", 0},
                                                        {"synchronization_policy", 3},
                                                        {"priority", -1},
                                                        {"mem_sync_domain", 1},
                                                        {"generation_flags", 2}};

}  // namespace witness
