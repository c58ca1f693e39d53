/* Kepler's equation: the eccentric, parabolic or hyperbolic anomaly of an orbit at a mean anomaly.
 * Newton's steps are kept inside a bracket around the root. */
#include <math.h>

enum status { CONVERGED, EXACT, BAD_ORBIT, BAD_TOLERANCE, TOO_FAR, NOT_CONVERGED };
enum { MOST_STEPS = 25 };

static const float pi = 3.14159265f;

static float residual(float e, float mean, float x, float* slope) {
    *slope = e < 1 ? 1 - e * cosf(x) : e * coshf(x) - 1;
    return (e < 1 ? x - e * sinf(x) : e * sinhf(x) - x) - mean;
}

static enum status refine(float e, float mean, float high, float tolerance, float* x) {
    float low = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        float slope;
        const float error = residual(e, mean, *x, &slope);
        if (error == 0) return EXACT;
        if (error > 0) {
            high = *x;
        } else {
            low = *x;
        }
        float next = slope > 1e-4f ? *x - error / slope : low;
        if (next <= low || next >= high) next = (low + high) / 2;
        const float change = fabsf(next - *x);
        *x = next;
        if (change <= tolerance * next) return CONVERGED;
    }
    return NOT_CONVERGED;
}

static enum status solve_forward(float e, float mean, float tolerance, float* x) {
    if (e == 0 || mean == 0) {
        *x = mean;
        return EXACT;
    }
    if (e == 1) {
        const float root = cbrtf(1.5f * mean + sqrtf(2.25f * mean * mean + 1));
        *x = root - 1 / root;
        return EXACT;
    }
    if (e > 1) {
        *x = mean < 6 * e ? cbrtf(6 * mean / e) : logf(2 * mean / e);
        return refine(e, mean, 20, tolerance, x);
    }
    if (mean == pi) {
        *x = pi;
        return EXACT;
    }
    *x = e > 0.8f && mean < 0.25f ? cbrtf(6 * mean) : mean + e * sinf(mean);
    return refine(e, mean, pi, tolerance, x);
}

enum status anomaly(float eccentricity, float mean, float tolerance, float* result) {
    if (eccentricity < 0 || eccentricity > 1000) return BAD_ORBIT;
    if (tolerance < 1e-7f || tolerance > 1e-2f) return BAD_TOLERANCE;
    if (fabsf(mean) > 1e6f) return TOO_FAR;
    if (eccentricity < 1 && fabsf(mean) > pi) mean = remainderf(mean, 2 * pi);
    const enum status status = solve_forward(eccentricity, fabsf(mean), tolerance, result);
    if (mean < 0) *result = -*result;
    return status;
}
