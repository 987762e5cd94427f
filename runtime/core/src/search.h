// The search for a shared library, in the common subset of C and C++. It needs <stdlib.h>,
// <string.h>, and <windows.h> or <dlfcn.h>. The bindings include it, and a loader holds a copy.
#if defined(_WIN32)

// Opens nothing by a relative path, which would be one from the current folder.
static inline void* open_absolute(wchar_t* path) {
  // The system finds what the library depends on only beside a path with backslashes.
  for (wchar_t* at = path; *at != L'\0'; ++at) *at = *at == L'/' ? L'\\' : *at;
  if (path[0] == L'\0' || (wcsncmp(path + 1, L":\\", 2) != 0 && wcsncmp(path, L"\\\\", 2) != 0)) {
    SetLastError(ERROR_MOD_NOT_FOUND);
    return NULL;
  }
  return LoadLibraryExW(path, NULL,
                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

static inline void* open_path(const char* path) {
  wchar_t wide[4096];
  return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096) != 0 ? open_absolute(wide) : NULL;
}

// The toolkit's installer puts its folder on PATH. Windows' own search of PATH would also look in
// the current folder, so the entries are tried here instead.
static inline void* open_on_path(const char* file) {
  const DWORD size = GetEnvironmentVariableW(L"PATH", NULL, 0);
  const size_t file_size = strlen(file) + 1;
  wchar_t* const path = (wchar_t*)calloc(2 * (size_t)size + file_size + 2, sizeof(wchar_t));
  void* found = NULL;
  if (path == NULL) return NULL;
  wchar_t* const full = path + size + 1;
  GetEnvironmentVariableW(L"PATH", path, size);
  for (const wchar_t* entry = path; found == NULL && *entry != L'\0';) {
    size_t length = 0;
    for (; *entry != L'\0' && *entry != L';'; ++entry) {
      if (*entry != L'"') full[length++] = *entry;
    }
    if (*entry == L';') ++entry;
    full[length++] = L'\\';
    MultiByteToWideChar(CP_UTF8, 0, file, -1, full + length, (int)file_size);
    found = open_absolute(full);
  }
  free(path);
  return found;
}

static inline void* open_name(const char* file, int is_system) {
  if (is_system) return LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  void* const found = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return found != NULL ? found : open_on_path(file);
}

#else

static inline void* open_path(const char* path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL); }

static inline void* open_name(const char* file, int is_system) {
  (void)is_system;
  return open_path(file);
}

#endif

// The first of `files`, which end in null, that the system finds; or else the first in `folder`,
// which may be empty. A library that ships with the driver is only ever the system's.
static inline void* search(const char* const* files, int is_system, const char* folder) {
  const size_t folder_size = is_system ? 0 : strlen(folder);
  void* found = NULL;
  for (const char* const* file = files; found == NULL && *file != NULL; ++file) {
    found = open_name(*file, is_system);
  }
  for (const char* const* file = files; found == NULL && *file != NULL && folder_size != 0;
       ++file) {
    char path[4096];
    const size_t file_size = strlen(*file) + 1;
    if (folder_size + 1 + file_size > sizeof path) continue;
    memcpy(path, folder, folder_size + 1);
    path[folder_size] = '/';
    memcpy(path + folder_size + 1, *file, file_size);
    found = open_path(path);
  }
  return found;
}
