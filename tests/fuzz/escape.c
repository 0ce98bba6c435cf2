/* Any bytes: JSON takes them, a terminal gets no control from them, and the journal gives them back. */
#include "fuzz.h"

#include "util/escape.h"

void fuzz_one(const char *data, size_t size)
{
    HOLDS(json_string(escape_invalid(data)));
    FOR_EACH (shown, TEXTS(escape_unprintable(data), escape_shell(data)))
        HOLDS(json_string(shown) && !text_has_control(shown) && !strstr(shown, "\xc2\x9b"));
    size_t decoded_size;
    const char *encoded = percent_encode(data, size), *decoded = percent_decode(encoded, &decoded_size);
    HOLDS(json_string(encoded) && decoded && decoded_size == size && memcmp(decoded, data, size) == 0);
    HOLDS(!percent_decode(data, &decoded_size) || decoded_size <= size);
}
