/* Calibrates an ultrasonic sensor from 54 real readings:
 * response = exp(-b1 * distance) / (b2 + b3 * distance) + noise of standard deviation sigma */
#include "chainless.h"
#include "readings.h"

#include <math.h>
#include <stdio.h>

struct calibration {
    const struct reading *readings;
    size_t count;
};

/* Within their bounds, the priors on b1, b2, b3 and ln sigma are flat. */
static float log_density(const float *x, void *context) {
    const struct calibration *data = context;
    const float b1 = x[0], b2 = x[1], b3 = x[2], sigma = x[3];
    float squares = 0.0f;
    for (const struct reading *r = data->readings; r < data->readings + data->count; r++) {
        float residual = r->response - expf(-b1 * r->distance) / (b2 + b3 * r->distance);
        squares += residual * residual;
    }
    return -0.5f * squares / (sigma * sigma) - (float)(data->count + 1) * logf(sigma);
}

static const char *const names[] = {"b1", "b2", "b3", "sigma"};
static const chainless_parameter parameters[] = {
    {.start = 0.1f, .constraint = CHAINLESS_BETWEEN, .low = 0.0f, .high = 1.0f},
    {.start = 0.01f, .constraint = CHAINLESS_BETWEEN, .low = 0.0f, .high = 0.1f},
    {.start = 0.02f, .constraint = CHAINLESS_BETWEEN, .low = 0.0f, .high = 0.1f},
    {.start = 10.0f, .constraint = CHAINLESS_BETWEEN, .low = 0.1f, .high = 100.0f},
};
static struct calibration data = {chwirut2, sizeof chwirut2 / sizeof *chwirut2};
static chainless_storage sampler;

static chainless_status calibrate(void) {
    const chainless_model model = {log_density, &data, parameters, sizeof parameters / sizeof *parameters};
    chainless_status status;
    if ((status = chainless_start(&sampler, sizeof sampler, &model, 42)) ||
        (status = chainless_warm_up(&sampler, 10000)) ||
        (status = chainless_sample(&sampler, 10000)))
        return status;

    for (size_t i = 0; i < model.dimension; i++) {
        chainless_estimate e;
        if ((status = chainless_get_estimate(&sampler, i, &e)))
            return status;
        printf("%-5s  mean %.6f  sd %.6f  mcse %.6f\n", names[i], e.mean, e.sd, e.mcse);
    }
    return CHAINLESS_OK;
}

int main(void) {
    chainless_status status = calibrate();
    if (status != CHAINLESS_OK)
        puts(chainless_message(status));
    return status != CHAINLESS_OK;
}
