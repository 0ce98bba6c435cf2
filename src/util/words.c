#include "util/words.h"

#include <string.h>

void words_spell(char *enumerators, char joint, const char **words)
{
    /* Not tolower, which leaves 'I' as it is in a Turkish locale. */
    for (char *at = enumerators; *at; at++)
        *at = (char)(*at == '_' ? joint : *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(enumerators, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
        words[count++] = word;
    size_t shared = (size_t)(strchrnul(enumerators, joint) - enumerators) + 1;
    for (size_t i = 0; i < count; i++)
        shared = strncmp(words[i], enumerators, shared) == 0 ? shared : 0;
    for (size_t i = 0; i < count; i++)
        words[i] += shared;
}
