/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The ports, sources and counters of a host. A back end describes them once
 * and then overwrites their readings; the commands only read this model.
 * Describing again keeps whatever has not changed, with its history.
 */
#ifndef RDMASTAT_HOST_H
#define RDMASTAT_HOST_H

#include "catalog.h"
#include "motion.h"
#include "selection.h"

enum reading {
	READING_UNSET,
	READING_FRESH,
	READING_STALE,		/* the last good value of a failing source */
};

struct counter {
	char *name;
	struct source *source;
	const struct catalog_entry *info;	/* NULL if the name is not known */
	__u8 kind, unit, width;
	bool saturates;
	bool selected;		/* to be shown */
	bool needed;		/* to be read */

	enum reading reading;
	__u64 value;
	bool saturated;

	bool advanced;		/* the latest sample is a new snapshot */
	struct motion motion;
};

struct source {
	char *name;
	__u64 layout;		/* changes when the source or its list of counters does */
	__u8 scope, group;
	__u64 sys_image_guid;
	struct counter *counters;
	size_t num_counters;
	bool needed;
	bool listed;		/* seen by the current description */
	bool sampled;		/* seen by the current sample */
	__u64 cache_ns;		/* how long the back end may repeat a snapshot unasked */

	__u64 time_ns;		/* 0 until a query has succeeded */
	__u64 age_ns, discontinuities;
	__u32 error, stale_sets;
};

enum traffic { TX_BYTES, RX_BYTES, TX_PACKETS, RX_PACKETS, NUM_TRAFFIC };

#define MAX_ADDENDS 5

/* A traffic counter made from what the driver has. */
struct derived_counter {
	struct counter counter;
	struct counter *addends[MAX_ADDENDS];
	__u64 layout;		/* of their source */
};

struct port {
	char *device;
	__u32 number;		/* 0 for the counters of the whole device */
	char *label;		/* DEVICE/PORT, fit for a terminal */
	__u64 device_id;	/* changes when the device is replaced */
	long long filter;	/* its number, or ANY_PORT if the whole device is selected */
	struct source **sources;
	size_t num_sources;
	bool changed;		/* its sources did, so the members below are out of date */

	struct counter **counters;	/* traffic first, then by name */
	size_t num_counters;
	struct counter *traffic[NUM_TRAFFIC];	/* NULL where the port has none */
	struct derived_counter derived[NUM_TRAFFIC];

	void *view;		/* for the command; freed with the port */
};

struct host;

struct backend {
	/* Calls host_add_port() and port_add_source() for all that exists. */
	void (*describe)(struct host *host);
	/* Reads the needed sources, and marks them as sampled. */
	void (*sample)(struct host *host);
	void (*close)(struct host *host);
};

struct host {
	const struct backend *backend;
	void *connection;
	struct selection *selection;
	char *class_dir;	/* holds one directory for each device */

	struct port **ports;	/* by device name and number */
	size_t num_ports;
	bool partial;		/* the selection leaves some ports out */
	bool outdated;		/* a sample did not match the description */
	bool sees_arrivals;	/* a sample would show a new source */
	bool wants_rates;	/* a snapshot from a cache will not do */
	unsigned int changes;	/* grows whenever a port is added */

	/* Optional. Called before a port that was removed or replaced is freed. */
	void (*port_gone)(const struct port *port, void *context);
	void *context;
};

/* A position in an array of pointers. */
struct walk {
	void **next;
	size_t left;
	void *current;
};

static inline struct walk walk_array(void *array, size_t count)
{
	return (struct walk){ array, count };
}

static inline struct walk walk_ports(const struct host *host)
{
	return walk_array(host->ports, host->num_ports);
}

static inline struct walk walk_sources(const struct port *port)
{
	return walk_array(port->sources, port->num_sources);
}

static inline struct walk walk_counters(const struct port *port)
{
	return walk_array(port->counters, port->num_counters);
}

static inline bool walk_on(struct walk *walk)
{
	return !walk->current && walk->left-- && (walk->current = *walk->next++);
}

/* These declare @item, in an inner loop that runs once for each step of the walk. */
#define with_current(type, item) \
	for (typeof(type) item = item##_walk.current; item##_walk.current; \
	     item##_walk.current = NULL)
#define for_each_pointer(type, item, start) \
	for (struct walk item##_walk = (start); walk_on(&item##_walk);) \
		with_current(type, item)
#define for_each_port(item, host) \
	for_each_pointer(struct port *, item, walk_ports(host))
#define for_each_source(item, port) \
	for_each_pointer(struct source *, item, walk_sources(port))
#define for_each_counter(item, port) \
	for_each_pointer(struct counter *, item, walk_counters(port))

/* host.c: for commands */
void host_describe(struct host *host);
void host_sample(struct host *host);
void host_look_for_arrivals(struct host *host);
void host_outwait_caches(const struct host *host);
void host_close(struct host *host);

/* host.c: for back ends */
struct port *host_find_port(const struct host *host, const char *device, __u32 number);
struct port *host_add_port(struct host *host, const char *device, __u32 number, __u64 device_id);

/* port.c */
struct port *port_new(const char *device, __u32 number, __u64 device_id);
struct source *port_find_source(const struct port *port, const char *name, __u64 layout);
struct source *port_add_source(struct port *port, const char *name, __u64 layout);
struct counter *source_add_counter(struct source *source, const char *name);
void port_drop_unlisted(struct port *port);
void port_index(struct port *port, struct selection *selection);
struct counter *port_find_counter(const struct port *port, const char *name);
void port_advance(struct port *port);
void port_free(struct port *port);
enum topic counter_topic(const struct counter *counter);
bool counter_has_wide_twin(const struct port *port, const struct counter *counter);
bool port_stands_for_link(const struct port *port);
bool port_has_latecomers(const struct port *port);
bool source_has_problem(const struct source *source);
char *source_problem(const struct source *source);

/* traffic.c */
void traffic_derive(struct port *port);
void traffic_update(struct port *port);
bool counter_counts_data(const struct counter *counter);
bool counter_in_bytes(const struct counter *counter, double amount, double *bytes);
bool counter_value_in_bytes(const struct counter *counter, __u64 *bytes);

/* The back ends. */
bool genl_open(struct host *host);
void sysfs_open(struct host *host);

#endif
