/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rdma_stats

#if !defined(_RDMA_STATS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _RDMA_STATS_TRACE_H

#include <linux/tracepoint.h>

#include "priv.h"

TRACE_DEFINE_ENUM(RDMA_STATS_RESTARTED);
TRACE_DEFINE_ENUM(RDMA_STATS_FELL);
TRACE_DEFINE_ENUM(RDMA_STATS_GAP);
TRACE_DEFINE_ENUM(RDMA_STATS_SET_LOST);

TRACE_EVENT(rdma_stats_query,
	    TP_PROTO(const struct rdma_stats_source *src, u64 duration_ns, int result),
	    TP_ARGS(src, duration_ns, result),
	    TP_STRUCT__entry(__array(char, device, IB_DEVICE_NAME_MAX)
			     __string(source, src->desc->name)
			     __field(u32, port)
			     __field(u32, set)
			     __field(u64, duration_ns)
			     __field(int, result)),
	    TP_fast_assign(strscpy_pad(__entry->device, src->port->dev->ibdev->name);
			   __assign_str(source);
			   __entry->port = src->port->num;
			   __entry->set = src->set ? src->set->id : 0;
			   __entry->duration_ns = duration_ns;
			   __entry->result = result;),
	    TP_printk("device=%s port=%u source=%s set=%u duration_ns=%llu result=%d",
		      __entry->device, __entry->port, __get_str(source), __entry->set,
		      __entry->duration_ns, __entry->result));

TRACE_EVENT(rdma_stats_discontinuity,
	    TP_PROTO(const struct rdma_stats_source *src, enum rdma_stats_discontinuity reason),
	    TP_ARGS(src, reason),
	    TP_STRUCT__entry(__array(char, device, IB_DEVICE_NAME_MAX)
			     __string(source, src->desc->name)
			     __field(u32, port)
			     __field(u32, reason)),
	    TP_fast_assign(strscpy_pad(__entry->device, src->port->dev->ibdev->name);
			   __assign_str(source);
			   __entry->port = src->port->num;
			   __entry->reason = reason;),
	    TP_printk("device=%s port=%u source=%s reason=%s",
		      __entry->device, __entry->port, __get_str(source),
		      __print_symbolic(__entry->reason,
				       { RDMA_STATS_RESTARTED, "restarted" },
				       { RDMA_STATS_FELL, "fell" },
				       { RDMA_STATS_GAP, "gap" },
				       { RDMA_STATS_SET_LOST, "set-lost" })));

#endif /* _RDMA_STATS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
