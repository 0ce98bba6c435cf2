/* A library's headers: one that is called loadable is a whole ELF file. */
#include "fuzz.h"

#include "machine/ldso/binary.h"
#include "util/files.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_one(const char *data, size_t size)
{
    int fd = memfd_create("library", 0);
    HOLDS(fd >= 0 && write_all(fd, data, size));
    struct binary binary = binary_read(&(struct tree){0}, text_format("/proc/self/fd/%d", fd), true);
    close(fd);
    /* What a program or a 32-bit library needs is read, though neither can be loaded as a driver. */
    if (binary.problem)
        HOLDS(!binary.is_driver && (binary.is_elf || !binary.needed.count));
    else
        HOLDS(size >= sizeof(Elf32_Ehdr) && text_starts(data, ELFMAG) && !binary.foreign);
}
