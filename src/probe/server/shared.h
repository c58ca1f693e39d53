/* What a whole program and the process that runs it share. Both C and C++ read this. */
#pragma once

#include "probe/batch.h"

/* Probes are then single stores to constant addresses, and outlive a crash. Pages that a program
 * does not use take no memory. */
#define SBST_SHARED_ADDRESS 0x60000000UL

/* A program that finds this variable serves requests. Without it, it runs once, as the plain one.
 */
#define SBST_SERVER_VARIABLE "SBSTLAB_SERVER"

/* The descriptors that a server starts with. The first three are every execution's. */
enum {
    SBST_SERVER_SOCKET = 3,
    SBST_SERVER_MEMORY,
    SBST_SERVER_EXECUTABLE,
    SBST_SERVER_INPUT_WRITER
};

/* A program sees its standard input and its files as last changed at 2000-01-01 00:00 UTC. */
enum { SBST_TIME_OF_INPUTS = 946684800 };

enum {
    /* Of conditions, functions, keywords, lines and mutants, each */
    SBST_MOST_UNITS = 1 << 20,
    SBST_TEXT_BYTES = 1 << 20,
    SBST_MOST_ARGUMENTS = 1 << 16,
    SBST_TRACE_EVENTS = 1 << 20,
    SBST_SURVEY_BYTES = 4 << 20,
    SBST_QUEUE_LENGTH = 64,
    SBST_QUEUE_BYTES = 2 << 20,
    /* Longer inputs and outputs are left to sbstlab. */
    SBST_QUEUED_STREAM_BYTES = 256 << 10
};

/* sbst_observe gets an outcome, shifted by this, and the flags of sbst_comparison. */
enum { SBST_OUTCOME_SHIFT = 8 };

/* In the byte of an outcome that has been reached and is not watched, or of a mutant that is off.
 */
enum { SBST_SETTLED = 0x80 };

/* Strings, each with its final zero. */
struct sbst_strings {
    uint64_t count;
    uint64_t size;
    char bytes[SBST_TEXT_BYTES];
};

struct sbst_span {
    uint32_t start;
    uint32_t size;
};

enum sbst_unit {
    SBST_OUTCOMES,
    SBST_FUNCTIONS,
    SBST_KEYWORDS,
    SBST_LINES,
    SBST_MUTANTS,
    SBST_UNIT_KINDS
};

struct sbst_settings {
    /* Per sbst_unit, the bytes of sbst_shared that this program uses. */
    struct sbst_span flags[SBST_UNIT_KINDS];
    uint64_t keeps_outputs;
    uint64_t heap_limit;
    uint64_t output_limit;
    uint64_t placement;
    /* Forks for each execution instead of restoring, which is how restoring is tested. */
    uint64_t always_forks;
    struct sbst_strings variables;
    struct sbst_strings readable;
};

struct sbst_result {
    int32_t ending;
    int32_t status;
    int32_t function;
    uint8_t left_its_folder;
    /* Something outside killed it. */
    uint8_t is_lost;
    uint8_t is_running;
    /* So its folder may not be as it was. */
    uint8_t used_files;
    uint64_t miss;
};

/* One execution in the queue. sbstlab sets up the streams and the folder for the first, and the
 * server goes on for as long as it can. What the last one did stays in place. */
struct sbst_turn {
    /* These lie in `requests`. Each argument has its final zero. */
    struct sbst_span arguments;
    struct sbst_span input;
    uint32_t argument_count;
    uint32_t mutant;
    int64_t step_limit;
    /* As in RunRequest */
    int64_t unwatched_steps;
    int64_t usual_output;
    /* The next turn has the same files, and its input is in the queue. */
    uint8_t is_followed;

    /* These lie in `answers`. */
    struct sbst_span flags[SBST_UNIT_KINDS];
    struct sbst_span outputs[2];
    struct sbst_result result;
    int64_t steps_left;
};

struct sbst_shared {
    /* A byte each, whose lowest bit is set where it is reached. */
    uint8_t outcomes[2 * SBST_MOST_UNITS];
    uint8_t functions[SBST_MOST_UNITS];
    uint8_t keywords[SBST_MOST_UNITS];
    uint8_t lines[SBST_MOST_UNITS];
    uint8_t mutants[SBST_MOST_UNITS];

    /* As for a function, but for SBST_WATCH_COVERAGE. */
    uint8_t watched[SBST_MOST_UNITS];
    uint8_t never_open[2 * SBST_MOST_UNITS];
    uint64_t inverted_misses[2 * SBST_MOST_UNITS];
    uint32_t visit_places[SBST_MOST_UNITS];
    int32_t trace[SBST_TRACE_EVENTS];
    char survey[SBST_SURVEY_BYTES];

    int64_t steps_left;
    /* The job may set a lower one than the settings. */
    uint64_t heap_limit;
    uint32_t mutant;
    uint8_t is_watching;
    uint8_t is_tracing;
    /* Only its trace and its survey count. */
    struct sbst_batch batch;
    struct sbst_result result;
    uint64_t cpu_nanoseconds;

    /* An index into `turns` */
    uint32_t running;
    struct sbst_turn turns[SBST_QUEUE_LENGTH];
    char requests[SBST_QUEUE_BYTES];
    char answers[SBST_QUEUE_BYTES];
    struct sbst_settings settings;
};
