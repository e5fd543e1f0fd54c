// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The host bridge, configuration space and interrupts. */
#include <asm/apic.h>

#include "connectx.h"

#define MSIX_CAP	0x40
#define MSIX_PBA	0x5000
#define MSIX_VECTORS	16

static struct pci_host_bridge *bridge;
static struct pci_sysdata sysdata = { .domain = 0x10, .node = NUMA_NO_NODE };
static struct resource buses = { .flags = IORESOURCE_BUS };

static struct cx_function *function_at(unsigned int devfn)
{
	if (PCI_FUNC(devfn) || PCI_SLOT(devfn) >= CX_MAX_FUNCTIONS)
		return NULL;
	return cx_functions[PCI_SLOT(devfn)];
}

static int config_read(struct pci_bus *bus, unsigned int devfn, int at, int size, u32 *value)
{
	struct cx_function *fn = function_at(devfn);

	if (!fn)
		return PCIBIOS_DEVICE_NOT_FOUND;
	*value = 0;
	if (at + size <= sizeof(fn->config))
		memcpy(value, fn->config + at, size);
	return PCIBIOS_SUCCESSFUL;
}

static int config_write(struct pci_bus *bus, unsigned int devfn, int at, int size, u32 value)
{
	struct cx_function *fn = function_at(devfn);

	if (!fn)
		return PCIBIOS_DEVICE_NOT_FOUND;
	for (; size && at < sizeof(fn->config); size--, at++, value >>= 8)
		fn->config[at] ^= (fn->config[at] ^ value) & fn->config_writable[at];
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_ops config_ops = { .read = config_read, .write = config_write };

void cx_init_config(struct cx_function *fn, u32 bar)
{
	u8 *config = fn->config, *writable = fn->config_writable;

	put_unaligned_le16(PCI_VENDOR_ID_MELLANOX, config + PCI_VENDOR_ID);
	put_unaligned_le16(fn->profile->device_id, config + PCI_DEVICE_ID);
	put_unaligned_le16(PCI_STATUS_CAP_LIST, config + PCI_STATUS);
	put_unaligned_le16(fn->roce ? PCI_CLASS_NETWORK_ETHERNET : 0x0207,
			   config + PCI_CLASS_DEVICE);
	put_unaligned_le32(bar, config + PCI_BASE_ADDRESS_0);
	config[PCI_CAPABILITY_LIST] = MSIX_CAP;
	config[MSIX_CAP] = PCI_CAP_ID_MSIX;
	put_unaligned_le16(MSIX_VECTORS - 1, config + MSIX_CAP + PCI_MSIX_FLAGS);
	put_unaligned_le32(CX_MSIX_TABLE, config + MSIX_CAP + PCI_MSIX_TABLE);
	put_unaligned_le32(MSIX_PBA, config + MSIX_CAP + PCI_MSIX_PBA);

	put_unaligned_le16(PCI_COMMAND_IO | PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER |
			   PCI_COMMAND_PARITY | PCI_COMMAND_SERR | PCI_COMMAND_INTX_DISABLE,
			   writable + PCI_COMMAND);
	put_unaligned_le32(~(CX_BAR_SIZE - 1), writable + PCI_BASE_ADDRESS_0);
	put_unaligned_le16(PCI_MSIX_FLAGS_ENABLE | PCI_MSIX_FLAGS_MASKALL,
			   writable + MSIX_CAP + PCI_MSIX_FLAGS);
}

/* Sends the IPI that the table entry stands for. Returns false while it is masked. */
bool cx_send_msix(struct cx_function *fn, unsigned int vector)
{
	u32 *entry = (void *)fn->iseg + CX_MSIX_TABLE +
		     vector % MSIX_VECTORS * PCI_MSIX_ENTRY_SIZE;
	u32 address = READ_ONCE(entry[PCI_MSIX_ENTRY_LOWER_ADDR / 4]);
	u32 data = READ_ONCE(entry[PCI_MSIX_ENTRY_DATA / 4]);
	unsigned long flags;

	if (READ_ONCE(entry[PCI_MSIX_ENTRY_VECTOR_CTRL / 4]) & PCI_MSIX_ENTRY_CTRL_MASKBIT)
		return false;
	local_irq_save(flags);
	apic->icr_write((data & APIC_VECTOR_MASK) | (address & BIT(2) ? APIC_DEST_LOGICAL : 0),
			address >> 12 & 0xff);
	local_irq_restore(flags);
	return true;
}

struct pci_dev *cx_get_pci_dev(struct cx_function *fn)
{
	return pci_get_slot(bridge->bus, PCI_DEVFN(fn->number, 0));
}

int cx_bridge_add(struct resource *window)
{
	int err;

	bridge = pci_alloc_host_bridge(0);
	if (!bridge)
		return -ENOMEM;
	pci_add_resource(&bridge->windows, window);
	pci_add_resource(&bridge->windows, &buses);
	bridge->sysdata = &sysdata;
	bridge->ops = &config_ops;

	pci_lock_rescan_remove();
	err = pci_scan_root_bus_bridge(bridge);
	if (err) {
		bridge->bus = NULL;
	} else {
		pci_bus_claim_resources(bridge->bus);
		pci_bus_add_devices(bridge->bus);
	}
	pci_unlock_rescan_remove();
	return err;
}

void cx_bridge_remove(void)
{
	if (!bridge)
		return;
	if (bridge->bus) {
		pci_lock_rescan_remove();
		pci_stop_root_bus(bridge->bus);
		pci_remove_root_bus(bridge->bus);
		pci_unlock_rescan_remove();
	}
	pci_free_host_bridge(bridge);
}
