/* The doctor, asked about one program or service, or about all known programs. */
#pragma once

#include "doctor/doctor.h"
#include "doctor/programs/judge.h"

/* As doctor_examine, with the program's verdict. `judged` gets the judgement that the verdict rests on. */
const struct diagnosis *program_examine(struct doctor *doctor, const struct view *view,
                                        const struct machine *machine, const struct program *program,
                                        const struct judgement **judged);
/* Judges each of `programs` on a machine that has been examined, and adds a warning to the diagnosis for each
 * installed program that misses a working GPU. */
struct program_doc_list programs_survey(struct diagnosis *diagnosis, const struct machine *machine,
                                        struct program_list programs);
/* The findings that need no experiment. */
struct finding_list program_findings_in_brief(const struct judgement *judgement);
/* The machine as each installed program finds it, from here and from the desktop's menu; for test_ahead. */
struct machine_list programs_views(const struct machine *machine, struct program_list programs);
