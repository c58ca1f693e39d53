/* Landlock's interface, which the headers of older systems lack. The includer defines SYSTEM. */
#pragma once

#include <fcntl.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifndef SYS_landlock_create_ruleset
#define SYS_landlock_create_ruleset 444
#define SYS_landlock_add_rule 445
#define SYS_landlock_restrict_self 446
#endif

enum {
    MAY_WRITE_FILES = 1 << 1,
    MAY_READ_FILES = 1 << 2,
    MAY_READ_FOLDERS = 1 << 3,
    MAY_REMOVE = 1 << 4 | 1 << 5,
    MAY_MAKE_FOLDERS_AND_FILES = 1 << 7 | 1 << 8,
    MAY_MOVE = 1 << 13,
    MAY_TRUNCATE = 1 << 14,
    MAY_READ = MAY_READ_FILES | MAY_READ_FOLDERS,
    /* Without links, devices and sockets, through which a later step could be led outside. */
    MAY_WORK = MAY_READ | MAY_WRITE_FILES | MAY_REMOVE | MAY_MAKE_FOLDERS_AND_FILES | MAY_MOVE |
               MAY_TRUNCATE
};

struct landlock {
    /* Negative if the kernel has no Landlock. */
    long rules;
    uint64_t known_rights;
};

/* Forbids all that this kernel's version can. */
static inline struct landlock start_landlock(void) {
    const long version = SYSTEM(landlock_create_ruleset, 0L, 0L, 1L);
    if (version < 0) return (struct landlock){version, 0};
    const uint64_t files = (version >= 3 ? MAY_TRUNCATE << 1 : MAY_MOVE << (version - 1)) - 1;
    const uint64_t files_network_and_scopes[] = {files, version >= 4 ? 3 : 0, version >= 6 ? 3 : 0};
    return (struct landlock){SYSTEM(landlock_create_ruleset, files_network_and_scopes,
                                    sizeof files_network_and_scopes, 0),
                             files};
}

/* A path that does not exist is passed over. */
static inline void allow_path(struct landlock landlock, const char* path, uint64_t rights) {
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t file;
    } rule = {rights & landlock.known_rights, (int32_t)SYSTEM(open, path, O_PATH)};
    if (rule.file < 0) return;
    if (SYSTEM(landlock_add_rule, landlock.rules, 1L, &rule, 0L) < 0) {
        /* It is no folder. */
        rule.rights &= MAY_WRITE_FILES | MAY_READ_FILES | MAY_TRUNCATE;
        SYSTEM(landlock_add_rule, landlock.rules, 1L, &rule, 0L);
    }
    SYSTEM(close, rule.file);
}

static inline long enforce_landlock(struct landlock landlock) {
    SYSTEM(prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    const long result = SYSTEM(landlock_restrict_self, landlock.rules, 0);
    SYSTEM(close, landlock.rules);
    return result;
}
