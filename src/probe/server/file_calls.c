/* System calls that name a file. Landlock decides what may be opened, made and removed, but lets
 * modes, times and, in its first versions, sizes be changed anywhere. */
#include <fcntl.h>

#include "probe/server/server.h"

/* With the limit on each one's size, this bounds the scratch folder. */
enum { MOST_CREATED_FILES = 256 };

enum { NONE = -1 };
enum effect { LOOKS, OPENS, CREATES, CHANGES, MOVES_THERE };

/* Which arguments hold a folder's descriptor and a path from there, for up to two files. */
static const struct file_call {
    short number;
    short effect;
    signed char folder, path, second_folder, second_path;
} file_calls[] = {
    {SYS_openat, OPENS, 0, 1},
    {SYS_open, OPENS, NONE, 0},
    {SYS_creat, CREATES, NONE, 0},
    {SYS_newfstatat, LOOKS, 0, 1},
    {SYS_statx, LOOKS, 0, 1},
    {SYS_stat, LOOKS, NONE, 0},
    {SYS_lstat, LOOKS, NONE, 0},
    {SYS_access, LOOKS, NONE, 0},
    {SYS_faccessat, LOOKS, 0, 1},
    {SYS_faccessat2, LOOKS, 0, 1},
    {SYS_readlink, LOOKS, NONE, 0},
    {SYS_readlinkat, LOOKS, 0, 1},
    {SYS_mkdir, CREATES, NONE, 0},
    {SYS_mkdirat, CREATES, 0, 1},
    {SYS_link, CREATES, NONE, 0, NONE, 1},
    {SYS_linkat, CREATES, 0, 1, 2, 3},
    {SYS_rmdir, CHANGES, NONE, 0},
    {SYS_unlink, CHANGES, NONE, 0},
    {SYS_unlinkat, CHANGES, 0, 1},
    {SYS_rename, CHANGES, NONE, 0, NONE, 1},
    {SYS_renameat, CHANGES, 0, 1, 2, 3},
    {SYS_renameat2, CHANGES, 0, 1, 2, 3},
    {SYS_truncate, CHANGES, NONE, 0},
    {SYS_chmod, CHANGES, NONE, 0},
    {SYS_fchmod, CHANGES, 0, NONE},
    {SYS_fchmodat, CHANGES, 0, 1},
    {SYS_utime, CHANGES, NONE, 0},
    {SYS_utimes, CHANGES, NONE, 0},
    {SYS_utimensat, CHANGES, 0, 1},
    {SYS_chdir, MOVES_THERE, NONE, 0},
    {SYS_fchdir, MOVES_THERE, 0, NONE},
};

static bool lies_in(const char* path, const char* folder) {
    for (; *folder != '\0'; ++path, ++folder) {
        if (*path != *folder) return false;
    }
    return *path == '\0' || *path == '/';
}

static bool climbs(const char* path) {
    for (const char* part = path; *part != '\0'; ++part) {
        if ((part == path || part[-1] == '/') && lies_in(part, "..")) return true;
    }
    return false;
}

/* `path` has room for LONGEST_PATH bytes, and is empty if the descriptor is not open. */
static const char* path_of(int descriptor, char* path) {
    *path = '\0';
    if (descriptor < 0 || descriptor >= KEPT_INPUT) return path;
    char link[] = "/proc/self/fd/\0\0\0";
    char* digit = link + text_size(link);
    if (descriptor >= 100) *digit++ = (char)('0' + descriptor / 100);
    if (descriptor >= 10) *digit++ = (char)('0' + descriptor / 10 % 10);
    *digit = (char)('0' + descriptor % 10);
    const long size = SYSTEM(readlink, link, path, LONGEST_PATH - 1);
    path[size < 0 ? 0 : size] = '\0';
    return path;
}

static bool is_own_descriptor(int descriptor) {
    if (descriptor == AT_FDCWD) return !server->changes.is_elsewhere;
    char path[LONGEST_PATH];
    return lies_in(path_of(descriptor, path), server->folder);
}

/* A file that was opened only for reading can still be changed through its descriptor. Standard
 * streams and pipes are nobody's files. */
static void note_change_through(int descriptor) {
    char path[LONGEST_PATH];
    if (*path_of(descriptor, path) == '/' && !lies_in(path, server->folder) &&
        !lies_in(path, "/memfd:sbstlab-subject (deleted)")) {
        SHARED->result.left_its_folder = true;
    }
}

/* The scratch folder can hold no symbolic link, so a path's text tells where it leads. */
static bool is_own(int folder, const char* path) {
    if (climbs(path)) return false;
    return *path == '/' ? lies_in(path, server->folder) : is_own_descriptor(folder);
}

/* Using one of these does no harm outside the confinement either. */
static bool is_provided(const char* path, bool only_reads) {
    if (climbs(path)) return false;
    if (lies_in(path, "/dev/null") || lies_in(path, "/dev/stdin") || lies_in(path, "/dev/stdout") ||
        lies_in(path, "/dev/stderr")) {
        return true;
    }
    if (*path != '/') return only_reads && server->changes.is_elsewhere;
    const struct sbst_strings* const readable = &SHARED->settings.readable;
    const char* place = readable->bytes;
    for (uint64_t i = 0; only_reads && i < readable->count; ++i, place += text_size(place) + 1) {
        if (lies_in(path, place)) return true;
    }
    return false;
}

static bool may_use(const struct file_call* call, const long* arguments, int folder_at,
                    int path_at) {
    const char* const path =
        path_at == NONE || !arguments[path_at] ? "" : (char*)arguments[path_at];
    const int folder = folder_at == NONE ? AT_FDCWD : (int)arguments[folder_at];
    if (is_own(folder, path)) return true;
    if (call->effect == LOOKS) {
        /* Resolving a path looks at each folder above. */
        if (!is_provided(path, true) && !lies_in(server->folder, path))
            SHARED->result.left_its_folder = true;
        return true;
    }
    if (call->effect == MOVES_THERE && *path != '\0' && is_provided(path, true)) {
        server->changes.is_elsewhere = true;
        return true;
    }
    const bool only_reads = (arguments[path_at + 1] & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY;
    if (call->effect == OPENS && is_provided(path, only_reads)) return true;
    if (*path != '\0' || folder == AT_FDCWD) SHARED->result.left_its_folder = true;
    note_change_through(folder);
    return false;
}

static const struct file_call* as_file_call(long number) {
    for (size_t i = 0; i < COUNT(file_calls); ++i) {
        if (file_calls[i].number == number) return file_calls + i;
    }
    return NULL;
}

static bool creates_too_many(const struct file_call* call, const long* arguments) {
    const bool creates = call->effect == CREATES ||
                         (call->effect == OPENS && (arguments[call->path + 1] & O_CREAT) != 0);
    return creates && ++server->changes.created_files > MOST_CREATED_FILES;
}

static bool is_permitted(const struct file_call* call, const long* arguments) {
    server->changes.is_lasting |= call->effect == MOVES_THERE;
    SHARED->result.used_files |= call->effect != LOOKS;
    return may_use(call, arguments, call->folder, call->path) &&
           (call->second_path == 0 ||
            may_use(call, arguments, call->second_folder, call->second_path));
}
