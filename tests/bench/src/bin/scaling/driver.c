/* Prints the CPU seconds of one step through the C interface, on the density of model.rs. */
#include "chainless.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

enum { N = CHAINLESS_DIMENSION, STEPS = 20000 };

static float beads(const float *x, void *context) {
    float energy = 0, before = x[N - 1];
    for (int i = 0; i < N; before = x[i++]) {
        float square = x[i] * x[i], stretch = x[i] - before;
        energy += square * (0.5f + 0.05f * square) + stretch * stretch;
    }
    return -energy;
}

int main(void) {
    static chainless_storage storage;
    static const chainless_parameter parameters[N];
    const chainless_model model = {beads, NULL, parameters, N};
    assert(chainless_start(&storage, sizeof storage, &model, 1) == CHAINLESS_OK);
    assert(chainless_warm_up(&storage, 2500 * N) == CHAINLESS_OK);
    clock_t start = clock();
    assert(chainless_sample(&storage, STEPS) == CHAINLESS_OK);
    printf("%g\n", (double)(clock() - start) / CLOCKS_PER_SEC / STEPS);
}
