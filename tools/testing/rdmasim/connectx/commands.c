// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the firmware answers. To most commands, all zeroes is good enough. */
#include "connectx.h"

/* What restricted ConnectX-7 functions give when they refuse a register. */
#define REFUSAL_SYNDROME 0x9a6171

static const struct ppcnt_group {
	u8 number;
	enum cx_block block;
	const char *command;
} ppcnt_groups[] = {
	{ MLX5_ETHERNET_EXTENDED_COUNTERS_GROUP, CX_PPCNT_ETH_EXT, "PPCNT_0x05" },
	{ MLX5_PHYSICAL_LAYER_COUNTERS_GROUP, CX_PPCNT_PHY, "PPCNT_0x12" },
	{ MLX5_PHYSICAL_LAYER_STATISTICAL_GROUP, CX_PPCNT_PHY_STATISTICS, "PPCNT_0x16" },
	{ MLX5_INFINIBAND_PORT_COUNTERS_GROUP, CX_PPCNT_IB, "PPCNT_0x20" },
};

static u16 opcode_of(void *in)
{
	return get_unaligned_be16(in);
}

static const struct ppcnt_group *ppcnt_group_of(void *in)
{
	void *reg = MLX5_ADDR_OF(access_register_in, in, register_data);
	int i;

	if (opcode_of(in) != MLX5_CMD_OP_ACCESS_REG ||
	    MLX5_GET(access_register_in, in, register_id) != MLX5_REG_PPCNT)
		return NULL;
	for (i = 0; i < ARRAY_SIZE(ppcnt_groups); i++)
		if (ppcnt_groups[i].number == MLX5_GET(ppcnt_reg, reg, grp))
			return &ppcnt_groups[i];
	return NULL;
}

static const char *command_name(void *in)
{
	switch (opcode_of(in)) {
	case MLX5_CMD_OP_QUERY_Q_COUNTER:
		return "QUERY_Q_COUNTER";
	case MLX5_CMD_OP_QUERY_CONG_STATISTICS:
		return "QUERY_CONG_STATISTICS";
	case MLX5_CMD_OP_QUERY_VPORT_COUNTER:
		return "QUERY_VPORT_COUNTER";
	case MLX5_CMD_OP_QUERY_FLOW_COUNTER:
		return "QUERY_FLOW_COUNTER";
	default:
		return ppcnt_group_of(in) ? ppcnt_group_of(in)->command : "OTHER";
	}
}

static unsigned int bank_of(void *in)
{
	if (opcode_of(in) != MLX5_CMD_OP_QUERY_Q_COUNTER)
		return 0;
	return cx_bank_of_set(MLX5_GET(query_q_counter_in, in, counter_set_id));
}

enum rdmasim_fault cx_fault(struct cx_function *fn, void *in)
{
	if (fn->profile->features & CX_REFUSES_PPCNT && ppcnt_group_of(in))
		return RDMASIM_REFUSE;
	return rdmasim_fault(fn->card, command_name(in), bank_of(in));
}

static u64 guid_of(struct cx_function *fn)
{
	return 0x0200000000c0de00ULL + fn->number;
}

static void access_register(struct cx_function *fn, void *in, void *out, int size)
{
	void *reg = MLX5_ADDR_OF(access_register_out, out, register_data);
	const struct ppcnt_group *group = ppcnt_group_of(in);
	unsigned int features = fn->profile->features;

	size -= MLX5_ST_SZ_BYTES(access_register_out);
	if (size > 0)
		memcpy(reg, MLX5_ADDR_OF(access_register_in, in, register_data), size);

	switch (MLX5_GET(access_register_in, in, register_id)) {
	case MLX5_REG_PCAM:
		MLX5_SET(pcam_reg, reg,
			 feature_cap_mask.enhanced_features.rx_icrc_encapsulated_counter,
			 !!(features & CX_ICRC));
		MLX5_SET(pcam_reg, reg, feature_cap_mask.enhanced_features.ppcnt_statistical_group,
			 !!(features & CX_PHY_STATISTICS));
		break;
	case MLX5_REG_PTYS:
		MLX5_SET(ptys_reg, reg, ib_link_width_oper, fn->profile->ib_width);
		MLX5_SET(ptys_reg, reg, ib_proto_oper, fn->profile->ib_speed);
		MLX5_SET(ptys_reg, reg, eth_proto_oper, BIT(20));	/* 100 Gb/s */
		break;
	case MLX5_REG_PMTU:
		MLX5_SET(pmtu_reg, reg, max_mtu, 4096);
		MLX5_SET(pmtu_reg, reg, oper_mtu, 4096);
		break;
	case MLX5_REG_PVLC:
		MLX5_SET(pvlc_reg, reg, vl_hw_cap, 4);
		break;
	case MLX5_REG_PPCNT:
		if (group)
			cx_fill(fn, group->block, 0, MLX5_ADDR_OF(ppcnt_reg, reg, counter_set));
		break;
	}
}

/* Nearly every command that makes an object has its number in the third dword. */
static u8 give_number(void *out, int number)
{
	if (number < 0)
		return MLX5_CMD_STAT_LIM_ERR;
	put_unaligned_be32(number, out + 8);
	return MLX5_CMD_STAT_OK;
}

static u8 create_eq(struct cx_function *fn, void *in, void *out)
{
	u64 events = get_unaligned_be64(MLX5_ADDR_OF(create_eq_in, in, event_bitmask));
	void *context = MLX5_ADDR_OF(create_eq_in, in, eq_context_entry);
	int number = ida_alloc_range(&fn->eqs, 1, U8_MAX, GFP_KERNEL), i;
	void *pages = MLX5_ADDR_OF(create_eq_in, in, pas);

	if (number > 0 && events & BIT_ULL(MLX5_EVENT_TYPE_CMD)) {
		fn->eq.number = number;
		fn->eq.produced = 0;
		fn->eq.vector = MLX5_GET(eqc, context, intr);
		fn->eq.log_size = MLX5_GET(eqc, context, log_eq_size);
		fn->eq.page_shift = MLX5_ADAPTER_PAGE_SHIFT + MLX5_GET(eqc, context, log_page_size);
		for (i = 0; i < ARRAY_SIZE(fn->eq.pages); i++)
			fn->eq.pages[i] = get_unaligned_be64(pages + i * sizeof(u64));
		fn->eq.live = true;
	}
	return give_number(out, number);
}

static u8 manage_objects(struct cx_function *fn, void *in, void *out)
{
	int number;

	switch (opcode_of(in)) {
	case MLX5_CMD_OP_CREATE_EQ:
		return create_eq(fn, in, out);
	case MLX5_CMD_OP_DESTROY_EQ:
		number = MLX5_GET(destroy_eq_in, in, eq_number);
		if (number == fn->eq.number)
			fn->eq.live = false;
		ida_free(&fn->eqs, number);
		break;
	case MLX5_CMD_OP_ALLOC_UAR:
		return give_number(out, ida_alloc_range(&fn->uars, CX_FIRST_UAR,
							CX_BAR_SIZE / SZ_4K - 1, GFP_KERNEL));
	case MLX5_CMD_OP_DEALLOC_UAR:
		ida_free(&fn->uars, MLX5_GET(dealloc_uar_in, in, uar));
		break;
	case MLX5_CMD_OP_ALLOC_Q_COUNTER:
		number = ida_alloc_range(&fn->queue_sets, 1, CX_QUEUE_SETS - 1, GFP_KERNEL);
		if (number > 1)
			rdmasim_clear(fn->card, cx_bank_of_set(number));
		return give_number(out, number);
	case MLX5_CMD_OP_DEALLOC_Q_COUNTER:
		ida_free(&fn->queue_sets, MLX5_GET(dealloc_q_counter_in, in, counter_set_id));
		break;
	case MLX5_CMD_OP_ALLOC_PD:
	case MLX5_CMD_OP_ALLOC_XRCD:
	case MLX5_CMD_OP_ALLOC_TRANSPORT_DOMAIN:
	case MLX5_CMD_OP_ALLOC_FLOW_COUNTER:
	case MLX5_CMD_OP_CREATE_MKEY:
	case MLX5_CMD_OP_CREATE_CQ:
	case MLX5_CMD_OP_CREATE_QP:
	case MLX5_CMD_OP_CREATE_SRQ:
	case MLX5_CMD_OP_CREATE_XRC_SRQ:
	case MLX5_CMD_OP_CREATE_RMP:
	case MLX5_CMD_OP_CREATE_FLOW_TABLE:
	case MLX5_CMD_OP_CREATE_FLOW_GROUP:
		return give_number(out, fn->next_object++);
	}
	return MLX5_CMD_STAT_OK;
}

static void describe_vport(struct cx_function *fn, void *in, void *out)
{
	void *context;

	switch (opcode_of(in)) {
	case MLX5_CMD_OP_QUERY_HCA_VPORT_CONTEXT:
		context = MLX5_ADDR_OF(query_hca_vport_context_out, out, hca_vport_context);
		MLX5_SET(hca_vport_context, context, has_smi, 1);
		MLX5_SET(hca_vport_context, context, port_physical_state, 5);	/* LinkUp */
		MLX5_SET(hca_vport_context, context, port_state, 4);		/* Active */
		MLX5_SET(hca_vport_context, context, vport_state, 4);
		MLX5_SET(hca_vport_context, context, lid, 2 + fn->number);
		MLX5_SET(hca_vport_context, context, sm_lid, 1);
		MLX5_SET64(hca_vport_context, context, system_image_guid, guid_of(fn));
		MLX5_SET64(hca_vport_context, context, port_guid, guid_of(fn));
		MLX5_SET64(hca_vport_context, context, node_guid, guid_of(fn));
		break;
	case MLX5_CMD_OP_QUERY_HCA_VPORT_GID:
		context = MLX5_ADDR_OF(query_hca_vport_gid_out, out, gid);
		put_unaligned_be64(0xfe80ULL << 48, context);
		if (!MLX5_GET(query_hca_vport_gid_in, in, gid_index))
			put_unaligned_be64(guid_of(fn), context + 8);
		break;
	case MLX5_CMD_OP_QUERY_HCA_VPORT_PKEY:
		context = MLX5_ADDR_OF(query_hca_vport_pkey_out, out, pkey);
		if (!MLX5_GET(query_hca_vport_pkey_in, in, pkey_index))
			MLX5_SET(pkey, context, pkey, 0xffff);
		break;
	case MLX5_CMD_OP_QUERY_NIC_VPORT_CONTEXT:
		context = MLX5_ADDR_OF(query_nic_vport_context_out, out, nic_vport_context);
		MLX5_SET64(nic_vport_context, context, system_image_guid, guid_of(fn));
		MLX5_SET64(nic_vport_context, context, node_guid, guid_of(fn));
		break;
	case MLX5_CMD_OP_QUERY_VPORT_STATE:
		MLX5_SET(query_vport_state_out, out, state, 1);
		break;
	}
}

/* Fills in a zeroed reply, and returns its status. */
u8 cx_execute(struct cx_function *fn, void *in, int in_size, void *out, int out_size)
{
	unsigned int cap_type;

	rdmasim_count(fn->card, command_name(in));
	switch (cx_fault(fn, in)) {
	case RDMASIM_FAIL:
		return MLX5_CMD_STAT_INT_ERR;
	case RDMASIM_REFUSE:
		put_unaligned_be32(REFUSAL_SYNDROME, out + 4);
		return MLX5_CMD_STAT_BAD_OP_ERR;
	default:
		break;
	}

	switch (opcode_of(in)) {
	case MLX5_CMD_OP_QUERY_ISSI:
		MLX5_SET(query_issi_out, out, supported_issi_dw0, BIT(1));
		break;
	case MLX5_CMD_OP_QUERY_HCA_CAP:
		/* The current capabilities are the maximum ones. */
		cap_type = MLX5_GET(query_hca_cap_in, in, op_mod) >> 1;
		if (cap_type < CX_CAP_TYPES)
			memcpy(MLX5_ADDR_OF(query_hca_cap_out, out, capability),
			       fn->caps[cap_type], CX_CAP_SIZE);
		break;
	case MLX5_CMD_OP_QUERY_ADAPTER:
		strscpy(MLX5_ADDR_OF(query_adapter_out, out, query_adapter_struct.vsd_contd_psid),
			"RDMASIM", MLX5_FLD_SZ_BYTES(query_adapter_param_block, vsd_contd_psid));
		break;
	case MLX5_CMD_OP_ACCESS_REG:
		access_register(fn, in, out, min(in_size, out_size));
		break;
	case MLX5_CMD_OP_QUERY_Q_COUNTER:
		cx_fill(fn, CX_QUEUE, bank_of(in), out);
		break;
	case MLX5_CMD_OP_QUERY_CONG_STATISTICS:
		cx_fill(fn, CX_CONG, 0, out);
		break;
	case MLX5_CMD_OP_QUERY_VPORT_COUNTER:
		cx_fill(fn, CX_VPORT, 0, out);
		break;
	case MLX5_CMD_OP_QUERY_FLOW_COUNTER:
		/* All flow counters share one value. */
		cx_fill(fn, CX_FLOW, 0, MLX5_ADDR_OF(query_flow_counter_out, out, flow_statistics));
		break;
	default:
		describe_vport(fn, in, out);
		return manage_objects(fn, in, out);
	}
	return MLX5_CMD_STAT_OK;
}
