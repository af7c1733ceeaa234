#include "platform.h"

#include <windows.h>

#include <aclapi.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

enum {
    /* With room for the prefix of a long path. */
    WIDE_UNITS = PLATFORM_PATH_BYTES + 8,
    /* A longer path needs that prefix. A folder's must leave room for a short name. */
    LONGEST_PLAIN_PATH = MAX_PATH - 13,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LARGEST_TRANSFER = 16 * 1024 * 1024,
    RENAME_TRIES = 100,
    RETRY_MILLISECONDS = 10,
    GRACE_MILLISECONDS = 1000,
    PIPE_IS_CLOSING = 4,
};

static int errno_of(DWORD error)
{
    switch (error) {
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

/* Passes a call's result on, and its failure to errno. */
static bool check(bool succeeded)
{
    if (!succeeded) {
        errno = errno_of(GetLastError());
    }
    return succeeded;
}

/* Likewise, for a call that returns the length of a path, or the room that it lacks. */
static bool check_length(DWORD length)
{
    if (length >= PLATFORM_PATH_BYTES) {
        SetLastError(ERROR_INSUFFICIENT_BUFFER);
    }
    return check(length > 0 && length < PLATFORM_PATH_BYTES);
}

static bool widen(const char *path, wchar_t wide[WIDE_UNITS])
{
    wchar_t given[PLATFORM_PATH_BYTES];
    if (!check(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given,
                                   PLATFORM_PATH_BYTES)) ||
        !check_length(GetFullPathNameW(given, PLATFORM_PATH_BYTES, wide, NULL))) {
        return false;
    }
    bool is_share = wide[0] == L'\\';
    if (wcslen(wide) > LONGEST_PLAIN_PATH && !(is_share && wcschr(L"?.", wide[2]))) {
        wcscpy(given, wide + is_share);
        wcscat(wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\"), given);
    }
    return true;
}

static bool narrow(const wchar_t *wide, char *path, int capacity)
{
    if (!check(WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, capacity, NULL, NULL))) {
        return false;
    }
    for (char *found = strchr(path, '\\'); found; found = strchr(found, '\\')) {
        *found = '/';
    }
    return true;
}

/* Shares everything, so that an editor can save a file while it is being read. NULL on failure. */
static HANDLE open_path(const char *path, DWORD access, DWORD disposition,
                        SECURITY_ATTRIBUTES *security)
{
    wchar_t wide[WIDE_UNITS];
    if (!widen(path, wide)) {
        return NULL;
    }
    DWORD flags = disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0;
    HANDLE file = CreateFileW(wide, access, SHARE_ALL, security, disposition, flags, NULL);
    return check(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

bool platform_examine(const char *path, struct file_facts *facts)
{
    HANDLE file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, NULL);
    if (!file) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times = {0};
    *facts = (struct file_facts){.kind = FILE_KIND_OTHER};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about)) {
        GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
        bool is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        *facts =
            (struct file_facts){.kind = is_folder ? FILE_KIND_FOLDER : FILE_KIND_PLAIN,
                                .size = join_halves(about.nFileSizeHigh, about.nFileSizeLow),
                                .device = about.dwVolumeSerialNumber,
                                .number = join_halves(about.nFileIndexHigh, about.nFileIndexLow),
                                .written = (uint64_t)times.LastWriteTime.QuadPart,
                                .changed = (uint64_t)times.ChangeTime.QuadPart};
    }
    CloseHandle(file);
    return true;
}

bool platform_is_read_only(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    DWORD attributes = widen(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY);
}

/* The stream owns the handle, which may be NULL. */
static FILE *stream_of(HANDLE file, int flags, const char *mode)
{
    int descriptor = file ? _open_osfhandle((intptr_t)file, flags) : -1;
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (!stream && descriptor >= 0) {
        _close(descriptor);
    } else if (!stream && file) {
        CloseHandle(file);
    }
    return stream;
}

FILE *platform_open(const char *path)
{
    return stream_of(open_path(path, GENERIC_READ, OPEN_EXISTING, NULL), _O_RDONLY, "rb");
}

FILE *platform_create(const char *path)
{
    return stream_of(open_path(path, GENERIC_WRITE, CREATE_ALWAYS, NULL), _O_WRONLY, "wb");
}

void platform_create_folder(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    if (widen(path, wide)) {
        CreateDirectoryW(wide, NULL);
    }
}

void platform_remove(const char *path)
{
    wchar_t wide[WIDE_UNITS];
    if (widen(path, wide)) {
        DeleteFileW(wide);
    }
}

/* A file that is open cannot be replaced, and virus scanners open each new one for a moment. */
bool platform_rename(const char *from, const char *to)
{
    wchar_t wide_from[WIDE_UNITS];
    wchar_t wide_to[WIDE_UNITS];
    if (!widen(from, wide_from) || !widen(to, wide_to)) {
        return false;
    }
    DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int tries = 1; !check(MoveFileExW(wide_from, wide_to, flags)); tries++) {
        if (errno != EACCES || tries == RENAME_TRIES) {
            return false;
        }
        Sleep(RETRY_MILLISECONDS);
    }
    return true;
}

static DWORD transfer_size(size_t size)
{
    return (DWORD)(size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER);
}

static bool write_all(HANDLE file, const char *bytes, size_t size)
{
    for (DWORD written; size > 0; bytes += written, size -= written) {
        if (!check(WriteFile(file, bytes, transfer_size(size), &written, NULL))) {
            return false;
        }
    }
    return true;
}

/* Where the original's permissions cannot be read, the draft inherits the folder's. */
static HANDLE create_like(const char *draft, const char *original)
{
    wchar_t wide[WIDE_UNITS];
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (widen(original, wide)) {
        GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                              NULL, &security.lpSecurityDescriptor);
    }
    HANDLE file = open_path(draft, GENERIC_WRITE, CREATE_ALWAYS, &security);
    LocalFree(security.lpSecurityDescriptor);
    return file;
}

bool platform_rewrite(const char *path, const char *bytes, size_t size)
{
    char draft[PLATFORM_PATH_BYTES + sizeof ".ntlc-4294967295"];
    snprintf(draft, sizeof draft, "%.*s/.ntlc-%lu", (int)(strrchr(path, '/') - path), path,
             platform_process_number());
    HANDLE file = create_like(draft, path);
    if (!file) {
        return false;
    }
    bool is_written = write_all(file, bytes, size) && check(FlushFileBuffers(file));
    CloseHandle(file);
    if (is_written && platform_rename(draft, path)) {
        return true;
    }
    platform_remove(draft);
    return false;
}

bool platform_real_path(const char *path, char real[PLATFORM_PATH_BYTES])
{
    HANDLE file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, NULL);
    if (!file) {
        return false;
    }
    wchar_t wide[WIDE_UNITS];
    /* Some virtual drives cannot tell, and then links stay. */
    bool is_known = check_length(GetFinalPathNameByHandleW(file, wide, PLATFORM_PATH_BYTES, 0)) ||
                    widen(path, wide);
    CloseHandle(file);
    if (!is_known) {
        return false;
    }
    size_t prefix = wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
    if (prefix && wcsncmp(wide + prefix, L"UNC\\", 4) == 0) {
        prefix += 2;
        wide[prefix] = L'\\';
    }
    return narrow(wide + prefix, real, PLATFORM_PATH_BYTES);
}

struct platform_folder {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool has_begun;
    char name[3 * MAX_PATH];
};

struct platform_folder *platform_folder_open(const char *path)
{
    char pattern[PLATFORM_PATH_BYTES + sizeof "/*"];
    wchar_t wide[WIDE_UNITS];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    struct platform_folder *folder = widen(pattern, wide) ? calloc(1, sizeof *folder) : NULL;
    if (!folder) {
        return NULL;
    }
    folder->search = FindFirstFileW(wide, &folder->entry);
    if (!check(folder->search != INVALID_HANDLE_VALUE)) {
        free(folder);
        return NULL;
    }
    return folder;
}

void platform_folder_close(struct platform_folder *folder)
{
    FindClose(folder->search);
    free(folder);
}

const char *platform_folder_next(struct platform_folder *folder, bool *is_folder)
{
    if (folder->has_begun && !FindNextFileW(folder->search, &folder->entry)) {
        return NULL;
    }
    folder->has_begun = true;
    *is_folder = folder->entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return narrow(folder->entry.cFileName, folder->name, sizeof folder->name) ? folder->name : NULL;
}

/* One block, or NULL. Those that main gets are in the system's code page, which loses letters. A
 * backslash can only be part of a path, so each becomes a slash. */
static char **read_arguments(void)
{
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (!wide) {
        return NULL;
    }
    size_t room = 3 * wcslen(GetCommandLineW()) + 1;
    char **arguments = calloc(1, (size_t)count * sizeof *arguments + room);
    char *next = arguments ? (char *)(arguments + count) : NULL;
    for (int i = 1; arguments && i < count; i++) {
        narrow(wide[i], next, (int)(3 * wcslen(wide[i]) + 1));
        arguments[i - 1] = next;
        next += strlen(next) + 1;
    }
    LocalFree(wide);
    return arguments;
}

int platform_main(int (*run)(char **arguments), int argument_count, char **arguments)
{
    (void)argument_count;
    arguments = read_arguments();
    if (!arguments) {
        fputs("ntlc: error: out of memory [limit]\n", stderr);
        return EXIT_FAILURE;
    }
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* The console outlives this process, and gets its code page back. */
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = run(arguments);
    fflush(NULL);
    SetConsoleOutputCP(code_page);
    free(arguments);
    return status;
}

bool platform_program_path(char path[PLATFORM_PATH_BYTES])
{
    wchar_t wide[PLATFORM_PATH_BYTES];
    char module[PLATFORM_PATH_BYTES];
    return check_length(GetModuleFileNameW(NULL, wide, PLATFORM_PATH_BYTES)) &&
           narrow(wide, module, sizeof module) && platform_real_path(module, path);
}

unsigned long platform_process_number(void)
{
    return GetCurrentProcessId();
}

/* Runs on a thread of its own, and then leaves the event to the handler that ends the process. */
static BOOL WINAPI delay_exit(DWORD event)
{
    (void)event;
    Sleep(GRACE_MILLISECONDS);
    return FALSE;
}

void platform_run_undisturbed(void (*work)(void *user), void *user)
{
    SetConsoleCtrlHandler(delay_exit, TRUE);
    work(user);
    SetConsoleCtrlHandler(delay_exit, FALSE);
}

/* A write to a broken pipe raises no signal here. */
void platform_prepare_to_serve(void)
{
}

/* They take a privilege that users do not have. */
void platform_prefer_large_pages(void *block, size_t size)
{
    (void)block;
    (void)size;
}

size_t platform_read_input(char *bytes, size_t capacity)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD size;
    return ReadFile(input, bytes, transfer_size(capacity), &size, NULL) ? size : 0;
}

bool platform_has_input(void)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD waiting;
    return GetFileType(input) == FILE_TYPE_DISK ||
           (PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL) && waiting > 0);
}

bool platform_write_output(const char *bytes, size_t size)
{
    return write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes, size);
}

/* A console takes escape sequences once it is asked to. */
bool platform_stderr_is_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* A console that closes ends its processes. Win32 can probe a pipe only with an empty write, which
 * some readers take for its end. */
bool platform_wait_while_stderr_is_read(int milliseconds)
{
    Sleep((DWORD)milliseconds);
    IO_STATUS_BLOCK status;
    FILE_PIPE_LOCAL_INFORMATION pipe = {0};
    NtQueryInformationFile(GetStdHandle(STD_ERROR_HANDLE), &status, &pipe, sizeof pipe,
                           FilePipeLocalInformation);
    return pipe.NamedPipeState != PIPE_IS_CLOSING;
}
