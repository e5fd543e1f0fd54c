// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
///
/// Find queries of RDMA statistics sources that return a count, as the
/// get_hw_stats hook does, or that take RTNL, which can deadlock with the
/// unregistration of the device.
///
// Confidence: High
// Options: --no-includes --include-headers

virtual report

@count exists@
identifier fn, query;
expression table;
position p;
@@

int fn(struct rdma_stats_query *query)
{
... when any
return@p \(query->num_values\|query->desc->num_counters\|ARRAY_SIZE(table)\);
}

@script:python depends on report@
p << count.p;
@@

coccilib.report.print_report(p[0], "ERROR: a query returns 0 on success, not a count")

@rtnl exists@
identifier fn, query;
position p;
@@

int fn(struct rdma_stats_query *query)
{
... when any
rtnl_lock@p()
... when any
}

@script:python depends on report@
p << rtnl.p;
@@

coccilib.report.print_report(p[0], "ERROR: a query must not take RTNL")
