/* Made by cbindgen from src/. `tests/firmware.sh --record c_header` brings it up to date. */

#ifndef CHAINLESS_H
#define CHAINLESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef CHAINLESS_DIMENSION
#error "define CHAINLESS_DIMENSION as the number of parameters that the library was built for"
#endif

/**
 * Any value.
 */
#define CHAINLESS_FREE 0

/**
 * Above 0.
 */
#define CHAINLESS_POSITIVE 1

/**
 * Above `low`.
 */
#define CHAINLESS_ABOVE 2

/**
 * Below `high`.
 */
#define CHAINLESS_BELOW 3

/**
 * Between `low` and `high`.
 */
#define CHAINLESS_BETWEEN 4

/**
 * Above the parameter before it.
 */
#define CHAINLESS_ABOVE_PREVIOUS 5

/**
 * One of `shares` neighbouring parameters that are positive and sum to 1.
 */
#define CHAINLESS_SIMPLEX 6

/**
 * An angle or phase, for which `low` and `high` are the same place.
 */
#define CHAINLESS_PERIODIC 7

/**
 * A buffer of this size is enough for `chainless_save`, and for `chainless_summary_frame`.
 */
#define CHAINLESS_SNAPSHOT_BYTES (1000 + ((1670 + (19 * CHAINLESS_DIMENSION)) * CHAINLESS_DIMENSION))

/**
 * A buffer of this size is enough for `chainless_estimate_frame`: 51 bytes for three parameters.
 */
#define CHAINLESS_FRAME_BYTES ((12 + (13 * CHAINLESS_DIMENSION)) + (CHAINLESS_DIMENSION / 9))

/**
 * The size of a `chainless_storage`, in words of 8 bytes.
 */
#define CHAINLESS_STORAGE_WORDS (140 + ((195 + (5 * CHAINLESS_DIMENSION)) * CHAINLESS_DIMENSION))

/**
 * 0 is success. A negative status is a mistake in the call, and a positive one is a reason why the
 * draws cannot support an estimate. `chainless_message` explains each.
 */
typedef int32_t chainless_status;

/**
 * The log of the density at the parameters `x`, up to a constant; `-INFINITY` if they are impossible.
 */
typedef float (*chainless_log_density)(const float *x, void *context);

/**
 * Where a parameter starts, and the values that it may take. Fields that its constraint does not
 * name are ignored.
 */
typedef struct {
  float start;
  /**
   * One of the constants from `CHAINLESS_FREE` to `CHAINLESS_PERIODIC`.
   */
  uint32_t constraint;
  float low;
  float high;
  uint16_t shares;
} chainless_parameter;

/**
 * What to sample. `chainless_start` copies it, so only the context's data must outlast that call.
 */
typedef struct {
  chainless_log_density log_density;
  /**
   * Passed to `log_density` as it is. It may be null.
   */
  void *context;
  const chainless_parameter *parameters;
  /**
   * The number of parameters, which must be `CHAINLESS_DIMENSION`.
   */
  size_t dimension;
} chainless_model;

/**
 * What the draws say about one parameter.
 */
typedef struct {
  float mean;
  /**
   * How uncertain the data leave the parameter.
   */
  float sd;
  /**
   * How far `mean` may be off because the run was finite.
   */
  float mcse;
  /**
   * How many independent draws would give as good a mean.
   */
  float ess;
  /**
   * Near 1 when all parts of the run agree.
   */
  float rhat;
  float q05;
  float median;
  float q95;
  /**
   * Whether the draws fall into separate groups, so that `mean` may lie between them.
   */
  bool multimodal;
} chainless_estimate;

/**
 * Room for one sampler. It must be all zeros before its first use, as a `static` is.
 */
typedef struct {
  uint64_t opaque[CHAINLESS_STORAGE_WORDS];
} chainless_storage;

#define CHAINLESS_OK 0

#define CHAINLESS_NULL -1

#define CHAINLESS_MISALIGNED -2

#define CHAINLESS_SHORT_STORAGE -3

#define CHAINLESS_NOT_STARTED -4

#define CHAINLESS_BUSY -5

#define CHAINLESS_WRONG_DIMENSION -6

#define CHAINLESS_BAD_CONSTRAINT -7

#define CHAINLESS_START_OUT_OF_RANGE -8

#define CHAINLESS_START_OUTSIDE_SUPPORT -9

#define CHAINLESS_START_UNDEFINED -10

#define CHAINLESS_BAD_ARGUMENT -11

#define CHAINLESS_SHORT_BUFFER -12

#define CHAINLESS_NO_SNAPSHOT -13

#define CHAINLESS_CUT_SHORT -14

#define CHAINLESS_DAMAGED -15

#define CHAINLESS_LATER_VERSION -16

#define CHAINLESS_OTHER_MODEL -17

/**
 * Sample for longer.
 */
#define CHAINLESS_TOO_FEW_DRAWS 1

/**
 * Warm up for longer, and clear the draws.
 */
#define CHAINLESS_NOT_WARMED_UP 7

/**
 * Sample for longer.
 */
#define CHAINLESS_LOW_ESS 18

/**
 * Give the parameters bounds, or a proper prior.
 */
#define CHAINLESS_IMPROPER 24

/**
 * Find where the log-density is NaN.
 */
#define CHAINLESS_NAN_DENSITY 25

/**
 * Warm up for longer, and clear the draws.
 */
#define CHAINLESS_POOR_FIT 26

/**
 * Sample for longer.
 */
#define CHAINLESS_TOO_SHORT 27

/**
 * Give the parameters bounds, or a prior with lighter tails.
 */
#define CHAINLESS_HEAVY_TAILS 28

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Starts a sampler, or starts it afresh, in `bytes` bytes of storage: pass the address and the size
 * of a `chainless_storage`. The log-density must be finite at the start.
 */
chainless_status chainless_start(void *storage,
                                 size_t bytes,
                                 const chainless_model *model,
                                 uint64_t seed);

/**
 * Takes steps that tune the sampler and are not recorded. It needs about 2,500 for each parameter,
 * in calls of any length.
 */
chainless_status chainless_warm_up(void *storage, size_t steps);

/**
 * Takes steps and records them. Many short calls give the same bits as one long call.
 */
chainless_status chainless_sample(void *storage, size_t steps);

/**
 * Forgets the recorded draws, and keeps the position and the tuning.
 */
chainless_status chainless_clear(void *storage);

/**
 * Says that the data behind the log-density have changed, which also forgets the recorded draws.
 * Warm up again before sampling.
 */
chainless_status chainless_data_changed(void *storage);

/**
 * Writes the estimate of parameter `index`, from 0, if the diagnostics pass.
 */
chainless_status chainless_get_estimate(void *storage, size_t index, chainless_estimate *estimate);

/**
 * Writes the value of parameter `index` that has a share `p` of the draws below it, if the
 * diagnostics pass.
 */
chainless_status chainless_get_quantile(void *storage, size_t index, float p, float *quantile);

/**
 * Writes the sampler and its recorded draws to a buffer of `size` bytes, for deep sleep or flash,
 * and writes how many bytes that took to `length`. The model and its data are not saved.
 */
chainless_status chainless_save(void *storage, uint8_t *buffer, size_t size, size_t *length);

/**
 * Takes up what `chainless_save` wrote. Call `chainless_start` with the same model first.
 *
 * `data_changed` may be null. It is set if the log-density is not what it was, which has the effect
 * of `chainless_data_changed`. A snapshot that is refused leaves the sampler as it was.
 */
chainless_status chainless_restore(void *storage,
                                   const uint8_t *bytes,
                                   size_t length,
                                   bool *data_changed);

/**
 * Writes each parameter's mean, sd, MCSE and status as a frame that the `chainless` command reads.
 * Count `sequence` up by one a frame.
 */
chainless_status chainless_estimate_frame(void *storage,
                                          uint16_t sequence,
                                          uint8_t *buffer,
                                          size_t size,
                                          size_t *length);

/**
 * Writes all that is kept of the draws as a frame, from which the `chainless` command can plot
 * distributions and pool devices.
 */
chainless_status chainless_summary_frame(void *storage,
                                         uint8_t *buffer,
                                         size_t size,
                                         size_t *length);

/**
 * The cause of a status and what to try, as a string that lasts for ever.
 */
const char *chainless_message(chainless_status status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CHAINLESS_H */
