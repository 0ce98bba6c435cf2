/* Findings about ICDs that load. */
#include "doctor/rules.h"
#include "doctor/turn_off.h"
#include "machine/packages.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>
#include <unistd.h>

static struct list unexplained_icds(const struct exam *exam)
{
    struct list icds = {0};
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds))
        if (!list_has(exam->explained, icd))
            list_add(&icds, icd);
    return icds;
}

/* PoCL lists no device when it cannot write its cache. */
void rule_cache_needed(struct exam *exam)
{
    FOR_EACH (const struct icd, icd, exam->survey ? unexplained_icds(exam) : (struct list){0}) {
        struct fault fault = {LIST_OF(icd), exam_result(exam, icd)};
        struct finding finding = {.subject = icd->file};
        if (!record_get(icd->stack, "cache_variable") || fault.result->state.outcome != OUTCOME_NO_DEVICES ||
            !explain_by_user(exam, fault, &finding))
            continue;
        list_add(&exam->findings, mem_copy(&finding, sizeof(finding)));
        list_add(&exam->explained, icd);
    }
}

void rule_fragile_files(struct exam *exam)
{
    FOR_EACH (const struct icd, icd, unexplained_icds(exam)) {
        if (icd->flaw && !icd->rejected)
            exam_offer(exam,
                       exam_report(exam, ICD_MALFORMED, SEVERITY_WARNING, icd->file,
                                   "%s %s. This loader accepts that, but the Khronos loader rejects it.",
                                   icd->file, icd->flaw),
                       LIST_OF(step_new(STEP_WRITE, icd->file, icd->library)));
        if (!(icd->state.mode & S_IROTH))
            exam_offer(exam,
                       exam_report(exam, ICD_UNREADABLE, SEVERITY_WARNING, icd->file,
                                   "%s has mode %03o, so other users do not get its driver.", icd->file,
                                   icd->state.mode & ACCESSPERMS),
                       LIST_OF(step_new(STEP_READABLE, icd->file, NULL)));
    }
}

void rule_came_back(struct exam *exam)
{
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds)) {
        if (!icd->off_paths.count)
            continue;
        struct finding *finding =
            exam_report(exam, ICD_CAME_BACK, SEVERITY_WARNING, icd->file,
                        "%s was turned off, and is on again. A package upgrade does that.", icd->file);
        finding_add_evidence(finding, "Both %s and %s exist", icd->path,
                             (const char *)list_first(icd->off_paths));
        turn_off_offer(exam, finding, GROUND_UNWANTED, LIST_OF(icd), (struct fault){0});
        packages_advise_hold(&finding->advice, &exam->machine->tree, icd->path);
    }
}

/* The stack's own name for its file, else the one that looks newest. */
static const struct icd *one_to_keep(struct list same)
{
    const struct icd *kept = list_first(same);
    FOR_EACH (const struct icd, icd, same) {
        if (text_equal(icd->file, list_first(record_items(icd->stack, "icd_files"))))
            return icd;
        kept = strverscmp(icd->file, kept->file) > 0 ? icd : kept;
    }
    return kept;
}

static void report_duplicates(struct exam *exam, struct list same)
{
    const struct icd *kept = one_to_keep(same);
    bool listed_twice = exam->machine->loader.kind != LOADER_KHRONOS;
    turn_off_offer(exam,
                   exam_report(exam, ICD_DUPLICATE, listed_twice ? SEVERITY_ERROR : SEVERITY_WARNING,
                               kept->real, "%s lead to one library, so %s see each of its devices %zu times.",
                               text_join_some(icd_files(same), 8),
                               listed_twice ? "programs" : "programs that use ocl-icd", same.count),
                   GROUND_DEAD_FILE, list_without(same, kept), (struct fault){0});
}

void rule_duplicates(struct exam *exam)
{
    for (struct list left = unexplained_icds(exam); left.count;) {
        const struct icd *first = list_first(left);
        struct list same = {0}, rest = {0};
        FOR_EACH (const struct icd, icd, left)
            list_add(icd == first || text_equal(icd->real, first->real) ? &same : &rest, icd);
        if (same.count > 1)
            report_duplicates(exam, same);
        left = rest;
    }
}

void rule_empty_platforms(struct exam *exam)
{
    FOR_EACH (const struct icd, icd, unexplained_icds(exam)) {
        const struct probe_result *result = exam_result(exam, icd);
        if (result->state.outcome != OUTCOME_NO_DEVICES || !result->platforms.count)
            continue;
        struct finding *finding = exam_report(exam, EMPTY_PLATFORM, SEVERITY_NOTE, icd->file,
                                              "%s gives a platform with no devices. A program that looks "
                                              "only at the first platform may stop there.",
                                              icd->file);
        turn_off_offer(exam, finding, GROUND_UNWANTED, LIST_OF(icd), (struct fault){0});
    }
}
