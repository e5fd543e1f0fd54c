// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The arithmetic, alone. */
#include "fixture.h"

static void widening_equals_a_64_bit_reference(struct kunit *test)
{
	struct rnd_state rnd;
	int width, step;

	prandom_seed_state(&rnd, 1);
	for (width = 1; width <= 64; width++) {
		struct rdma_stats_counter counter = RDMA_STATS_COUNTER("c", EVENTS, width);
		u64 max = width == 64 ? U64_MAX : (1ULL << width) - 1, reference = 0;
		struct rdma_stats_accumulator acc = {};

		for (step = 0; step < 200; step++) {
			/* The extremes are where an off-by-one would show. */
			u64 choices[] = { 0, 1, max, stats_random_u64(&rnd) & max };
			u64 gain = choices[prandom_u32_state(&rnd) % ARRAY_SIZE(choices)];
			u64 reported;

			reference += gain;
			reported = rdma_stats_accumulate(&acc, &counter, reference & max);
			KUNIT_ASSERT_EQ_MSG(test, reported, gain, "width %d", width);
			KUNIT_ASSERT_EQ_MSG(test, acc.total, reference, "width %d", width);
		}
	}
}

static void only_wrapping_counters_are_widened(struct kunit *test)
{
	static const struct rdma_stats_counter passed_through[] = {
		RDMA_STATS_COUNTER("pma", EVENTS, 16, .flags = RDMA_STATS_SATURATES),
		RDMA_STATS_COUNTER("vport", EVENTS, 32, .flags = RDMA_STATS_RAW),
		RDMA_STATS_COUNTER("wide", EVENTS, 64),
		RDMA_STATS_GAUGE("level", OBJECTS, 32),
		{ .name = "hook", .width = 64 },
	};
	int i;

	for (i = 0; i < ARRAY_SIZE(passed_through); i++) {
		struct rdma_stats_accumulator acc = {};

		rdma_stats_accumulate(&acc, &passed_through[i], 60000);
		rdma_stats_accumulate(&acc, &passed_through[i], 5);
		KUNIT_EXPECT_EQ_MSG(test, acc.total, 5, "%s", passed_through[i].name);
	}
}

static void polls_come_twice_in_the_time_of_a_wrap(struct kunit *test)
{
	int width;

	for (width = 32; width < 64; width++) {
		struct rdma_stats_counter counter = RDMA_STATS_COUNTER("c", EVENTS, width);
		u64 seconds = div_u64(rdma_stats_poll_period(&counter), NSEC_PER_SEC);

		KUNIT_EXPECT_GE(test, seconds, 5);
		KUNIT_EXPECT_LT(test, 2 * seconds * 400000000, 1ULL << width);
	}
}

static void retries_wait_as_long_as_the_outage_has_lasted(struct kunit *test)
{
	struct rdma_stats_outage outage = {};
	ktime_t began = ktime_set(1000, 0);

	KUNIT_EXPECT_TRUE(test, rdma_stats_outage_extend(&outage, -EIO, began));
	KUNIT_EXPECT_EQ(test, outage.retry_at, ktime_add_ms(began, 100));
	KUNIT_EXPECT_FALSE(test, rdma_stats_outage_extend(&outage, -EPERM, ktime_set(1007, 0)));
	KUNIT_EXPECT_EQ(test, outage.retry_at, ktime_set(1014, 0));
	KUNIT_EXPECT_EQ(test, outage.error, -EPERM);
	rdma_stats_outage_extend(&outage, -EIO, ktime_set(5000, 0));
	KUNIT_EXPECT_EQ(test, outage.retry_at, ktime_set(5300, 0));
}

static void greedy_readers_get_a_fifth_of_the_time(struct kunit *test)
{
	ktime_t start = ktime_set(1000, 0), now = start, turn = 0;
	struct rnd_state rnd;
	s64 busy = 0;
	int i;

	prandom_seed_state(&rnd, 2);
	for (i = 0; i < 10000; i++) {
		s64 duration = prandom_u32_state(&rnd) % NSEC_PER_MSEC;

		now = max(now, turn);
		/* The saved-up time lets the first few run back to back. */
		if (i < 4)
			KUNIT_EXPECT_EQ(test, now - start, busy);
		turn = rdma_stats_next_turn(turn, now, duration);
		now += duration;
		busy += duration;
	}
	KUNIT_EXPECT_EQ(test, div64_s64(busy * 1000, now - start), 200);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(widening_equals_a_64_bit_reference),
	KUNIT_CASE(only_wrapping_counters_are_widened),
	KUNIT_CASE(polls_come_twice_in_the_time_of_a_wrap),
	KUNIT_CASE(retries_wait_as_long_as_the_outage_has_lasted),
	KUNIT_CASE(greedy_readers_get_a_fifth_of_the_time),
	{}
};

static struct kunit_suite suite = { .name = "rdma_stats_arith", .test_cases = cases };

kunit_test_suite(suite);
