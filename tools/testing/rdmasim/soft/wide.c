// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Kinds that try the limits of the source API. A "wide" device has many
 * counters on port 1 and a few on each other port. The others have tables
 * that the core must refuse.
 */
#include "soft.h"

#define FEW_COUNTERS 4

static struct rdma_stats_counter counters[SOFT_MANY_COUNTERS];

static int query(struct rdma_stats_query *query)
{
	struct rdmasim_card *card = to_soft(query->device)->card;
	int err = rdmasim_execute(card, "READ", query->port);

	rdmasim_read(card, query->port, 0, query->num_values, query->values);
	return err;
}

#define SOURCE(table, count)						\
	{ .name = "wide", .scope = RDMA_STATS_SCOPE_FUNCTION,		\
	  .counters = (table), .num_counters = (count), .query = query }

static int init_wide(struct ib_device *ibdev)
{
	static const struct rdma_stats_source_desc many = SOURCE(counters, SOFT_MANY_COUNTERS);
	static const struct rdma_stats_source_desc few = SOURCE(counters, FEW_COUNTERS);
	int i, err = 0;
	u32 port;

	for (i = 0; i < ARRAY_SIZE(counters); i++)
		counters[i] = (struct rdma_stats_counter)
			RDMA_STATS_COUNTER(soft_numbered_name(i), EVENTS, 64);
	for (port = 1; !err && port <= ibdev->phys_port_cnt; port++)
		err = rdma_stats_add_source(ibdev, port, port == 1 ? &many : &few);
	return err;
}

static int init_duplicate(struct ib_device *ibdev)
{
	static const struct rdma_stats_counter table[] = {
		RDMA_STATS_COUNTER("twin", EVENTS, 64),
		RDMA_STATS_COUNTER("twin", EVENTS, 64),
	};
	static const struct rdma_stats_source_desc desc = SOURCE(table, ARRAY_SIZE(table));

	return rdma_stats_add_source(ibdev, 1, &desc);
}

static int init_bad_width(struct ib_device *ibdev)
{
	static const struct rdma_stats_counter table[] = {
		RDMA_STATS_COUNTER("huge", EVENTS, 65),
	};
	static const struct rdma_stats_source_desc desc = SOURCE(table, ARRAY_SIZE(table));

	return rdma_stats_add_source(ibdev, 1, &desc);
}

#define KIND(_name, _init)						\
	{ .name = (_name), .counter_name = soft_numbered_name,		\
	  .num_counters = SOFT_MANY_COUNTERS, .init = (_init) }

const struct soft_kind soft_wide = KIND("wide", init_wide);
const struct soft_kind soft_duplicate = KIND("duplicate", init_duplicate);
const struct soft_kind soft_bad_width = KIND("bad_width", init_bad_width);
