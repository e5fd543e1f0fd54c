// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
///
/// Find calls of rdma_stats_add_source() that come too late, whose result is
/// lost, or whose description will not outlive the calling function.
///
// Confidence: High
// Options: --no-includes --include-headers

virtual report

@late exists@
expression device;
position p;
@@

ib_register_device(device, ...)
...
rdma_stats_add_source@p(device, ...)

@script:python depends on report@
p << late.p;
@@

coccilib.report.print_report(p[0], "ERROR: add sources before ib_register_device()")

@ignored@
position p;
@@

rdma_stats_add_source@p(...);

@script:python depends on report@
p << ignored.p;
@@

coccilib.report.print_report(p[0], "ERROR: the result of rdma_stats_add_source() is ignored")

@on_stack@
local idexpression desc;
expression device, port;
position p;
@@

rdma_stats_add_source@p(device, port, &desc)

@script:python depends on report@
p << on_stack.p;
@@

coccilib.report.print_report(p[0], "ERROR: the description must outlive this function")
