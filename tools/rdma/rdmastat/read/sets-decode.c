// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The messages of the rdma_stats family about sets, decoded into the books. */
#include <linux/genetlink.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "read/sets-decode.h"

static struct layout decode_counters(struct attrs attrs, const struct driver *driver)
{
	struct layout layout = {};
	const struct nlattr *nest;

	while ((nest = attrs_next(&attrs, RDMA_STATS_A_SOURCE_COUNTER))) {
		const char *name = attr_string(attrs_find(attrs_of_nest(nest),
							  RDMA_STATS_A_COUNTER_NAME));

		layout.measures = array_grow(layout.measures, layout.count, 1);
		layout.measures[layout.count++] = measure_of_name(driver, name);
	}
	return layout;
}

static struct layout *find_layout(const struct set_decoder *decoder, __u64 id)
{
	for (size_t i = 0; i < decoder->num_layouts; i++)
		if (decoder->layouts[i].id == id)
			return &decoder->layouts[i];
	return NULL;
}

int sets_decode_layout(const struct nlmsghdr *reply, void *context)
{
	struct attrs attrs = attrs_of_message(reply, GENL_HDRLEN);
	const char *device = attr_string(attrs_find(attrs, RDMA_STATS_A_SOURCE_DEV_NAME)) ?: "";
	__u64 id = attrs_number(attrs, RDMA_STATS_A_SOURCE_LAYOUT);
	struct set_decoder *decoder = context;
	const struct port *port = host_find_device(decoder->host, device);
	struct layout *layout = find_layout(decoder, id);

	if (!layout) {
		decoder->layouts = array_grow(decoder->layouts, decoder->num_layouts,
					      sizeof(*layout));
		layout = &decoder->layouts[decoder->num_layouts++];
		*layout = decode_counters(attrs, port ? port->driver : driver_identify("", device));
		layout->id = id;
	}
	layout->listed = true;
	return 0;
}

/* A layout outlives its source by one description, for the releases that are still queued. */
void set_decoder_describe(struct set_decoder *decoder)
{
	size_t kept = 0;

	for (size_t i = 0; i < decoder->num_layouts; i++) {
		struct layout layout = decoder->layouts[i];

		decoder->layouts[i].listed = false;
		if (layout.listed)
			decoder->layouts[kept++] = decoder->layouts[i];
		else
			free(layout.measures);
	}
	decoder->num_layouts = kept;
	if (decoder->describe)
		decoder->describe(decoder);
}

void set_decoder_clear(struct set_decoder *decoder)
{
	while (decoder->num_layouts)
		free(decoder->layouts[--decoder->num_layouts].measures);
	free(decoder->layouts);
	decoder->layouts = NULL;
}

static void add_values(struct set_reading *reading, const struct nlattr **attr,
		       const struct layout *layout)
{
	struct attrs values = attrs_of_nest(attr[RDMA_STATS_A_SOURCE_VALUES]);
	size_t count = MIN((values.end - values.start) / sizeof(__u64), layout->count);

	for (size_t i = 0; i < count; i++) {
		struct sample *sample = &reading->samples[layout->measures[i]];
		__u64 value;

		if (layout->measures[i] == NO_MEASURE)
			continue;
		memcpy(&value, values.start + i * sizeof(value), sizeof(value));
		sample->value += value;
		sample->time_ns = attr_number(attr[RDMA_STATS_A_SOURCE_TIME_NS]);
		sample->discontinuities = attr_number(attr[RDMA_STATS_A_SOURCE_DISCONTINUITIES]);
	}
}

static void decode_part(struct set_decoder *decoder, struct set_reading *reading,
			struct attrs attrs)
{
	const struct nlattr *attr[RDMA_STATS_A_SOURCE_MAX + 1];
	struct layout own = decode_counters(attrs, reading->ledger->driver), *layout = &own;

	attrs_index(attrs, attr, RDMA_STATS_A_SOURCE_MAX);
	if (attr[RDMA_STATS_A_SOURCE_LAYOUT]) {
		__u64 id = attr_number(attr[RDMA_STATS_A_SOURCE_LAYOUT]);

		if (!find_layout(decoder, id))
			set_decoder_describe(decoder);
		layout = find_layout(decoder, id);
	}
	if (layout)
		add_values(reading, attr, layout);
	reading->failed |= !layout || attr[RDMA_STATS_A_SOURCE_ERROR];
	/* A set that is being released is not queried for a listing. */
	reading->unsampled |= attr[RDMA_STATS_A_SOURCE_GENERATION] &&
			      !attr_number(attr[RDMA_STATS_A_SOURCE_GENERATION]);
	free(own.measures);
}

/* Takes what set-get and set-watch reply, and set-del-ntf. */
int sets_decode(const struct nlmsghdr *reply, void *context)
{
	struct attrs attrs = attrs_of_message(reply, GENL_HDRLEN);
	const struct nlattr *attr[RDMA_STATS_A_SET_MAX + 1], *part;
	struct set_decoder *decoder = context;
	struct set_reading reading = {};
	const char *device;
	__u32 port;

	attrs_index(attrs, attr, RDMA_STATS_A_SET_MAX);
	if (attr[RDMA_STATS_A_SET_LOST])
		decoder->books->lost_releases = attr_number(attr[RDMA_STATS_A_SET_LOST]);
	device = attr_string(attr[RDMA_STATS_A_SET_DEV_NAME]);
	port = attr_number(attr[RDMA_STATS_A_SET_PORT]);
	if (!device || !attr[RDMA_STATS_A_SET_SERIAL])
		return 0;
	if (!host_find_port(decoder->host, device, port) &&
	    !selection_has_port(decoder->host->selection, device, port))
		return 0;

	reading.ledger = books_ledger(decoder->books, device, port);
	reading.serial = attr_number(attr[RDMA_STATS_A_SET_SERIAL]);
	reading.created_ns = attr_number(attr[RDMA_STATS_A_SET_CREATED_NS]);
	reading.released = ((const struct genlmsghdr *)mnl_nlmsg_get_payload(reply))->cmd ==
			   RDMA_STATS_CMD_SET_DEL_NTF;
	reading.owner.pid = attr_number(attr[RDMA_STATS_A_SET_PID]);
	COPY_TEXT(reading.owner.command, attr_string(attr[RDMA_STATS_A_SET_COMM]) ?: "");
	COPY_TEXT(reading.owner.cgroup, attr_string(attr[RDMA_STATS_A_SET_CGROUP]) ?: "");
	while ((part = attrs_next(&attrs, RDMA_STATS_A_SET_PART)))
		decode_part(decoder, &reading, attrs_of_nest(part));
	books_take_set(decoder->books, &reading);
	return 0;
}
