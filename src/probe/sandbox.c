/* sbstlab-sandbox: runs each execution of a subject in a fresh child that can compute and read
 * files, and can change nothing outside itself. Any argument gives it a scratch folder. */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe/batch.h"
#include "probe/scratch.h"

#define SYSTEM(name, ...) syscall(SYS_##name, __VA_ARGS__)
#include "probe/landlock.h"

/* clang-format off */
static const char* const harmless_calls[] = {
    "read", "readv", "pread64", "write", "writev", "pwrite64", "lseek", "close", "dup", "dup2",
    "dup3", "pipe", "pipe2", "poll", "ppoll", "select", "pselect6", "fstat", "statx", "faccessat",
    "faccessat2", "readlink", "readlinkat", "getdents64", "getcwd", "chdir", "fadvise64", "brk",
    "mmap", "munmap", "mremap", "mprotect", "madvise", "futex", "getrandom",
    /* Only files in memory are ever open for writing. */
    "memfd_create", "ftruncate", "fsync", "fdatasync",
    "getpid", "getppid", "gettid", "getuid", "geteuid", "getgid", "getegid", "uname", "sysinfo",
    "getrusage", "times", "time", "gettimeofday", "clock_gettime", "clock_getres", "nanosleep",
    "clock_nanosleep", "alarm", "setitimer", "pause", "sched_yield", "sched_getaffinity",
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall", "exit",
    "exit_group",
    /* For the sandbox itself. The C library's fork, system and threads use clone instead. */
    "fork", "wait4", "prctl"};
/* clang-format on */

/* The filter alone lets nothing be changed, so a kernel without Landlock will do. */
static void allow_only_reading(void) {
    const struct landlock landlock = start_landlock();
    if (landlock.rules < 0) return;
    allow_path(landlock, "/", MAY_READ);
    if (enforce_landlock(landlock) != 0) err(1, "Landlock");
}

static void confine(bool hands_over_paths) {
    enum { TERMINAL_SETTINGS = 0x5401, CHANGING = O_ACCMODE | O_CREAT | O_TRUNC };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRAP);
    int failed = filter == NULL;
    for (size_t i = 0; i < sizeof harmless_calls / sizeof *harmless_calls; ++i) {
        failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW,
                                   seccomp_syscall_resolve_name(harmless_calls[i]), 0);
    }
    /* The last condition counts only if the handler is to see every path first. */
    const struct scmp_arg_cmp was_seen = SCMP_A5(SCMP_CMP_EQ, WAS_SEEN);
    const int lookups[] = {SYS_stat, SYS_lstat, SYS_newfstatat, SYS_access};
    for (size_t i = 0; i < sizeof lookups / sizeof *lookups; ++i)
        failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, lookups[i], hands_over_paths, was_seen);
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1 + hands_over_paths,
                               SCMP_A2(SCMP_CMP_MASKED_EQ, CHANGING, O_RDONLY), was_seen);
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), 1,
                               SCMP_A1(SCMP_CMP_EQ, TERMINAL_SETTINGS));
    failed |=
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 1, SCMP_A2(SCMP_CMP_EQ, 0));
    failed |=
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, SCMP_A1(SCMP_CMP_LE, F_SETFL));
    if (failed || seccomp_load(filter) != 0) errx(1, "this kernel cannot confine it with seccomp");
    seccomp_release(filter);
}

static sbst_entry* load_subject(void) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", SBST_SANDBOX_LIBRARY);
    void* const library = dlopen(path, RTLD_NOW);
    if (library == NULL) errx(1, "%s", dlerror());
    close(SBST_SANDBOX_LIBRARY);
    return (sbst_entry*)dlsym(library, SBST_ENTRY);
}

static struct sbst_batch* map_batch(void) {
    struct stat file;
    if (fstat(SBST_SANDBOX_MEMORY, &file) != 0) errx(2, "only sbstlab starts this program");
    void* const memory =
        mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, SBST_SANDBOX_MEMORY, 0);
    if (memory == MAP_FAILED) err(1, "mmap");
    close(SBST_SANDBOX_MEMORY);
    return memory;
}

static struct sbst_verdict execute(sbst_entry* run, struct sbst_batch* batch) {
    const long child = syscall(SYS_fork);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(SBST_SANDBOX_SOCKET);
        _exit(run(batch));
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4((pid_t)child, &status, 0, &usage) < 0) err(1, "fork");
    const int64_t microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
                                 usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    return (struct sbst_verdict){status, usage.ru_maxrss * 1024, microseconds};
}

int main(int count, char** arguments) {
    (void)arguments;
    /* A crash is an everyday event here: write no core file. */
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A batch system sends these to every process of a job. sbstlab decides when this one ends. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGUSR1, SIG_IGN);
    struct sbst_batch* const batch = map_batch();
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    sigaction(SIGSYS, &(struct sigaction){.sa_sigaction = on_trapped_call, .sa_flags = SA_SIGINFO},
              NULL);
    allow_only_reading();
    confine(count > 1);
    /* Its libraries may lie in the subject's folder. */
    sbst_entry* const run = load_subject();
    has_scratch_folder = count > 1;

    /* From here on, standard error is the subject's. */
    dup2(STDOUT_FILENO, STDERR_FILENO);
    const uint64_t address = (uintptr_t)batch;
    if (write(SBST_SANDBOX_SOCKET, &address, sizeof address) < 0) return 1;
    for (char request; read(SBST_SANDBOX_SOCKET, &request, 1) == 1;) {
        const struct sbst_verdict verdict = execute(run, batch);
        if (write(SBST_SANDBOX_SOCKET, &verdict, sizeof verdict) < 0) return 1;
    }
    return 0;
}
