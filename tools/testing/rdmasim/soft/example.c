// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The statistics of a small InfiniBand device, with a PMA built from them. */
#include <rdma/rdma_stats.h>

#include "soft.h"

static const struct rdma_stats_counter device_counters[] = {
	RDMA_STATS_COUNTER("doorbell_drops", EVENTS, 32, .priv = SOFT_DOORBELL_DROPS),
	RDMA_STATS_GAUGE("active_qps", OBJECTS, 32, .priv = SOFT_ACTIVE_QPS),
};

static const struct rdma_stats_counter port_counters[] = {
	RDMA_STATS_COUNTER("tx_octets", BYTES, 64, .priv = SOFT_TX_BYTES,
			   .pma = RDMA_PMA(XMIT_DATA)),
	RDMA_STATS_COUNTER("rx_octets", BYTES, 64, .priv = SOFT_RX_BYTES,
			   .pma = RDMA_PMA(RCV_DATA)),
	RDMA_STATS_COUNTER("tx_frames", PACKETS, 48, .priv = SOFT_TX_PACKETS,
			   .pma = RDMA_PMA(XMIT_PACKETS) | RDMA_PMA(UNICAST_XMIT_PACKETS)),
	RDMA_STATS_COUNTER("rx_frames", PACKETS, 48, .priv = SOFT_RX_PACKETS,
			   .pma = RDMA_PMA(RCV_PACKETS) | RDMA_PMA(UNICAST_RCV_PACKETS)),
	RDMA_STATS_COUNTER("crc_errors", PACKETS, 32, .priv = SOFT_CRC_ERRORS,
			   .pma = RDMA_PMA(RCV_ERRORS)),
	RDMA_STATS_COUNTER("credit_stalls", TICKS, 64, .priv = SOFT_CREDIT_STALLS,
			   .pma = RDMA_PMA(XMIT_WAIT)),
};

/* One command returns the registers of a port, or of the device for port 0. */
static int example_query(struct rdma_stats_query *query)
{
	u64 registers[SOFT_NUM_REGISTERS];
	int i, err;

	err = soft_read_registers(query->device, query->port, registers);
	if (err)
		return err;
	for (i = 0; i < query->num_values; i++)
		query->values[i] = registers[query->desc->counters[i].priv];
	return 0;
}

static const struct rdma_stats_source_desc device_source = {
	.name = "adapter",
	.scope = RDMA_STATS_SCOPE_ADAPTER,
	RDMA_STATS_TABLE(device_counters),
	.query = example_query,
};

static const struct rdma_stats_source_desc port_source = {
	.name = "link",
	.scope = RDMA_STATS_SCOPE_PORT,
	RDMA_STATS_TABLE(port_counters),
	.query = example_query,
};

static const struct ib_device_ops example_ops = {
	.process_mad = rdma_stats_process_mad,
};

/* Call before ib_register_device(). */
int example_stats_init(struct ib_device *ibdev)
{
	int err = rdma_stats_add_source(ibdev, 0, &device_source);
	u32 port;

	for (port = 1; !err && port <= ibdev->phys_port_cnt; port++)
		err = rdma_stats_add_source(ibdev, port, &port_source);
	ib_set_device_ops(ibdev, &example_ops);
	return err;
}
