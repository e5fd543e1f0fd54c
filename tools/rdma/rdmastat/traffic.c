// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The same four traffic counters on every port, whatever the driver calls them. */
#include <string.h>

#include "host.h"

/* A word is four octets on a link of any width. */
#define BYTES_PER_WORD 4

/*
 * In order of preference. The first row has the common names, so a driver that
 * uses them is taken at its word. The PMA comes after the drivers' own
 * counters, because it may have only 32 bits.
 */
static const char *const recipes[][NUM_TRAFFIC][MAX_ADDENDS] = {
	{ { "tx_bytes" }, { "rx_bytes" }, { "tx_packets" }, { "rx_packets" } },
	{ {}, {}, { "tx_pkts" }, { "rx_pkts" } },
	{ {}, {}, { "tx_pkt" }, { "rx_pkt" } },
	{ { "sent_bytes" }, { "rcvd_bytes" }, { "sent_pkts" }, { "rcvd_pkts" } },
	{ { "hw_tx_bytes_cnt" }, { "hw_rx_bytes_cnt" },
	  { "hw_tx_packets_cnt" }, { "hw_rx_packets_cnt" } },
	{ { "ip4OutOctets", "ip6OutOctets" }, { "ip4InOctets", "ip6InOctets" },
	  { "ip4OutPkts", "ip6OutPkts" }, { "ip4InPkts", "ip6InPkts" } },
	{ {}, {}, { "ip4OutSegs", "ip6OutSegs" }, { "ip4InSegs", "ip6InSegs" } },
	{ { "tx_send_bytes", "tx_write_bytes", "tx_read_req_bytes", "tx_read_rsp_bytes" },
	  { "rx_roce_frame_bytes" },
	  { "tx_send_pkts", "tx_write_pkts", "tx_read_pkts", "tx_read_rsp_pkts", "tx_ack_pkts" },
	  { "rx_roce_frames" } },
	{ { "port_xmit_data" }, { "port_rcv_data" },
	  { "port_xmit_packets" }, { "port_rcv_packets" } },
};

static unsigned int scale_of(const struct counter *counter)
{
	return counter->unit == RDMA_STATS_UNIT_WORDS ? BYTES_PER_WORD : 1;
}

bool counter_counts_data(const struct counter *counter)
{
	return counter->unit == RDMA_STATS_UNIT_WORDS || counter->unit == RDMA_STATS_UNIT_BYTES;
}

/* Converts an @amount in the unit of @counter, if that is a unit of data. */
bool counter_in_bytes(const struct counter *counter, double amount, double *bytes)
{
	*bytes = amount * scale_of(counter);
	return counter_counts_data(counter);
}

/* The same for its value, exactly. Also fails if the result needs more than 64 bits. */
bool counter_value_in_bytes(const struct counter *counter, __u64 *bytes)
{
	return counter_counts_data(counter) &&
	       !__builtin_mul_overflow(counter->value, scale_of(counter), bytes);
}

static struct counter *derive(struct port *port, enum traffic which, const char *const *names)
{
	struct derived_counter *derived = &port->derived[which];
	struct counter *first = names[0] ? port_find_counter(port, names[0]) : NULL;
	struct counter *counter = &derived->counter;

	if (!first)
		return NULL;
	for (int i = 0, found = 0; i < MAX_ADDENDS && names[i]; i++) {
		derived->addends[found] = port_find_counter(port, names[i]);
		found += !!derived->addends[found];
	}
	derived->layout = first->source->layout;
	counter->name = (char *)recipes[0][which][0];
	counter->source = first->source;
	counter->info = catalog_find(counter->name);
	counter->kind = counter->info->kind;
	counter->unit = counter->info->unit;
	counter->width = first->width;
	return counter;
}

void traffic_derive(struct port *port)
{
	for (int which = 0; which < NUM_TRAFFIC; which++) {
		struct derived_counter *derived = &port->derived[which];
		struct derived_counter old = *derived;

		memset(derived, 0, sizeof(*derived));
		port->traffic[which] = port_find_counter(port, recipes[0][which][0]);
		for (size_t i = 1; i < ARRAY_SIZE(recipes) && !port->traffic[which]; i++)
			port->traffic[which] = derive(port, which, recipes[i][which]);

		/* Its history goes on only if it is made from the same source as before. */
		if (derived->layout == old.layout)
			derived->counter.motion = old.counter.motion;
	}
}

static void add_up(struct derived_counter *derived)
{
	struct counter *sum = &derived->counter;

	sum->value = 0;
	sum->saturated = false;
	sum->reading = READING_FRESH;
	for (int i = 0; i < MAX_ADDENDS && derived->addends[i]; i++) {
		const struct counter *addend = derived->addends[i];
		__u64 scaled;

		if (addend->reading != READING_FRESH && sum->reading != READING_UNSET)
			sum->reading = addend->reading;
		sum->saturated |= addend->saturated;
		if (__builtin_mul_overflow(addend->value, scale_of(addend), &scaled) ||
		    __builtin_add_overflow(sum->value, scaled, &sum->value)) {
			sum->value = UINT64_MAX;
			sum->saturated = true;
		}
	}
}

void traffic_update(struct port *port)
{
	for (int i = 0; i < NUM_TRAFFIC; i++)
		if (port->derived[i].counter.needed)
			add_up(&port->derived[i]);
}
