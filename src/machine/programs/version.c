#include "machine/programs/version.h"

#include "machine/installed.h"
#include "machine/ldso/library_file.h"
#include "profile/version.h"
#include "util/files.h"

#include <string.h>
#include <sys/mman.h>

/* A program outside /usr, or in /usr/local, may be another release than the package that is installed. */
static const char *version_in_database(const struct machine *machine, const struct record *known,
                                       const char *real)
{
    const char *package = record_get(known, KEY_PACKAGE);
    return package && text_starts(real, "/usr/") && !text_starts(real, "/usr/local/")
               ? version_prefix(installed_package_version(machine, package))
               : NULL;
}

static const char *version_in_file(const struct machine *machine, const struct record *known,
                                   const char *real)
{
    const char *lead = record_get(known, KEY_VERSION_STRING), *version = NULL;
    size_t size = 0;
    const char *data = lead ? file_map(tree_host(&machine->tree, real), &size) : NULL;
    if (!data)
        return NULL;
    for (const char *at = data, *end; !version && (end = memchr(at, 0, size - (size_t)(at - data)));
         at = end + 1)
        if (text_starts(at, lead) && text_made_of(at + strlen(lead), "0123456789.") &&
            strchr(at, '.') != strrchr(at, '.'))
            version = version_prefix(at + strlen(lead));
    munmap((void *)data, size);
    return version;
}

/* Release archives unpack to a folder such as hashcat-7.1.2. */
static const char *version_in_path(const struct record *known, const char *real)
{
    return version_prefix(text_after(real, text_format("/%s-", known->id)));
}

const char *program_version(const struct machine *machine, const struct program *program)
{
    const struct record *known = program->known;
    const char *real = program->path && !program->sandbox && record_get(known, KEY_ASSUMED_VERSION)
                           ? library_real(machine, program->path)
                           : NULL;
    const char *version = real ? version_in_database(machine, known, real) : NULL;
    if (version || !real)
        return version;
    struct library_file *file = library_file(machine, real);
    if (!file->program_version)
        file->program_version = text_or(version_in_file(machine, known, real), "");
    return text_or(file->program_version, version_in_path(known, real));
}

struct text_list program_values(const struct machine *machine, const struct program *program,
                                const struct gpu *gpu, enum key key)
{
    const char *version =
        text_or(program_version(machine, program), record_get(program->known, KEY_ASSUMED_VERSION));
    struct condition_facts facts = machine_facts(machine, gpu, version);
    return record_values_if(&facts, program->known, key);
}

struct text_list program_values_anywhere(const struct machine *machine, const struct program *program,
                                         enum key key)
{
    struct text_list values = program_values(machine, program, NULL, key);
    FOR_EACH (gpu, machine->gpus)
        FOR_EACH (value, program_values(machine, program, gpu, key))
            list_add_new_text(&values, value);
    return values;
}
