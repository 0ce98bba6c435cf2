/* A layer breaks programs, or another user could change it. Drivers are tested without layers, so none gets
 * the blame. */
#include "doctor/experiment.h"
#include "doctor/rules.h"
#include "machine/environment.h"
#include "machine/trust.h"
#include "util/escape.h"

static const char *name_of(const struct layer *layer)
{
    return text_or(layer->file, layer->library);
}

void rule_unsafe_layers(struct exam *exam)
{
    FOR_EACH (const struct layer, layer, layers_read(exam->machine, &exam->machine->loader)) {
        const char *problem = trust_layer_problem(exam->machine, layer);
        if (problem)
            exam_report(exam, LAYER_UNSAFE, SEVERITY_WARNING, name_of(layer),
                        "Every OpenCL program, also root's, loads the layer %s, and %s.", name_of(layer),
                        problem)
                ->remedy = "Move the layer to a place that only root can write to, or take it away.";
    }
}

static const struct probe_result *run_with(const struct exam *exam, struct list layers)
{
    struct list shell = list_copy(exam->machine->shell);
    list_extend(&shell, layers_variables(layers));
    return probe_together(exam->repairer->prober, machine_with_shell(exam->machine, shell));
}

static void offer_removal_from_variable(struct exam *exam, struct finding *finding, const struct layer *layer)
{
    struct list others = {0};
    FOR_EACH (const char, library, text_split(assignment_get(exam->machine->login, "OPENCL_LAYERS"), ":"))
        list_add(&others, text_equal(library, layer->library) ? NULL : library);
    finding_add_evidence(finding, "OPENCL_LAYERS in %s names it", ENVIRONMENT_FILE);
    exam_offer(exam, finding,
               LIST_OF(step_new(others.count ? STEP_SET : STEP_UNSET, "OPENCL_LAYERS",
                                text_or(text_join(others, ":"), NULL))));
}

static void blame(struct exam *exam, const struct layer *layer, struct list lost, bool is_enough)
{
    struct finding *finding = exam_report(exam, LAYER_FAILS, SEVERITY_ERROR, name_of(layer),
                                          "The layer %s%s keeps programs from using %s.", name_of(layer),
                                          is_enough ? "" : ", with the other layers,", device_names(lost));
    finding_add_evidence(finding, "With the layers the test %s", result_summary(exam->survey->together));
    finding_add_evidence(finding, "Without them it passes, so no driver is at fault");
    if (!layer->file) {
        offer_removal_from_variable(exam, finding, layer);
        return;
    }
    finding_add_evidence(finding, "It names %s", text_or(layer->library, "nothing"));
    advise(&finding->advice, ADVICE_OTHER, "Turn the layer off",
           escape_command(LIST_OF("sudo", "mv", layer->file, text_format("%s" ICD_OFF_SUFFIX, layer->file))));
}

void rule_failing_layers(struct exam *exam)
{
    struct list layers = layers_read(exam->machine, &exam->machine->loader), culprits = {0};
    if (!layers.count || !exam->survey || survey_passes(exam->survey))
        return;
    struct list lost =
        experiment_gain(exam->repairer->prober, exam->survey->together, run_with(exam, (struct list){0}));
    if (!lost.count)
        return;
    FOR_EACH (const struct layer, layer, layers)
        if (layers.count == 1 || devices_except(lost, result_working(run_with(exam, LIST_OF(layer)))).count)
            list_add(&culprits, layer);
    FOR_EACH (const struct layer, layer, culprits.count ? culprits : layers)
        blame(exam, layer, lost, culprits.count);
}
