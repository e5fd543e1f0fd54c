/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Just enough of a ConnectX for the unmodified mlx5_core and mlx5_ib to probe
 * it and read its counters. It needs an x86-64 guest without an IOMMU.
 *
 * A software PCI host bridge carries the functions, BAR 0 is RAM that memmap=
 * hides from the kernel, and one thread plays the firmware. No packet moves.
 */
#ifndef RDMASIM_CONNECTX_H
#define RDMASIM_CONNECTX_H

#include <linux/idr.h>
#include <linux/mlx5/driver.h>
#include <linux/pci.h>
#include <linux/unaligned.h>

#include "rdmasim.h"

#define CX_MAX_FUNCTIONS	16
#define CX_BAR_SIZE		SZ_8M
#define CX_MSIX_TABLE		0x4000
#define CX_FIRST_UAR		16
#define CX_CAP_TYPES		0x40
#define CX_CAP_SIZE		4096
#define CX_QUEUE_SETS		256

enum cx_feature {
	CX_CONGESTION		= BIT(0),
	CX_ROCE_ACCL		= BIT(1),
	CX_ICRC			= BIT(2),
	CX_PHY_STATISTICS	= BIT(3),
	CX_MATCH_CNP		= BIT(4),
	CX_REFUSES_PPCNT	= BIT(5),
};

struct cx_profile {
	const char *name;
	u16 device_id;
	u16 fw_major;
	u8 ib_width;
	u16 ib_speed;
	unsigned int features;
};

/* The replies that carry counters. */
enum cx_block {
	CX_QUEUE,
	CX_CONG,
	CX_VPORT,
	CX_PPCNT_IB,
	CX_PPCNT_ETH_EXT,
	CX_PPCNT_PHY,
	CX_PPCNT_PHY_STATISTICS,
	CX_FLOW,
};

struct cx_function {
	unsigned int number;
	const struct cx_profile *profile;
	bool roce;
	struct rdmasim_card *card;
	u8 caps[CX_CAP_TYPES][CX_CAP_SIZE];

	u8 config[PCI_CFG_SPACE_SIZE];
	u8 config_writable[PCI_CFG_SPACE_SIZE];
	struct mlx5_init_seg *iseg;

	/* From here on, for the firmware thread only. */
	u32 rung_slots;
	int serving;
	int last_served;
	u64 done_at;

	/* The only event queue that ever gets an entry: command completions. */
	struct {
		bool live;
		bool irq_due;
		u8 number;
		u8 log_size;
		u8 page_shift;
		u16 vector;
		u32 produced;
		u64 pages[64];
	} eq;

	struct ida uars;
	struct ida queue_sets;
	struct ida eqs;
	u32 next_object;
};

/* main.c; the array ends with NULL. */
extern struct cx_function *cx_functions[CX_MAX_FUNCTIONS + 1];

/* caps.c */
const struct cx_profile *cx_find_profile(const char *name);
void cx_init_caps(struct cx_function *fn);

/* pci.c */
void cx_init_config(struct cx_function *fn, u32 bar);
bool cx_send_msix(struct cx_function *fn, unsigned int vector);
struct pci_dev *cx_get_pci_dev(struct cx_function *fn);
int cx_bridge_add(struct resource *window);
void cx_bridge_remove(void);

/* cmdq.c */
void cx_init_segment(struct cx_function *fn);
int cx_firmware_start(void);
void cx_firmware_stop(void);

/* commands.c */
enum rdmasim_fault cx_fault(struct cx_function *fn, void *in);
u8 cx_execute(struct cx_function *fn, void *in, int in_size, void *out, int out_size);

/* counters.c */
struct rdmasim_card *cx_create_card(unsigned int number);
unsigned int cx_bank_of_set(unsigned int set);
void cx_fill(struct cx_function *fn, enum cx_block block, unsigned int bank, u8 *reply);

#endif /* RDMASIM_CONNECTX_H */
