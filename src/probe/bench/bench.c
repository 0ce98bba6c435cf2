/* Takes one device through all the measures, and sends each figure to oclctl. */
#include "document/measures.h"
#include "probe/bench/workloads.h"

#include <math.h>

enum { GROUP_SIZE_MAX = 256 };
/* A sample is long enough for its launch not to count, and short enough for a display not to stall. */
enum { LAUNCHES_IN_SAMPLE = 200 };
#define SAMPLE_SECONDS_MIN 0.004
#define SAMPLE_SECONDS_MAX 0.03
/* Between two looks, a larger gain means that the device was still raising its clocks, and a larger drop that
 * something else took a share of it. */
#define GAIN_MAX 1.03
#define DROP_MAX 0.85
enum { PASSES_MAX = 3 };

static void build_kernels(struct rig *rig)
{
    static const char *const names[KERNELS] = {[KERNEL_MARK] = "mark",
                                               [KERNEL_FILL] = "fill",
                                               [KERNEL_SUM] = "sum",
                                               [KERNEL_FLOATS] = "floats",
                                               [KERNEL_DOUBLES] = "doubles"};
    message_step(STAGE_BUILD);
    rig->program =
        rig_build(rig, text_format("%s%s%s", mark_source, pattern_source(rig), arithmetic_source(rig)));
    rig->group_size = GROUP_SIZE_MAX;
    for (enum kernel_id id = 0; id < KERNELS; id++) {
        if (id != KERNEL_DOUBLES || rig->device->report->can->fp64)
            rig->kernels[id] = rig_kernel(rig, rig->program, names[id]);
        if (rig->kernels[id])
            rig->group_size = device_group_size(rig->device, rig->kernels[id], rig->group_size);
    }
}

static void announce(enum measure_id id)
{
    message_send((struct message_doc){.probe = MESSAGE_CHECK, .name = measures[id].name});
    message_step(id == MEASURE_BUILD ? STAGE_BUILD : STAGE_RUN);
}

/* Returns the rate, or 0. A figure replaces any that was sent before for the same measure. */
static double take_measure(struct rig *rig, enum measure_id id, workload *run)
{
    const struct measure *measure = &measures[id];
    if (rig->failure)
        return 0;
    announce(id);
    rig->wanted = rig->taken = 0;
    struct rate rate = run(rig);
    while (rig_shrink(rig))
        rate = run(rig);
    if (rate.median <= 0)
        return 0;
    struct figure_doc figure = {.measure = measure->name,
                                .value = (measure->higher_is_better ? rate.median : 1 / rate.median) /
                                         measure->scale,
                                .spread_percent = rate.spread_percent,
                                .shrunk_to = rig->taken < rig->wanted ? (long long)rig->taken : 0};
    message_send((struct message_doc){.probe = MESSAGE_MEASURED, .measured = figure_doc_write(&figure)});
    return rate.median;
}

/* A GPU that was idle can give steady figures at a low clock, so floats are looked at before and after. */
static void measure_kernels(struct rig *rig)
{
    if (rig->failure)
        return;
    announce(MEASURE_FLOATS);
    double before = glance_at_floats(rig);
    for (int pass = 0; pass < PASSES_MAX; pass++) {
        take_measure(rig, MEASURE_DOUBLES, time_doubles);
        take_measure(rig, MEASURE_MEMORY, time_memory);
        double after = take_measure(rig, MEASURE_FLOATS, time_floats);
        if (after <= before * GAIN_MAX && after >= before * DROP_MAX)
            return;
        before = after;
    }
}

const struct outcome_doc *bench_device(const struct listed_device *device, unsigned checks)
{
    (void)checks;
    struct rig rig = {device->cl, device, .sample_seconds = SAMPLE_SECONDS_MIN, .room = SIZE_MAX};
    rig_open(&rig);
    if (!rig.failure)
        build_kernels(&rig);
    double launches = take_measure(&rig, MEASURE_LAUNCH, time_launch);
    if (launches > 0)
        rig.sample_seconds =
            fmin(fmax(LAUNCHES_IN_SAMPLE / launches, SAMPLE_SECONDS_MIN), SAMPLE_SECONDS_MAX);
    measure_kernels(&rig);
    take_measure(&rig, MEASURE_UPLOAD, time_upload);
    take_measure(&rig, MEASURE_DOWNLOAD, time_download);
    take_measure(&rig, MEASURE_BUILD, time_build);
    rig_close(&rig);
    return rig.failure ? rig.failure : outcome_new(OUTCOME_PASSED, CL_SUCCESS, NULL);
}
