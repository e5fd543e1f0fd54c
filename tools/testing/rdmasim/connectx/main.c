// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Module parameters, and the life of the modelled functions. */
#include <linux/io.h>
#include <linux/module.h>

#include "connectx.h"

/* scripts/vm reserves this with memmap=, and 8 MiB beyond the last BAR. */
#define BAR_BASE 0x20000000

static uint functions = 1;
module_param(functions, uint, 0444);
MODULE_PARM_DESC(functions, "Number of functions, 1 to 16");

static char *profile[CX_MAX_FUNCTIONS] = { "cx7" };
static int num_profiles = 1;
module_param_array(profile, charp, &num_profiles, 0444);
MODULE_PARM_DESC(profile, "cx4, cx7, vf or restricted, for each function; the last repeats");

static bool roce;
module_param(roce, bool, 0444);
MODULE_PARM_DESC(roce, "Ethernet ports instead of InfiniBand");

struct cx_function *cx_functions[CX_MAX_FUNCTIONS + 1];

static struct resource window = { .name = KBUILD_MODNAME, .flags = IORESOURCE_MEM };

static int create_function(int number)
{
	const char *name = profile[min(number, num_profiles - 1)];
	phys_addr_t bar = BAR_BASE + number * CX_BAR_SIZE;
	struct cx_function *fn = kvzalloc(sizeof(*fn), GFP_KERNEL);

	if (!fn)
		return -ENOMEM;
	cx_functions[number] = fn;
	fn->number = number;
	fn->roce = roce;
	fn->serving = -1;
	fn->next_object = 0x100;
	ida_init(&fn->uars);
	ida_init(&fn->queue_sets);
	ida_init(&fn->eqs);

	fn->profile = cx_find_profile(name);
	if (!fn->profile) {
		pr_err(KBUILD_MODNAME ": no profile named %s\n", name);
		return -EINVAL;
	}
	fn->card = cx_create_card(number);
	/* The same memory type as the driver's mapping, and short of the UAR pages. */
	fn->iseg = (void __force *)ioremap(bar, CX_FIRST_UAR * SZ_4K);
	if (!fn->card || !fn->iseg)
		return -ENOMEM;

	cx_init_segment(fn);
	cx_init_config(fn, bar);
	cx_init_caps(fn);
	return 0;
}

static void cx_exit(void)
{
	struct cx_function **each;

	cx_bridge_remove();
	cx_firmware_stop();
	for (each = cx_functions; *each; each++) {
		struct cx_function *fn = *each;

		if (fn->iseg)
			iounmap((void __iomem __force *)fn->iseg);
		rdmasim_card_destroy(fn->card);
		ida_destroy(&fn->uars);
		ida_destroy(&fn->queue_sets);
		ida_destroy(&fn->eqs);
		kvfree(fn);
	}
	remove_resource(&window);
}
module_exit(cx_exit);

static int __init cx_init(void)
{
	int number, err;

	if (functions < 1 || functions > CX_MAX_FUNCTIONS) {
		pr_err(KBUILD_MODNAME ": functions must be 1 to %d\n", CX_MAX_FUNCTIONS);
		return -EINVAL;
	}
	window.start = BAR_BASE;
	window.end = BAR_BASE + functions * CX_BAR_SIZE - 1;
	if (region_intersects(window.start, resource_size(&window), IORESOURCE_SYSTEM_RAM,
			      IORES_DESC_NONE) != REGION_DISJOINT) {
		pr_err(KBUILD_MODNAME ": boot a guest with memmap=136M$%#x\n", BAR_BASE);
		return -EBUSY;
	}
	err = insert_resource(&iomem_resource, &window);
	if (err)
		return err;

	for (number = 0; !err && number < functions; number++)
		err = create_function(number);
	err = err ?: cx_firmware_start() ?: cx_bridge_add(&window);
	if (err)
		cx_exit();
	return err;
}
module_init(cx_init);

MODULE_DESCRIPTION("Model of the ConnectX command interface, for test guests");
MODULE_LICENSE("Dual BSD/GPL");
