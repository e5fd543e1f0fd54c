// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A two-port T4 adapter. cxgb4 never probes it, but its own code reads the TCP
 * counters, from registers in RAM. The model hands the adapter to iw_cxgb4.
 */
#include <linux/module.h>

#include "nic.h"
#include "iw_cxgb4.h"
#include "t4_regs.h"

#define SLOT		9
#define PF		4
#define MAILBOX_CONTROL	PF_REG(PF, CIM_PF_MAILBOX_CTRL_A)
#define MAILBOX_DATA	PF_REG(PF, CIM_PF_MAILBOX_DATA_A)
#define IPV6_OFFSET	(TP_MIB_TCP_V6OUT_RST_A - TP_MIB_TCP_OUT_RST_A)

/* A 64-bit counter has its high word just before its low word. */
static const struct {
	const char *name;
	u32 low_word;
	bool wide;
} counters[] = {
	{ "ip4InSegs", TP_MIB_TCP_IN_SEG_LO_A, true },
	{ "ip4OutSegs", TP_MIB_TCP_OUT_SEG_LO_A, true },
	{ "ip4RetransSegs", TP_MIB_TCP_RXT_SEG_LO_A, true },
	{ "ip4OutRsts", TP_MIB_TCP_OUT_RST_A },
	{ "ip6InSegs", IPV6_OFFSET + TP_MIB_TCP_IN_SEG_LO_A, true },
	{ "ip6OutSegs", IPV6_OFFSET + TP_MIB_TCP_OUT_SEG_LO_A, true },
	{ "ip6RetransSegs", IPV6_OFFSET + TP_MIB_TCP_RXT_SEG_LO_A, true },
	{ "ip6OutRsts", IPV6_OFFSET + TP_MIB_TCP_OUT_RST_A },
};

static struct rdmasim_card *card;
static void *registers;
static struct cxgb4_uld_info driver;
static struct uld_ctx *context;

/* What a 64-bit counter gains between the reads of its two words. */
static u32 step;
static u64 stepped[ARRAY_SIZE(counters)];
/* If not zero, the adapter falls off the bus after that many more words. */
static u32 words_to_live;
static bool dead;

static u32 *reg(u32 address)
{
	return registers + address;
}

static u32 read_mib(u32 word)
{
	u64 value;
	int i;

	if (dead || rdmasim_fault(card, "MIB", 0))
		return U32_MAX;
	dead = words_to_live && !--words_to_live;

	for (i = 0; i < ARRAY_SIZE(counters); i++) {
		rdmasim_read(card, 0, i, 1, &value);
		value += stepped[i];
		if (word == counters[i].low_word)
			return lower_32_bits(value);
		if (counters[i].wide && word == counters[i].low_word - 1) {
			stepped[i] += step;
			return upper_32_bits(value);
		}
	}
	return 0;
}

/* cxgb4 falls back on this pair of registers when the firmware refuses. */
static void mib_index_written(struct perf_event *event, struct perf_sample_data *data,
			      struct pt_regs *regs)
{
	rdmasim_count(card, "BACKDOOR");
	*reg(TP_MIB_DATA_A) = read_mib(*reg(TP_MIB_INDEX_A));
}

static void mailbox_written(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs *regs)
{
	u64 *command = registers + MAILBOX_DATA;
	u32 *control = reg(MAILBOX_CONTROL);

	/* Reading a free mailbox claims it. Reads are not watched, so grant it now. */
	if (!(*control & MBMSGVALID_F)) {
		*control = MBOWNER_V(MBOX_OWNER_DRV);
		return;
	}

	rdmasim_count(card, "LDST");
	udelay(rdmasim_latency_us(card));
	if (rdmasim_fault(card, "LDST", 0))
		command[0] |= FW_CMD_RETVAL_V(FW_EINVAL);
	else
		command[1] |= read_mib(upper_32_bits(command[1]));
	*control = MBMSGVALID_F | MBOWNER_V(MBOX_OWNER_DRV);
}

static int set_doorbell_fifo(void *unused, u64 full)
{
	return driver.control(context, full ? CXGB4_CONTROL_DB_FULL : CXGB4_CONTROL_DB_EMPTY);
}
DEFINE_DEBUGFS_ATTRIBUTE(doorbell_full_fops, NULL, set_doorbell_fifo, "%llu\n");

static const char *counter_name(unsigned int index)
{
	return counters[index].name;
}

/* Fills in only what cxgb4_get_tcp_stats() uses. */
static int add_adapter(struct pci_dev *pdev)
{
	struct adapter *adapter = devm_kzalloc(&pdev->dev, sizeof(*adapter), GFP_KERNEL);
	struct mbox_cmd_log *log = devm_kzalloc(&pdev->dev, sizeof(*log) + sizeof(struct mbox_cmd),
						GFP_KERNEL);

	registers = devm_kzalloc(&pdev->dev, SZ_256K, GFP_KERNEL);
	if (!adapter || !log || !registers)
		return -ENOMEM;
	log->size = 1;
	adapter->mbox_log = log;
	adapter->regs = (void __iomem __force *)registers;
	adapter->pdev = pdev;
	adapter->pdev_dev = &pdev->dev;
	adapter->pf = PF;
	adapter->mbox = PF;
	adapter->flags = CXGB4_FW_OK;
	adapter->params.chip = T4_A2;
	spin_lock_init(&adapter->stats_lock);
	spin_lock_init(&adapter->mbox_lock);
	INIT_LIST_HEAD(&adapter->mlist.list);
	pci_set_drvdata(pdev, adapter);

	*reg(MAILBOX_CONTROL) = MBOWNER_V(MBOX_OWNER_DRV);
	return nic_watch(pdev, reg(MAILBOX_CONTROL), mailbox_written) ?:
	       nic_watch(pdev, reg(TP_MIB_INDEX_A), mib_index_written);
}

static int add_rdma_device(struct pci_dev *pdev)
{
	static const struct cxgb4_virt_res resources = {
		.stag = { SZ_1M, SZ_64K }, .pbl = { SZ_2M, SZ_128K }, .rq = { SZ_4M, SZ_256K },
		.qp = { 1024, 1024 }, .cq = { 1024, 1024 }, .srq = { 0, 16 },
	};
	static struct net_device *ports[2];
	struct cxgb4_lld_info info = {
		.pdev = pdev,
		.vr = &resources,
		.ports = ports,
		.nports = ARRAY_SIZE(ports),
		.nchan = ARRAY_SIZE(ports),
		.nciq = 1,
		.adapter_type = T4_A2,	/* for later chips, the driver maps BAR 2 */
		.udb_density = 1,
		.ucq_density = 1,
		.max_ird_adapter = 512,
		.sge_host_page_size = PAGE_SIZE,
		.sge_egrstatuspagesize = 64,
	};

	ports[0] = nic_add_netdev(pdev);
	ports[1] = nic_add_netdev(pdev);
	if (!ports[0] || !ports[1])
		return -ENOMEM;
	context = driver.add(&info);
	if (IS_ERR(context))
		return PTR_ERR(context);

	driver.state_change(context, CXGB4_STATE_UP);
	if (context->dev)
		flush_work(&context->reg_work);
	if (!context->dev)
		return -EIO;
	__module_get(context->dev->ibdev.ops.owner);
	return 0;
}

static int attach(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct dentry *dir;
	int err;

	if (PCI_SLOT(pdev->devfn) != SLOT)
		return -ENODEV;
	driver.add = nic_find_function("iw_cxgb4:c4iw_uld_add");
	driver.state_change = nic_find_function("iw_cxgb4:c4iw_uld_state_change");
	driver.control = nic_find_function("iw_cxgb4:c4iw_uld_control");
	if (!driver.add || !driver.state_change || !driver.control)
		return -ENOENT;
	card = nic_add_card(pdev, "cxgb4_0", counter_name, ARRAY_SIZE(counters), &dir);
	if (!card)
		return -ENOMEM;
	err = add_adapter(pdev) ?: add_rdma_device(pdev);
	if (err)
		return err;

	debugfs_create_u32("step", 0644, dir, &step);
	debugfs_create_u32("words_to_live", 0644, dir, &words_to_live);
	debugfs_create_file_unsafe("doorbell_full", 0200, dir, NULL, &doorbell_full_fops);
	return 0;
}

static void detach(struct pci_dev *pdev)
{
	struct module *owner = context->dev->ibdev.ops.owner;

	driver.state_change(context, CXGB4_STATE_DETACH);
	module_put(owner);
}

module_nic_model(attach, detach);

MODULE_SOFTDEP("pre: iw_cxgb4");
MODULE_DESCRIPTION("Model of a Chelsio T4 adapter, for test guests");
MODULE_LICENSE("Dual BSD/GPL");
