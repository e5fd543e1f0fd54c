// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The profiles, and the capabilities that follow from them. */
#include <linux/mlx5/port.h>

#include "connectx.h"

enum { WIDTH_2X = BIT(1), WIDTH_4X = BIT(2) };
enum { SPEED_EDR = BIT(5), SPEED_HDR = BIT(6), SPEED_NDR = BIT(7) };

static const struct cx_profile profiles[] = {
	{ "cx4", 0x1013, 12, WIDTH_4X, SPEED_EDR, CX_CONGESTION },
	{ "cx7", 0x1021, 28, WIDTH_4X, SPEED_NDR,
	  CX_CONGESTION | CX_ROCE_ACCL | CX_ICRC | CX_PHY_STATISTICS | CX_MATCH_CNP },
	{ "vf", 0x101e, 28, WIDTH_4X, SPEED_NDR, CX_ROCE_ACCL },
	{ "restricted", 0x1021, 28, WIDTH_2X, SPEED_HDR, CX_ROCE_ACCL | CX_REFUSES_PPCNT },
};

const struct cx_profile *cx_find_profile(const char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(profiles); i++)
		if (!strcmp(profiles[i].name, name))
			return &profiles[i];
	return NULL;
}

#define GEN(field, value) MLX5_SET(cmd_hca_cap, fn->caps[MLX5_CAP_GENERAL], field, value)
#define ROCE(field, value) MLX5_SET(roce_cap, fn->caps[MLX5_CAP_ROCE], field, value)
#define FLOW(field, value) MLX5_SET(flow_table_nic_cap, fn->caps[MLX5_CAP_FLOW_TABLE], field, value)
#define FLOW_TABLE(name)						\
	MLX5_ADDR_OF(flow_table_nic_cap, fn->caps[MLX5_CAP_FLOW_TABLE],	\
		     flow_table_properties_##name)

static void init_verbs_caps(struct cx_function *fn)
{
	GEN(port_type, fn->roce ? MLX5_CAP_PORT_TYPE_ETH : MLX5_CAP_PORT_TYPE_IB);
	GEN(num_ports, 1);
	GEN(vhca_id, fn->number);
	/* The driver then asks for the port's state by command, not by MAD. */
	GEN(ib_virt, !fn->roce);
	GEN(rc, 1);
	GEN(uc, 1);
	GEN(ud, 1);
	GEN(xrc, 1);
	GEN(log_max_qp, 17);
	GEN(log_max_qp_sz, 15);
	GEN(log_max_cq, 24);
	GEN(log_max_cq_sz, 22);
	GEN(log_max_srq, 23);
	GEN(log_max_srq_sz, 15);
	GEN(log_max_eq, 6);
	GEN(log_max_eq_sz, 22);
	GEN(log_max_mkey, 24);
	GEN(log_max_pd, 23);
	GEN(log_max_msg, 30);
	GEN(log_max_klm_list_size, 16);
	GEN(log_max_ra_req_qp, 4);
	GEN(log_max_ra_res_qp, 4);
	GEN(max_wqe_sz_sq, 1024);
	GEN(max_wqe_sz_rq, 512);
	GEN(log_pg_sz, 12);
	GEN(uar_sz, 3);
	GEN(cqe_version, 1);
	GEN(bf, 1);
	GEN(log_bf_reg_size, 9);
	GEN(device_frequency_khz, 156250);
	/* No work request is ever executed, so keep registration off the UMR QP. */
	GEN(umr_modify_entity_size_disabled, 1);
}

static void init_counter_caps(struct cx_function *fn)
{
	GEN(max_qp_cnt, CX_QUEUE_SETS - 1);
	GEN(out_of_seq_cnt, 1);
	GEN(retransmission_q_counters, 1);
	GEN(enhanced_error_q_counters, 1);
	GEN(roce_accl, !!(fn->profile->features & CX_ROCE_ACCL));
	GEN(cc_query_allowed, !!(fn->profile->features & CX_CONGESTION));
	GEN(vport_counters, 1);
	GEN(pcam_reg, 1);
	GEN(rts2rts_qp_counters_set_id, 1);
}

static void init_flow_table(void *table)
{
	MLX5_SET(flow_table_prop_layout, table, ft_support, 1);
	MLX5_SET(flow_table_prop_layout, table, flow_counter, 1);
	MLX5_SET(flow_table_prop_layout, table, flow_modify_en, 1);
	MLX5_SET(flow_table_prop_layout, table, modify_root, 1);
	MLX5_SET(flow_table_prop_layout, table, identified_miss_table_mode, 1);
	MLX5_SET(flow_table_prop_layout, table, flow_table_modify, 1);
	MLX5_SET(flow_table_prop_layout, table, table_miss_action_domain, 1);
	MLX5_SET(flow_table_prop_layout, table, log_max_ft_size, 16);
	MLX5_SET(flow_table_prop_layout, table, max_ft_level, 255);
	MLX5_SET(flow_table_prop_layout, table, ft_field_support.outer_ip_ecn, 1);
	MLX5_SET(flow_table_prop_layout, table, ft_field_support.outer_ip_version, 1);
}

/* There is no netdev, whose own queries would blur the count of commands. */
static void init_roce_caps(struct cx_function *fn)
{
	bool match_cnp = fn->profile->features & CX_MATCH_CNP;

	GEN(roce, 1);
	ROCE(roce_version, MLX5_ROCE_VERSION_1_CAP | MLX5_ROCE_VERSION_2_CAP);
	ROCE(l3_type, MLX5_ROCE_L3_TYPE_IPV4_CAP | MLX5_ROCE_L3_TYPE_IPV6_CAP);
	ROCE(roce_address_table_size, 16);

	/* Optional counters are steering rules. */
	GEN(nic_flow_table, 1);
	GEN(max_flow_counter_15_0, 0xffff);
	init_flow_table(FLOW_TABLE(nic_receive));
	init_flow_table(FLOW_TABLE(nic_receive_rdma));
	init_flow_table(FLOW_TABLE(nic_transmit_rdma));
	FLOW(ft_field_support_2_nic_receive_rdma.bth_opcode, match_cnp);
	FLOW(ft_field_support_2_nic_transmit_rdma.bth_opcode, match_cnp);
}

void cx_init_caps(struct cx_function *fn)
{
	init_verbs_caps(fn);
	init_counter_caps(fn);
	if (fn->roce)
		init_roce_caps(fn);
}
