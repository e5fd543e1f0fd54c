// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads counter files in the ways that a shell is too slow for. */
#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "util.h"

#define NOBODY 65534

/* Prints "NAME VALUE" or "NAME ERRNO" for each file. */
static int show(int argc, char **argv)
{
	for (int i = 0; i < argc; i++) {
		__u64 value;

		if (read_counter_file(argv[i], &value))
			printf("%s %s\n", basename(argv[i]), strerrorname_np(errno));
		else
			printf("%s %llu\n", basename(argv[i]), value);
	}
	return 0;
}

static void pass(int argc, char **argv)
{
	__u64 value;

	for (int i = 0; i < argc; i++)
		read_counter_file(argv[i], &value);
}

/*
 * WANTED FILE...: prints the commands that a pass costs when nothing is cached.
 * A pass that a busy host interrupts outlasts its snapshots, so this takes the
 * least, and goes on while that is more than WANTED. It always takes three,
 * since only a later pass can show a snapshot that never expires.
 */
static int cost(int argc, char **argv)
{
	unsigned long wanted = strtoul(argv[0], NULL, 10), least = ULONG_MAX;
	double began = seconds();

	for (int round = 0; round < 3 || (least > wanted && seconds() - began < 30); round++) {
		unsigned long commands;

		usleep(20000);
		take_commands();
		pass(argc - 1, argv + 1);
		commands = take_commands();
		if (commands < least)
			least = commands;
	}
	printf("%lu\n", least);
	return 0;
}

/* COUNT FILE...: that many passes, 20 ms apart. */
static int scrape(int argc, char **argv)
{
	for (int round = atoi(argv[0]); round > 0; round--) {
		pass(argc - 1, argv + 1);
		usleep(20000);
	}
	return 0;
}

/* FILE MODEL NAME: sets the counter 200 times, and prints how many reads missed that. */
static int stale(int argc, char **argv)
{
	int fd = must_open(argv[0], O_RDONLY), model = must_open(argv[1], O_WRONLY), missed = 0;

	for (__u64 wanted = 1; wanted <= 200; wanted++) {
		__u64 value;

		dprintf(model, "%s %llu", argv[2], wanted);
		if (read_counter(fd, &value))
			err(1, "%s", argv[0]);
		missed += value != wanted;
	}
	printf("%d\n", missed);
	return 0;
}

/*
 * FILE SECONDS: 8 unprivileged readers spin on a counter that grows all the
 * time. Prints their reads, and how many of those saw no growth.
 */
static int spin(int argc, char **argv)
{
	unsigned long *tally = mmap(NULL, 2 * sizeof(*tally), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	double end = seconds() + atof(argv[1]);
	int status, failed = 0;

	for (int reader = 0; reader < 8; reader++) {
		__u64 last = 0, value;
		int fd;

		if (fork())
			continue;
		if (setuid(NOBODY))
			err(1, "setuid");
		for (fd = must_open(argv[0], O_RDONLY); seconds() < end; last = value) {
			if (read_counter(fd, &value))
				err(1, "%s", argv[0]);
			__atomic_fetch_add(&tally[0], 1, __ATOMIC_RELAXED);
			__atomic_fetch_add(&tally[1], value <= last, __ATOMIC_RELAXED);
		}
		exit(0);
	}
	while (wait(&status) > 0)
		failed |= !!status;
	printf("%lu %lu\n", tally[0], tally[1]);
	return failed;
}

/* FILE: reads until SIGTERM, then prints the reads, the dips and the highest value. */
static int watch(int argc, char **argv)
{
	unsigned long reads = 0, dips = 0;
	int fd = must_open(argv[0], O_RDONLY);
	__u64 highest = 0, value;

	signal(SIGTERM, stop);
	for (; !stopped; usleep(1000)) {
		if (read_counter(fd, &value))
			continue;
		reads++;
		dips += value < highest;
		if (value > highest)
			highest = value;
	}
	printf("%lu %lu %llu\n", reads, dips, highest);
	return 0;
}

/* PATTERN: reads whatever matches until SIGTERM, then prints the values that it got. */
static int roam(int argc, char **argv)
{
	unsigned long values = 0;
	__u64 value;
	glob_t files;

	signal(SIGTERM, stop);
	for (; !stopped; usleep(100000)) {
		glob(argv[0], GLOB_BRACE, NULL, &files);
		for (size_t i = 0; i < files.gl_pathc && !stopped; i++)
			values += !read_counter_file(files.gl_pathv[i], &value);
		globfree(&files);
	}
	printf("%lu\n", values);
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(int argc, char **argv);
		int min_args;
	} modes[] = {
		{ "show", show, 1 }, { "cost", cost, 2 }, { "scrape", scrape, 2 },
		{ "stale", stale, 3 }, { "spin", spin, 2 }, { "watch", watch, 1 },
		{ "roam", roam, 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (argc >= 2 + modes[i].min_args && !strcmp(argv[1], modes[i].name))
			return modes[i].run(argc - 2, argv + 2);
	errx(2, "usage: counter_reader show|cost|scrape|stale|spin|watch|roam ARGUMENT...");
}
