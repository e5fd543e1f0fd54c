// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Turns the result of a query into a source's state. All under the port's lock. */
#include "priv.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

void rdma_stats_note_discontinuity(struct rdma_stats_source *src,
				   enum rdma_stats_discontinuity reason)
{
	/* A set has no netlink message of its own, and is part of the root's total. */
	src->root->discontinuities++;
	trace_rdma_stats_discontinuity(src, reason);
}

void rdma_stats_fail(struct rdma_stats_source *src, int error, ktime_t now)
{
	char set[sizeof(" set 4294967295")] = "";

	if (!rdma_stats_outage_extend(&src->outage, error, now))
		return;
	if (src->set)
		snprintf(set, sizeof(set), " set %u", src->set->id);
	/* Not ibdev_warn(): a rename frees the string that it prints. */
	pr_warn_ratelimited("rdma_stats: %s/%u: cannot read source %s%s: %pe\n",
			    src->port->dev->ibdev->name, src->port->num,
			    src->desc->name, set, ERR_PTR(error));
}

static void check_continuity(struct rdma_stats_source *src, u32 epoch, ktime_t sampled)
{
	u64 poll_period = src->root->poll_period;
	unsigned int row;

	if (!src->generation)
		return;

	if (epoch != src->epoch) {
		for (row = 0; row < src->desc->num_counters; row++)
			src->rows[row].own = (struct rdma_stats_accumulator){};
		rdma_stats_note_discontinuity(src, RDMA_STATS_RESTARTED);
	} else if (poll_period && sampled - src->sampled > 2 * poll_period) {
		rdma_stats_note_discontinuity(src, RDMA_STATS_GAP);
	}
}

void rdma_stats_publish(struct rdma_stats_source *src,
			const struct rdma_stats_query *query, ktime_t sampled)
{
	const struct rdma_stats_counter *counters = src->desc->counters;
	bool fell = false;
	unsigned int i;

	lockdep_assert_held(&src->port->lock);

	check_continuity(src, query->epoch, sampled);
	src->num_values = min(query->num_values, src->desc->num_counters);
	for (i = 0; i < src->num_values; i++) {
		struct rdma_stats_row *row = &src->rows[i];
		u64 before = row->own.total, gain;

		if (!row->enabled)
			continue;
		gain = rdma_stats_accumulate(&row->own, &counters[i], query->values[i]);
		fell |= counters[i].kind == RDMA_STATS_KIND_COUNTER && row->own.total < before;
		row->value = row->own.total + row->from_sets;

		/* Each gain is folded in once, whoever asked for this reading. */
		if (src->set)
			src->root->rows[i].from_sets += gain;
	}
	if (fell)
		rdma_stats_note_discontinuity(src, RDMA_STATS_FELL);

	src->has_snapshot = true;
	src->epoch = query->epoch;
	src->sample_began = src->began;
	src->sampled = sampled;
	src->generation++;
	src->outage = (struct rdma_stats_outage){};
}
