// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The statistics sources of ConnectX devices, one for each firmware command.
 *
 * In switchdev mode the ports stand for other functions. They then have only
 * the queue counters of those functions, and the rest moves to device level.
 */
#include <linux/bitfield.h>
#include <linux/mlx5/eswitch.h>
#include <linux/mlx5/fs.h>
#include <linux/unaligned.h>
#include <rdma/rdma_stats.h>

#include "mlx5_ib.h"
#include "counters.h"

/* The capability behind a queue counter. */
enum q_group { Q_BASIC, Q_OUT_OF_SEQUENCE, Q_RETRANSMISSION, Q_ERRORS, Q_ROCE_ACCL };

/* A row's priv has its offset in the reply and, for a queue counter, its group. */
#define ROW_OFFSET	GENMASK(15, 0)
#define ROW_GROUP	GENMASK(23, 16)

#define Q_ROW(_name, field, unit, group, _flags)				\
	RDMA_STATS_COUNTER(_name, unit, 32, .flags = (_flags),			\
			   .priv = FIELD_PREP_CONST(ROW_GROUP, Q_##group) |	\
				   MLX5_BYTE_OFF(query_q_counter_out, field))
#define Q_OWN(field, unit, group) Q_ROW(#field, field, unit, group, 0)
/* The sum over a vport's sets falls when one is freed, which is not a wrap. */
#define Q_VPORT(field, unit, group) Q_ROW("vport_" #field, field, unit, group, RDMA_STATS_RAW)

#define Q_TABLE(whose) {						\
	Q_##whose(rx_write_requests, EVENTS, BASIC),			\
	Q_##whose(rx_read_requests, EVENTS, BASIC),			\
	Q_##whose(rx_atomic_requests, EVENTS, BASIC),			\
	Q_##whose(rx_dct_connect, EVENTS, BASIC),			\
	Q_##whose(out_of_buffer, PACKETS, BASIC),			\
	Q_##whose(out_of_sequence, PACKETS, OUT_OF_SEQUENCE),		\
	Q_##whose(duplicate_request, PACKETS, RETRANSMISSION),		\
	Q_##whose(rnr_nak_retry_err, PACKETS, RETRANSMISSION),		\
	Q_##whose(packet_seq_err, PACKETS, RETRANSMISSION),		\
	Q_##whose(implied_nak_seq_err, EVENTS, RETRANSMISSION),		\
	Q_##whose(local_ack_timeout_err, EVENTS, RETRANSMISSION),	\
	Q_##whose(resp_local_length_error, EVENTS, ERRORS),		\
	Q_##whose(resp_cqe_error, EVENTS, ERRORS),			\
	Q_##whose(req_cqe_error, EVENTS, ERRORS),			\
	Q_##whose(req_remote_invalid_request, EVENTS, ERRORS),		\
	Q_##whose(req_remote_access_errors, EVENTS, ERRORS),		\
	Q_##whose(resp_remote_access_errors, EVENTS, ERRORS),		\
	Q_##whose(resp_cqe_flush_error, EVENTS, ERRORS),		\
	Q_##whose(req_cqe_flush_error, EVENTS, ERRORS),			\
	Q_##whose(req_transport_retries_exceeded, EVENTS, ERRORS),	\
	Q_##whose(req_rnr_retries_exceeded, EVENTS, ERRORS),		\
	Q_##whose(roce_adp_retrans, EVENTS, ROCE_ACCL),			\
	Q_##whose(roce_adp_retrans_to, EVENTS, ROCE_ACCL),		\
	Q_##whose(roce_slow_restart, EVENTS, ROCE_ACCL),		\
	Q_##whose(roce_slow_restart_cnps, EVENTS, ROCE_ACCL),		\
	Q_##whose(roce_slow_restart_trans, EVENTS, ROCE_ACCL),		\
}

static const struct rdma_stats_counter queue_counters[] = Q_TABLE(OWN);
static const struct rdma_stats_counter vport_queue_counters[] = Q_TABLE(VPORT);

#define CONGESTION(field)					\
	RDMA_STATS_COUNTER(#field, PACKETS, 64,			\
			   .priv = MLX5_BYTE_OFF(query_cong_statistics_out, field##_high))

static const struct rdma_stats_counter congestion_counters[] = {
	CONGESTION(rp_cnp_ignored),
	CONGESTION(rp_cnp_handled),
	CONGESTION(np_ecn_marked_roce_packets),
	CONGESTION(np_cnp_sent),
};

/* Port tools clear these registers at any time, so the narrow ones stay raw. */
#define PPCNT(_name, unit, width, layout, field)			\
	RDMA_STATS_COUNTER(_name, unit, width, .flags = RDMA_STATS_RAW,	\
			   .priv = MLX5_BYTE_OFF(layout, field))

static const struct rdma_stats_counter ppcnt_ext_counters[] = {
	PPCNT("rx_icrc_encapsulated", PACKETS, 64, eth_extended_cntrs_grp_data_layout,
	      rx_icrc_encapsulated_high),
};

enum { PHY_FC_CORRECTED, PHY_FC_UNCORRECTABLE, PHY_FC_LANES = 4 };

static const struct rdma_stats_counter phy_counters[] = {
	[PHY_FC_CORRECTED] =
	PPCNT("phy_fc_fec_corrected_blocks", EVENTS, 64, phys_layer_cntrs,
	      fc_fec_corrected_blocks_lane0_high),
	[PHY_FC_UNCORRECTABLE] =
	PPCNT("phy_fc_fec_uncorrectable_blocks", EVENTS, 64, phys_layer_cntrs,
	      fc_fec_uncorrectable_blocks_lane0_high),
	PPCNT("phy_rs_fec_corrected_blocks", EVENTS, 64, phys_layer_cntrs,
	      rs_fec_corrected_blocks_high),
	PPCNT("phy_rs_fec_uncorrectable_blocks", EVENTS, 64, phys_layer_cntrs,
	      rs_fec_uncorrectable_blocks_high),
	PPCNT("phy_symbol_errors_pcs", EVENTS, 64, phys_layer_cntrs, symbol_errors_high),
	PPCNT("phy_link_down_events", EVENTS, 32, phys_layer_cntrs, link_down_events),
	PPCNT("phy_link_recovery_events", EVENTS, 32, phys_layer_cntrs,
	      successful_recovery_events),
};

static const struct rdma_stats_counter phy_statistics_counters[] = {
	PPCNT("phy_received_bits", BITS, 64, phys_layer_statistical_cntrs, phy_received_bits_high),
	PPCNT("phy_symbol_errors", EVENTS, 64, phys_layer_statistical_cntrs,
	      phy_symbol_errors_high),
	PPCNT("phy_corrected_bits", BITS, 64, phys_layer_statistical_cntrs,
	      phy_corrected_bits_high),
};

#define OPTIONAL(_name, type)						\
	[type] = RDMA_STATS_COUNTER(_name, PACKETS, 64, .flags = RDMA_STATS_OPTIONAL, .priv = type)

static const struct rdma_stats_counter optional_counters[] = {
	OPTIONAL("cc_rx_ce_pkts", MLX5_IB_OPCOUNTER_CC_RX_CE_PKTS),
	OPTIONAL("cc_rx_cnp_pkts", MLX5_IB_OPCOUNTER_CC_RX_CNP_PKTS),
	OPTIONAL("cc_tx_cnp_pkts", MLX5_IB_OPCOUNTER_CC_TX_CNP_PKTS),
};

static void decode(struct rdma_stats_query *query, const void *reply)
{
	unsigned int i;

	for (i = 0; i < query->num_values; i++) {
		const struct rdma_stats_counter *counter = &query->desc->counters[i];
		const void *field = reply + FIELD_GET(ROW_OFFSET, counter->priv);

		query->values[i] = counter->width == 32 ? get_unaligned_be32(field) :
							  get_unaligned_be64(field);
	}
}

static bool has_queue_counter(struct ib_device *ibdev, u32 port,
			      const struct rdma_stats_counter *counter)
{
	struct mlx5_core_dev *mdev = to_mdev(ibdev)->mdev;

	switch (FIELD_GET(ROW_GROUP, counter->priv)) {
	case Q_OUT_OF_SEQUENCE:
		return MLX5_CAP_GEN(mdev, out_of_seq_cnt);
	case Q_RETRANSMISSION:
		return MLX5_CAP_GEN(mdev, retransmission_q_counters);
	case Q_ERRORS:
		return MLX5_CAP_GEN(mdev, enhanced_error_q_counters);
	case Q_ROCE_ACCL:
		return MLX5_CAP_GEN(mdev, roce_accl);
	default:
		return true;
	}
}

static int query_queue(struct rdma_stats_query *query)
{
	u32 out[MLX5_ST_SZ_DW(query_q_counter_out)] = {};
	u32 in[MLX5_ST_SZ_DW(query_q_counter_in)] = {};
	struct mlx5_ib_dev *dev = to_mdev(query->device);
	struct mlx5_core_dev *mdev = dev->mdev;
	int err;

	if (query->set) {
		MLX5_SET(query_q_counter_in, in, counter_set_id, query->set->id);
	} else if (!query->port) {
		MLX5_SET(query_q_counter_in, in, counter_set_id, dev->port[0].cnts.set_id);
	} else if (dev->is_rep) {
		struct mlx5_eswitch_rep *rep = READ_ONCE(dev->port[query->port - 1].rep);

		/* With no function behind it, the port has counted nothing. */
		if (!rep || rep->vport == MLX5_VPORT_UPLINK)
			return 0;
		/* With a shared FDB, the vport may belong to another member of the LAG. */
		mdev = mlx5_eswitch_get_core_dev(rep->esw);
		if (!mdev)
			return -EOPNOTSUPP;
		MLX5_SET(query_q_counter_in, in, other_vport, 1);
		MLX5_SET(query_q_counter_in, in, vport_number, rep->vport);
		MLX5_SET(query_q_counter_in, in, aggregate, 1);
	} else {
		MLX5_SET(query_q_counter_in, in, counter_set_id,
			 mlx5_ib_get_counters_id(dev, query->port - 1));
	}

	MLX5_SET(query_q_counter_in, in, opcode, MLX5_CMD_OP_QUERY_Q_COUNTER);
	err = mlx5_cmd_exec(mdev, in, sizeof(in), out, sizeof(out));
	if (!err)
		decode(query, out);
	return err;
}

/*
 * On a multiport device, each port belongs to a different function. Until one
 * is affiliated the port is down, has counted nothing, and this returns NULL.
 */
static struct mlx5_core_dev *get_owner(struct rdma_stats_query *query, u32 *local_port)
{
	return mlx5_ib_get_native_port_mdev(to_mdev(query->device), query->port ?: 1, local_port);
}

static void put_owner(struct rdma_stats_query *query)
{
	mlx5_ib_put_native_port_mdev(to_mdev(query->device), query->port ?: 1);
}

/* Under LAG this is the sum over the members, so it falls when the bond is undone. */
static int query_congestion(struct rdma_stats_query *query)
{
	struct mlx5_core_dev *mdev = get_owner(query, NULL);
	size_t offsets[ARRAY_SIZE(congestion_counters)];
	int i, err;

	if (!mdev)
		return 0;
	for (i = 0; i < ARRAY_SIZE(offsets); i++)
		offsets[i] = congestion_counters[i].priv;
	err = mlx5_lag_query_cong_counters(mdev, query->values, ARRAY_SIZE(offsets), offsets);
	put_owner(query);
	return err;
}

/* Leaves the group in @reg, which is zeroed on entry, and decodes it. */
static int query_ppcnt(struct rdma_stats_query *query, u8 group, u32 *reg)
{
	int size = MLX5_ST_SZ_BYTES(ppcnt_reg), err;
	struct mlx5_core_dev *mdev;
	u32 local_port;

	mdev = get_owner(query, &local_port);
	if (!mdev)
		return 0;
	MLX5_SET(ppcnt_reg, reg, local_port, local_port);
	MLX5_SET(ppcnt_reg, reg, grp, group);
	/* Restricted functions refuse for good. The core logs that once. */
	err = mlx5_access_reg(mdev, reg, size, reg, size, MLX5_REG_PPCNT, 0, 0, false);
	put_owner(query);
	if (!err)
		decode(query, MLX5_ADDR_OF(ppcnt_reg, reg, counter_set));
	return err;
}

static int query_ppcnt_ext(struct rdma_stats_query *query)
{
	u32 reg[MLX5_ST_SZ_DW(ppcnt_reg)] = {};

	return query_ppcnt(query, MLX5_ETHERNET_EXTENDED_COUNTERS_GROUP, reg);
}

static int query_phy(struct rdma_stats_query *query)
{
	u32 reg[MLX5_ST_SZ_DW(ppcnt_reg)] = {};
	int err = query_ppcnt(query, MLX5_PHYSICAL_LAYER_COUNTERS_GROUP, reg);
	const void *set = MLX5_ADDR_OF(ppcnt_reg, reg, counter_set);
	int row, lane;

	/* Firecode FEC is counted by lane, and the table names lane 0. */
	for (row = PHY_FC_CORRECTED; row <= PHY_FC_UNCORRECTABLE; row++)
		for (lane = 1; lane < PHY_FC_LANES; lane++)
			query->values[row] += get_unaligned_be64(set + phy_counters[row].priv +
								 lane * sizeof(__be64));
	return err;
}

static int query_phy_statistics(struct rdma_stats_query *query)
{
	u32 reg[MLX5_ST_SZ_DW(ppcnt_reg)] = {};

	return query_ppcnt(query, MLX5_PHYSICAL_LAYER_STATISTICAL_GROUP, reg);
}

static struct mlx5_ib_op_fc *flow_counter_of(struct ib_device *ibdev, u32 port,
					     const struct rdma_stats_source_desc *desc)
{
	return &to_mdev(ibdev)->port[port - 1].cnts.opfcs[desc->counters->priv];
}

static int query_optional(struct rdma_stats_query *query)
{
	struct mlx5_fc *fc = flow_counter_of(query->device, query->port, query->desc)->fc;
	u64 bytes;

	/* A query that was already due may run just after the counter is disabled. */
	return fc ? mlx5_fc_query(to_mdev(query->device)->mdev, fc, query->values, &bytes) : 0;
}

/* An optional counter is a steering rule, which costs some throughput. */
static int enable_optional(struct ib_device *ibdev, u32 port,
			   const struct rdma_stats_source_desc *desc,
			   unsigned int index, bool enable)
{
	struct mlx5_ib_op_fc *opfc = flow_counter_of(ibdev, port, desc);
	struct mlx5_ib_dev *dev = to_mdev(ibdev);
	int err = 0;

	if (!IS_ENABLED(CONFIG_INFINIBAND_USER_ACCESS))
		return -EOPNOTSUPP;

	/* The core serializes each counter, but all ports share the flow tables. */
	guard(mutex)(&dev->flow_db->lock);
	if (enable) {
		struct mlx5_fc *fc = mlx5_fc_create(dev->mdev, false);

		if (IS_ERR(fc))
			return PTR_ERR(fc);
		opfc->fc = fc;
		err = mlx5_ib_fs_add_op_fc(dev, port, opfc, desc->counters->priv);
		if (!err)
			return 0;
	} else {
		mlx5_ib_fs_remove_op_fc(dev, opfc, desc->counters->priv);
	}
	mlx5_fc_destroy(dev->mdev, opfc->fc);
	memset(opfc, 0, sizeof(*opfc));
	return err;
}

#define SOURCE(_name, _scope, table, _query, ...)				\
	{ .name = (_name), .scope = RDMA_STATS_SCOPE_##_scope,			\
	  RDMA_STATS_TABLE(table), .query = (_query), __VA_ARGS__ }
#define OPTIONAL_SOURCE(_name, type)						\
	{ .name = (_name), .scope = RDMA_STATS_SCOPE_FUNCTION,			\
	  .counters = &optional_counters[MLX5_IB_OPCOUNTER_##type],		\
	  .num_counters = 1, .query = query_optional, .enable = enable_optional }

/* In the order of the counters in nldev's replies. */
enum source {
	QUEUE, DEVICE_QUEUE, VPORT_QUEUE, CONGESTION, PPCNT_EXT,
	RX_CE, RX_CNP, TX_CNP, PHY, PHY_STATISTICS
};

static const struct rdma_stats_source_desc sources[] = {
	[QUEUE] = SOURCE("queue", FUNCTION, queue_counters, query_queue,
			 .visible = has_queue_counter, .flags = RDMA_STATS_QP_SETS),
	[DEVICE_QUEUE] = SOURCE("queue", FUNCTION, queue_counters, query_queue,
				.visible = has_queue_counter),
	[VPORT_QUEUE] = SOURCE("vport_queue", FUNCTION, vport_queue_counters, query_queue,
			       .visible = has_queue_counter, .flags = RDMA_STATS_QP_SETS),
	[CONGESTION] = SOURCE("congestion", PORT, congestion_counters, query_congestion),
	[PPCNT_EXT] = SOURCE("ppcnt_ext", PORT, ppcnt_ext_counters, query_ppcnt_ext),
	[RX_CE] = OPTIONAL_SOURCE("cc_rx_ce_pkts", CC_RX_CE_PKTS),
	[RX_CNP] = OPTIONAL_SOURCE("cc_rx_cnp_pkts", CC_RX_CNP_PKTS),
	[TX_CNP] = OPTIONAL_SOURCE("cc_tx_cnp_pkts", CC_TX_CNP_PKTS),
	[PHY] = SOURCE("phy", PORT, phy_counters, query_phy, .flags = RDMA_STATS_NETLINK_ONLY),
	[PHY_STATISTICS] = SOURCE("phy_statistics", PORT, phy_statistics_counters,
				  query_phy_statistics, .flags = RDMA_STATS_NETLINK_ONLY),
};

static unsigned long supported_sources(struct mlx5_core_dev *mdev)
{
	unsigned long mask = 0;

	if (mlx5_core_is_pf(mdev)) {
		mask |= BIT(PHY);
		if (MLX5_CAP_PCAM_FEATURE(mdev, ppcnt_statistical_group))
			mask |= BIT(PHY_STATISTICS);
	}
	if (!MLX5_CAP_GEN(mdev, max_qp_cnt))
		return mask;

	mask |= BIT(QUEUE) | BIT(DEVICE_QUEUE) | BIT(RX_CE);
	if (MLX5_CAP_GEN(mdev, q_counter_other_vport) && MLX5_CAP_GEN(mdev, q_counter_aggregation))
		mask |= BIT(VPORT_QUEUE);
	if (MLX5_CAP_GEN(mdev, cc_query_allowed))
		mask |= BIT(CONGESTION);
	if (MLX5_CAP_PCAM_FEATURE(mdev, rx_icrc_encapsulated_counter))
		mask |= BIT(PPCNT_EXT);
	if (MLX5_CAP_FLOWTABLE(mdev, ft_field_support_2_nic_receive_rdma.bth_opcode))
		mask |= BIT(RX_CNP);
	if (MLX5_CAP_FLOWTABLE(mdev, ft_field_support_2_nic_transmit_rdma.bth_opcode))
		mask |= BIT(TX_CNP);
	return mask;
}

static unsigned long sources_at(struct mlx5_core_dev *mdev, u32 port)
{
	unsigned long hardware = BIT(CONGESTION) | BIT(PPCNT_EXT) | BIT(PHY) | BIT(PHY_STATISTICS);

	if (is_mdev_switchdev_mode(mdev))
		return port ? BIT(VPORT_QUEUE) : BIT(DEVICE_QUEUE) | hardware;
	return port ? BIT(QUEUE) | BIT(RX_CE) | BIT(RX_CNP) | BIT(TX_CNP) | hardware : 0;
}

int mlx5_ib_stats_init(struct mlx5_ib_dev *dev)
{
	unsigned long supported = supported_sources(dev->mdev);
	unsigned int source;
	u32 port;
	int err;

	for (port = 0; port <= dev->num_ports; port++) {
		unsigned long mask = supported & sources_at(dev->mdev, port);

		for_each_set_bit(source, &mask, ARRAY_SIZE(sources)) {
			err = rdma_stats_add_source(&dev->ib_dev, port, &sources[source]);
			if (err)
				return err;
		}
	}

	/* mad.c fills PortCountersExtended from the vport's counters. */
	if (!MLX5_CAP_GEN(dev->mdev, vport_counters))
		return 0;
	return rdma_stats_set_traffic_scope(&dev->ib_dev, RDMA_STATS_SCOPE_FUNCTION);
}
