#include "doctor/programs/word_size.h"

#include "machine/icds/search.h"
#include "machine/ldso/binary.h"
#include "machine/ldso/ldso.h"
#include "machine/ldso/library.h"
#include "util/files.h"

static bool is_32_bit(const struct machine *machine, const char *path)
{
    struct binary binary = path ? binary_read(&machine->tree, path, false) : (struct binary){0};
    return binary_is_32_bit(&binary);
}

bool program_is_32_bit(const struct machine *machine, const struct program *program)
{
    const struct trace *trace = program->trace;
    const char *mapped = trace ? list_first(trace->mapped) : NULL;
    if (trace && !mapped && text_matches_any(trace->last_tried, TEXTS("*/i386-*", "*/lib32/*")))
        return true; /* ld.so found not even the first of its libraries */
    return !program->sandbox &&
           is_32_bit(machine, text_or(mapped, text_or(program->interpreted_by, program->path)));
}

static const char *loader_of(const struct machine *machine, const struct program *program)
{
    struct text_list run_path = {0};
    FOR_EACH (path, LIST_IF(program->trace, program->trace->mapped))
        if (text_starts(path_name(path), "libOpenCL"))
            return path;
    FOR_EACH (directory, LIST_IF(program->path, binary_read(&machine->tree, program->path, false).run_path))
        list_add_maybe(&run_path, ldso_expand(directory, path_parent(program->path)));
    return library_find_32_bit(machine, LOADER_NAME, run_path);
}

static struct text_list drivers_of(const struct machine *machine)
{
    struct text_list drivers = {0};
    FOR_EACH (icd, machine->icds) {
        const char *library = icd->enabled && icd->library
                                  ? library_find_32_bit(machine, icd->library, (struct text_list){0})
                                  : NULL;
        if (library)
            list_add(&drivers, text_format("%s, through %s", library, icd->file));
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
