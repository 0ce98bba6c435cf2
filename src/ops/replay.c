/* --from FILE. The file is a stranger's: it is shown, and nothing that it names is opened. */
#include "ops/ops.h"
#include "ops/report.h"
#include "util/files.h"
#include "util/mem.h"

#include <errno.h>
#include <string.h>

enum { REPORT_MEBIBYTES_MAX = 4, BRACES_TRIED = 8 };

/* Whether a whole report starts at one of the first opening braces. */
static bool holds_a_report(const char *data)
{
    const char *brace = data;
    for (int tries = 0; tries < BRACES_TRIED && (brace = strchr(brace, '{')); tries++)
        if (doc_is(json_loads(brace++, JSON_DISABLE_EOF_CHECK, NULL), "kind", REPORT_KIND))
            return true;
    return false;
}

static json_t *parse_file(const char *file, struct error *error)
{
    size_t size;
    json_error_t flaw;
    const char *data = file_read(file, REPORT_MEBIBYTES_MAX << 20, &size);
    if (!data) {
        fail(error, ERROR_USAGE, "cannot read the report %s: %s", file,
             errno == EFBIG    ? text_format("it is larger than %d MiB", REPORT_MEBIBYTES_MAX)
             : errno == EINVAL ? "it is not a regular file"
                               : strerror(errno));
        return NULL;
    }
    /* An editor on the way from a forum may have added one. */
    size_t mark = text_starts(data, TEXT_BOM) ? strlen(TEXT_BOM) : 0;
    json_t *report = json_loadb(data + mark, size - mark, 0, &flaw);
    if (!report && holds_a_report(data))
        fail(error, ERROR_USAGE,
             "%s has a code fence or other text around the report. Keep only the part from its first { to "
             "its last }",
             file);
    else if (!report && strstr(data, "**oclctl "))
        fail(error, ERROR_USAGE,
             "%s is the pasted short form of a report. --from needs what 'oclctl report' prints without "
             "--markdown",
             file);
    else if (!report)
        fail(error, ERROR_USAGE, "%s is not the JSON that 'oclctl report' prints: line %d: %s", file,
             flaw.line, flaw.text);
    return report;
}

static bool check_report(const json_t *report, const char *file, struct error *error)
{
    static const struct {
        const char *part, *array;
    } needed[] = {{"status", "gpus"},      {"status", "icds"},     {"status", "library_paths"},
                  {"status", "variables"}, {"doctor", "findings"}, {"profile_match", "gpus"}};
    long long format = doc_number(report, "format");
    if (!doc_is(report, "kind", REPORT_KIND) || format < 1)
        return fail(error, ERROR_USAGE, "%s is not a report; 'oclctl report' makes one", file);
    if (format > REPORT_FORMAT)
        return fail(error, ERROR_USAGE,
                    "%s has report format %lld, and this oclctl reads up to %d: get a newer one", file,
                    format, REPORT_FORMAT);
    FOR_EACH_ROW (row, needed) {
        const json_t *array = doc_get(doc_get(report, row->part), row->array);
        if (!json_is_array(array))
            return fail(error, ERROR_USAGE, "the report %s is damaged: it lacks %s.%s", file, row->part,
                        row->array);
    }
    return true;
}

static json_t *stored_status(struct session *session, const json_t *report)
{
    (void)session;
    return doc_get(report, "status");
}

static json_t *stored_paths(struct session *session, const json_t *report)
{
    return json_pack("{s:O}", "library_paths", doc_get(stored_status(session, report), "library_paths"));
}

static json_t *stored_variables(struct session *session, const json_t *report)
{
    return json_pack("{s:O}", "variables", doc_get(stored_status(session, report), "variables"));
}

static json_t *stored_doctor(struct session *session, const json_t *report)
{
    json_t *doctor = doc_get(report, "doctor");
    session->check_failed = doc_find(doctor, "findings", "severity", "error") != NULL;
    return doctor;
}

static json_t *stored_test(struct session *session, const json_t *report)
{
    json_t *test = doc_get(doc_get(report, "doctor"), "test");
    if (!json_is_object(test)) {
        fail(&session->error, ERROR_USAGE, "the report holds no test: no driver was loaded when it was made");
        return NULL;
    }
    session->check_failed = !doc_flag(test, "passed");
    doc_set(test, "names", NULL);
    return test;
}

static json_t *stored_matches(struct session *session, const json_t *report)
{
    (void)session;
    return doc_get(report, "profile_match");
}

static const struct answer {
    operation *operate;
    json_t *(*stored)(struct session *, const json_t *); /* NULL: the operation looks at no machine */
} answers[] = {
    {op_status, stored_status}, {op_path_list, stored_paths}, {op_env_list, stored_variables},
    {op_doctor, stored_doctor}, {op_test, stored_test},       {op_profile_match, stored_matches},
    {op_profile_list, NULL},    {op_profile_show, NULL},
};

static bool check_request(const struct options *options, const struct answer *answer,
                          struct text_list arguments, struct error *error)
{
    const struct {
        const char *name, *value;
    } clashing[] = {{"root", options->root},
                    {"user", options->user},
                    {"gpu", options->gpu},
                    {"distro", options->distro},
                    {"kernel", options->kernel}};
    FOR_EACH_ROW (option, clashing)
        if (option->value)
            return fail(error, ERROR_USAGE, "--from does not go with --%s", option->name);
    if (!answer)
        return fail(error, ERROR_USAGE,
                    "a report can only be read. --from goes with status, test, doctor, path list, env list, "
                    "and profile match, list and show");
    return !answer->stored || !arguments.count ||
           fail(error, ERROR_USAGE,
                "with --from, 'test' shows the stored result of every ICD, and takes no names");
}

/* The keys that tell of this run are not the file's to set. */
static void label(json_t *document, const json_t *report, const char *file)
{
    struct text_list warnings = doc_texts(document, "warnings");
    list_extend(&warnings, doc_texts(report, "warnings"));
    doc_set(document, "warnings", doc_strings(warnings));
    FOR_EACH (key, TEXTS("schema", "error", "changed"))
        json_object_del(document, key);
    json_t *origin = doc_new_object(document, "report");
    doc_set_text(origin, "file", file);
    doc_set_text(origin, "time", doc_text(report, "time"));
    doc_set_text(origin, "version", doc_text(report, "version"));
    doc_set_flag(origin, "sample", doc_flag(report, "sample"));
}

json_t *report_replay(struct session *session, operation *operate, struct text_list arguments)
{
    const char *file = session->options.from;
    const struct answer *answer = NULL;
    FOR_EACH_ROW (row, answers)
        answer = row->operate == operate ? row : answer;
    if (!check_request(&session->options, answer, arguments, &session->error) || !answer)
        return NULL;
    const json_t *report = parse_file(file, &session->error);
    if (!report || !check_report(report, file, &session->error))
        return NULL;
    json_t *document = answer->stored ? answer->stored(session, report) : operate(session, arguments);
    if (document)
        label(document, report, file);
    return document;
}
