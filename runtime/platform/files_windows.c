#include "platform/files.h"

#include <windows.h>

#include <aclapi.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    /* With room for the prefix of a long path, and for the suffix of an unfinished file. */
    WIDE_UNITS = NTL_PATH_BYTES + 8 + sizeof NTL_UNFINISHED_SUFFIX,
    /* A longer path needs that prefix. This leaves room for the suffix, or for a short name. */
    LONGEST_PLAIN_PATH = MAX_PATH - 13,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LARGEST_TRANSFER = 16 * 1024 * 1024,
    RETRY_MILLISECONDS = 10,
    TURN_TRIES = 3000,
    RENAME_TRIES = 100
};

/* FILE_RENAME_INFO, with room for its name. */
typedef struct renaming {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[WIDE_UNITS];
} renaming;

_Static_assert(offsetof(renaming, name) == offsetof(FILE_RENAME_INFO, FileName), "its layout");

/* FileRenameInfoEx, which MinGW's headers hide. */
#define RENAME_WITH_FLAGS ((FILE_INFO_BY_HANDLE_CLASS)22)

enum {
    RENAME_REPLACES = 1,
    RENAME_DESPITE_READERS = 2
};

static HANDLE handle_of(ntl_file file)
{
    return (HANDLE)file; /* NOLINT(performance-no-int-to-ptr): it was a handle. */
}

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EACCES;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

static int widen(const char *path, wchar_t wide[WIDE_UNITS])
{
    wchar_t given[NTL_PATH_BYTES];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, NTL_PATH_BYTES)) {
        return last_error();
    }
    DWORD length = GetFullPathNameW(given, NTL_PATH_BYTES, wide, NULL);
    if (length == 0 || length >= NTL_PATH_BYTES) {
        return length ? ENAMETOOLONG : ENOENT;
    }
    bool is_share = wide[0] == L'\\';
    if (length > LONGEST_PLAIN_PATH && !(is_share && wcschr(L"?.", wide[2]))) {
        wcscpy(given, wide + is_share);
        wcscat(wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\"), given);
    }
    return 0;
}

static int narrow(const wchar_t *wide, char *path, int capacity)
{
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, capacity, NULL, NULL)) {
        return last_error();
    }
    for (char *found = strchr(path, '\\'); found; found = strchr(found, '\\')) {
        *found = '/';
    }
    return 0;
}

/* Shares everything, so that a file can be replaced while it is being read. */
static int open_as(const char *path, DWORD access, DWORD disposition, ntl_file *file)
{
    wchar_t wide[WIDE_UNITS];
    int code = widen(path, wide);
    if (code) {
        return code;
    }
    DWORD flags = disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0;
    HANDLE handle = CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags, NULL);
    *file = (ntl_file)handle;
    return handle == INVALID_HANDLE_VALUE ? last_error() : 0;
}

/* Opens a file or a folder that exists. */
static int open_path(const char *path, DWORD access, ntl_file *file)
{
    return open_as(path, access, OPEN_EXISTING, file);
}

/* What the path leads to. If there is no such file, or its drive cannot tell, that is the path
 * itself. */
static int follow_links(const char *path, wchar_t target[WIDE_UNITS])
{
    ntl_file file;
    DWORD length = 0;
    if (open_path(path, FILE_READ_ATTRIBUTES, &file) == 0) {
        length = GetFinalPathNameByHandleW(handle_of(file), target, NTL_PATH_BYTES, 0);
        ntl_file_close(file);
    }
    return length > 0 && length < NTL_PATH_BYTES ? 0 : widen(path, target);
}

bool ntl_path_is_absolute(const char *path)
{
    return *path && (strchr(NTL_PATH_SEPARATORS, *path) || path[1] == ':');
}

int ntl_path_examine(const char *path, ntl_file_facts *facts)
{
    ntl_file file;
    int code = open_path(path, FILE_READ_ATTRIBUTES, &file);
    if (!code) {
        *facts = ntl_file_examine(file);
        ntl_file_close(file);
    }
    return code;
}

bool ntl_path_is_read_only(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    DWORD attributes = widen(path, wide) == 0 ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY);
}

bool ntl_path_is_taken(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    return widen(path, wide) == 0 && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
}

int ntl_path_resolve(const char *path, char real[NTL_PATH_BYTES])
{
    ntl_file_facts facts;
    wchar_t wide[WIDE_UNITS];
    int code = ntl_path_examine(path, &facts);
    code = code ? code : follow_links(path, wide);
    if (code) {
        return code;
    }
    size_t prefix = wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
    if (prefix && wcsncmp(wide + prefix, L"UNC\\", 4) == 0) {
        prefix += 2;
        wide[prefix] = L'\\';
    }
    return narrow(wide + prefix, real, NTL_PATH_BYTES);
}

int ntl_path_of_program(char real[NTL_PATH_BYTES])
{
    wchar_t wide[NTL_PATH_BYTES];
    char module[NTL_PATH_BYTES];
    DWORD length = GetModuleFileNameW(NULL, wide, NTL_PATH_BYTES);
    int code =
        length > 0 && length < NTL_PATH_BYTES ? narrow(wide, module, sizeof module) : ENAMETOOLONG;
    return code ? code : ntl_path_resolve(module, real);
}

/* A file that is open cannot be replaced, and virus scanners open each new one for a moment. */
int ntl_path_rename(const char *from, const char *to)
{
    wchar_t wide_from[WIDE_UNITS];
    wchar_t wide_to[WIDE_UNITS];
    int code = widen(from, wide_from);
    code = code ? code : widen(to, wide_to);
    DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int tries = 1; !code && !MoveFileExW(wide_from, wide_to, flags); tries++) {
        if (last_error() != EACCES || tries == RENAME_TRIES) {
            return last_error();
        }
        Sleep(RETRY_MILLISECONDS);
    }
    return code;
}

void ntl_path_remove(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    if (widen(path, wide) == 0) {
        DeleteFileW(wide);
    }
}

void ntl_folder_create(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    if (widen(path, wide) == 0) {
        CreateDirectoryW(wide, NULL);
    }
}

int ntl_folder_enter(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    int error = widen(path, wide);
    return error ? error : SetCurrentDirectoryW(wide) ? 0 : ENOENT;
}

struct ntl_folder {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool has_begun;
    char name[3 * MAX_PATH];
};

ntl_folder *ntl_folder_open(const char *path)
{
    char pattern[NTL_PATH_BYTES + sizeof "/*"];
    wchar_t wide[WIDE_UNITS];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    ntl_folder *folder = widen(pattern, wide) == 0 ? calloc(1, sizeof *folder) : NULL;
    if (!folder) {
        return NULL;
    }
    folder->search = FindFirstFileW(wide, &folder->entry);
    if (folder->search == INVALID_HANDLE_VALUE) {
        free(folder);
        return NULL;
    }
    return folder;
}

void ntl_folder_close(ntl_folder *folder)
{
    FindClose(folder->search);
    free(folder);
}

const char *ntl_folder_next(ntl_folder *folder, bool *is_folder)
{
    if (folder->has_begun && !FindNextFileW(folder->search, &folder->entry)) {
        return NULL;
    }
    folder->has_begun = true;
    *is_folder = folder->entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return narrow(folder->entry.cFileName, folder->name, sizeof folder->name) == 0 ? folder->name
                                                                                   : NULL;
}

ntl_file_facts ntl_file_examine(ntl_file file)
{
    DWORD type = GetFileType(handle_of(file));
    BY_HANDLE_FILE_INFORMATION about;
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle_of(file), &about)) {
        return (ntl_file_facts){.kind = type == FILE_TYPE_CHAR ? NTL_FILE_KIND_DEVICE
                                                               : NTL_FILE_KIND_OTHER};
    }
    FILE_BASIC_INFO times = {0};
    GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof times);
    /* FAT keeps no time of change. */
    LARGE_INTEGER changed = times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime;
    bool is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (ntl_file_facts){.kind = is_folder ? NTL_FILE_KIND_FOLDER : NTL_FILE_KIND_PLAIN,
                            .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                            .device = about.dwVolumeSerialNumber,
                            .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
                            .written = (uint64_t)times.LastWriteTime.QuadPart,
                            .changed = (uint64_t)changed.QuadPart};
}

int ntl_file_open(const char *path, ntl_file *file)
{
    return open_path(path, GENERIC_READ, file);
}

int ntl_file_create(const char *path, ntl_file *file)
{
    return open_as(path, GENERIC_WRITE, CREATE_ALWAYS, file);
}

/* The right to append is not enough for a flush. A pipe has no end to go to. */
int ntl_file_append(const char *path, ntl_file *file)
{
    int code = open_path(path, GENERIC_WRITE, file);
    if (!code && GetFileType(handle_of(*file)) == FILE_TYPE_DISK) {
        SetFilePointer(handle_of(*file), 0, &(LONG){0}, FILE_END);
    }
    return code;
}

int ntl_file_close(ntl_file file)
{
    return CloseHandle(handle_of(file)) ? 0 : last_error();
}

static DWORD transfer_size(size_t size)
{
    return (DWORD)(size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER);
}

int ntl_file_read(ntl_file file, void *data, size_t capacity, size_t *count)
{
    DWORD size = 0;
    int code =
        ReadFile(handle_of(file), data, transfer_size(capacity), &size, NULL) ? 0 : last_error();
    *count = size;
    if (code && ntl_file_examine(file).kind == NTL_FILE_KIND_FOLDER) {
        return EISDIR;
    }
    /* That is how a pipe ends. */
    return code == EPIPE ? 0 : code;
}

int ntl_file_write(ntl_file file, const void *data, size_t size)
{
    const char *bytes = data;
    for (DWORD written; size > 0; bytes += written, size -= written) {
        if (!WriteFile(handle_of(file), bytes, transfer_size(size), &written, NULL)) {
            return last_error();
        }
    }
    return 0;
}

int ntl_file_sync(ntl_file file)
{
    bool has_disk = GetFileType(handle_of(file)) == FILE_TYPE_DISK;
    return !has_disk || FlushFileBuffers(handle_of(file)) ? 0 : last_error();
}

/* The handle is a lock: no other writer can open the file until it is closed. */
static int open_unfinished(const wchar_t *target, SECURITY_ATTRIBUTES *security, HANDLE *file)
{
    wchar_t path[WIDE_UNITS];
    wcscat(wcscpy(path, target), L"" NTL_UNFINISHED_SUFFIX);
    for (int tries = 1;; tries++) {
        *file = CreateFileW(path, GENERIC_WRITE | DELETE, FILE_SHARE_READ, security, CREATE_ALWAYS,
                            0, NULL);
        if (*file != INVALID_HANDLE_VALUE) {
            return 0;
        }
        if (GetLastError() != ERROR_SHARING_VIOLATION || tries == TURN_TRIES) {
            return last_error();
        }
        Sleep(RETRY_MILLISECONDS);
    }
}

/* Only NTFS can replace a file that is open, and only if its readers agree. Virus scanners, which
 * open each new file for a moment, may not. */
static int rename_open_file(HANDLE file, renaming *request)
{
    request->name_bytes = (DWORD)(wcslen(request->name) * sizeof *request->name);
    for (int tries = 1;; tries++) {
        request->flags = RENAME_REPLACES | RENAME_DESPITE_READERS;
        if (SetFileInformationByHandle(file, RENAME_WITH_FLAGS, request, sizeof *request)) {
            return 0;
        }
        request->flags = RENAME_REPLACES;
        if (SetFileInformationByHandle(file, FileRenameInfo, request, sizeof *request)) {
            return 0;
        }
        int code = last_error();
        if (code != EACCES || tries == RENAME_TRIES) {
            return code;
        }
        Sleep(RETRY_MILLISECONDS);
    }
}

int ntl_file_replace(const char *path, const void *data, size_t size)
{
    renaming request = {0};
    HANDLE file;
    int code = follow_links(path, request.name);
    if (code) {
        return code;
    }
    /* Where the old file's permissions cannot be read, the new one inherits the folder's. */
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    GetNamedSecurityInfoW(request.name, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                          NULL, &security.lpSecurityDescriptor);
    code = open_unfinished(request.name, &security, &file);
    LocalFree(security.lpSecurityDescriptor);
    if (code) {
        return code;
    }
    code = ntl_file_write((ntl_file)file, data, size);
    code = code ? code : ntl_file_sync((ntl_file)file);
    code = code ? code : rename_open_file(file, &request);
    if (code) {
        FILE_DISPOSITION_INFO removal = {TRUE};
        SetFileInformationByHandle(file, FileDispositionInfo, &removal, sizeof removal);
    } else {
        /* Puts the new name on the disk. The file is whole either way. */
        FlushFileBuffers(file);
    }
    CloseHandle(file);
    return code;
}

void ntl_file_explain(int code, char *text, size_t capacity)
{
    strerror_s(text, capacity, code);
}
