// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The checks in api/ must report every line marked with their text, and no other. */

static int query_with_count(struct rdma_stats_query *query)
{
	query->values[0] = read_register(query->device);
	return query->num_values;	/* ERROR: a query returns 0 on success, not a count */
}

static int query_with_rtnl(struct rdma_stats_query *query)
{
	rtnl_lock();			/* ERROR: a query must not take RTNL */
	query->values[0] = read_netdev(query->device);
	rtnl_unlock();
	return 0;
}

static int probe_too_late(struct ib_device *dev)
{
	int err = ib_register_device(dev, "late%d", NULL);

	if (err)
		return err;
	return rdma_stats_add_source(dev, 1, &late); /* ERROR: add sources before */
}

static void probe_unchecked(struct ib_device *dev)
{
	rdma_stats_add_source(dev, 1, &source);	/* ERROR: the result of */
}

static int probe_from_stack(struct ib_device *dev)
{
	struct rdma_stats_source_desc desc = { .name = "brief" };

	return rdma_stats_add_source(dev, 1, &desc); /* ERROR: the description must outlive */
}

static int probe_correctly(struct ib_device *dev)
{
	static const struct rdma_stats_source_desc desc = { .name = "lasting" };
	int err = rdma_stats_add_source(dev, 1, &desc);

	return err ?: ib_register_device(dev, "good%d", NULL);
}
