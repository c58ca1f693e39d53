/* Writes an execution's survey (batch.h) as it runs, so that a crash loses none of it. */
#include "probe/runtime.h"

static struct sbst_survey survey;
static struct sbst_survey_counts* surveyed;
static struct sbst_visit* visits;
/* For sbst_visit::texts. */
static uint8_t last_texts;

enum { CALL_SITE_BUCKETS = 64 };
static uint8_t texts_by_site[CALL_SITE_BUCKETS];

INLINED static inline void start_survey(void) {
    if (!sbst_is_detailed) return;
    survey = batch->survey;
    if (survey.records == NULL) return;
    surveyed = (struct sbst_survey_counts*)(survey.records + execution * survey.stride);
    visits = (struct sbst_visit*)(surveyed + 1);
    *surveyed = (struct sbst_survey_counts){0};
    last_texts = 0;
    memset(texts_by_site, 0, sizeof texts_by_site);
}

/* Returns the fork's visit, which is new if it has no outcome yet. A place left by an earlier
 * execution does not lead back to its fork, so the places need no clearing. */
INLINED static inline struct sbst_visit* visit_of(uint32_t fork) {
    const uint32_t known = sbst_visit_places[fork];
    if (known < surveyed->visits && visits[known].fork == fork) return visits + known;
    if (UNLIKELY(surveyed->visits >= survey.visits)) return NULL;
    sbst_visit_places[fork] = surveyed->visits;
    struct sbst_visit* const visit = visits + surveyed->visits++;
    *visit = (struct sbst_visit){.fork = fork, .distance = __builtin_inf()};
    return visit;
}

/* Not inlined: a whole program would double in size. */
__attribute__((noinline)) static void survey_fork(uint32_t fork, bool taken, uint32_t kind,
                                                  double distance, uint64_t a, uint64_t b) {
    struct sbst_visit* const visit = fork < survey.forks ? visit_of(fork) : NULL;
    if (UNLIKELY(visit == NULL)) return;
    const uint8_t texts = last_texts;
    last_texts = 0;
    if (visit->taken[0] + visit->taken[1] < SBST_LOGGED_PER_PLACE &&
        surveyed->comparisons < survey.comparisons) {
        visits[survey.visits + surveyed->comparisons++] =
            (struct sbst_visit){fork, {!taken, taken}, kind, texts, distance, a, b};
    }
    visit->taken[taken] += visit->taken[taken] != UINT8_MAX;
    if (distance < visit->distance) {
        visit->kind = kind;
        visit->texts = texts;
        visit->distance = distance;
        visit->a = a;
        visit->b = b;
    }
}

INLINED static inline void survey_texts(const void* a, size_t a_size, const void* b,
                                        size_t b_size) {
    if (!sbst_is_detailed || survey.texts == 0) return;
    last_texts = 0;
    uint8_t* const logged = texts_by_site + call_site % CALL_SITE_BUCKETS;
    if (surveyed->texts >= survey.texts || *logged >= SBST_LOGGED_PER_PLACE) return;
    ++*logged;
    struct sbst_texts* const pair =
        (struct sbst_texts*)(visits + survey.visits + survey.comparisons) + surveyed->texts;
    pair->size[0] = a_size < SBST_LONGEST_TEXT ? a_size : SBST_LONGEST_TEXT;
    pair->size[1] = b_size < SBST_LONGEST_TEXT ? b_size : SBST_LONGEST_TEXT;
    memcpy(pair->bytes[0], a, pair->size[0]);
    memcpy(pair->bytes[1], b, pair->size[1]);
    last_texts = ++surveyed->texts;
}

INLINED static inline void survey_character(char tested, char other) {
    survey_texts(&tested, tested != 0, &other, 1);
}
