/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The layout of /sys/class/infiniband, and its small text files. */
#ifndef RDMASTAT_FILES_H
#define RDMASTAT_FILES_H

#include "host.h"

#define LIVE_CLASS_DIR "/sys/class/infiniband"

struct link {
	char state[16];		/* such as ACTIVE; empty if it is not known */
	bool up;
	double bits_per_second;	/* 0 if it is not known */
};

int read_line(int dir, const char *path, char *line, size_t size);
char *find_class_dir(const char *saved_tree);
int open_port_dir(const struct host *host, const char *device, __u32 port, const char *subdir);
struct link read_link(const struct host *host, const struct port *port);

#endif
