/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A model of one Skyhawk function, below the ocrdma driver. */
#ifndef RDMASIM_SKYHAWK_H
#define RDMASIM_SKYHAWK_H

#include "nic.h"
#include "ocrdma.h"

/* Each has a doorbell page. */
#define SKYHAWK_MAX_PDS		64
#define SKYHAWK_STATS_COMMAND	"GET_RDMA_STATS"

extern struct rdmasim_card *skyhawk_card;

int skyhawk_firmware_start(struct pci_dev *pdev, u32 *doorbells, int irq);
void skyhawk_firmware_flush(void);
int skyhawk_queue_command(void *netdev, void *payload, int size, u16 *status, u16 *ext_status);

#endif /* RDMASIM_SKYHAWK_H */
