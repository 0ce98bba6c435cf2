#include "doctor/programs/word_size.h"

#include "machine/icds/unread.h"
#include "machine/ldso/library.h"
#include "machine/ldso/library_file.h"

bool program_is_32_bit(const struct machine *machine, const struct program *program)
{
    const struct trace *trace = program->trace;
    const char *mapped = trace ? list_first(trace->mapped) : NULL;
    if (trace && !mapped && text_matches_any(trace->last_tried, TEXTS("*/i386-*", "*/lib32/*")))
        return true; /* ld.so found not even the first of its libraries */
    return !program->sandbox &&
           binary_is_32_bit(library_binary(machine, text_or(mapped, program_binary(program)), false));
}

static const char *loader_of(const struct machine *machine, const struct program *program)
{
    FOR_EACH (path, LIST_IF(program->trace, program->trace->mapped))
        if (is_loader_name(path))
            return path;
    /* The file may be a script or a 64-bit launcher that starts the 32-bit process. */
    struct object caller = *process_image_of(machine, library_real(machine, program->path)).objects.items[0];
    caller.is_32_bit = true;
    return object_find(machine, &caller, LOADER_NAME);
}

static struct text_list drivers_of(const struct machine *machine)
{
    struct text_list drivers = {0};
    FOR_EACH (icd, machine->icds) {
        const char *library = icd->enabled ? library_find_32_bit(machine, icd->library) : NULL;
        list_add_if(&drivers, library, text_format("%s, through %s", library, icd->file));
    }
    return drivers;
}

struct finding *finding_of_32_bit_program(const struct machine *machine, const struct program *program)
{
    const char *loader = loader_of(machine, program);
    struct text_list drivers = drivers_of(machine);
    const char *gist = text_format(
        "it is a 32-bit program, which oclctl cannot test. It has %s 32-bit loader and %s 32-bit driver",
        loader ? "a" : "no", drivers.count ? "a" : "no");
    struct finding *finding =
        finding_new(NOT_TESTED, SEVERITY_ERROR, program->name, "%s was not tested: %s.", program->name, gist);
    struct condition_facts facts = machine_facts(machine, NULL, NULL);
    const struct record *system = catalog_system(machine->catalog);
    finding->gist = gist;
    if (loader)
        finding_add_evidence(finding, "Its loader is %s", loader);
    else
        advise_install(&finding->advice, &machine->os.distro, "the 32-bit loader",
                       record_words_if(&facts, system, KEY_PACKAGE_32_BIT));
    FOR_EACH (driver, drivers)
        finding_add_evidence(finding, "It can load %s", driver);
    if (drivers.count && assignment_get(machine->variables, "OCL_ICD_VENDORS") &&
        !loader_reads_system_vendors(machine))
        finding_add_evidence(finding, "OCL_ICD_VENDORS leads it away from those, to %s",
                             machine->loader.vendors);
    if (!drivers.count) {
        struct text_list sentences = TEXTS("Install your driver's 32-bit build, if it has one");
        list_extend(&sentences, record_values_if(&facts, system, KEY_CAUTION_32_BIT));
        advise(&finding->advice, ADVICE_OTHER, text_join(sentences, ". "), NULL);
    }
    if (!finding->advice.count)
        finding->remedy = "Look at the program's own list of devices.";
    return finding;
}
