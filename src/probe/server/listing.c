/* Lists folders by name. Each file system has an order of its own, and ext4's differs from disk to
 * disk, so a program that walks a folder would give other results on another node. */
#include <unistd.h>

#include "probe/server/server.h"

struct folder_entry {
    uint64_t inode;
    int64_t next;
    uint16_t size;
    uint8_t kind;
    char name[];
};

enum {
    LONGEST_LISTING = 1 << 15,
    LONGEST_ENTRY = 280,
    /* What telldir gives is this plus the number of entries listed. */
    FIRST_SORTED_PLACE = 0x7ff00000,
};

static bool comes_before(const char* a, const char* b) {
    while (*a != '\0' && *a == *b) ++a, ++b;
    return (uint8_t)*a < (uint8_t)*b;
}

static const struct folder_entry* entry_after(const char* name, const char* listing, long size) {
    const struct folder_entry* least = NULL;
    for (const char* at = listing; at < listing + size;) {
        const struct folder_entry* const entry = (const void*)at;
        if (comes_before(name, entry->name) && (!least || comes_before(entry->name, least->name)))
            least = entry;
        at += entry->size;
    }
    return least;
}

/* getdents64. A listing that takes several calls keeps the file system's order. */
__attribute__((noinline)) static long list_folder(int folder, char* given, size_t room) {
    long skipped = SYSTEM(lseek, folder, 0, SEEK_CUR);
    if (skipped > FIRST_SORTED_PLACE && skipped < FIRST_SORTED_PLACE + LONGEST_LISTING) {
        skipped -= FIRST_SORTED_PLACE;
        SYSTEM(lseek, folder, 0, SEEK_SET);
    } else if (skipped != 0) {
        return SYSTEM(getdents64, folder, given, room);
    }
    const long size = SYSTEM(getdents64, folder, given, room);
    if (size <= 0 || size > LONGEST_LISTING || size + LONGEST_ENTRY > (long)room) return size;

    _Alignas(struct folder_entry) char listing[LONGEST_LISTING];
    copy_bytes(listing, given, size);
    long filled = 0;
    long listed = 0;
    for (const struct folder_entry* entry = entry_after("", listing, size); entry != NULL;
         entry = entry_after(entry->name, listing, size)) {
        if (++listed <= skipped) continue;
        copy_bytes(given + filled, entry, entry->size);
        ((struct folder_entry*)(given + filled))->next = FIRST_SORTED_PLACE + listed;
        filled += entry->size;
    }
    return filled;
}
