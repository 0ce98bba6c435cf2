/* The lists that every manager's output is read into. */
#include "machine/packages/managers/managers.h"

#include "profile/version.h"

#include <ctype.h>

bool is_package_name(const char *name)
{
    return text_made_of(name, TEXT_NAME_CHARACTERS "+-.") && isalnum((unsigned char)*name) &&
           !text_ends(name, "-") && !text_ends(name, ".rpm");
}

void offers_add(struct text_list *offers, const char *name, const char *version)
{
    const char *plain = version_of_package(version);
    if (!plain || !is_package_name(name))
        return;
    const char *known = assignment_get(*offers, name);
    if (!known || version_compare(known, plain) < 0)
        assignment_set(offers, name, plain);
}

void plan_add(struct text_list *packages, const char *name, const char *version)
{
    if (name && *name)
        list_add_new_text(packages, version && *version ? text_format("%s %s", name, version) : name);
}

bool plan_has(struct text_list packages, const char *name)
{
    FOR_EACH (package, packages)
        if (text_equal(text_before(package, " "), name))
            return true;
    return false;
}

/* Among them may be sentences, which have more words. */
struct text_list plan_read_pairs(const char *output)
{
    struct text_list packages = {0};
    FOR_EACH (line, text_split(output, "\n")) {
        struct text_list words = text_split(line, TEXT_BLANKS);
        if (words.count == 2)
            plan_add(&packages, words.items[0], words.items[1]);
    }
    return packages;
}

struct text_list offers_read_pairs(const char *output)
{
    struct text_list offers = {0};
    FOR_EACH (package, plan_read_pairs(output))
        offers_add(&offers, text_before(package, " "), text_after(package, " "));
    return offers;
}
