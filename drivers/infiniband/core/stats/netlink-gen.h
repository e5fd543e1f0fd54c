/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/rdma_stats.yaml */
/* YNL-GEN kernel header */

#ifndef _LINUX_RDMA_STATS_GEN_H
#define _LINUX_RDMA_STATS_GEN_H

#include <net/netlink.h>
#include <net/genetlink.h>

#include <uapi/rdma/rdma_stats_netlink.h>

int rdma_stats_nl_source_get_start(struct netlink_callback *cb);
int rdma_stats_nl_sample_get_start(struct netlink_callback *cb);

int rdma_stats_nl_source_get_dumpit(struct sk_buff *skb,
				    struct netlink_callback *cb);
int rdma_stats_nl_sample_get_dumpit(struct sk_buff *skb,
				    struct netlink_callback *cb);

extern struct genl_family rdma_stats_nl_family;

#endif /* _LINUX_RDMA_STATS_GEN_H */
