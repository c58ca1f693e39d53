/* Makes, refuses or imitates the system calls that the filter traps, and notes what they change. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <ucontext.h>

#include "probe/server/server.h"

struct trapped {
    long number;
    long arguments[6];
    ucontext_t* context;
};

static _Noreturn void finish_at(const ucontext_t* context, int ending, int status) {
    const greg_t* const registers = context->uc_mcontext.gregs;
    finish(ending, status, (const char*)registers[REG_RIP], (const void*)registers[REG_RSP]);
}

static long pass_on(const struct trapped* call) {
    const long* const a = call->arguments;
    return sbst_system(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static long pass_on_for_good(const struct trapped* call) {
    server->changes.is_lasting = true;
    return pass_on(call);
}

static void check_memory(const struct trapped* call, uint64_t more) {
    const uint64_t used = server->changes.heap_end - server->heap + server->changes.mapped_bytes;
    const uint64_t most =
        SHARED->heap_limit < server->heap_limit ? SHARED->heap_limit : server->heap_limit;
    if (more > most || used + more > most) finish_at(call->context, SBST_HEAP_LIMIT, -1);
}

/* The heap is mapped already, so its pages stay in place from one execution to the next. */
static long move_heap_end(const struct trapped* call) {
    struct changes* const changes = &server->changes;
    char* const end = (char*)call->arguments[0];
    if (end < server->heap) return (long)changes->heap_end;
    if (end > changes->heap_end) check_memory(call, end - changes->heap_end);
    if (end < changes->heap_end) clear_bytes(end, changes->heap_end - end);
    if (end > changes->highest_heap_end) changes->highest_heap_end = end;
    return (long)(changes->heap_end = end);
}

static long map(const struct trapped* call) {
    struct changes* const changes = &server->changes;
    const size_t size = call->arguments[1];
    const size_t counted = (call->arguments[2] & PROT_WRITE) != 0 ? size : 0;
    check_memory(call, counted);
    const long start = pass_on(call);
    if (is_error(start)) return start;
    changes->mapped_bytes += counted;
    if ((call->arguments[3] & MAP_FIXED) != 0 || changes->mapping_count == MOST_MAPPINGS) {
        changes->is_lasting = true;
    } else {
        changes->mappings[changes->mapping_count++] = (struct region){(char*)start, size};
    }
    return start;
}

static long unmap(const struct trapped* call) {
    struct changes* const changes = &server->changes;
    const size_t size = call->arguments[1];
    changes->mapped_bytes -= size < changes->mapped_bytes ? size : changes->mapped_bytes;
    for (struct region* known = changes->mappings;
         known < changes->mappings + changes->mapping_count; ++known) {
        if (known->start != (char*)call->arguments[0] || known->size != size) continue;
        *known = changes->mappings[--changes->mapping_count];
        return pass_on(call);
    }
    return pass_on_for_good(call);
}

static long remap(const struct trapped* call) {
    const long growth = call->arguments[2] - call->arguments[1];
    if (growth > 0) {
        check_memory(call, growth);
        server->changes.mapped_bytes += growth;
    }
    return pass_on_for_good(call);
}

/* The program can neither handle nor block these. */
static uint64_t reserved_signals(void) { return signal_bit(SIGSYS) | signal_bit(SIGXFSZ); }

static long handle_signal(struct trapped* call) {
    const long signal = (int)call->arguments[0];
    if (signal < 1 || signal > 64) return -EINVAL;
    struct action action = *(const struct action*)call->arguments[1];
    action.blocked &= ~reserved_signals();
    call->arguments[1] = (signal_bit(signal) & reserved_signals()) != 0 ? 0 : (long)&action;
    server->changes.handled_signals |= signal_bit(signal);
    return pass_on(call);
}

/* Returning from this handler sets the mask that the context holds. */
static long block_signals(const struct trapped* call) {
    const long result = pass_on(call);
    uint64_t* const blocked = (uint64_t*)&call->context->uc_sigmask;
    const uint64_t reserved = reserved_signals();
    SYSTEM(rt_sigprocmask, SIG_UNBLOCK, &reserved, blocked, sizeof reserved);
    *blocked &= ~reserved;
    return result;
}

static long send_signal(const struct trapped* call, int signal) {
    const long self = SYSTEM(getpid, 0);
    if ((int)call->arguments[0] != self) finish_at(call->context, SBST_SYSTEM_CALL, -1);
    if (signal == SIGKILL || signal == SIGSYS || (signal >= SIGSTOP && signal <= SIGTTOU))
        finish_at(call->context, SBST_CRASH, 128 + signal);
    if (signal == SIGABRT && (server->changes.handled_signals & signal_bit(signal)) == 0)
        finish_at(call->context, SBST_ABORT, 128 + signal);
    /* It may stay pending. */
    server->changes.is_lasting = true;
    return SYSTEM(kill, self, signal);
}

static long control_file(const struct trapped* call) {
    const int command = (int)call->arguments[1];
    if (command != F_DUPFD_CLOEXEC) return command <= F_SETLKW ? 0 : -EINVAL;
    return SYSTEM(fcntl, call->arguments[0], F_DUPFD, call->arguments[2]);
}

static long use_file(struct trapped* call) {
    const struct file_call* const known = as_file_call(call->number);
    if (known == NULL) return -ENOSYS;
    /* tmpfile asks for a file without a name in /tmp, whatever TMPDIR says. */
    if (known->effect == OPENS && (call->arguments[known->path + 1] & O_TMPFILE) == O_TMPFILE)
        call->arguments[known->path] = (long)".";
    if (!is_permitted(known, call->arguments)) return -EACCES;
    if (creates_too_many(known, call->arguments)) finish_at(call->context, SBST_OUTPUT_LIMIT, -1);
    return pass_on(call);
}

static long serve_call(struct trapped* call) {
    /* clang-format off */
    switch (call->number) {
        case SYS_exit_group: case SYS_exit:
            finish(SBST_RETURNED, call->arguments[0] & 0xff, NULL, NULL);
        case SYS_brk: return move_heap_end(call);
        case SYS_mmap: return map(call);
        case SYS_munmap: return unmap(call);
        case SYS_mremap: return remap(call);
        case SYS_rt_sigaction: return handle_signal(call);
        case SYS_rt_sigprocmask: return block_signals(call);
        case SYS_kill: case SYS_tkill: return send_signal(call, (int)call->arguments[1]);
        case SYS_tgkill: return send_signal(call, (int)call->arguments[2]);
        case SYS_fcntl: return control_file(call);
        case SYS_getdents64:
            return list_folder((int)call->arguments[0], (char*)call->arguments[1],
                               (uint32_t)call->arguments[2]);
        case SYS_close: return -EBADF;
        case SYS_umask: server->changes.has_new_mask = true; return pass_on(call);
        case SYS_mprotect: case SYS_madvise: case SYS_alarm: case SYS_setitimer:
            return pass_on_for_good(call);
        case SYS_symlink: case SYS_symlinkat: case SYS_mknod: case SYS_mknodat: case SYS_chown:
        case SYS_lchown: case SYS_fchownat: case SYS_prlimit64: case SYS_setrlimit:
            SHARED->result.left_its_folder = true;
            return -EPERM;
        case SYS_futimesat: case SYS_fchmodat2: case SYS_openat2:
            SHARED->result.left_its_folder = true;
            return -ENOSYS;
        case SYS_fchown: note_change_through((int)call->arguments[0]); return 0;
        case SYS_fsetxattr: case SYS_fremovexattr:
            note_change_through((int)call->arguments[0]);
            return -EOPNOTSUPP;
        case SYS_setxattr: case SYS_lsetxattr: case SYS_removexattr: case SYS_lremovexattr:
            if (!is_own(AT_FDCWD, (char*)call->arguments[0])) SHARED->result.left_its_folder = true;
            return -EOPNOTSUPP;
        case SYS_fgetxattr: case SYS_getxattr: case SYS_lgetxattr: case SYS_flistxattr:
        case SYS_listxattr: case SYS_llistxattr:
            return -EOPNOTSUPP;
        case SYS_socket:
            SHARED->result.left_its_folder = true;
            /* The C library tries one to look up users. */
            if (call->arguments[0] == AF_UNIX) return -EACCES;
            __attribute__((fallthrough));
        case SYS_fork: case SYS_vfork: case SYS_clone: case SYS_clone3: case SYS_execve:
        case SYS_execveat:
            finish_at(call->context, SBST_SYSTEM_CALL, -1);
        default: return use_file(call);
    }
    /* clang-format on */
}

static void on_system_call(int signal, siginfo_t* cause, void* context) {
    greg_t* const registers = ((ucontext_t*)context)->uc_mcontext.gregs;
    struct trapped call = {cause->si_syscall,
                           {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                            registers[REG_R10], registers[REG_R8], registers[REG_R9]},
                           context};
    registers[REG_RAX] = serve_call(&call);
}

static void on_fatal_signal(int signal, siginfo_t* cause, void* context) {
    if (!SHARED->result.is_running) {
        if (cause->si_code > 0) SYSTEM(exit_group, 1);
        return;
    }
    if (signal == SIGXFSZ) finish_at(context, SBST_OUTPUT_LIMIT, -1);
    /* A batch system signals every process of a job. sbstlab decides when this one ends. */
    if (cause->si_code <= 0 && cause->si_pid != SYSTEM(getpid, 0)) return;
    const char* const top = (const char*)((ucontext_t*)context)->uc_mcontext.gregs[REG_RSP];
    const bool overflowed = signal == SIGSEGV && top < server->stack + PAGE;
    const int ending = signal == SIGABRT ? SBST_ABORT : overflowed ? SBST_STACK_LIMIT : SBST_CRASH;
    finish_at(context, ending, 128 + signal);
}

static void set_default_action(int signal) {
    const uint64_t ignored =
        signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH);
    if (signal == SIGSYS) return set_action(signal, on_system_call);
    set_action(signal, (signal_bit(signal) & ignored) != 0 ? NULL : on_fatal_signal);
}
