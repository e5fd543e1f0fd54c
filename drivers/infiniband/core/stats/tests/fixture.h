/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A device that only the statistics core knows of, freed when the test ends. */
#ifndef _RDMA_STATS_TESTS_FIXTURE_H
#define _RDMA_STATS_TESTS_FIXTURE_H

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../priv.h"

struct stats_fixture {
	struct ib_device ibdev;
	struct kunit *test;
	bool registered;
};

struct ib_device *stats_fixture_alloc(struct kunit *test, u32 num_ports);
void stats_fixture_register(struct ib_device *ibdev);
struct rdma_stats_source *stats_fixture_source(struct ib_device *ibdev, u32 port_num,
					       const char *name);
int stats_fixture_refresh(struct rdma_stats_source *src);

/* Queries run on a workqueue, where there is no current test. */
static inline void *stats_fixture_priv(struct ib_device *ibdev)
{
	return container_of(ibdev, struct stats_fixture, ibdev)->test->priv;
}

static inline u64 stats_random_u64(struct rnd_state *rnd)
{
	u64 high = prandom_u32_state(rnd);

	return high << 32 | prandom_u32_state(rnd);
}

#endif /* _RDMA_STATS_TESTS_FIXTURE_H */
