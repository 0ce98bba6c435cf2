#include "profile/supply.h"

#include "profile/stack.h"
#include "profile/version.h"
#include "util/text.h"

/* Stands for the version of a package that the data has none for: it is newer than every bound. */
#define NEWEST "99999"

const char *stack_unmet_minimum(const struct situation *situation, const struct record *stack)
{
    FOR_EACH (const char, minimum, situation_values(situation, stack, "minimum"))
        if (situation->version && version_compare(situation->version, minimum) < 0)
            return minimum;
    return NULL;
}

bool stack_has_dropped(const struct situation *situation, const struct record *stack)
{
    const char *dropped = text_join(situation_values(situation, stack, "dropped"), ",");
    return situation->gpu && model_is_any(situation->gpu, text_split(dropped, ","));
}

const char *stack_version_problem(const struct situation *situation, const struct record *stack)
{
    const char *minimum = stack_unmet_minimum(situation, stack);
    const char *name = text_trim(text_format("%s %s", stack_name(stack), text_or(situation->version, "")));
    if (minimum)
        return text_format("%s is too old: this GPU needs %s or later", name, minimum);
    return stack_has_dropped(situation, stack) ? text_format("%s does not serve this GPU", name) : NULL;
}

static struct list packages_of(const struct situation *situation, const struct record *record,
                               const char *key)
{
    return text_split(text_join(situation_values(situation, record, key), " "), ", ");
}

static const char *obstacle_at(struct situation situation, const char *version, const struct record *stack,
                               const struct record *profile)
{
    const char *ranges = record_get(profile, "version");
    situation.version = version;
    if (ranges && version && !version_in(version, ranges))
        return text_format("%s %s is %s: the profile is for %s", stack_name(stack), version,
                           version_is_below(version, ranges) ? "too old" : "out of range",
                           version_ranges_text(ranges));
    return stack_version_problem(&situation, stack);
}

static const char *distro_obstacle(const struct situation *situation, const struct record *stack,
                                   const struct record *profile)
{
    const char *shipped = list_first(situation_values(situation, stack, "ships"));
    const char *obstacle = obstacle_at(*situation, shipped, stack, profile);
    if (obstacle)
        return text_format("this distro's %s", obstacle);
    bool vouched = distro_fit(situation->distro, record_items(profile, "distro")) <= DISTRO_DERIVED;
    if (!shipped && !vouched && obstacle_at(*situation, NEWEST, stack, profile))
        return text_format("this distro's %s may be too new for this GPU", stack_name(stack));
    return NULL;
}

struct supply supply_find(const struct situation *situation, const struct record *stack,
                          const struct record *profile)
{
    /* A profile that names packages does so because the stack's usual ones will not do. */
    if (record_get(profile, "package"))
        return (struct supply){.packages = packages_of(situation, profile, "package")};
    struct list own = packages_of(situation, stack, "package");
    if (own.count) {
        const char *obstacle = distro_obstacle(situation, stack, profile);
        return obstacle ? (struct supply){.obstacle = obstacle} : (struct supply){.packages = own};
    }
    const char *foreign = list_first(packages_of(situation, stack, "vendor_package"));
    if (!foreign || obstacle_at(*situation, NEWEST, stack, profile))
        return (struct supply){0};
    return (struct supply){.packages = LIST_OF(foreign), .from_vendor = true};
}
