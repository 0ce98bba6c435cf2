#include "doctor/firmware.h"

#include "machine/gpus/firmware.h"

void finding_add_firmware(const struct machine *machine, struct finding *finding, const struct gpu *gpu,
                          const char *label)
{
    FOR_EACH (file, firmware_of(machine, gpu)) {
        if (file->path)
            continue;
        finding_add_evidence(finding, "The firmware %s, which %s %s, is not in /lib/firmware%s", file->name,
                             label, file->optional ? "may need" : "needs",
                             file->in_container ? " in this container; the host may have it" : "");
        advise(&finding->advice, ADVICE_OTHER,
               "See whether the kernel's log reports missing firmware, and install it if so",
               "sudo dmesg | grep -i firmware");
    }
}
