/* The runtime as one unit, so that its state is private and the optimiser sees all of it. */
#include "probe/survey.c"

#include "probe/probes.c"

#include "probe/shadow.c"
#include "probe/texts.c"

#include "probe/execute.c"
#include "probe/heap.c"
#include "probe/libc.c"
