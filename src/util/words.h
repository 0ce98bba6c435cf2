/* Enums whose values users see as words, in JSON or in a profile. The word is made from the enumerator's
 * name, so code never spells it, and a typo does not compile. */
#pragma once

#include "util/list.h"

// clang-format off

/* Declares `enum name`, whose last enumerator `END` stands for any unknown word, and:
 *   name_words()     all words, in order
 *   name_word(value) its word; "unknown" for END
 *   name_named(word) its value, or END
 * A word is the enumerator in lower case with '-' for '_', and without a first part that all of them share:
 * CHANGE_DRY_RUN is "dry-run". So renaming an enumerator renames a public word. */
#define WORD_ENUM(name, END, ...) WORD_ENUM_JOINED_BY('-', name, END, __VA_ARGS__)

#define WORD_ENUM_JOINED_BY(joint, name, END, ...)                        \
    enum name { __VA_ARGS__, END };                                       \
    static inline struct text_list name##_words(void)                     \
    {                                                                     \
        static char enumerators[] = #__VA_ARGS__;                         \
        static const char *words[(END) + 1];                              \
        if (!words[0])                                                    \
            words_spell(enumerators, joint, words);                       \
        return (struct text_list){words, END, 0};                         \
    }                                                                     \
    static inline const char *name##_word(enum name value)                \
    {                                                                     \
        return value < (END) ? name##_words().items[value] : "unknown";   \
    }                                                                     \
    static inline enum name name##_named(const char *word)                \
    {                                                                     \
        return (enum name)list_find_text(name##_words(), word);           \
    }                                                                     \
    enum name

// clang-format on

/* The name_words function of any such enum. */
typedef struct text_list word_set(void);

/* For the macro: cuts "A_B, A_C" into its words, in place, and points `words` at them. */
void words_spell(char *enumerators, char joint, const char **words);
