/* An .icd file: one that is called sound is one that every loader takes, and a repair leaves a sound one. */
#include "fuzz.h"

void fuzz_one(const char *data, size_t size)
{
    struct icd_content content = icd_parse(data, size);
    HOLDS(content.library || content.flaw);
    if (!content.library)
        return;
    HOLDS(*content.library && !text_has_control(content.library) && strstr(data, content.library));
    const char *line = text_format("%s\n", content.library);
    if (!content.flaw)
        HOLDS(size == strlen(data) && (text_equal(data, content.library) || text_equal(data, line)));
    if (content.only_khronos_minds)
        HOLDS(text_starts(data, line));
    HOLDS(text_equal(icd_parse(line, strlen(line)).library, content.library));
}
