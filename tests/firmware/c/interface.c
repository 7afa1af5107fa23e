/* Every function of chainless.h, used well and used badly. */
#include "chainless.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(condition) \
    ((condition) ? 0 : (failures++, printf("line %d: %s\n", __LINE__, #condition)))

static struct {
    chainless_storage storage;
    uint64_t guard;
} memory;
static chainless_storage *const sampler = &memory.storage;
static float centre;
static chainless_estimate estimate;

/* Three unit normals about the context's value. */
static float bowl(const float *x, void *context) {
    float squares = 0.0f;
    for (int i = 0; i < 3; i++)
        squares += (x[i] - *(float *)context) * (x[i] - *(float *)context);
    return -0.5f * squares;
}

static float constant(const float *x, void *context) { return (void)x, *(float *)context; }

/* A save that cannot begin must leave the last snapshot in its buffer. */
static void saving_gives(void *storage, chainless_status status) {
    uint8_t kept = 7;
    size_t length;
    CHECK(chainless_save(storage, &kept, 1, &length) == status && kept == 7);
}

static float calls_back(const float *x, void *context) {
    CHECK(chainless_clear(sampler) == CHAINLESS_BUSY);
    saving_gives(sampler, CHAINLESS_BUSY);
    return bowl(x, context);
}

static const chainless_parameter unconstrained[3];
static const chainless_model good = {bowl, &centre, unconstrained, 3};

static chainless_status start(chainless_model model) {
    return chainless_start(sampler, sizeof *sampler, &model, 1);
}

static chainless_status start_from(chainless_parameter first) {
    return start((chainless_model){bowl, &centre, (chainless_parameter[3]){first}, 3});
}

static void run(void) {
    CHECK(chainless_warm_up(sampler, 7500) == CHAINLESS_OK);
    CHECK(chainless_sample(sampler, 4000) == CHAINLESS_OK);
}

static bool has_mean(size_t index, float mean) {
    return chainless_get_estimate(sampler, index, &estimate) == CHAINLESS_OK &&
           fabsf(estimate.mean - mean) < 4.0f * estimate.mcse;
}

static void every_call_gives(void *storage, chainless_status status) {
    float quantile;
    CHECK(chainless_warm_up(storage, 1) == status);
    CHECK(chainless_sample(storage, 1) == status);
    CHECK(chainless_clear(storage) == status);
    CHECK(chainless_data_changed(storage) == status);
    CHECK(chainless_get_estimate(storage, 0, &estimate) == status);
    CHECK(chainless_get_quantile(storage, 0, 0.5f, &quantile) == status);
    saving_gives(storage, status);
}

static void bad_storage(void) {
    CHECK(chainless_start(NULL, sizeof *sampler, &good, 1) == CHAINLESS_NULL);
    every_call_gives(NULL, CHAINLESS_NULL);
    for (int offset = 1; offset < 8; offset++) {
        char *crooked = (char *)sampler + offset;
        CHECK(chainless_start(crooked, sizeof *sampler, &good, 1) == CHAINLESS_MISALIGNED);
        every_call_gives(crooked, CHAINLESS_MISALIGNED);
    }
    CHECK(chainless_start(sampler, 0, &good, 1) == CHAINLESS_SHORT_STORAGE);
    CHECK(chainless_start(sampler, sizeof *sampler - 1, &good, 1) == CHAINLESS_SHORT_STORAGE);
    every_call_gives(sampler, CHAINLESS_NOT_STARTED);
    memset(sampler, 0xa5, sizeof *sampler);
    every_call_gives(sampler, CHAINLESS_NOT_STARTED);
}

static void bad_models(void) {
    float impossible = -INFINITY, undefined = NAN;
    CHECK(chainless_start(sampler, sizeof *sampler, NULL, 1) == CHAINLESS_NULL);
    CHECK(start((chainless_model){NULL, &centre, unconstrained, 3}) == CHAINLESS_NULL);
    CHECK(start((chainless_model){bowl, &centre, NULL, 3}) == CHAINLESS_NULL);
    CHECK(start((chainless_model){bowl, &centre, unconstrained, 2}) == CHAINLESS_WRONG_DIMENSION);
    CHECK(start((chainless_model){constant, &impossible, unconstrained, 3}) == CHAINLESS_START_OUTSIDE_SUPPORT);
    CHECK(start((chainless_model){constant, &undefined, unconstrained, 3}) == CHAINLESS_START_UNDEFINED);
    CHECK(start_from((chainless_parameter){.constraint = CHAINLESS_BETWEEN}) == CHAINLESS_BAD_CONSTRAINT);
    CHECK(start_from((chainless_parameter){.constraint = CHAINLESS_POSITIVE}) == CHAINLESS_START_OUT_OF_RANGE);

    /* A restart that fails must not leave the last model's estimates to be read as the new one's. */
    CHECK(start(good) == CHAINLESS_OK);
    CHECK(start_from((chainless_parameter){.constraint = 99}) == CHAINLESS_BAD_CONSTRAINT);
    every_call_gives(sampler, CHAINLESS_NOT_STARTED);

    CHECK(start((chainless_model){calls_back, &centre, unconstrained, 3}) == CHAINLESS_OK);
    CHECK(chainless_sample(sampler, 10) == CHAINLESS_OK);
}

static void changing_data(void) {
    float quantile = 0.0f;
    CHECK(start(good) == CHAINLESS_OK);
    CHECK(chainless_get_estimate(sampler, 0, &estimate) == CHAINLESS_TOO_FEW_DRAWS);
    run();
    CHECK(has_mean(2, 0.0f));
    CHECK(chainless_get_quantile(sampler, 0, 0.8413f, &quantile) == CHAINLESS_OK);
    CHECK(fabsf(quantile - 1.0f) < 0.15f);
    CHECK(chainless_get_quantile(sampler, 0, 2.0f, &quantile) == CHAINLESS_BAD_ARGUMENT);
    CHECK(chainless_get_estimate(sampler, 0, NULL) == CHAINLESS_NULL);
    CHECK(strstr(chainless_message(chainless_get_estimate(sampler, 3, &estimate)), "index"));

    centre = 5.0f;
    CHECK(chainless_data_changed(sampler) == CHAINLESS_OK);
    CHECK(chainless_get_estimate(sampler, 0, &estimate) == CHAINLESS_TOO_FEW_DRAWS);
    run();
    CHECK(has_mean(2, 5.0f));
    CHECK(chainless_clear(sampler) == CHAINLESS_OK);
    CHECK(chainless_get_quantile(sampler, 0, 0.5f, &quantile) == CHAINLESS_TOO_FEW_DRAWS);
    centre = 0.0f;
}

static void has_means(chainless_log_density density, const chainless_parameter *parameters, const float *means) {
    CHECK(start((chainless_model){density, &centre, parameters, 3}) == CHAINLESS_OK);
    run();
    for (size_t i = 0; i < 3; i++)
        CHECK(has_mean(i, means[i]));
}

static float heading(const float *x, void *context) {
    return (void)context, 9.0f * cosf(x[0] - 1.0f) - 0.5f * (x[1] * x[1] + x[2] * x[2]);
}

/* The exact means are those of cut normals, of two ordered normals and of symmetric shapes. */
static void constraints(void) {
    const chainless_parameter one_sided[] = {
        {.start = 1.0f, .constraint = CHAINLESS_POSITIVE},
        {.start = 2.0f, .constraint = CHAINLESS_ABOVE, .low = 1.0f},
        {.start = -2.0f, .constraint = CHAINLESS_BELOW, .high = -1.0f},
    };
    has_means(bowl, one_sided, (float[]){0.79788f, 1.52514f, -1.52514f});

    const chainless_parameter ordered[] = {
        {.start = 1.0f, .constraint = CHAINLESS_PERIODIC, .low = 0.0f, .high = 6.2831853f},
        {.start = 0.0f, .constraint = CHAINLESS_FREE},
        {.start = 1.0f, .constraint = CHAINLESS_ABOVE_PREVIOUS},
    };
    has_means(heading, ordered, (float[]){1.0f, -0.56419f, 0.56419f});

    const chainless_parameter flat[] = {
        {.start = 0.2f, .constraint = CHAINLESS_SIMPLEX, .shares = 2},
        {.start = 0.8f, .constraint = CHAINLESS_SIMPLEX, .shares = 2},
        {.start = 2.5f, .constraint = CHAINLESS_BETWEEN, .low = 2.0f, .high = 6.0f},
    };
    has_means(constant, flat, (float[]){0.5f, 0.5f, 4.0f});
}

static void snapshots(void) {
    static uint8_t saved[CHAINLESS_SNAPSHOT_BYTES], straight[sizeof saved], resumed[sizeof saved];
    size_t length, used;
    bool changed = true;
    centre = 0.0f;
    CHECK(!start(good) && !chainless_warm_up(sampler, 3000) && !chainless_sample(sampler, 437));
    CHECK(chainless_save(sampler, saved, 500, &length) == CHAINLESS_SHORT_BUFFER);
    CHECK(chainless_save(sampler, NULL, sizeof saved, &length) == CHAINLESS_NULL);
    CHECK(chainless_restore(sampler, resumed, sizeof resumed, NULL) == CHAINLESS_NO_SNAPSHOT);
    CHECK(!chainless_save(sampler, saved, sizeof saved, &length));
    CHECK(!chainless_sample(sampler, 563));

    /* Refusals change nothing, even when only the second half is bad. */
    CHECK(chainless_restore(sampler, saved, length - 1, NULL) == CHAINLESS_CUT_SHORT);
    saved[length - 9] ^= 1;
    CHECK(chainless_restore(sampler, saved, length, NULL) == CHAINLESS_DAMAGED);
    saved[length - 9] ^= 1;
    CHECK(!chainless_save(sampler, straight, sizeof straight, &used));

    CHECK(!start(good) && !chainless_restore(sampler, saved, length, &changed) && !changed);
    CHECK(!chainless_sample(sampler, 563) && !chainless_save(sampler, resumed, sizeof resumed, &used));
    CHECK(!memcmp(resumed, straight, used) && !chainless_get_estimate(sampler, 0, &estimate));

    uint8_t frame[CHAINLESS_FRAME_BYTES];
    CHECK(!chainless_estimate_frame(sampler, 0x0102, frame, sizeof frame, &used) && used == 51);
    CHECK(!memcmp(frame + 2, "\xc1\xa5\x14\x02\x01", 5) && frame[0] == 0 && frame[50] == 0);
    CHECK(!chainless_summary_frame(sampler, resumed, sizeof resumed, &used));
    CHECK(!memcmp(resumed + 2, "\xc1\xa5\x12", 3) && strlen((char *)resumed + 1) == used - 2);

    centre = 5.0f;
    CHECK(!chainless_restore(sampler, saved, length, &changed) && changed);
    CHECK(chainless_get_estimate(sampler, 0, &estimate) == CHAINLESS_TOO_FEW_DRAWS);
    CHECK(!start_from((chainless_parameter){.start = 1.0f, .constraint = CHAINLESS_POSITIVE}));
    CHECK(chainless_restore(sampler, saved, length, NULL) == CHAINLESS_OTHER_MODEL);
}

static void messages(void) {
    const char *unknown = chainless_message(INT32_MIN);
    CHECK(!strcmp(unknown, "unknown status"));
    CHECK(chainless_message(255) == unknown && chainless_message(INT32_MAX) == unknown);
    for (chainless_status status = CHAINLESS_OTHER_MODEL; status <= CHAINLESS_LOW_ESS; status++)
        CHECK(chainless_message(status) != unknown);
    CHECK(!strcmp(chainless_message(CHAINLESS_LOW_ESS), "too few effective draws for a mean and its spread: sample for longer"));
}

int main(void) {
    bad_storage();
    bad_models();
    changing_data();
    constraints();
    snapshots();
    messages();
    CHECK(memory.guard == 0);
    printf("%d failures\n", failures);
    return failures != 0;
}
