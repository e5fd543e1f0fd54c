/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Netlink requests for the helper programs. */
#ifndef SELFTESTS_RDMA_NETLINK_UTIL_H
#define SELFTESTS_RDMA_NETLINK_UTIL_H

#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <rdma/rdma_netlink.h>

#include "../../../../include/uapi/rdma/rdma_stats_netlink.h"
#include "util.h"

#define REQUEST_SIZE 1024

static inline struct mnl_socket *open_netlink(int bus)
{
	struct mnl_socket *socket = need(mnl_socket_open(bus), "netlink");

	if (mnl_socket_bind(socket, 0, MNL_SOCKET_AUTOPID))
		err(1, "netlink");
	return socket;
}

static inline struct nlmsghdr *new_request(char *buffer, int type, int flags)
{
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

	request->nlmsg_type = type;
	request->nlmsg_flags = NLM_F_REQUEST | flags;
	return request;
}

static inline struct nlmsghdr *new_genl_request(char *buffer, int family, int command, int flags)
{
	struct nlmsghdr *request = new_request(buffer, family, flags);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(request, sizeof(*header));

	header->cmd = command;
	return request;
}

static inline void send_request(struct mnl_socket *socket, const struct nlmsghdr *request)
{
	if (mnl_socket_sendto(socket, request, request->nlmsg_len) < 0)
		err(1, "netlink");
}

/* Runs a dump or an acknowledged request. Returns 0, or -1 with errno set. */
static inline int talk(struct mnl_socket *socket, const struct nlmsghdr *request,
		       mnl_cb_t on_reply, void *data)
{
	static __thread char reply[1 << 16];
	ssize_t size;
	int ret;

	send_request(socket, request);
	do {
		size = mnl_socket_recvfrom(socket, reply, sizeof(reply));
		if (size < 0)
			err(1, "netlink");
		ret = mnl_cb_run(reply, size, 0, 0, on_reply, data);
	} while (ret > 0);
	return ret;
}

static inline int count_reply(const struct nlmsghdr *reply, void *count)
{
	++*(unsigned long *)count;
	return MNL_CB_OK;
}

static inline int note_family(const struct nlmsghdr *reply, void *family)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
			*(int *)family = mnl_attr_get_u16(attr);
	return MNL_CB_OK;
}

static inline int find_stats_family(struct mnl_socket *socket)
{
	char buffer[REQUEST_SIZE];
	struct nlmsghdr *request;
	int family = 0;

	request = new_genl_request(buffer, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, NLM_F_ACK);
	mnl_attr_put_strz(request, CTRL_ATTR_FAMILY_NAME, RDMA_STATS_FAMILY_NAME);
	if (talk(socket, request, note_family, &family))
		err(1, "the netlink family " RDMA_STATS_FAMILY_NAME);
	return family;
}

struct nldev_devices {
	unsigned int count;
	uint32_t index[1024];
};

static inline int note_device(const struct nlmsghdr *reply, void *data)
{
	struct nldev_devices *devices = data;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, 0)
		if (mnl_attr_get_type(attr) == RDMA_NLDEV_ATTR_DEV_INDEX &&
		    devices->count < ARRAY_SIZE(devices->index))
			devices->index[devices->count++] = mnl_attr_get_u32(attr);
	return MNL_CB_OK;
}

static inline struct nlmsghdr *new_nldev_request(char *buffer, int command, int flags)
{
	return new_request(buffer, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), flags);
}

static inline void list_devices(struct mnl_socket *socket, struct nldev_devices *devices)
{
	char buffer[REQUEST_SIZE];

	devices->count = 0;
	if (talk(socket, new_nldev_request(buffer, RDMA_NLDEV_CMD_GET, NLM_F_DUMP), note_device,
		 devices))
		err(1, "the list of devices");
}

/* The request behind "rdma statistic show", for port 1. */
static inline struct nlmsghdr *new_statistic_request(char *buffer, uint32_t device, int flags)
{
	struct nlmsghdr *request = new_nldev_request(buffer, RDMA_NLDEV_CMD_STAT_GET, flags);

	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, device);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	return request;
}

#endif /* SELFTESTS_RDMA_NETLINK_UTIL_H */
