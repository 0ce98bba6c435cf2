#include "doctor/programs/change_cost.h"

#include "doctor/programs/programs.h"
#include "doctor/programs/verdict.h"

static bool gets_device_unasked(const struct judgement *judgement)
{
    return judgement->usable.count && !judgement->choice;
}

struct text_list programs_losing(struct prober *prober, struct program_list programs,
                                 const struct machine *before, const struct machine *after)
{
    struct text_list sentences = {0};
    FOR_EACH (program, programs) {
        if (!program->path || program->sandbox)
            continue;
        const struct judgement *then = judge(prober, after, program);
        if (gets_device_unasked(then) || then->untested || then->incapable || then->other_api ||
            (before && !gets_device_unasked(judge(prober, before, program))))
            continue;
        list_add(&sentences,
                 text_format("%s %s %s %s this change. %s", program->name, before ? "loses" : "does not get",
                             what_is_wanted(after), before ? "by" : "after",
                             program_describe(then, program_findings_in_brief(then))->reason));
    }
    return sentences;
}
