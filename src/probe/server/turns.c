/* Goes from one queued execution to the next, so that sbstlab need not wake in between. */
#include <time.h>
#include <unistd.h>

#include "probe/server/server.h"

static struct sbst_turn* running_turn(void) { return SHARED->turns + SHARED->running; }

static void begin_turn(void) {
    const struct sbst_turn* const turn = running_turn();
    for (int unit = 0; unit < SBST_UNIT_KINDS; ++unit) {
        const struct sbst_span flags = SHARED->settings.flags[unit];
        const bool is_off = unit == SBST_MUTANTS && turn->mutant != 0;
        fill_bytes((char*)SHARED + flags.start, is_off ? SBST_SETTLED : 0, flags.size);
    }
    if (turn->mutant != 0) SHARED->mutants[turn->mutant - 1] = 0;
    SHARED->mutant = turn->mutant;
    start_watching(turn->step_limit, turn->unwatched_steps);
    SHARED->result = (struct sbst_result){.function = -1, .is_running = true, .miss = UINT64_MAX};
}

/* False if they are too long. `end` is where the next answer goes. */
static bool put_outputs_away(struct sbst_turn* turn, uint32_t* end) {
    long sizes[2];
    for (int i = 0; i < 2; ++i) {
        sizes[i] = SYSTEM(lseek, KEPT_OUTPUT + i, 0, SEEK_END);
        if (sizes[i] < 0 || sizes[i] > SBST_QUEUED_STREAM_BYTES) return false;
    }
    for (int i = 0; i < 2; ++i) {
        turn->outputs[i] = (struct sbst_span){*end, SHARED->settings.keeps_outputs ? sizes[i] : 0};
        *end += turn->outputs[i].size;
        if (sizes[i] == 0) continue;
        if (SHARED->settings.keeps_outputs)
            SYSTEM(pread64, KEPT_OUTPUT + i, SHARED->answers + turn->outputs[i].start, sizes[i], 0);
        SYSTEM(ftruncate, KEPT_OUTPUT + i, 0);
        SYSTEM(lseek, KEPT_OUTPUT + i, 0, SEEK_SET);
    }
    return true;
}

static void replace_input(struct sbst_span before, struct sbst_span input) {
    static const struct timespec times[] = {{SBST_TIME_OF_INPUTS}, {SBST_TIME_OF_INPUTS}};
    if (input.size > 0)
        SYSTEM(pwrite64, KEPT_INPUT_WRITER, SHARED->requests + input.start, input.size, 0);
    if (input.size < before.size) SYSTEM(ftruncate, KEPT_INPUT_WRITER, input.size);
    SYSTEM(utimensat, KEPT_INPUT_WRITER, NULL, times, 0);
    SYSTEM(lseek, KEPT_INPUT, 0, SEEK_SET);
}

/* Puts away what the running turn has left, unless that or the next turn needs sbstlab. `place`
 * counts the turns since sbstlab last woke. */
static bool go_to_next_turn(uint64_t place, uint32_t* end) {
    struct sbst_turn* const turn = running_turn();
    const struct sbst_span* const flags = SHARED->settings.flags;
    uint64_t needed = 2 * SBST_QUEUED_STREAM_BYTES;
    for (int unit = 0; unit < SBST_UNIT_KINDS; ++unit) needed += flags[unit].size;
    if (!turn->is_followed || SHARED->result.used_files || SHARED->is_tracing ||
        *end + needed > SBST_QUEUE_BYTES ||
        (place + 2) * SHARED->batch.survey.stride > SBST_SURVEY_BYTES ||
        !put_outputs_away(turn, end)) {
        return false;
    }
    for (int unit = 0; unit < SBST_UNIT_KINDS; *end += flags[unit++].size) {
        turn->flags[unit] = (struct sbst_span){*end, flags[unit].size};
        copy_bytes(SHARED->answers + *end, (char*)SHARED + flags[unit].start, flags[unit].size);
    }
    turn->result = SHARED->result;
    turn->steps_left = SHARED->steps_left;
    replace_input(turn->input, turn[1].input);
    ++SHARED->running;
    return true;
}
