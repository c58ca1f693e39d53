/* The shipped subjects as their peers call them: plain, on the ranges of their manifests. Compile
 * with the subject's file as SUBJECT_FILE and its name as a macro. */
#include SUBJECT_FILE

#if defined(TRIANGLE)
const int input_count = 3;
const int lowest[] = {0, 0, 0};
const int highest[] = {1023, 1023, 1023};
int call_subject(const int* x) { return classify(x[0], x[1], x[2]); }
#elif defined(TIME_DIFFERENCE)
const int input_count = 6;
const int lowest[] = {0, 0, 0, 0, 0, 0};
const int highest[] = {24, 60, 60, 24, 60, 60};
int call_subject(const int* x) {
    struct time span = {0};
    const int status =
        time_difference((struct time){x[0], x[1], x[2]}, (struct time){x[3], x[4], x[5]}, &span);
    return status + span.hour + span.minute + span.second;
}
#elif defined(TWENTY_FOUR)
const int input_count = 4;
const int lowest[] = {0, 0, 0, 0};
const int highest[] = {15, 15, 15, 15};
int call_subject(const int* x) { return twenty_four(x[0], x[1], x[2], x[3]); }
#elif defined(MAGIC_SQUARE)
const int input_count = 9;
const int lowest[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
const int highest[] = {9, 9, 9, 9, 9, 9, 9, 9, 9};
int call_subject(const int* x) { return check_square(x); }
#endif

#ifdef FUZZING
static volatile int result;

/* Only the subject is instrumented, and every input reaches it. */
__attribute__((no_sanitize("coverage"))) int LLVMFuzzerTestOneInput(const unsigned char* bytes,
                                                                    unsigned long size) {
    unsigned short numbers[9] = {0};
    __builtin_memcpy(numbers, bytes, size < sizeof numbers ? size : sizeof numbers);
    int inputs[9];
    for (int i = 0; i < input_count; ++i)
        inputs[i] = lowest[i] + numbers[i] % (highest[i] - lowest[i] + 1);
    result = call_subject(inputs);
    return 0;
}
#endif

#ifdef UNIFORM
int atoi(const char* text);

/* Calls it on so many uniform inputs, as the method `random` does. */
int main(int count, char** arguments) {
    unsigned long state = 1;
    for (int left = count == 2 ? atoi(arguments[1]) : 0; left > 0; --left) {
        int inputs[9];
        for (int i = 0; i < input_count; ++i) {
            state = state * 6364136223846793005 + 1442695040888963407;
            inputs[i] = lowest[i] + (int)((state >> 32) * (highest[i] - lowest[i] + 1) >> 32);
        }
        __asm__ volatile("" : : "r"(call_subject(inputs)));
    }
    return 0;
}
#endif
