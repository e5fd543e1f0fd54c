/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The command line, and the commands that it selects. */
#ifndef RDMASTAT_COMMANDS_H
#define RDMASTAT_COMMANDS_H

#include "host.h"

struct options {
	const struct command *command;
	struct selection selection;
	char **operands;	/* of exec and explain; ends with NULL */
	const char *sysfs, *output, *format, *listen;
	bool all, json, help;
	__u64 interval_ns, duration_ns, count;
};

enum operands { TAKES_PORTS, TAKES_PROGRAM, TAKES_NAMES };

struct command {
	const char *name;
	/* Returns the exit status. @host is described, unless the command takes names. */
	int (*run)(struct host *host, const struct options *options);
	const char *option_letters;
	const char *help;
	enum operands operands;
	__u64 default_interval_ns, shortest_interval_ns;
	int error_status;	/* for every error, if 1 and 2 have other meanings */
	bool wants_rates, only_traffic, needs_traffic;
};

extern const struct command show_command, top_command, exec_command, check_command,
			    record_command, prometheus_command, explain_command;

void options_parse(struct options *options, int argc, char **argv);
void options_put_help(FILE *out, const struct command *command);

/* json.c */
void json_put_ports(FILE *out, const struct host *host, bool with_motion);

/* metrics.c */
char *metrics_scrape(struct host *host);

/* http.c */
void http_serve(struct host *host, const char *address);

/* table.c */
struct libscols_table *table_new(FILE *out, const char *const *headings);
void table_add(struct libscols_table *table, bool alarming, const char *const *cells);
void table_add_note(struct libscols_table *table, const char *label, const char *name,
		    const char *note);
void table_add_problems(struct libscols_table *table, const struct port *port);
void table_finish(struct libscols_table *table);
const char *table_unit(const struct counter *counter);

#define CELLS(...) ((const char *const []){ __VA_ARGS__, NULL })

#endif
