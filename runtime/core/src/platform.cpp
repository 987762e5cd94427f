#include "platform.hpp"

#include <cstdio>
#include <cstring>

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

#if defined(_WIN32)

std::wstring widen(const char* text) {
  const int bytes = static_cast<int>(std::strlen(text));
  std::wstring wide(static_cast<std::size_t>(bytes), L'\0');
  wide.resize(
      static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text, bytes, wide.data(), bytes)));
  return wide;
}

// Opens nothing by a relative path, which would be one from the current folder.
void* open_absolute(std::wstring path) {
  // The system finds what the library depends on only beside a path with backslashes.
  for (wchar_t& c : path) c = c == L'/' ? L'\\' : c;
  if (path.size() < 3 || (path.compare(1, 2, L":\\") != 0 && path.compare(0, 2, L"\\\\") != 0)) {
    SetLastError(ERROR_MOD_NOT_FOUND);
    return nullptr;
  }
  return LoadLibraryExW(path.c_str(), nullptr,
                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void* open_path(const char* path) { return open_absolute(widen(path)); }

// The toolkit's installer puts its folder on PATH. Windows' own search of PATH would also look in
// the current folder, so the entries are tried here instead.
void* open_on_path(const char* file) {
  std::wstring path(GetEnvironmentVariableW(L"PATH", nullptr, 0), L'\0');
  path.resize(GetEnvironmentVariableW(L"PATH", path.data(), static_cast<DWORD>(path.size())));
  std::wstring entry;
  for (const wchar_t c : path + L';') {
    if (c != L';') {
      if (c != L'"') entry += c;
      continue;
    }
    if (void* handle = open_absolute(entry + L'\\' + widen(file))) return handle;
    entry.clear();
  }
  return nullptr;
}

void* open_name(const char* file, bool system) {
  if (system) return LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (HMODULE module = LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
    return module;
  }
  return open_on_path(file);
}

std::string last_error(const char* file) {
  const DWORD code = GetLastError();
  if (code == ERROR_MOD_NOT_FOUND) return std::string(file) + ": not found";
  return std::string(file) + ": Windows error " + std::to_string(code);
}

#else

void* open_path(const char* path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL); }
void* open_name(const char* file, bool /*system*/) { return open_path(file); }

std::string last_error(const char* file) {
  const char* text = dlerror();
  return text != nullptr ? text : file;
}

#endif

}  // namespace

void* open_library(const library& wanted, std::string* cause) noexcept {
  for (const char* const* file = wanted.files; *file != nullptr; ++file) {
    if (void* handle = open_name(*file, wanted.system)) return handle;
    if (cause != nullptr && cause->empty()) *cause = last_error(*file);
  }
  if (wanted.system || wanted.folder[0] == '\0') return nullptr;
  for (const char* const* file = wanted.files; *file != nullptr; ++file) {
    if (void* handle = open_path((std::string(wanted.folder) + '/' + *file).c_str())) return handle;
  }
  return nullptr;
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
