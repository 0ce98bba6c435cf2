/* os-release: any text names some distro, and CRLF or a BOM makes no difference. */
#include "fuzz.h"

#include "machine/environment.h"
#include "profile/version.h"

static const char *as_from_windows(const char *text)
{
    return text_format(TEXT_BOM "%s\r\n", text_join(text_split(text, "\n"), "\r\n"));
}

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    struct text_list release = environment_file_parse(text_without_bom(data));
    struct distro distro = distro_identify(fuzz_catalog(), release);
    HOLDS(*distro.id && *distro.base_id);
    HOLDS(!distro.version || text_equal(version_prefix(distro.version), distro.version));
    HOLDS(!distro.tools || text_equal(distro.tools->id, distro.base_id));
    if (profile_id_valid(distro.id))
        HOLDS(distro_fit(&distro, TEXTS(distro_text(distro.id, distro.version))) == DISTRO_SAME);
    if (!text_starts(data, TEXT_BOM))
        HOLDS(text_equal(text_join(environment_file_parse(text_without_bom(as_from_windows(data))), "\n"),
                         text_join(release, "\n")));
}
