#include "platform/files.h"

#include <windows.h>

#include <errno.h>
#include <string.h>
#include <wchar.h>

enum {
    PATH_UNITS = 4096,
    /* With room for the prefix of a long path, and for the suffix of an unfinished file. */
    WIDE_UNITS = PATH_UNITS + 8 + sizeof NTL_UNFINISHED_SUFFIX,
    LONGEST_PLAIN_PATH = MAX_PATH - sizeof NTL_UNFINISHED_SUFFIX,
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
    wchar_t given[PATH_UNITS];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, PATH_UNITS)) {
        return last_error();
    }
    DWORD length = GetFullPathNameW(given, PATH_UNITS, wide, NULL);
    if (length == 0 || length >= PATH_UNITS) {
        return length ? ENAMETOOLONG : ENOENT;
    }
    bool is_share = wide[0] == L'\\';
    if (length > LONGEST_PLAIN_PATH && !(is_share && wcschr(L"?.", wide[2]))) {
        wcscpy(given, wide + is_share);
        wcscat(wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\"), given);
    }
    return 0;
}

/* Opens a file or a folder that exists. Shares everything, so that a file can be replaced while it
 * is being read. */
static int open_path(const char *path, DWORD access, ntl_file *file)
{
    wchar_t wide[WIDE_UNITS];
    int code = widen(path, wide);
    if (code) {
        return code;
    }
    HANDLE handle =
        CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    *file = (ntl_file)handle;
    return handle == INVALID_HANDLE_VALUE ? last_error() : 0;
}

bool ntl_path_is_absolute(const char *path)
{
    return *path && (strchr(NTL_PATH_SEPARATORS, *path) || path[1] == ':');
}

bool ntl_path_examine(const char *path, ntl_file_facts *facts)
{
    ntl_file file;
    if (open_path(path, FILE_READ_ATTRIBUTES, &file) != 0) {
        return false;
    }
    *facts = ntl_file_examine(file);
    ntl_file_close(file);
    return true;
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
                            .is_read_only = about.dwFileAttributes & FILE_ATTRIBUTE_READONLY,
                            .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
                            .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
                            .changed = (uint64_t)changed.QuadPart};
}

int ntl_file_open(const char *path, ntl_file *file)
{
    return open_path(path, GENERIC_READ, file);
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

void ntl_file_close(ntl_file file)
{
    CloseHandle(handle_of(file));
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

/* What the path leads to. If there is no such file, that is the path itself. */
static int follow_links(const char *path, wchar_t target[WIDE_UNITS])
{
    ntl_file file;
    DWORD length = 0;
    if (open_path(path, FILE_READ_ATTRIBUTES, &file) == 0) {
        length = GetFinalPathNameByHandleW(handle_of(file), target, PATH_UNITS, 0);
        ntl_file_close(file);
    }
    return length > 0 && length < PATH_UNITS ? 0 : widen(path, target);
}

/* The handle is a lock: no other writer can open the file until it is closed. */
static int open_unfinished(const wchar_t *target, HANDLE *file)
{
    wchar_t path[WIDE_UNITS];
    wcscat(wcscpy(path, target), L"" NTL_UNFINISHED_SUFFIX);
    for (int tries = 1;; tries++) {
        *file = CreateFileW(path, GENERIC_WRITE | DELETE, FILE_SHARE_READ, NULL, CREATE_ALWAYS, 0,
                            NULL);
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
    code = code ? code : open_unfinished(request.name, &file);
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
