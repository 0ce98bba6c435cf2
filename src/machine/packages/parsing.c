#include "machine/packages/parsing.h"

#include "profile/version.h"

const char *word_at(struct text_list words, size_t index)
{
    return index < words.count ? words.items[index] : "";
}

struct text_list pairs_read(const char *output, const char *joint)
{
    struct text_list pairs = {0};
    FOR_EACH (line, text_split(output, "\n")) {
        struct text_list words = text_split(line, TEXT_BLANKS);
        list_add_if(&pairs, words.count == 2, text_join(words, joint));
    }
    return pairs;
}

struct installed_packages installed_read_pairs(const char *output)
{
    return (struct installed_packages){.versions = pairs_read(output, "=")};
}

void offers_add(struct text_list *offers, const char *name, const char *version)
{
    const char *plain = version_of_package(version), *known = assignment_get(*offers, name);
    if (plain && is_package_name(name) && (!known || version_compare(known, plain) < 0))
        assignment_set(offers, name, plain);
}

void plan_add(struct text_list *packages, const char *name, const char *version)
{
    if (*name)
        list_add_new_text(packages, *version ? text_format("%s %s", name, version) : name);
}

struct text_list plan_names(struct text_list packages)
{
    return LIST_MAP(text_list, package, packages, text_before(package, " "));
}
