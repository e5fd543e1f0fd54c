/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The arithmetic of widening, backoff and pacing. It has no clock and no lock. */
#ifndef _RDMA_STATS_ARITH_H
#define _RDMA_STATS_ARITH_H

#include <linux/ktime.h>
#include <linux/minmax.h>
#include <rdma/rdma_stats.h>

/* At 400 million events a second, 32 bits wrap in 10.7 s. */
#define RDMA_STATS_POLL_32_BITS		(5ULL * NSEC_PER_SEC)

#define RDMA_STATS_RETRY_MIN		(100LL * NSEC_PER_MSEC)
#define RDMA_STATS_RETRY_MAX		(300LL * NSEC_PER_SEC)

/* Paced readers get one part in this many of a source's time. */
#define RDMA_STATS_PACE_SHARE		5
/* Idle time that they may save up, so that a short burst does not sleep. */
#define RDMA_STATS_PACE_CREDIT		(20LL * NSEC_PER_MSEC)

static inline u64 rdma_stats_max(const struct rdma_stats_counter *counter)
{
	return U64_MAX >> (64 - counter->width);
}

static inline bool rdma_stats_wraps(const struct rdma_stats_counter *counter)
{
	return counter->kind == RDMA_STATS_KIND_COUNTER && counter->width < 64 &&
	       !(counter->flags & (RDMA_STATS_SATURATES | RDMA_STATS_RAW));
}

/* For a counter of 32 bits or more. Polling rarer than daily saves nothing. */
static inline u64 rdma_stats_poll_period(const struct rdma_stats_counter *counter)
{
	return RDMA_STATS_POLL_32_BITS << min(counter->width - 32, 14);
}

/* One hardware counter. All zeroes stand for a counter that has just started. */
struct rdma_stats_accumulator {
	u64 raw;	/* the last reading */
	u64 total;	/* the same, widened if the counter wraps */
};

/* Takes a reading, and returns what the counter has gained since the last. */
static inline u64 rdma_stats_accumulate(struct rdma_stats_accumulator *acc,
					const struct rdma_stats_counter *counter,
					u64 raw)
{
	u64 gain = (raw - acc->raw) & rdma_stats_max(counter);

	acc->raw = raw & rdma_stats_max(counter);
	acc->total = rdma_stats_wraps(counter) ? acc->total + gain : acc->raw;
	return gain;
}

struct rdma_stats_outage {
	int error;	/* of the last attempt; 0 if there is no outage */
	ktime_t began;
	ktime_t retry_at;
};

/* Records a failure, and returns true if it begins an outage. */
static inline bool rdma_stats_outage_extend(struct rdma_stats_outage *outage,
					    int error, ktime_t now)
{
	bool begins = !outage->error;

	if (begins)
		outage->began = now;
	outage->error = error;
	outage->retry_at = now + clamp(now - outage->began, RDMA_STATS_RETRY_MIN,
				       RDMA_STATS_RETRY_MAX);
	return begins;
}

/* Charges paced readers for a query, and returns when their next may begin. */
static inline ktime_t rdma_stats_next_turn(ktime_t turn, ktime_t began, s64 duration)
{
	return max(turn, began - RDMA_STATS_PACE_CREDIT) +
	       RDMA_STATS_PACE_SHARE * duration;
}

#endif /* _RDMA_STATS_ARITH_H */
