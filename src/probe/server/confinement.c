/* Landlock keeps files safe. Seccomp lets harmless system calls pass, and sends all others to
 * on_system_call, which may make only the guarded ones itself. So nothing in the process can start
 * a program or open a socket. The filter is made here, as the program does not link libseccomp. */
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>

#include "probe/server/server.h"

#include "probe/landlock.h"

/* clang-format off */
static const short harmless_calls[] = {
    SYS_read, SYS_write, SYS_lseek, SYS_fstat, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64,
    SYS_dup, SYS_dup2, SYS_dup3, SYS_pipe, SYS_pipe2, SYS_poll, SYS_select, SYS_pselect6, SYS_ppoll,
    SYS_getcwd, SYS_ftruncate, SYS_sendfile, SYS_copy_file_range, SYS_fadvise64,
    SYS_fstatfs, SYS_futex, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getpgrp, SYS_uname, SYS_sysinfo,
    SYS_getrusage, SYS_times, SYS_time, SYS_gettimeofday, SYS_clock_gettime, SYS_clock_getres,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_pause, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_wait4, SYS_getrlimit, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_restart_syscall};

static const short guarded_calls[] = {
    SYS_open, SYS_openat, SYS_creat, SYS_stat, SYS_lstat, SYS_newfstatat, SYS_statx, SYS_access,
    SYS_faccessat, SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_mkdir, SYS_mkdirat, SYS_rmdir,
    SYS_unlink, SYS_unlinkat, SYS_rename, SYS_renameat, SYS_renameat2, SYS_link, SYS_linkat,
    SYS_truncate, SYS_chmod, SYS_fchmod, SYS_fchmodat, SYS_utime, SYS_utimes, SYS_utimensat,
    SYS_chdir, SYS_fchdir, SYS_umask, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_kill, SYS_alarm, SYS_setitimer, SYS_close,
    SYS_close_range, SYS_fork, SYS_prctl, SYS_exit_group, SYS_getdents64};
/* clang-format on */

/* A call that is harmless if a test of one argument comes out as `result`. */
static const struct {
    short number;
    short argument;
    short test;
    bool result;
    uint32_t value;
} conditional_calls[] = {{SYS_close, 0, BPF_JGE, false, KEPT_INPUT},
                         {SYS_fcntl, 1, BPF_JGT, false, F_GETFL},
                         {SYS_newfstatat, 3, BPF_JSET, true, AT_EMPTY_PATH},
                         {SYS_rt_sigaction, 1, BPF_JEQ, true, 0},
                         {SYS_prlimit64, 2, BPF_JEQ, true, 0}};

/* These succeed, or fail in a way that programs expect, without doing anything. */
static const short idle_calls[][2] = {
    {SYS_ioctl, ENOTTY}, {SYS_fsync, 0}, {SYS_fdatasync, 0}, {SYS_flock, 0}, {SYS_sigaltstack, 0}};

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EMIT(...) (*next++ = (struct sock_filter)__VA_ARGS__)
#define LOAD(offset) EMIT(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset))
#define RETURN(verdict) EMIT(BPF_STMT(BPF_RET | BPF_K, verdict))
#define SKIP_UNLESS(value, skipped) EMIT(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped))
#define SKIP_IF(value, skipped) EMIT(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, skipped, 0))

static struct sock_filter* allow_each(struct sock_filter* next, const short* calls, size_t count) {
    LOAD(offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < count; ++i) {
        SKIP_UNLESS(calls[i], 1);
        RETURN(SECCOMP_RET_ALLOW);
    }
    return next;
}

static struct sock_filter* allow_conditionally(struct sock_filter* next) {
    for (size_t i = 0; i < COUNT(conditional_calls); ++i) {
        const __auto_type call = conditional_calls[i];
        LOAD(offsetof(struct seccomp_data, nr));
        SKIP_UNLESS(call.number, 3);
        LOAD(offsetof(struct seccomp_data, args) + sizeof(uint64_t) * call.argument);
        EMIT(BPF_JUMP(BPF_JMP | call.test | BPF_K, call.value, !call.result, call.result));
        RETURN(SECCOMP_RET_ALLOW);
    }
    return next;
}

static void filter_system_calls(void) {
    struct sock_filter code[512];
    struct sock_filter* next = code;
    LOAD(offsetof(struct seccomp_data, arch));
    SKIP_IF(AUDIT_ARCH_X86_64, 1);
    RETURN(SECCOMP_RET_KILL_PROCESS);
    next = allow_each(next, harmless_calls, COUNT(harmless_calls));
    for (size_t i = 0; i < COUNT(idle_calls); ++i) {
        SKIP_UNLESS(idle_calls[i][0], 1);
        RETURN(SECCOMP_RET_ERRNO | idle_calls[i][1]);
    }
    next = allow_conditionally(next);
    LOAD(offsetof(struct seccomp_data, instruction_pointer));
    SKIP_UNLESS((uint32_t)(uintptr_t)sbst_after_system, 2);
    LOAD(offsetof(struct seccomp_data, instruction_pointer) + sizeof(uint32_t));
    SKIP_IF(0, 1);
    RETURN(SECCOMP_RET_TRAP);
    next = allow_each(next, guarded_calls, COUNT(guarded_calls));
    RETURN(SECCOMP_RET_KILL_PROCESS);
    const struct sock_fprog filter = {next - code, code};
    /* Without this flag, kernels before 5.16 slow every load of a filtered process. */
    require(SYSTEM(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter),
            "this kernel cannot confine it with seccomp");
}

static void confine(const struct sbst_strings* readable) {
    static const char* const no_landlock =
        "this kernel offers no Landlock, without which generated inputs could damage files. It "
        "needs Linux 5.13 or later with `landlock` in /sys/kernel/security/lsm, and a container "
        "must let its system calls pass";
    const struct landlock landlock = start_landlock();
    require(landlock.rules, no_landlock);
    allow_path(landlock, ".", MAY_WORK);
    allow_path(landlock, "/dev/null", MAY_WORK);
    const char* path = readable->bytes;
    for (uint64_t i = 0; i < readable->count; ++i, path += text_size(path) + 1)
        allow_path(landlock, path, MAY_READ);
    require(enforce_landlock(landlock), no_landlock);
    filter_system_calls();
}
