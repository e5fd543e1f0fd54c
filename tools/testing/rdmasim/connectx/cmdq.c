// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The firmware thread: it watches the doorbells, and moves commands and replies. */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>

#include "connectx.h"

#define SLOTS		32
#define GEOMETRY	(ilog2(SLOTS) << 4 | ilog2(sizeof(struct mlx5_cmd_layout)))
#define DISABLED	(MLX5_INITIAL_SEG_NIC_INTERFACE_DISABLED << 8)
#define MAILBOX_SIZE	SZ_256K
#define INLINE_SIZE	16

/* Under emulation, a look at the doorbells costs the host a tenth of a millisecond. */
#define SHORTEST_PAUSE_US	250
#define LONGEST_PAUSE_US	4000

static uint spin_ms = 1;
module_param(spin_ms, uint, 0644);
MODULE_PARM_DESC(spin_ms, "Poll without a pause for this long after a command");

static struct task_struct *firmware;
static u8 inbox[MAILBOX_SIZE] __aligned(8), outbox[MAILBOX_SIZE] __aligned(8);

void cx_init_segment(struct cx_function *fn)
{
	memset(fn->iseg, 0, CX_FIRST_UAR * SZ_4K);
	fn->iseg->fw_rev = cpu_to_be32(99 << 16 | fn->profile->fw_major);
	fn->iseg->cmdif_rev_fw_sub = cpu_to_be32(5 << 16 | 1);
	fn->iseg->cmdq_addr_l_sz = cpu_to_be32(GEOMETRY);
}

/* All but the first bytes of a message are in a chain of blocks. */
static void copy_chain(__be64 address, u8 *mailbox, int size, bool to_host)
{
	while (size > 0 && address) {
		struct mlx5_cmd_prot_block *block = phys_to_virt(be64_to_cpu(address));
		int part = min_t(int, size, sizeof(block->data));

		if (to_host)
			memcpy(block->data, mailbox, part);
		else
			memcpy(mailbox, block->data, part);
		mailbox += part;
		size -= part;
		address = block->next;
	}
}

/* Copies at most @limit bytes of a command to the inbox, and returns how many. */
static int fetch(struct mlx5_cmd_layout *cmd, u32 limit)
{
	int size = min(be32_to_cpu(cmd->inlen), limit);

	memcpy(inbox, cmd->in, INLINE_SIZE);
	copy_chain(cmd->in_ptr, inbox + INLINE_SIZE, size - INLINE_SIZE, false);
	return size;
}

static void serve(struct cx_function *fn, struct mlx5_cmd_layout *cmd, int slot)
{
	int out_size = min_t(u32, be32_to_cpu(cmd->outlen), MAILBOX_SIZE);
	int in_size = fetch(cmd, MAILBOX_SIZE);
	bool had_eq = fn->command_eq;

	memset(outbox, 0, max(out_size, INLINE_SIZE));
	outbox[0] = cx_execute(fn, inbox, in_size, outbox, out_size);
	memcpy(cmd->out, outbox, INLINE_SIZE);
	copy_chain(cmd->out_ptr, outbox + INLINE_SIZE, out_size - INLINE_SIZE, true);
	/* The driver reads the reply as soon as it owns the slot. */
	smp_store_release(&cmd->status_own, 0);

	/* The driver polls for the commands that create and destroy this queue. */
	if (had_eq && fn->command_eq)
		cx_post_completion(fn, slot);
}

/* Returns when the driver submitted the command in a slot, or 0 if it has none. */
static u64 submitted_at(struct mlx5_core_dev *mdev, struct mlx5_cmd_layout *queue, int slot)
{
	struct mlx5_cmd_work_ent *ent;

	if (!(READ_ONCE(queue[slot].status_own) & 1))
		return 0;
	ent = READ_ONCE(mdev->cmd.ent_arr[slot]);
	return ent && test_bit(MLX5_CMD_ENT_STATE_PENDING_COMP, &ent->state) ? ent->ts1 : 0;
}

/*
 * The ownership bit is no signal to start, as the driver sets it before it is
 * ready for the completion. The doorbell is, but being RAM it keeps only the
 * last write. The driver rings in order, so earlier commands were rung too.
 */
static u32 rung_slots(struct cx_function *fn, struct mlx5_cmd_layout *queue, u32 doorbell)
{
	struct pci_dev *pdev = cx_get_pci_dev(fn);
	struct mlx5_core_dev *mdev = pci_get_drvdata(pdev);
	u64 last = submitted_at(mdev, queue, __ffs(doorbell));
	int slot;

	for (slot = 0; slot < SLOTS; slot++)
		if (in_range64(submitted_at(mdev, queue, slot), 1, last))
			doorbell |= BIT(slot);
	pci_dev_put(pdev);
	return doorbell;
}

/* A function serves one command at a time, in turn, and passes over hung ones. */
static void choose_command(struct cx_function *fn, struct mlx5_cmd_layout *queue, u64 now)
{
	int i;

	for (i = 1; i <= SLOTS; i++) {
		int slot = (fn->last_served + i) % SLOTS;

		if (!(fn->rung_slots & BIT(slot)))
			continue;
		fetch(&queue[slot], MLX5_ST_SZ_BYTES(query_q_counter_in));
		if (cx_fault(fn, inbox) == RDMASIM_HANG)
			continue;
		fn->serving = slot;
		fn->last_served = slot;
		fn->done_at = now + (u64)rdmasim_latency_us(fn->card) * NSEC_PER_USEC;
		return;
	}
}

/* The driver's health poll finds the interface disabled, and starts afresh. */
static void reset_firmware(struct cx_function *fn)
{
	unsigned int bank;

	fn->rung_slots = 0;
	fn->serving = -1;
	cx_forget_objects(fn);
	for (bank = 0; bank < fn->num_banks; bank++)
		rdmasim_clear(fn->card, bank);
	fn->iseg->cmdq_addr_l_sz = cpu_to_be32(DISABLED | GEOMETRY);
}

/* Returns whether the function is at work. */
static bool poll_function(struct cx_function *fn, u64 now)
{
	struct mlx5_init_seg *iseg = fn->iseg;
	__be32 doorbell = READ_ONCE(iseg->cmd_dbell) ? xchg(&iseg->cmd_dbell, 0) : 0;
	struct mlx5_cmd_layout *queue;
	bool busy;

	iseg->health_counter = cpu_to_be32(now >> 24 & 0xffffff);
	if (READ_ONCE(fn->reset_due)) {
		reset_firmware(fn);
		WRITE_ONCE(fn->reset_due, false);
	}
	if (READ_ONCE(iseg->cmdq_addr_l_sz) & cpu_to_be32(DISABLED))
		return false;
	/* The driver's write of the queue's address wipes its geometry. */
	if (!(iseg->cmdq_addr_l_sz & cpu_to_be32(0xff)))
		iseg->cmdq_addr_l_sz |= cpu_to_be32(GEOMETRY);

	queue = phys_to_virt((u64)be32_to_cpu(iseg->cmdq_addr_h) << 32 |
			     (be32_to_cpu(iseg->cmdq_addr_l_sz) & PAGE_MASK));
	if (doorbell)
		fn->rung_slots |= rung_slots(fn, queue, be32_to_cpu(doorbell));
	if (fn->rung_slots && fn->serving < 0)
		choose_command(fn, queue, now);

	busy = fn->serving >= 0;
	if (busy && now >= fn->done_at) {
		fn->rung_slots &= ~BIT(fn->serving);
		if (READ_ONCE(queue[fn->serving].status_own) & 1)
			serve(fn, &queue[fn->serving], fn->serving);
		fn->serving = -1;
	}
	cx_announce_link(fn);
	cx_kick_channels(fn, now);
	cx_send_irqs(fn);
	return busy;
}

/* The longer the driver has been silent, the less likely it is to ring now. */
static void pause_after(u64 idle_us)
{
	unsigned long pause_us = clamp_t(u64, idle_us / 8, SHORTEST_PAUSE_US, LONGEST_PAUSE_US);

	usleep_range(pause_us, pause_us + 100);
}

static int run_firmware(void *unused)
{
	u64 last_busy = 0;

	while (!kthread_should_stop()) {
		u64 now = ktime_get_ns(), idle_us;
		struct cx_function **fn;

		for (fn = cx_functions; *fn; fn++)
			if (cx_is_bus_master(*fn) && poll_function(*fn, now))
				last_busy = now;
		idle_us = div_u64(now - last_busy, NSEC_PER_USEC);
		if (idle_us < (u64)READ_ONCE(spin_ms) * USEC_PER_MSEC)
			cond_resched();
		else
			pause_after(idle_us);
	}
	return 0;
}

int cx_firmware_start(void)
{
	struct task_struct *task;

	task = kthread_run_on_cpu(run_firmware, NULL, cpumask_last(cpu_online_mask), "connectx/%u");
	if (!IS_ERR(task))
		firmware = task;
	return PTR_ERR_OR_ZERO(task);
}

void cx_firmware_stop(void)
{
	if (firmware)
		kthread_stop(firmware);
}
