#include "fake_compiler.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Built in, since a driver may run where the tests' folder cannot be seen. */
__asm__(".pushsection .rodata\nopencl_c: .incbin \"tests/support/opencl_c.h\"\n.byte 0\n.popsection");
extern const char opencl_c[] __attribute__((visibility("hidden")));

/* What OpenCL C says about vectors in a way that no macro can turn into C. */
static const struct spelling {
    const char *opencl, *c;
} spellings[] = {{"(int2)(", "int2_of("},
                 {"(uint4)(", "uint4_of("},
                 {"total = 0;", "total = {0};"},
                 {".x", "[0]"},
                 {".y", "[1]"},
                 {".z", "[2]"},
                 {".w", "[3]"}};

static const struct spelling *spelling_at(const char *source)
{
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strncmp(source, spellings[i].opencl, strlen(spellings[i].opencl)) == 0)
            return &spellings[i];
    return NULL;
}

static void write_as_c(FILE *file, const char *source)
{
    fputs(opencl_c, file);
    while (*source) {
        const struct spelling *spelling = spelling_at(source);
        if (spelling)
            fputs(spelling->c, file);
        else
            fputc(*source, file);
        source += spelling ? strlen(spelling->opencl) : 1;
    }
}

/* In an empty environment, since a test may trace or misdirect the libraries of the driver's process. */
static bool run_cc(char *source_path, char *library_path)
{
    char *arguments[] = {"/usr/bin/cc", "-O1",       "-w", "-fwrapv",    "-shared", "-fPIC",
                         "-xc",         source_path, "-o", library_path, "-lm",     NULL};
    pid_t child;
    int status;
    return posix_spawn(&child, arguments[0], NULL, NULL, arguments, (char *[]){"PATH=/usr/bin", NULL}) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static bool build(const char *source, char *library_path)
{
    char source_path[] = "/tmp/fake-driver.XXXXXX";
    int fd = mkstemp(source_path);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        return false;
    write_as_c(file, source);
    bool is_built = fclose(file) == 0 && run_cc(source_path, library_path);
    unlink(source_path);
    return is_built;
}

/* FNV-1a */
static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

/* lib/machine.sh gives root and tester a cache that all tests share. Other accounts compile each time. */
void *compile_source(const char *source)
{
    static unsigned builds; /* dlopen would answer a path that it has seen with the earlier library */
    char cache[64], cached[PATH_MAX], fresh[PATH_MAX];
    snprintf(cache, sizeof cache, "/run/tests/kernels-%u", geteuid());
    snprintf(cached, sizeof cached, "%s/%016" PRIx64 ".so", cache, hash_text(hash_text(0, opencl_c), source));
    void *library = dlopen(cached, RTLD_NOW);
    if (library)
        return library;
    bool can_keep = access(cache, W_OK) == 0;
    snprintf(fresh, sizeof fresh, "%s/fake-driver-%u.XXXXXX", can_keep ? cache : "/tmp", builds++);
    int fd = mkstemp(fresh);
    if (fd < 0)
        return NULL;
    close(fd);
    library = build(source, fresh) ? dlopen(fresh, RTLD_NOW) : NULL;
    if (!library || !can_keep || rename(fresh, cached) < 0)
        unlink(fresh);
    return library;
}
