// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The naming of cgroups, and the folding of sets into jobs. */
#include <linux/genetlink.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "read/sets-decode.h"
#include "tests/expect.h"
#include "write/jobs.h"

#define UID	"0a1b2c3d-0000-4000-8000-0123456789ab"
#define UID_	"0a1b2c3d_0000_4000_8000_0123456789ab"
#define ID	"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define SLURM	"/system.slice/slurmstepd.scope"
#define START	(100 * SECOND)

static struct books books;
static struct ledger *ledger;
static __u64 now;

static void reset(void)
{
	if (ledger)
		books_close(&books);
	books = (struct books){ .start_ns = START, .max_jobs = 100, .hears_releases = true };
	books_open(&books);
	ledger = books_ledger(&books, "rxe0", 1);
	now = START;
}

static void cgroups_are_named_by_their_paths(void)
{
	/* The job's own cgroup, what follows it in the path, and the title. */
	static const char *const cases[][3] = {
		{ SLURM "/job_42", "/step_0/user/task_3", "Slurm job 42" },
		{ "/system.slice/n1_slurmstepd.scope/job_7", "/step_batch", "Slurm job 7" },
		{ "/slurm/uid_1000/job_9", "", "Slurm job 9" },
		{ SLURM "/sEKNKTV3WPV500", "/step_0", "Slurm job sEKNKTV3WPV500" },
		{ SLURM "/job_5", "/step_0/docker-" ID ".scope", "Slurm job 5" },
		{ "/kubepods/pod" UID "/" ID SLURM "/job_6", "/step_1", "Slurm job 6" },
		{ SLURM "/system", "", SLURM "/system" },
		{ "/builds/job_12", "", "/builds/job_12" },
		{ "/slurm/job_", "", "/slurm/job_" },
		{ "/kubepods/burstable/pod" UID, "/" ID, "pod " UID },
		{ "/kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-pod" UID_ ".slice",
		  "/cri-containerd-" ID ".scope", "pod " UID },
		{ "/docker/" ID "/kubelet-kubepods-pod" UID_ ".slice", "/x", "pod " UID },
		{ "/kubepods/podcast", "", "/kubepods/podcast" },
		{ "/system.slice/docker-" ID ".scope", "", "container 0123456789ab" },
		{ "/docker/" ID, "/init.scope", "container 0123456789ab" },
		{ "/machine.slice/libpod-" ID ".scope", "/container", "container 0123456789ab" },
		{ "/libpod-conmon-" ID ".scope", "", "libpod-conmon-" ID ".scope" },
		{ "/lxc.payload.web", "/system.slice/a.service", "container web" },
		{ "/system.slice/nvmeof.service", "", "nvmeof.service" },
		{ "/user.slice/user@1000.service/app.slice/run-r1.scope", "", "run-r1.scope" },
		{ "/system.slice/pbs.service/17", "", "/system.slice/pbs.service/17" },
		{ "/", "", "/" },
		{ "/../../a", "", "/../../a" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct job_name name = job_name_of(PHRASE("%s%s", cases[i][0], cases[i][1]));
		char *title = job_title(&name, cases[i][0]);

		expect(name.length == strlen(cases[i][0]) && !strcmp(title, cases[i][2]),
		       cases[i][2], __LINE__);
		free(title);
	}
}

/* A set that was made after the start, and has sent @bytes. */
static struct set_reading *set_of(__u64 serial, const char *cgroup, __u64 bytes)
{
	static struct set_reading reading;

	reading = (struct set_reading){ ledger, serial, START, { .pid = 1000 + serial } };
	reading.samples[TX_BYTES] = (struct sample){ bytes, ++now };
	COPY_TEXT(reading.owner.cgroup, cgroup);
	return &reading;
}

static void list(struct set_reading *reading)
{
	books_take_set(&books, reading);
}

static void release(struct set_reading *reading)
{
	reading->released = true;
	books_take_set(&books, reading);
}

static struct set_reading *old(struct set_reading *reading)
{
	reading->created_ns = START - 1;
	return reading;
}

static void end_refresh(void)
{
	now += SECOND;
	ledger->listed_ns = now;
	books_end_refresh(&books, now, 0);
}

static const struct job *job_titled(const char *title)
{
	for_each_job(job, &books)
		if (!strcmp(job->title, title))
			return job;
	return NULL;
}

static long long sent_by(const char *title)
{
	return job_titled(title) ? (long long)job_usage(job_titled(title)).amount[TX_BYTES] : -1;
}

static bool table_has(const char *words)
{
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));
	bool found;

	jobs_put_table(out, &books);
	fclose(out);
	found = strstr(text, words);
	free(text);
	return found;
}

static void the_steps_of_a_job_add_up_with_those_that_ended(void)
{
	list(set_of(1, SLURM "/job_1/step_0", 10));
	list(set_of(2, SLURM "/job_10/step_0", 7));
	end_refresh();
	release(set_of(1, SLURM "/job_1/step_0", 30));
	release(set_of(3, SLURM "/job_1/step_1", 400));
	list(set_of(2, SLURM "/job_10/step_0", 8));
	end_refresh();
	EXPECT(sent_by("Slurm job 1") == 430 && sent_by("Slurm job 10") == 8);
	EXPECT(!job_titled("Slurm job 1")->running && job_titled("Slurm job 10")->running);
	EXPECT(job_is_complete(job_titled("Slurm job 1")));
	EXPECT(job_titled("Slurm job 1")->accounts[0]->motion[TX_BYTES].step == 420);
	EXPECT(ledger->jobs.amount[TX_BYTES] == 438);
}

/* A refresh that begins at @second, and reads a job that sends 100 bytes a second. */
static double rate_at(double second, double stall)
{
	list(set_of(1, "/a", 100 * (second + stall)));
	books_end_refresh(&books, START + second * SECOND, stall * SECOND);
	return motion_rate(&job_titled("/a")->accounts[0]->motion[TX_BYTES]);
}

static void a_refresh_that_stalled_is_no_burst_of_a_job(void)
{
	books_end_refresh(&books, START, 0);
	EXPECT(rate_at(1, 0) == 100);
	EXPECT(rate_at(2, 0.5) < 0);
	EXPECT(rate_at(3, 0) == 100);
}

static void ports_that_swap_names_keep_their_ledgers(void)
{
	struct port *ports[] = { port_new("rxe0", 1, 7), port_new("rxe1", 1, 8), NULL };
	struct host host = { .ports = ports };

	books_take_ports(&books, &host);
	port_rename(ports[0], "rxe1");
	port_rename(ports[1], "rxe0");
	books_take_ports(&books, &host);
	EXPECT(books_ledger(&books, "rxe1", 1) == ledger);
	EXPECT(books_ledger(&books, "rxe0", 1)->device_id == 8 && books.num_ledgers == 2);
	port_free(ports[0]);
	port_free(ports[1]);
}

static void what_came_before_the_start_is_left_out(void)
{
	list(old(set_of(1, "/a", 5000)));
	release(old(set_of(2, "/a", 9000)));
	end_refresh();
	release(old(set_of(1, "/a", 5003)));
	EXPECT(sent_by("/a") == 3);
}

static void a_release_may_come_after_a_listing_without_its_set(void)
{
	list(set_of(1, "/a", 10));
	end_refresh();
	end_refresh();
	release(set_of(1, "/a", 15));
	EXPECT(sent_by("/a") == 15 && job_is_complete(job_titled("/a")));
}

static void a_release_that_is_many_listings_late_counts_once(void)
{
	list(set_of(1, "/a", 10));
	list(set_of(2, "/b", 10));
	for (int i = 0; i < 6; i++)
		end_refresh();
	release(set_of(1, "/a", 15));
	EXPECT(sent_by("/a") == 15 && job_is_complete(job_titled("/a")));

	for (int i = 0; i < 6; i++)
		end_refresh();
	EXPECT(TAILQ_EMPTY(&books.sets) && !job_is_complete(job_titled("/b")));
}

static void a_set_that_vanishes_unannounced_leaves_its_job_incomplete(void)
{
	books.hears_releases = false;
	list(set_of(1, "/a", 10));
	end_refresh();
	end_refresh();
	EXPECT(sent_by("/a") == 10 && !job_is_complete(job_titled("/a")));
	end_refresh();
	end_refresh();
	EXPECT(TAILQ_EMPTY(&books.sets));
}

static void the_sets_of_a_silent_port_are_kept(void)
{
	list(set_of(1, "/a", 10));
	end_refresh();
	for (int i = 0; i < 5; i++)
		books_end_refresh(&books, now += SECOND, 0);
	list(set_of(1, "/a", 12));
	EXPECT(sent_by("/a") == 12);
}

static void an_id_that_another_process_has_is_another_set(void)
{
	struct set_reading *reading;

	list(set_of(1, "/a", 10));
	reading = set_of(1, "/b", 25);
	reading->owner.pid++;
	list(reading);
	/* nldev names no process once the thread that made the QPs has ended. */
	reading = set_of(1, "", 26);
	reading->owner.pid = 0;
	list(reading);
	EXPECT(sent_by("/a") == 10 && sent_by("/b") == 26 && books.num_jobs == 2);
}

static void a_fall_or_a_failed_last_query_is_said(void)
{
	struct set_reading *reading;

	list(set_of(1, "/a", 10));
	list(set_of(1, "/a", 4));
	reading = set_of(2, "/b", 6);
	reading->failed = true;
	release(reading);
	EXPECT(sent_by("/a") == 10 && !job_is_complete(job_titled("/a")));
	EXPECT(sent_by("/b") == 6 && !job_is_complete(job_titled("/b")));
}

static void bytes_that_sets_lack_are_unknown_and_so_is_the_rest(void)
{
	struct set_reading *reading = set_of(1, "/a", 0);

	usage_count(&ledger->all, TX_BYTES, 500);
	reading->samples[TX_BYTES].time_ns = 0;
	list(reading);
	EXPECT(!job_usage(job_titled("/a")).known[TX_BYTES]);
	EXPECT(!ledger_rest(ledger).known[TX_BYTES] && table_has("are unknown"));

	list(set_of(2, "/a", 200));
	EXPECT(sent_by("/a") == 200 && !job_is_complete(job_titled("/a")));
	EXPECT(ledger_rest(ledger).amount[TX_BYTES] == 300);
	list(set_of(2, "/a", 501));
	EXPECT(ledger_is_overdrawn(ledger) && !ledger_rest(ledger).known[TX_BYTES]);
}

static void jobs_past_the_limit_are_added_up(void)
{
	books.max_jobs = 2;
	for (int i = 1; i <= 1000; i++) {
		release(set_of(i, PHRASE("/%d", i), 3));
		end_refresh();
	}
	EXPECT(sent_by("/2") == 3 && sent_by("(further jobs)") == 998 * 3);
	EXPECT(books.num_jobs == 2 && TAILQ_EMPTY(&books.sets) && table_has("after the first 2"));
}

static void a_job_is_forgotten_only_once_its_end_was_shown(void)
{
	books.max_jobs = 1;
	books.forgets = true;
	release(set_of(1, "/a", 1));
	release(set_of(2, "/b", 2));
	end_refresh();
	EXPECT(sent_by("/a") == 1 && sent_by("(further jobs)") == 2);
	list(set_of(3, "/c", 3));
	EXPECT(sent_by("/a") == -1 && sent_by("/c") == 3);
	end_refresh();
	books_forget_ended(&books, 0);
	EXPECT(sent_by("/c") == 3 && sent_by("(further jobs)") == -1);
}

static void a_cgroup_cannot_write_to_the_terminal(void)
{
	list(set_of(1, "/\033[2J\n", 1));
	EXPECT(table_has("/\\x1b[2J\\x0a") && !table_has("\033"));
}

static void put_names(struct nlmsghdr *message, const char *names)
{
	for_each_name(name, names) {
		struct nlattr *nest = mnl_attr_nest_start(message, RDMA_STATS_A_SOURCE_COUNTER);

		mnl_attr_put_strz(message, RDMA_STATS_A_COUNTER_NAME, name);
		mnl_attr_nest_end(message, nest);
	}
}

static struct nlmsghdr *begin(void *buffer, __u8 command)
{
	struct nlmsghdr *message = netlink_begin(buffer, GENL_MIN_ID, 0);

	((struct genlmsghdr *)mnl_nlmsg_put_extra_header(message, GENL_HDRLEN))->cmd = command;
	mnl_attr_put_strz(message, RDMA_STATS_A_SET_DEV_NAME, "rxe0");
	mnl_attr_put_u32(message, RDMA_STATS_A_SET_PORT, 1);
	return message;
}

static void describe(struct set_decoder *decoder)
{
	__u32 buffer[256];
	struct nlmsghdr *message = begin(buffer, RDMA_STATS_CMD_SOURCE_GET);

	mnl_attr_put_u32(message, RDMA_STATS_A_SOURCE_LAYOUT, 8);
	put_names(message, "duplicate_request|rdma_sends|completer_retry_err");
	sets_decode_layout(message, decoder);
}

/* Its values are 1, 20 and 300. Without @names it refers to @layout. */
static void put_part(struct nlmsghdr *message, __u32 layout, const char *names)
{
	struct nlattr *nest = mnl_attr_nest_start(message, RDMA_STATS_A_SET_PART);
	const __u64 values[] = { 1, 20, 300 };

	if (!names)
		mnl_attr_put_u32(message, RDMA_STATS_A_SOURCE_LAYOUT, layout);
	put_names(message, names);
	mnl_attr_put_u64(message, RDMA_STATS_A_SOURCE_TIME_NS, ++now);
	mnl_attr_put(message, RDMA_STATS_A_SOURCE_VALUES, sizeof(values), values);
	mnl_attr_nest_end(message, nest);
}

static void parts_are_decoded_by_their_layout_or_their_own_names(void)
{
	struct host host = { .selection = &(struct selection){} };
	struct set_decoder decoder = { &books, &host, describe };
	__u32 buffer[256];
	struct nlmsghdr *message = begin(buffer, RDMA_STATS_CMD_SET_DEL_NTF);

	mnl_attr_put_u32(message, RDMA_STATS_A_SET_SERIAL, 1);
	mnl_attr_put_u64(message, RDMA_STATS_A_SET_CREATED_NS, START);
	mnl_attr_put_strz(message, RDMA_STATS_A_SET_CGROUP, "/a");
	mnl_attr_put_u32(message, RDMA_STATS_A_SET_LOST, 4);
	put_part(message, 8, NULL);
	put_part(message, 0, "rcvd_bytes|sent_bytes");
	sets_decode(message, &decoder);
	EXPECT(sent_by("/a") == 20 && job_usage(job_titled("/a")).amount[RETRANSMITS] == 301);
	EXPECT(job_is_complete(job_titled("/a")) && TAILQ_EMPTY(&books.sets));
	EXPECT(table_has("The last counts of 4 sets were lost"));

	put_part(message, 9, NULL);
	sets_decode(message, &decoder);
	EXPECT(!job_is_complete(job_titled("/a")));
	set_decoder_clear(&decoder);
}

static void a_set_that_is_listed_before_its_first_sample_lacks_nothing(void)
{
	struct host host = { .selection = &(struct selection){} };
	struct set_decoder decoder = { &books, &host, describe };
	__u32 buffer[256];
	struct nlmsghdr *message = begin(buffer, RDMA_STATS_CMD_SET_GET);
	struct nlattr *part;

	mnl_attr_put_u32(message, RDMA_STATS_A_SET_SERIAL, 1);
	mnl_attr_put_u64(message, RDMA_STATS_A_SET_CREATED_NS, START);
	mnl_attr_put_u32(message, RDMA_STATS_A_SET_PID, 1001);
	mnl_attr_put_strz(message, RDMA_STATS_A_SET_CGROUP, "/a");
	part = mnl_attr_nest_start(message, RDMA_STATS_A_SET_PART);
	put_names(message, "sent_bytes");
	mnl_attr_put_u32(message, RDMA_STATS_A_SOURCE_GENERATION, 0);
	mnl_attr_nest_end(message, part);
	sets_decode(message, &decoder);
	end_refresh();
	release(set_of(1, "/a", 15));
	EXPECT(sent_by("/a") == 15 && job_is_complete(job_titled("/a")));
}

static const struct test tests[] = {
	TEST(cgroups_are_named_by_their_paths),
	TEST(the_steps_of_a_job_add_up_with_those_that_ended),
	TEST(a_refresh_that_stalled_is_no_burst_of_a_job),
	TEST(ports_that_swap_names_keep_their_ledgers),
	TEST(what_came_before_the_start_is_left_out),
	TEST(a_release_may_come_after_a_listing_without_its_set),
	TEST(a_release_that_is_many_listings_late_counts_once),
	TEST(a_set_that_vanishes_unannounced_leaves_its_job_incomplete),
	TEST(the_sets_of_a_silent_port_are_kept),
	TEST(an_id_that_another_process_has_is_another_set),
	TEST(a_fall_or_a_failed_last_query_is_said),
	TEST(bytes_that_sets_lack_are_unknown_and_so_is_the_rest),
	TEST(jobs_past_the_limit_are_added_up),
	TEST(a_job_is_forgotten_only_once_its_end_was_shown),
	TEST(a_cgroup_cannot_write_to_the_terminal),
	TEST(parts_are_decoded_by_their_layout_or_their_own_names),
	TEST(a_set_that_is_listed_before_its_first_sample_lacks_nothing),
};

int main(void)
{
	return run_tests(tests, ARRAY_SIZE(tests), reset);
}
