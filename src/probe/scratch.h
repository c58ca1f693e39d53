/* The files that a sandboxed function makes. They lie in memory and end with its process, so no
 * call that could change a real file is ever let through. The filter turns a call into a signal,
 * whose handler serves it. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum { MOST_FILES = 256, LARGEST_FILE = 16 << 20 };

/* As the unused last argument, it tells the filter that the handler has seen a call. */
enum { WAS_SEEN = 0x5b571ab };

/* Relative paths then lead to these files, and not into the subject's folder. */
static bool has_scratch_folder;

static struct scratch_file {
    char name[NAME_MAX + 1];
    int descriptor;
} scratch_files[MOST_FILES];
static int named_files;
static int made_files;

static long or_errno(long result) { return result < 0 ? -errno : result; }

/* One that the filter forbids ends the process, because its signal is blocked in the handler. */
static long pass_on(long number, const long* arguments) {
    return or_errno(syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                            arguments[4], (long)WAS_SEEN));
}

/* Null if the path leads elsewhere. */
static const char* scratch_name(long folder, long address) {
    const char* path = (const char*)address; /* NOLINT(performance-no-int-to-ptr): a register */
    if (!has_scratch_folder || (int)folder != AT_FDCWD || path == NULL) return NULL;
    while (strncmp(path, "./", 2) == 0) path += 2;
    return *path == '/' || strncmp(path, "../", 3) == 0 ? NULL : path;
}

static struct scratch_file* find_file(const char* name) {
    for (int i = 0; i < named_files; ++i) {
        if (strcmp(scratch_files[i].name, name) == 0) return scratch_files + i;
    }
    return NULL;
}

static long check_new_name(const char* name) {
    if (*name == '\0' || strchr(name, '/') != NULL) return -ENOENT;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return -EISDIR;
    return strlen(name) > NAME_MAX ? -ENAMETOOLONG : 0;
}

static long make_file(void) {
    const long file = syscall(SYS_memfd_create, "scratch", 0L);
    /* Too many files end the execution as one that is too large does. */
    if (++made_files > MOST_FILES) syscall(SYS_ftruncate, file, LARGEST_FILE + 1L);
    return made_files > MOST_FILES ? -ENOSPC : or_errno(file);
}

static long add_file(const char* name) {
    if (check_new_name(name) < 0) return check_new_name(name);
    const long descriptor = make_file();
    if (descriptor < 0) return descriptor;
    scratch_files[named_files].descriptor = (int)descriptor;
    snprintf(scratch_files[named_files++].name, NAME_MAX + 1, "%s", name);
    return 0;
}

static long remove_file(const char* name) {
    struct scratch_file* const file = find_file(name);
    if (file == NULL) return -ENOENT;
    close(file->descriptor);
    *file = scratch_files[--named_files];
    return 0;
}

static long rename_file(const char* from, const char* to) {
    if (find_file(from) == NULL) return -ENOENT;
    if (check_new_name(to) < 0 || strcmp(from, to) == 0) return check_new_name(to);
    remove_file(to);
    snprintf(find_file(from)->name, NAME_MAX + 1, "%s", to);
    return 0;
}

/* A call that only reads or looks, whose folder comes before its path unless that is the first. */
static long look_up(long number, long* arguments, int path_at) {
    const char* const name =
        scratch_name(path_at > 0 ? arguments[0] : AT_FDCWD, arguments[path_at]);
    if (name == NULL) return pass_on(number, arguments);
    /* The real folder stands in for this one, but must not be listed. */
    const bool is_folder = *name == '\0' || strcmp(name, ".") == 0;
    if (is_folder && number != SYS_openat) return pass_on(number, arguments);
    const struct scratch_file* const file = find_file(name);
    if (file == NULL) return -ENOENT;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
    arguments[path_at] = (long)link;
    if (number == SYS_openat) arguments[2] &= ~(long)(O_CREAT | O_EXCL | O_TRUNC | O_NOFOLLOW);
    if (number == SYS_newfstatat) arguments[3] &= ~(long)AT_SYMLINK_NOFOLLOW;
    return pass_on(number == SYS_lstat ? SYS_stat : number, arguments);
}

static long open_file(long* arguments) {
    const long flags = arguments[2];
    if ((flags & O_TMPFILE) == O_TMPFILE) return make_file();
    const char* const name = scratch_name(arguments[0], arguments[1]);
    if (name == NULL) return pass_on(SYS_openat, arguments);
    if (find_file(name) == NULL) {
        const long error = flags & O_CREAT ? add_file(name) : -ENOENT;
        if (error < 0) return error;
    } else if ((flags & O_CREAT) && (flags & O_EXCL)) {
        return -EEXIST;
    }
    if ((flags & O_ACCMODE) == O_RDONLY) return look_up(SYS_openat, arguments, 1);
    /* Opening it anew would take the right to open any file for writing. */
    const int descriptor = find_file(name)->descriptor;
    if (flags & O_TRUNC) syscall(SYS_ftruncate, descriptor, 0L);
    fcntl(descriptor, F_SETFL, flags & O_APPEND);
    lseek(descriptor, 0, SEEK_SET);
    return or_errno(dup(descriptor));
}

static long serve(long number, long* arguments) {
    if (number == SYS_openat) return open_file(arguments);
    if (number == SYS_creat) {
        return open_file(
            (long[]){AT_FDCWD, arguments[0], O_WRONLY | O_CREAT | O_TRUNC, arguments[1], 0});
    }
    if (number == SYS_stat || number == SYS_lstat || number == SYS_access)
        return look_up(number, arguments, 0);
    if (number == SYS_newfstatat) return look_up(number, arguments, 1);
    const char* const first =
        number == SYS_unlink || number == SYS_rename ? scratch_name(AT_FDCWD, arguments[0]) : NULL;
    if (first != NULL && number == SYS_unlink) return remove_file(first);
    const char* const second = first != NULL ? scratch_name(AT_FDCWD, arguments[1]) : NULL;
    return second != NULL ? rename_file(first, second) : pass_on(number, arguments);
}

static void on_trapped_call(int signal, siginfo_t* call, void* context) {
    (void)signal;
    greg_t* const registers = ((ucontext_t*)context)->uc_mcontext.gregs;
    long arguments[] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                        registers[REG_R10], registers[REG_R8]};
    const int error = errno;
    registers[REG_RAX] = serve(call->si_syscall, arguments);
    errno = error;
}
