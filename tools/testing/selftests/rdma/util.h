/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Shared by the helper programs. */
#ifndef SELFTESTS_RDMA_UTIL_H
#define SELFTESTS_RDMA_UTIL_H

#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/types.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

static inline void *need(void *result, const char *what)
{
	if (!result)
		err(1, "%s", what);
	return result;
}

static atomic_bool stopped;

static inline void stop(int signal)
{
	stopped = true;
}

static inline int must_open(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static inline double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

/* Reads a counter through an open descriptor. Returns 0, or -1 with errno set. */
static inline int read_counter(int fd, __u64 *value)
{
	char text[32];
	ssize_t size = pread(fd, text, sizeof(text) - 1, 0);

	if (size < 0)
		return -1;
	text[size] = '\0';
	*value = strtoull(text, NULL, 10);
	return 0;
}

/* Opens, reads and closes, as exporters do. */
static inline int read_counter_file(const char *path, __u64 *value)
{
	int fd = open(path, O_RDONLY), ret;

	if (fd < 0)
		return -1;
	ret = read_counter(fd, value);
	close(fd);
	return ret;
}

/* Returns the commands that all modelled cards have served since the last call. */
static inline unsigned long take_commands(void)
{
	unsigned long total = 0;
	glob_t cards;

	glob("/sys/kernel/debug/rdmasim/*/commands", 0, NULL, &cards);
	for (size_t i = 0; i < cards.gl_pathc; i++) {
		int fd = must_open(cards.gl_pathv[i], O_RDWR);
		char text[4096] = "";

		if (read(fd, text, sizeof(text) - 1) < 0 || write(fd, "0", 1) < 0)
			err(1, "%s", cards.gl_pathv[i]);
		total += strtoul(strrchr(text, ' '), NULL, 10);
		close(fd);
	}
	globfree(&cards);
	return total;
}

#endif /* SELFTESTS_RDMA_UTIL_H */
