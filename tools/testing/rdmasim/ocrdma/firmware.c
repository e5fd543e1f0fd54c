// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Answers the mailbox: enough to bring a device up, and the statistics. */
#include <linux/irq.h>
#include <linux/irq_work.h>

#include "skyhawk.h"

#define OP(subsystem, command)	(OCRDMA_SUBSYS_##subsystem << 8 | OCRDMA_CMD_##command)
#define OP_OF(header)		((header)->subsys_op & 0xffff)
#define MAILBOX_QUEUE_ID	1
#define NUM_DPP_PDS		4
#define CQE_NOT_PRIVILEGED	1
#define REPLY_FAILED		1

#define PLACE(member)		offsetof(struct ocrdma_rdma_stats_resp, member)
#define NARROW(group, name)	{ #name, PLACE(group.name), sizeof(u32) }
#define WIDE(group, name)	{ #name, PLACE(group.name##_lo), sizeof(u64) }

static const struct {
	const char *name;
	size_t offset;
	size_t size;
} counters[] = {
	WIDE(tx_stats, send_pkts),
	WIDE(tx_stats, send_bytes),
	WIDE(rx_stats, roce_frames),
	WIDE(rx_stats, roce_frame_bytes),
	NARROW(rx_stats, roce_frame_icrc_drops),
	NARROW(tx_stats, ack_timeouts),
};

struct rdmasim_card *skyhawk_card;

static DEFINE_MUTEX(completion_lock);	/* for the first two rings */
static u32 *events;
static struct ocrdma_mcqe *completions;
static struct ocrdma_mqe *commands;
static unsigned int next_event, next_completion, next_command;
static u32 next_id = MAILBOX_QUEUE_ID + 1;
static u32 pattern;
static int interrupt;

/* The guest has no IOMMU. */
static void *dma_to_virt(u32 low, u32 high)
{
	return phys_to_virt((u64)high << 32 | low);
}

/* The commands that set up the mailbox itself, which go through be2net. */
int skyhawk_queue_command(void *netdev, void *payload, int size, u16 *status, u16 *ext_status)
{
	struct ocrdma_create_cq_cmd *cq = payload;
	struct ocrdma_create_eq_req *eq = payload;
	struct ocrdma_create_mq_req *mq = payload;
	u32 *id = payload + sizeof(struct ocrdma_mbx_rsp);

	switch (OP_OF(&eq->req)) {
	case OP(COMMON, CREATE_EQ):
		events = dma_to_virt(eq->pa[0].lo, eq->pa[0].hi);
		next_event = 0;
		break;
	case OP(COMMON, CREATE_CQ):
		completions = dma_to_virt(cq->pa[0].lo, cq->pa[0].hi);
		next_completion = 0;
		break;
	case OP(COMMON, CREATE_MQ_EXT):
		commands = dma_to_virt(mq->pa[0].lo, mq->pa[0].hi);
		next_command = 0;
		break;
	}
	*id = MAILBOX_QUEUE_ID;
	return 0;
}

static void post_completion(struct ocrdma_mcqe cqe)
{
	guard(mutex)(&completion_lock);
	cqe.valid_ae_cmpl_cons |= OCRDMA_MCQE_VALID_MASK;
	completions[next_completion++ % OCRDMA_MQ_CQ_LEN] = cqe;
	events[next_event++ % OCRDMA_EQ_LEN] = MAILBOX_QUEUE_ID << OCRDMA_EQE_RESOURCE_ID_SHIFT |
					       OCRDMA_EQE_VALID_MASK;
	generic_handle_irq_safe(interrupt);
}

/* Returns the status of the completion. */
static u32 answer_statistics(void *buffer)
{
	int err = rdmasim_execute(skyhawk_card, SKYHAWK_STATS_COMMAND, 0);
	/* Like a card, it fetches the request only when it gets to the command. */
	bool reset = ((struct ocrdma_rdma_stats_req *)buffer)->reset_stats;
	struct ocrdma_rdma_stats_resp *reply = buffer;
	struct ocrdma_mbx_rsp *header = buffer;
	u64 values[ARRAY_SIZE(counters)];
	u32 *words = buffer;
	int i;

	if (err == -EPERM)
		return CQE_NOT_PRIVILEGED;
	header->status = err ? REPLY_FAILED : 0;
	if (err)
		return 0;

	if (reset) {
		rdmasim_count(skyhawk_card, "RESET_STATS");
		rdmasim_clear(skyhawk_card, 0);
	}
	for (i = sizeof(*header) / sizeof(u32); i < sizeof(*reply) / sizeof(u32); i++)
		words[i] = pattern ? pattern + i : 0;
	rdmasim_read(skyhawk_card, 0, 0, ARRAY_SIZE(counters), values);
	for (i = 0; i < ARRAY_SIZE(counters) && !pattern; i++)
		memcpy(buffer + counters[i].offset, &values[i], counters[i].size);
	return 0;
}

static void describe_limits(struct ocrdma_mbx_query_config *config)
{
	config->qp_srq_cq_ird_ord = 256 << OCRDMA_MBX_QUERY_CFG_MAX_QP_SHIFT;
	config->max_pd_ca_ack_delay = SKYHAWK_MAX_PDS << OCRDMA_MBX_QUERY_CFG_MAX_PD_SHIFT;
	config->max_dpp_pds_credits = NUM_DPP_PDS << OCRDMA_MBX_QUERY_CFG_MAX_DPP_PDS_OFFSET;
	config->max_mr = 64;
	/* Each of these packs two limits. */
	config->max_recv_send_sge = 4 << 16 | 4;
	config->wqe_rqe_stride_max_dpp_cqs = 32 << 24 | 16 << 16;
	config->max_wqes_rqes_per_q = 1024 << 16 | 1024;
	config->max_cq_cqes_per_cq = 256 << 16 | 1023;
}

/* For a command that is not listed, a reply of zeroes will do. */
static void answer_other(struct ocrdma_mqe *mqe, struct ocrdma_mbx_rsp *header, size_t size)
{
	struct ocrdma_alloc_pd_range_rsp *pds = (void *)mqe;
	struct ocrdma_get_link_speed_rsp *link = (void *)mqe;
	struct ocrdma_create_qp_rsp *qp = (void *)mqe;
	u32 *body = (u32 *)(header + 1);
	u32 first = body[0], second = body[1], op = OP_OF(header);

	rdmasim_count(skyhawk_card, "OTHER");
	memset(header, 0, size);
	header->subsys_op = op;

	switch (op) {
	case OP(COMMON, GET_FW_CONFIG):
		((struct ocrdma_fw_conf_rsp *)mqe)->fn_mode = OCRDMA_FN_MODE_RDMA;
		break;
	case OP(COMMON, GET_FW_VER):
		strscpy(((struct ocrdma_fw_ver_rsp *)mqe)->running_ver, "rdmasim");
		break;
	case OP(ROCE, QUERY_CONFIG):
		describe_limits((void *)mqe);
		break;
	case OP(COMMON, QUERY_NTWK_LINK_CONFIG_V1):
		link->pflt_pps_ld_pnum = OCRDMA_PHYS_LINK_SPEED_40GBPS << OCRDMA_PHY_PS_SHIFT;
		link->res_lnk_st = 1;
		break;
	case OP(ROCE, ALLOC_PD_RANGE):
		pds->dpp_page_pdid = first & OCRDMA_ALLOC_PD_ENABLE_DPP ? OCRDMA_ALLOC_PD_RSP_DPP :
									  NUM_DPP_PDS;
		pds->pd_count = second;
		break;
	case OP(COMMON, CREATE_CQ):
	case OP(ROCE, ALLOC_LKEY):
		body[0] = next_id++;
		break;
	case OP(ROCE, CREATE_QP):
		qp->qp_id = first >> OCRDMA_CREATE_QP_REQ_QPT_SHIFT == OCRDMA_QPT_GSI ? 1 :
											next_id++;
		qp->max_wqe_rqe = second;
		break;
	}
}

/* The driver has one command in flight, so each doorbell is one run of this. */
static void serve_command(struct work_struct *work)
{
	struct ocrdma_mqe *mqe = &commands[next_command++ % OCRDMA_MQ_LEN];
	struct ocrdma_mqe_sge *sge = mqe->u.nonemb_req.sge;
	struct ocrdma_mcqe cqe = {
		.tag_lo = mqe->hdr.tag_lo,
		.valid_ae_cmpl_cons = OCRDMA_MCQE_CMPL_MASK,
	};

	if (mqe->hdr.spcl_sge_cnt_emb & OCRDMA_MQE_HDR_EMB_MASK) {
		answer_other(mqe, (void *)&mqe->u, sizeof(mqe->u));
	} else {
		struct ocrdma_mbx_rsp *header = dma_to_virt(sge->pa_lo, sge->pa_hi);

		if (OP_OF(header) == OP(ROCE, GET_RDMA_STATS))
			cqe.status = answer_statistics(header);
		else
			answer_other(mqe, header, sge->len);
	}
	post_completion(cqe);
}

static DECLARE_WORK(command_work, serve_command);

static void wake_firmware(struct irq_work *work)
{
	queue_work(system_unbound_wq, &command_work);
}

static DEFINE_IRQ_WORK(doorbell_work, wake_firmware);

static void doorbell_rung(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	irq_work_queue(&doorbell_work);
}

/* A command that the driver gave up on still writes to the driver's memory. */
void skyhawk_firmware_flush(void)
{
	irq_work_sync(&doorbell_work);
	flush_work(&command_work);
}

static int raise_fatal_event(void *unused, u64 value)
{
	post_completion((struct ocrdma_mcqe){
		.valid_ae_cmpl_cons = OCRDMA_MCQE_AE_MASK |
			OCRDMA_ASYNC_RDMA_EVE_CODE << OCRDMA_AE_MCQE_EVENT_CODE_SHIFT |
			OCRDMA_DEVICE_FATAL_EVENT << OCRDMA_AE_MCQE_EVENT_TYPE_SHIFT,
	});
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(fatal_event_fops, NULL, raise_fatal_event, "%llu\n");

static const char *counter_name(unsigned int index)
{
	return counters[index].name;
}

int skyhawk_firmware_start(struct pci_dev *pdev, u32 *doorbells, int irq)
{
	struct dentry *dir;

	interrupt = irq;
	skyhawk_card = nic_add_card(pdev, "ocrdma0", counter_name, ARRAY_SIZE(counters), &dir);
	if (!skyhawk_card)
		return -ENOMEM;
	debugfs_create_u32("pattern", 0644, dir, &pattern);
	debugfs_create_file_unsafe("fatal_event", 0200, dir, NULL, &fatal_event_fops);
	return nic_watch(pdev, &doorbells[OCRDMA_DB_MQ_OFFSET / sizeof(u32)], doorbell_rung);
}
