#include "profile/rank.h"

#include "util/mem.h"
#include "util/text.h"

#include <string.h>

struct ranked {
    const struct match *match;
    int keys[7];
};
LIST_TYPE(ranked_list, const struct ranked);

static struct ranked *rank(const struct match *match)
{
    const struct record *profile = match->profile;
    struct ranked *ranked = NEW(struct ranked);
    *ranked = (struct ranked){match,
                              {(int)match->tier, (int)profile_status(profile, match->stack),
                               (int)record_choice(profile, KEY_EVIDENCE), record_flag(profile, KEY_INFERRED),
                               (int)record_choice(profile, KEY_SHOWN), (int)match->distro_fit,
                               (int)match->needs.count}};
    return ranked;
}

int rank_compare_keys(const int *a, const int *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

static int compare_ranks(const struct ranked *a, const struct ranked *b)
{
    int order = rank_compare_keys(a->keys, b->keys, COUNT_OF(a->keys));
    if (order)
        return order;
    int newer = strverscmp(text_or(record_get(b->match->profile, KEY_VERSION_TESTED), ""),
                           text_or(record_get(a->match->profile, KEY_VERSION_TESTED), ""));
    return newer ? newer : strcmp(a->match->profile->id, b->match->profile->id);
}

static struct match_list rank_all(const struct match_host *host, const struct match_gpu *gpu)
{
    struct ranked_list ranks = {0};
    struct match_list matches = {0};
    FOR_EACH (profile, host->catalog->records[RECORD_PROFILE])
        if (profile_covers(profile, gpu->model))
            list_add(&ranks, rank(match_profile(host, gpu, profile)));
    ranked_list_sort(ranks, compare_ranks);
    FOR_EACH (ranked, ranks)
        list_add(&matches, ranked->match);
    return matches;
}

struct ranking {
    const struct match_gpu *gpu;
    struct match_list matches;
};

static bool are_alike(const struct match_gpu *a, const struct match_gpu *b)
{
    return text_equal(a->model->pci_id, b->model->pci_id) && a->resizable_bar == b->resizable_bar &&
           text_equal(text_or(a->driver, ""), text_or(b->driver, ""));
}

/* A server's GPUs are mostly of one kind, which is ranked once. */
struct match_list match_ranked(const struct match_host *host, const struct match_gpu *gpu)
{
    if (!host->rankings)
        return rank_all(host, gpu);
    FOR_EACH (known, *host->rankings)
        if (are_alike(known->gpu, gpu))
            return known->matches;
    struct ranking ranking = {gpu, rank_all(host, gpu)};
    list_add(host->rankings, COPY(ranking));
    return ranking.matches;
}

const struct match *match_best_good(struct match_list ranked)
{
    return LIST_FIND(match, ranked, profile_is_good(match->profile));
}
