/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Performance management: the wire format, and the client that reads it. */
#ifndef _RDMA_STATS_PMA_H
#define _RDMA_STATS_PMA_H

#include <rdma/ib_pma.h>
#include <rdma/rdma_stats.h>

struct rdma_stats_port;

#define RDMA_PMA_CLASS_VERSION		1
#define RDMA_PMA_PORT_SELECT		1	/* byte of either attribute */
#define RDMA_PMA_ALL_PORTS		0xff

#define RDMA_PMA_CAP_QP1_DROPPED	cpu_to_be16(BIT(15))
#define RDMA_PMA_CAP2_ADDITIONAL	BIT(1)

/* Masks of enum rdma_pma_field. */
#define RDMA_PMA_ERRORS		GENMASK(RDMA_PMA_QP1_DROPPED, RDMA_PMA_SYMBOL_ERROR)
#define RDMA_PMA_TRAFFIC	GENMASK(RDMA_PMA_RCV_PACKETS, RDMA_PMA_XMIT_DATA)
#define RDMA_PMA_IETF		GENMASK(RDMA_PMA_MULTICAST_RCV_PACKETS, \
					RDMA_PMA_UNICAST_XMIT_PACKETS)

enum rdma_pma_attr {
	RDMA_PMA_BASIC,		/* PortCounters */
	RDMA_PMA_EXTENDED,	/* PortCountersExtended */
	RDMA_PMA_NUM_ATTRS
};

/* Where a field is in an attribute, in bits. The width is 0 if it is not. */
struct rdma_pma_place {
	u16 offset;
	u8 width;
	u8 select;	/* its bit in rdma_pma_selection() */
};

struct rdma_pma_field_info {
	const char *name[RDMA_PMA_NUM_ATTRS];
	enum rdma_stats_unit unit;
	struct rdma_pma_place place[RDMA_PMA_NUM_ATTRS];
};

/* pma_fields.c */
extern const struct rdma_pma_field_info rdma_pma_fields[RDMA_PMA_NUM_FIELDS];
u64 rdma_pma_decode(const u8 *data, const struct rdma_pma_place *place);
void rdma_pma_encode(u8 *data, const struct rdma_pma_place *place, u64 value);
u64 rdma_pma_selection(const u8 *data, enum rdma_pma_attr attr);
void rdma_pma_copy_selection(u8 *to, const u8 *from, enum rdma_pma_attr attr);

/* pma_get.c */
void rdma_pma_client_init(void);
int rdma_pma_client_add(struct rdma_stats_port *port);
u32 rdma_pma_file_fields(struct rdma_stats_port *port);
struct rdma_stats_source *rdma_pma_file_source(struct rdma_stats_port *port,
					       enum rdma_pma_field field);

#endif /* _RDMA_STATS_PMA_H */
