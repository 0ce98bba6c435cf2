#include "profile/availability.h"

#include "profile/stack.h"
#include "profile/version.h"
#include "util/text.h"

/* Stands for the version of a package that the data has none for: it is newer than every bound. */
#define NEWEST "99999"

const char *stack_unmet_minimum(const struct condition_facts *facts, const struct record *stack)
{
    FOR_EACH (minimum, record_values_if(facts, stack, "minimum"))
        if (facts->version && version_compare(facts->version, minimum) < 0)
            return minimum;
    return NULL;
}

bool stack_has_dropped(const struct condition_facts *facts, const struct record *stack)
{
    const char *dropped = text_join(record_values_if(facts, stack, "dropped"), ",");
    return facts->gpu && model_is_any(facts->gpu, text_split(dropped, ","));
}

const char *stack_version_problem(const struct condition_facts *facts, const struct record *stack)
{
    const char *minimum = stack_unmet_minimum(facts, stack);
    const char *name = text_trim(text_format("%s %s", stack_name(stack), text_or(facts->version, "")));
    if (minimum)
        return text_format("%s is too old: this GPU needs %s or later", name, minimum);
    return stack_has_dropped(facts, stack) ? text_format("%s does not serve this GPU", name) : NULL;
}

static struct text_list packages_of(const struct condition_facts *facts, const struct record *record,
                                    const char *key)
{
    return text_split(text_join(record_values_if(facts, record, key), " "), ", ");
}

static const char *obstacle_at(struct condition_facts facts, const char *version, const struct record *stack,
                               const struct record *profile)
{
    const char *ranges = record_get(profile, "version");
    facts.version = version;
    if (ranges && version && !version_in(version, ranges))
        return text_format("%s %s is %s: the profile is for %s", stack_name(stack), version,
                           version_is_below(version, ranges) ? "too old" : "out of range",
                           version_ranges_text(ranges));
    return stack_version_problem(&facts, stack);
}

static const char *distro_obstacle(const struct condition_facts *facts, const struct record *stack,
                                   const struct record *profile)
{
    const char *shipped = list_first(record_values_if(facts, stack, "ships"));
    const char *obstacle = obstacle_at(*facts, shipped, stack, profile);
    if (obstacle)
        return text_format("this distro's %s", obstacle);
    bool vouched = distro_fit(facts->distro, record_items(profile, "distro")) <= DISTRO_DERIVED;
    if (!shipped && !vouched && obstacle_at(*facts, NEWEST, stack, profile))
        return text_format("this distro's %s may be too new for this GPU", stack_name(stack));
    return NULL;
}

struct availability availability_find(const struct condition_facts *facts, const struct record *stack,
                                      const struct record *profile)
{
    /* A profile that names packages does so because the stack's usual ones will not do. */
    if (record_get(profile, "package"))
        return (struct availability){.packages = packages_of(facts, profile, "package")};
    struct text_list own = packages_of(facts, stack, "package");
    if (own.count) {
        const char *obstacle = distro_obstacle(facts, stack, profile);
        return obstacle ? (struct availability){.obstacle = obstacle}
                        : (struct availability){.packages = own};
    }
    const char *foreign = list_first(packages_of(facts, stack, "vendor_package"));
    if (!foreign || obstacle_at(*facts, NEWEST, stack, profile))
        return (struct availability){0};
    return (struct availability){.packages = TEXTS(foreign), .from_vendor = true};
}
