// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The layout of PortCounters and PortCountersExtended, for both directions. */
#include <linux/unaligned.h>

#include "pma.h"

#define CS2(bit) (16 + (bit))

/* A device can have both widths of an error counter, so they differ in name. */
#define ERROR(_name, _unit, offset, width, select, ext_offset, ext_select)	\
	{ { #_name, #_name "_ext" }, RDMA_STATS_UNIT_##_unit,			\
	  { { offset, width, select }, { ext_offset, 64, CS2(ext_select) } } }
#define TRAFFIC(_name, _unit, offset, select, ext_offset, ext_select)		\
	{ { #_name, #_name }, RDMA_STATS_UNIT_##_unit,				\
	  { { offset, 32, select }, { ext_offset, 64, ext_select } } }
#define IETF(_name, ext_offset, ext_select)					\
	{ { #_name, #_name }, RDMA_STATS_UNIT_PACKETS,				\
	  { {}, { ext_offset, 64, ext_select } } }

const struct rdma_pma_field_info rdma_pma_fields[RDMA_PMA_NUM_FIELDS] = {
	[RDMA_PMA_SYMBOL_ERROR] =
		ERROR(symbol_error, EVENTS, 32, 16, 0, 576, 0),
	[RDMA_PMA_LINK_ERROR_RECOVERY] =
		ERROR(link_error_recovery, EVENTS, 48, 8, 1, 640, 1),
	[RDMA_PMA_LINK_DOWNED] =
		ERROR(link_downed, EVENTS, 56, 8, 2, 704, 2),
	[RDMA_PMA_RCV_ERRORS] =
		ERROR(port_rcv_errors, PACKETS, 64, 16, 3, 768, 3),
	[RDMA_PMA_RCV_REMOTE_PHYSICAL_ERRORS] =
		ERROR(port_rcv_remote_physical_errors, PACKETS, 80, 16, 4, 832, 4),
	[RDMA_PMA_RCV_SWITCH_RELAY_ERRORS] =
		ERROR(port_rcv_switch_relay_errors, PACKETS, 96, 16, 5, 896, 5),
	[RDMA_PMA_XMIT_DISCARDS] =
		ERROR(port_xmit_discards, PACKETS, 112, 16, 6, 960, 6),
	[RDMA_PMA_XMIT_CONSTRAINT_ERRORS] =
		ERROR(port_xmit_constraint_errors, PACKETS, 128, 8, 7, 1024, 7),
	[RDMA_PMA_RCV_CONSTRAINT_ERRORS] =
		ERROR(port_rcv_constraint_errors, PACKETS, 136, 8, 8, 1088, 8),
	[RDMA_PMA_LOCAL_LINK_INTEGRITY_ERRORS] =
		ERROR(local_link_integrity_errors, EVENTS, 152, 4, 9, 1152, 9),
	[RDMA_PMA_EXCESSIVE_BUFFER_OVERRUN_ERRORS] =
		ERROR(excessive_buffer_overrun_errors, EVENTS, 156, 4, 10, 1216, 10),
	[RDMA_PMA_VL15_DROPPED] =
		ERROR(VL15_dropped, PACKETS, 176, 16, 11, 1280, 11),
	[RDMA_PMA_XMIT_WAIT] =
		ERROR(port_xmit_wait, TICKS, 320, 32, CS2(0), 1344, 12),
	[RDMA_PMA_QP1_DROPPED] =
		ERROR(qp1_dropped, PACKETS, 160, 16, CS2(1), 1408, 13),
	[RDMA_PMA_XMIT_DATA] =
		TRAFFIC(port_xmit_data, WORDS, 192, 12, 64, 0),
	[RDMA_PMA_RCV_DATA] =
		TRAFFIC(port_rcv_data, WORDS, 224, 13, 128, 1),
	[RDMA_PMA_XMIT_PACKETS] =
		TRAFFIC(port_xmit_packets, PACKETS, 256, 14, 192, 2),
	[RDMA_PMA_RCV_PACKETS] =
		TRAFFIC(port_rcv_packets, PACKETS, 288, 15, 256, 3),
	[RDMA_PMA_UNICAST_XMIT_PACKETS] =
		IETF(unicast_xmit_packets, 320, 4),
	[RDMA_PMA_UNICAST_RCV_PACKETS] =
		IETF(unicast_rcv_packets, 384, 5),
	[RDMA_PMA_MULTICAST_XMIT_PACKETS] =
		IETF(multicast_xmit_packets, 448, 6),
	[RDMA_PMA_MULTICAST_RCV_PACKETS] =
		IETF(multicast_rcv_packets, 512, 7),
};

static const struct rdma_pma_place counter_select = { 16, 16 };
static const struct rdma_pma_place counter_select2[RDMA_PMA_NUM_ATTRS] = {
	[RDMA_PMA_BASIC] = { 144, 8 },
	[RDMA_PMA_EXTENDED] = { 32, 32 },
};

/*
 * Every field lies within the big-endian 64-bit word that starts at its first
 * byte, and an attribute is long enough to hold that word.
 */
static unsigned int shift_of(const struct rdma_pma_place *place)
{
	return 64 - place->offset % 8 - place->width;
}

static u64 max_of(const struct rdma_pma_place *place)
{
	return U64_MAX >> (64 - place->width);
}

u64 rdma_pma_decode(const u8 *data, const struct rdma_pma_place *place)
{
	return get_unaligned_be64(data + place->offset / 8) >> shift_of(place) & max_of(place);
}

/* Writes to a field that is zero. A value that does not fit saturates. */
void rdma_pma_encode(u8 *data, const struct rdma_pma_place *place, u64 value)
{
	u8 *word = data + place->offset / 8;

	value = min(value, max_of(place));
	put_unaligned_be64(get_unaligned_be64(word) | value << shift_of(place), word);
}

/* Returns CounterSelect in the low 16 bits, and CounterSelect2 above them. */
u64 rdma_pma_selection(const u8 *data, enum rdma_pma_attr attr)
{
	return rdma_pma_decode(data, &counter_select) |
	       rdma_pma_decode(data, &counter_select2[attr]) << CS2(0);
}

/* Echoes a request's PortSelect, CounterSelect and CounterSelect2. */
void rdma_pma_copy_selection(u8 *to, const u8 *from, enum rdma_pma_attr attr)
{
	to[RDMA_PMA_PORT_SELECT] = from[RDMA_PMA_PORT_SELECT];
	rdma_pma_encode(to, &counter_select, rdma_pma_decode(from, &counter_select));
	rdma_pma_encode(to, &counter_select2[attr], rdma_pma_decode(from, &counter_select2[attr]));
}
