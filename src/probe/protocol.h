/* What oclctl and the probe process agree on. The messages that come back are in document/message.h. */
#pragma once

#define PROBE_NAME "oclctl-probe"
#define PROBE_ON_STDIN "/proc/self/fd/0"
enum { PROBE_MESSAGE_FD = 3, PROBE_DEVICES_MAX = 512 };

/* What the probe process does with each device. probe/child.c has the table of jobs. */
enum probe_job { JOB_TEST_KERNEL, JOB_LIST, JOB_BENCH, PROBE_JOBS };

/* The kernels that a thorough test adds. Images and doubles are checked only on a device that claims them. */
enum check {
    CHECK_COSINE = 1,
    CHECK_LOCAL_MEMORY = 2,
    CHECK_ATOMICS = 4,
    CHECK_IMAGES = 8,
    CHECK_DOUBLES = 16,
    CHECKS_ALL = 31,
    CHECKS_JOINED = 32, /* builds the checks as one program: quicker, but a failure names no check */
};
