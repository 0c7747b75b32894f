// Stands in for libdrm's header, which <linux/kfd_ioctl.h> includes only for the kernel's types.
#pragma once
#include <linux/types.h>
