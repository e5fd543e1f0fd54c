/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Who used the ports. The kernel counts in sets, each of which holds the QPs
 * of one thread. A set pays into the account that its job has on its port, so
 * what a process did stays in the books when its sets are gone.
 */
#ifndef RDMASTAT_MODEL_BOOKS_H
#define RDMASTAT_MODEL_BOOKS_H

#include <sys/queue.h>

#include "model/host.h"
#include "model/job-name.h"
#include "model/ledger.h"

#define COMMAND_MAX 32

struct account {
	struct job *job;
	struct ledger *ledger;
	struct usage usage;
	bool was_lacking[NUM_MEASURES];	/* by some set */
	bool incomplete;	/* some counts are known to be missing */

	/* As of the latest refresh. */
	struct motion motion[NUM_MEASURES];	/* of its usage */
	unsigned int num_sets;
};

struct job {
	TAILQ_ENTRY(job) node;
	struct job_name name;
	char *cgroup;		/* empty for the kinds that have none */
	char *title;
	__u64 serial;		/* of its one set, if sets are kept apart */
	struct account **accounts;
	size_t num_accounts;

	/* Of the process that came last, or of one that still runs. */
	int pid;
	char command[COMMAND_MAX];
	unsigned int num_sets;	/* that point to it */
	bool running;
	__u64 ended_ns;		/* of the first refresh that found it without sets */
};

struct set {
	TAILQ_ENTRY(set) node;
	__u64 serial;
	int listed_pid, pid;
	char command[COMMAND_MAX];
	struct account *account;
	struct motion motion[NUM_MEASURES];
	bool listed;
	__u64 listed_ns;	/* of the last refresh that had it */
	unsigned int missed;	/* listings of its port that lacked it */
};

struct owner {
	int pid;		/* 0 if the set is shared, or of another PID namespace */
	char command[COMMAND_MAX];
	char cgroup[PATH_MAX];
	bool is_command;	/* see JOB_COMMAND */
};

/* What the kernel says of a set. */
struct set_reading {
	struct ledger *ledger;
	__u64 serial, created_ns;
	struct owner owner;
	struct sample samples[NUM_MEASURES];	/* without a time if the set lacks the measure */
	bool failed;		/* some are old or missing */
	bool unsampled;		/* some are still to come */
	bool released;
};

TAILQ_HEAD(job_queue, job);
TAILQ_HEAD(set_queue, set);

struct books {
	/* Optional. Fills in what the kernel has not said about the owner of a new set. */
	void (*identify)(struct owner *owner, void *context);
	void *context;
	__u64 start_ns;		/* what an older set had counted by then is left out */
	size_t max_jobs;
	bool forgets;		/* at the limit, a job that has ended makes way */
	bool keeps_sets_apart;

	struct job_queue jobs;
	size_t num_jobs;	/* with a cgroup */
	struct set_queue sets;
	void *job_tree, *set_tree, *ledger_tree;	/* for tsearch() */
	struct ledger **ledgers;
	size_t num_ledgers;

	__u64 refreshed_ns, refresh_took_ns;
	bool hears_releases;
	__u64 lost_releases;
};

#define for_each_queued(type, head, item...) \
	for (typeof(type) *item = TAILQ_FIRST(head); item; item = TAILQ_NEXT(item, node))
#define for_each_job(item, books) for_each_queued(struct job, &(books)->jobs, item)
#define for_each_set(item, books) for_each_queued(struct set, &(books)->sets, item)
#define for_each_account(item, job) for_each_in(struct account, (job)->accounts, item)
#define for_each_ledger(item, books) for_each_in(struct ledger, (books)->ledgers, item)

/* For readers. A refresh is the ports, then each set, and then its end. */
void books_open(struct books *books);
void books_take_ports(struct books *books, const struct host *host);
struct ledger *books_ledger(struct books *books, const char *device, __u32 number);
void books_take_set(struct books *books, struct set_reading *reading);
void books_end_refresh(struct books *books, __u64 began_ns, __u64 took_ns);

/* For commands. */
void books_forget_ended(struct books *books, __u64 age_ns);
void books_close(struct books *books);

/* job.c */
struct job **books_busiest_first(const struct books *books);
struct usage job_usage(const struct job *job);
bool job_is_complete(const struct job *job);
bool account_is_complete(const struct account *account);

#endif
