// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Folds the readings of sets into the accounts of jobs. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/books.h"

/* The news of a release can come after the listing that lacks the set. nldev can skip a set. */
#define MISSED_WHEN_GONE 3
/* The process that sends the news may wait for a CPU, however short the refreshes are. */
#define LATEST_RELEASE_NS (10 * NSEC_PER_SEC)

static int compare_jobs(const void *a, const void *b)
{
	const struct job *first = a, *second = b;

	return compare_numbers(first->name.kind, second->name.kind) ?:
	       compare_numbers(first->serial, second->serial) ?:
	       strcmp(first->cgroup, second->cgroup);
}

static int compare_sets(const void *a, const void *b)
{
	return compare_numbers(((const struct set *)a)->serial, ((const struct set *)b)->serial);
}

static int compare_ledgers(const void *a, const void *b)
{
	const struct ledger *first = a, *second = b;

	return compare_numbers(first->number, second->number) ?:
	       strcmp(first->device, second->device);
}

void books_open(struct books *books)
{
	TAILQ_INIT(&books->jobs);
	TAILQ_INIT(&books->sets);
}

struct ledger *books_ledger(struct books *books, const char *device, __u32 number)
{
	struct ledger *ledger = tree_find(&(struct ledger){ (char *)device, .number = number },
					  &books->ledger_tree, compare_ledgers);

	if (ledger)
		return ledger;
	ledger = ledger_new(device, number);
	must(tsearch(ledger, &books->ledger_tree, compare_ledgers));
	books->ledgers = array_grow(books->ledgers, books->num_ledgers, sizeof(*books->ledgers));
	books->ledgers[books->num_ledgers++] = ledger;
	return ledger;
}

/* Another ledger may still have the new name, so the tree is made anew. */
static void rename_ledger(struct books *books, struct ledger *renamed, const char *device)
{
	tree_forget(&books->ledger_tree);
	ledger_set_name(renamed, device);
	must(tsearch(renamed, &books->ledger_tree, compare_ledgers));
	for_each_ledger(ledger, books)
		must(tsearch(ledger, &books->ledger_tree, compare_ledgers));
}

/* A port that is renamed keeps its ledger. */
static struct ledger *ledger_of(struct books *books, const struct port *port)
{
	for (size_t i = 0; port->former_label && i < books->num_ledgers; i++) {
		struct ledger *ledger = books->ledgers[i];

		if (ledger->device_id != port->device_id || ledger->number != port->number)
			continue;
		if (strcmp(ledger->device, port->device))
			rename_ledger(books, ledger, port->device);
		return ledger;
	}
	return books_ledger(books, port->device, port->number);
}

void books_take_ports(struct books *books, const struct host *host)
{
	for_each_ledger(ledger, books)
		ledger->gone = true;
	for_each_port(port, host)
		if (port->number)
			ledger_take_port(ledger_of(books, port), port);
}

static void drop_job(struct books *books, struct job *job)
{
	TAILQ_REMOVE(&books->jobs, job, node);
	tdelete(job, &books->job_tree, compare_jobs);
	books->num_jobs -= !!*job->cgroup;
	for_each_account(account, job)
		free(account);
	free(job->accounts);
	free(job->cgroup);
	free(job->title);
	free(job);
}

/* Only a job whose last counts a refresh has shown is forgotten. */
static bool make_room(struct books *books)
{
	struct job *oldest = NULL;

	if (books->num_jobs < books->max_jobs)
		return true;
	if (!books->forgets)
		return false;
	for_each_job(job, books)
		if (job->ended_ns && *job->cgroup && (!oldest || job->ended_ns < oldest->ended_ns))
			oldest = job;
	if (oldest)
		drop_job(books, oldest);
	return oldest;
}

static struct job *get_job(struct books *books, const struct job *key)
{
	struct job *job = tree_find(key, &books->job_tree, compare_jobs);

	if (job)
		return job;
	if (*key->cgroup && !make_room(books))
		return NULL;
	job = must(malloc(sizeof(*job)));
	*job = *key;
	job->cgroup = must(strdup(key->cgroup));
	job->title = job_title(&job->name, job->cgroup);
	must(tsearch(job, &books->job_tree, compare_jobs));
	TAILQ_INSERT_TAIL(&books->jobs, job, node);
	books->num_jobs += !!*job->cgroup;
	return job;
}

static struct job *job_of(struct books *books, struct set_reading *reading)
{
	static const struct job overflow = { .name = { JOB_OVERFLOW }, .cgroup = "" };
	struct owner *owner = &reading->owner;
	struct job key = { .cgroup = owner->cgroup };

	if (owner->is_command || !*owner->cgroup)
		key.name.kind = owner->is_command ? JOB_COMMAND : JOB_UNKNOWN;
	else
		key.name = job_name_of(owner->cgroup);
	key.cgroup[key.name.length] = '\0';
	if (books->keeps_sets_apart && *key.cgroup)
		key.serial = reading->serial;
	return get_job(books, &key) ?: get_job(books, &overflow);
}

static void advance_account(const struct books *books, struct account *account)
{
	for (int i = 0; i < NUM_MEASURES; i++)
		motion_advance(&account->motion[i],
			       &(struct sample){ account->usage.amount[i], books->refreshed_ns,
						 books->refresh_took_ns }, false);
}

static struct account *get_account(const struct books *books, struct job *job,
				   struct ledger *ledger)
{
	struct account *made;

	for_each_account(account, job)
		if (account->ledger == ledger)
			return account;
	made = must(calloc(1, sizeof(*made)));
	made->job = job;
	made->ledger = ledger;
	/* At the refresh before, it had nothing. */
	if (books->refreshed_ns)
		advance_account(books, made);
	job->accounts = array_grow(job->accounts, job->num_accounts, sizeof(*job->accounts));
	job->accounts[job->num_accounts++] = made;
	return made;
}

static void name_process(struct job *job, const struct set *set)
{
	job->pid = set->pid;
	COPY_TEXT(job->command, set->command);
}

static struct set *add_set(struct books *books, struct set_reading *reading)
{
	struct set *set = must(calloc(1, sizeof(*set)));
	struct job *job;

	set->serial = reading->serial;
	set->listed_pid = reading->owner.pid;
	if (books->identify)
		books->identify(&reading->owner, books->context);
	set->pid = reading->owner.pid;
	COPY_TEXT(set->command, reading->owner.command);

	job = job_of(books, reading);
	job->num_sets++;
	job->ended_ns = 0;
	name_process(job, set);
	set->account = get_account(books, job, reading->ledger);
	for (int i = 0; i < NUM_MEASURES && reading->created_ns >= books->start_ns; i++)
		motion_advance(&set->motion[i], &(struct sample){}, false);
	must(tsearch(set, &books->set_tree, compare_sets));
	TAILQ_INSERT_TAIL(&books->sets, set, node);
	return set;
}

static void drop_set(struct books *books, struct set *set, bool is_complete)
{
	set->account->incomplete |= !is_complete;
	set->account->job->num_sets--;
	TAILQ_REMOVE(&books->sets, set, node);
	tdelete(set, &books->set_tree, compare_sets);
	free(set);
}

static void book(struct set *set, int measure, const struct sample *sample)
{
	struct motion *motion = &set->motion[measure];
	__u64 before = motion_at_least(motion);
	struct account *account = set->account;

	motion_advance(motion, sample, false);
	usage_count(&account->usage, measure, motion_at_least(motion) - before);
	usage_count(&account->ledger->jobs, measure, motion_at_least(motion) - before);
	account->incomplete |= !!motion->resets;
}

/* It may change the owner in @reading. */
void books_take_set(struct books *books, struct set_reading *reading)
{
	struct set *set = tree_find(&(struct set){ .serial = reading->serial }, &books->set_tree,
				    compare_sets);

	/* nldev has no serial numbers, and its IDs are used again. */
	if (set && reading->owner.pid && reading->owner.pid != set->listed_pid) {
		drop_set(books, set, false);
		set = NULL;
	}
	set = set ?: add_set(books, reading);
	set->listed = true;
	for (int i = 0; i < NUM_MEASURES; i++) {
		if (reading->samples[i].time_ns) {
			book(set, i, &reading->samples[i]);
		} else if (reading->released || !(reading->failed || reading->unsampled)) {
			set->account->was_lacking[i] = true;
			reading->ledger->was_lacking[i] = true;
		}
	}
	if (reading->released)
		drop_set(books, set, !reading->failed);
	else
		reading->ledger->failing |= reading->failed;
}

/* A port that did not answer says nothing of its sets. */
static void review_set(struct books *books, struct set *set, __u64 began_ns)
{
	bool expects_release = books->hears_releases && !books->lost_releases;
	struct account *account = set->account;

	if (set->listed)
		set->missed = 0;
	else if (account->ledger->gone || account->ledger->listed_ns >= began_ns)
		set->missed++;
	set->listed = false;
	if (!set->missed) {
		set->listed_ns = began_ns;
		account->num_sets++;
		account->job->running = true;
		name_process(account->job, set);
	} else if (set->missed >= MISSED_WHEN_GONE &&
		   (!expects_release || began_ns - set->listed_ns > LATEST_RELEASE_NS)) {
		drop_set(books, set, false);
	} else {
		account->incomplete |= !expects_release;
	}
}

void books_end_refresh(struct books *books, __u64 began_ns, __u64 took_ns)
{
	books->refresh_took_ns = took_ns;
	books->refreshed_ns = began_ns;
	for_each_job(job, books) {
		job->running = false;
		if (!job->num_sets && !job->ended_ns)
			job->ended_ns = began_ns;
		for_each_account(account, job) {
			advance_account(books, account);
			account->num_sets = 0;
		}
	}
	for (struct set *set = TAILQ_FIRST(&books->sets), *next; set; set = next) {
		next = TAILQ_NEXT(set, node);
		review_set(books, set, began_ns);
	}
}

void books_forget_ended(struct books *books, __u64 age_ns)
{
	for (struct job *job = TAILQ_FIRST(&books->jobs), *next; job; job = next) {
		next = TAILQ_NEXT(job, node);
		if (job->ended_ns && books->refreshed_ns - job->ended_ns > age_ns)
			drop_job(books, job);
	}
}

void books_close(struct books *books)
{
	while (!TAILQ_EMPTY(&books->sets))
		drop_set(books, TAILQ_FIRST(&books->sets), true);
	while (!TAILQ_EMPTY(&books->jobs))
		drop_job(books, TAILQ_FIRST(&books->jobs));
	for_each_ledger(ledger, books)
		ledger_free(ledger);
	tree_forget(&books->ledger_tree);
	free(books->ledgers);
}
