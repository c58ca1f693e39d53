/* What a built subject and the program that runs it agree on. Both C and C++ read this. */
#pragma once

#include <stdint.h>

/* How an execution ended. */
enum sbst_ending {
    SBST_RETURNED,
    SBST_BAD_READ,
    SBST_BAD_WRITE,
    SBST_BAD_FREE,
    SBST_BAD_CALL,
    SBST_BAD_DIVISION,
    SBST_STEP_LIMIT,
    SBST_STACK_LIMIT,
    SBST_HEAP_LIMIT,
    SBST_TIME_LIMIT,
    SBST_EXIT,
    SBST_ABORT,
    SBST_CRASH,
    SBST_SYSTEM_CALL,
    SBST_OUTPUT_LIMIT,
    SBST_ENDINGS
};

/* What an execution did that did not end it. */
enum sbst_note { SBST_PRINTED = 1, SBST_LEAKED = 2, SBST_KEPT_STATE = 4, SBST_LEFT_ITS_FOLDER = 8 };

enum sbst_access { SBST_READABLE = 1, SBST_WRITABLE = 2 };

/* Bytes between two objects, in which an overrun is caught. */
enum { SBST_GAP = 32 };

/* A site is a file's index, shifted by this, plus a line. 0 is an unknown place. */
enum { SBST_LINE_BITS = 20 };

struct sbst_finding {
    uint32_t site;
    uint16_t ending;
    uint16_t notes;
};

/* Why a condition is watched. One that is not costs a single predictable branch. */
enum { SBST_WATCH_COVERAGE = 1, SBST_WATCH_DISTANCE = 2, SBST_WATCH_SURVEY = 4 };

/* A miss is an approach level above the high bits of a branch distance as a double, so that one
 * integer comparison orders misses. Level 0 is a hit. */
enum { SBST_LEVEL_SHIFT = 48, SBST_DISTANCE_SHIFT = 15 };

/* A row of the path table is a prefix of a function's paths. Its first cell is the path that ends
 * there. The second, plus a condition's place in the function, is that condition's fork. Then it
 * has a cell for each outcome in the function: the row that the outcome leads to. */
enum { SBST_ROW_TARGET, SBST_ROW_FORK, SBST_ROW_OUTCOMES };

/* What it means for the target aimed at to take a step: an outcome or, numbered after all
 * outcomes, a cell of the path table. The step's miss is this with its distance or-ed in. */
struct sbst_guide {
    uint64_t step;
    uint64_t miss;
};

/* What a condition compares. Integers are unsigned unless it says otherwise. */
enum sbst_comparison {
    /* a < b or its negation, and not a == b. Reals keep the order of the source. */
    SBST_ORDERING = 1,
    SBST_SIGNED = 2,
    /* The operands are the bits of doubles. */
    SBST_REAL = 4,
    /* a is their distance. */
    SBST_TEXTS = 8,
    /* A flag or a pointer: there are no operands. */
    SBST_OPAQUE = 16
};

/* A fork is a condition or, if the targets are paths, a condition after one prefix of a path. This
 * is what one execution did there. The rest is of its closest call, which matters if it never took
 * one of the outcomes. */
struct sbst_visit {
    uint32_t fork;
    uint8_t taken[2]; /* how often it was false and true, up to 255 */
    uint8_t kind;
    uint8_t texts; /* 0, or 1 plus the index of texts that were compared since the last condition */
    double distance;
    uint64_t a, b;
};

/* How many comparisons are kept for one fork or call, and how much of each text. */
enum { SBST_LOGGED_PER_PLACE = 32, SBST_LONGEST_TEXT = 31 };

/* Of two strings or blocks that the C library compared, their starts or, if only those agree, the
 * parts around their first difference. For a test of one character, that character and one that
 * would give the other answer. */
struct sbst_texts {
    uint8_t size[2];
    char bytes[2][SBST_LONGEST_TEXT];
};

struct sbst_survey_counts {
    uint32_t visits, comparisons, texts, unused;
};

/* A survey tells of all forks at once; only the detailed variant makes one. Each execution has a
 * record: its counts, then room for so many visits, single comparisons as visits, and texts. */
struct sbst_survey {
    char* records; /* null for no survey */
    uint64_t stride;
    uint32_t forks;
    uint32_t visits, comparisons, texts;
};

/* Condition c has the outcomes 2c (false) and 2c + 1 (true). */
struct sbst_batch {
    const uint64_t* genomes;
    uint64_t count;
    /* Executions are numbered through a whole search, from 1. */
    uint64_t first_number;

    const uint8_t* watched; /* per condition */
    const uint8_t* open;    /* per outcome or path: not covered yet */
    const struct sbst_guide* guides;
    uint64_t guide_count;
    uint64_t heap_limit;

    /* Per outcome or path: lowered to the number of an execution that covers it. */
    uint64_t* covered_by;
    uint64_t* misses;   /* per execution: its closest */
    uint64_t* features; /* per execution: a bit per function and, if detailed, per keyword */
    struct sbst_finding* findings; /* per execution; written only where there is one */
    uint8_t has_coverage;
    uint8_t has_findings;

    /* Optional. Function f enters as f + 1 and leaves as -(f + 1). */
    int32_t* trace;
    uint64_t trace_capacity;
    uint64_t trace_size;

    struct sbst_survey survey;
};

/* The one export of a built subject. It returns 0, or an errno if it has no memory to run in. */
#define SBST_ENTRY "sbst_run"
typedef int sbst_entry(struct sbst_batch* batch);

/* The descriptors that the sandbox starts with. */
enum { SBST_SANDBOX_SOCKET = 3, SBST_SANDBOX_MEMORY, SBST_SANDBOX_LIBRARY };

/* The sandbox's answer to each byte that it is sent. */
struct sbst_verdict {
    int64_t wait_status;
    int64_t peak_bytes;
    int64_t cpu_microseconds;
};
