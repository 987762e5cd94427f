#include "platform.hpp"

#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace cubind::detail {
namespace {

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#endif
#include "search.h"
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

#if defined(_WIN32)

std::string last_error(const char* file) {
  const DWORD code = GetLastError();
  if (code == ERROR_MOD_NOT_FOUND) return std::string(file) + ": not found";
  return std::string(file) + ": Windows error " + std::to_string(code);
}

#else

std::string last_error(const char* file) {
  const char* text = dlerror();
  return text != nullptr ? text : file;
}

#endif

}  // namespace

void* open_library(const library& wanted, std::string* cause) noexcept {
  void* handle = search(wanted.files, wanted.system, wanted.folder);
  if (handle != nullptr || cause == nullptr || wanted.files[0] == nullptr) return handle;
  // Why the first choice fails says the most.
  handle = open_name(wanted.files[0], wanted.system);
  if (handle == nullptr) *cause = last_error(wanted.files[0]);
  return handle;
}

#if defined(_WIN32)

void* find_symbol(void* handle, const char* name) noexcept {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

std::string file_of(void* handle, const char* /*symbol_name*/) {
  std::string path(MAX_PATH, '\0');
  path.resize(GetModuleFileNameA(static_cast<HMODULE>(handle), path.data(), MAX_PATH));
  return path;
}

#else

void* find_symbol(void* handle, const char* name) noexcept { return dlsym(handle, name); }

std::string file_of(void* handle, const char* symbol_name) {
  Dl_info info{};
  const bool known = dladdr(dlsym(handle, symbol_name), &info) != 0 && info.dli_fname != nullptr;
  return known ? info.dli_fname : "";
}

#endif

}  // namespace cubind::detail
