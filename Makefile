# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Run "make help". Everything that is built goes to build/.

build := $(CURDIR)/build
tree := $(build)/tree
selftests := $(tree)/tools/testing/selftests/rdma

KSRC ?= $(build)/debian/source
KDIR ?= $(build)/debian/headers
KERNEL ?=
T ?=

replacements := core/ib_core hw/mlx5/mlx5_ib hw/ocrdma/ocrdma hw/cxgb4/iw_cxgb4
replacements := $(replacements:%=drivers/infiniband/%.ko)
card_models := $(addprefix tools/testing/rdmasim/,rdmasim.ko rdmasim_connectx.ko)
debug_models := $(card_models) tools/testing/rdmasim/rdmasim_soft.ko
# The debug kernel has neither be2net nor cxgb4.
card_models += $(addprefix tools/testing/rdmasim/,rdmasim_ocrdma.ko rdmasim_cxgb4.ko)
models := $(sort $(card_models) $(debug_models))
test_suites := check-lint,check-series,check-kunit,debug check-tools guest wait
needs_of_T := $(if $(filter debug% check-kunit check-series-full,$(T) $(KERNEL)),debug-guest) \
	$(if $(filter check-series%,$(T)),series)
sources := $(shell find Documentation drivers include patches scripts tools -mindepth 1) \
	Kconfig MAINTAINERS

# The steps run in order, and each uses every CPU by itself.
.NOTPARALLEL:
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
MAKEFLAGS += --silent --no-print-directory
unexport KSRC KDIR KERNEL T
MAKEOVERRIDES :=

.PHONY: help demo test test-full bench series deb check shell modules tools clean
.PHONY: guest debug-guest FORCE

help:
	sed -n 's/^\([a-z-]*\):.* ## \(.*\)/  make \1\t\2/p' Makefile | expand -t 20
	echo
	echo '  KSRC=DIR KDIR=DIR   use another 6.12 source tree, and its build directory'

demo: guest ## Boot a guest with modelled cards and show their counters
	scripts/vm scripts/guest/demo

test: debug-guest series ## Run the lint, the unit tests and the guest tests
	scripts/run-tests $(test_suites)

test-full: debug-guest series $(build)/packages-full.stamp $(build)/packages-deb.stamp ## Also try other configurations, other CPUs and the packages
	scripts/run-tests $(test_suites) check-builds check-series-full check-debs

bench: guest $(build)/packages-test.stamp $(build)/packages-bench.stamp ## Time the stock modules and ours, into build/bench
	mkdir -p $(build)/bench
	scripts/vm -t 3600 env ONLY='$(ONLY)' $(selftests)/bench/measure.sh >$(build)/bench/raw.tsv || \
		{ tail $(build)/bench/raw.tsv; false; }
	$(selftests)/bench/report.py $(build)/bench/raw.tsv $(build)/bench

series: $(build)/tree.stamp ## Write the cover letter and the patches to build/series
	scripts/series mail $(KSRC) $(build)/series

deb: modules tools $(build)/packages-deb.stamp ## Build the Debian packages, as build/*.deb
	scripts/build-debs

check: guest $(build)/packages-test.stamp $(needs_of_T) ## Run some suites: T='sysfs check-lint' [KERNEL=stock]
	KERNEL=$(KERNEL) scripts/run-tests $(or $(T),guest)

shell: guest $(if $(filter debug,$(KERNEL)),debug-guest) ## Get a shell in a guest: [KERNEL=stock or debug]
	scripts/vm -k $(or $(KERNEL),ours)

modules: $(build)/modules.stamp ## Build the replacement modules in build/modules

tools: ## Build build/bin/rdmastat
	sed '/^# tests/,$$d' tools/rdma/rdmastat/packages | scripts/install-packages -
	$(MAKE) -C tools/rdma/rdmastat -j$$(nproc) O=$(build)/rdmastat
	install -pD -t $(build)/bin $(build)/rdmastat/rdmastat

# The suites of "make test" and "make test-full", which print TAP lines.
check-lint check-series check-kunit check-builds check-debs:
	scripts/$@

check-series-full:
	scripts/check-series full

check-tools:
	$(MAKE) -C tools/rdma/rdmastat -j$$(nproc) O=$(build)/rdmastat check

clean: ## Remove build/
	rm -rf $(build)

$(build)/packages-test.stamp: tools/rdma/rdmastat/packages

$(build)/packages-%.stamp: scripts/packages/%
	scripts/install-packages $^
	mkdir -p $(build) && touch $@

# apt's lists change when a new point release may have come out.
$(build)/debian/checked: $(build)/packages-build.stamp $(wildcard /var/lib/apt/lists)
	scripts/fetch-kernel
	touch $@

$(build)/debian/release: $(build)/debian/checked ;

$(build)/kernel.paths: FORCE
	mkdir -p $(build)
	echo '$(abspath $(KSRC) $(KDIR))' | cmp -s - $@ || echo '$(abspath $(KSRC) $(KDIR))' >$@

$(build)/tree.stamp: $(sources) $(build)/kernel.paths $(build)/packages-build.stamp \
		$(if $(filter $(build)/debian/%,$(KSRC) $(KDIR)),$(build)/debian/release)
	scripts/tree $(KSRC)
	touch $@

$(build)/modules.stamp: $(build)/tree.stamp
	scripts/build-modules $(abspath $(KDIR)) $(build)/obj/modules $(replacements)
	rm -rf $(build)/modules
	install -p -m644 -D -t $(build)/modules $(replacements:%=$(build)/obj/modules/%)
	touch $@

$(build)/guest/initrd: $(build)/debian/release $(build)/packages-guest.stamp \
		scripts/unpack-guest scripts/guest/init scripts/guest/modules
	scripts/unpack-guest

$(build)/guest.stamp: $(build)/modules.stamp $(build)/guest/initrd
	scripts/build-modules $(abspath $(KDIR)) $(build)/obj/models $(models) \
		KBUILD_EXTRA_SYMBOLS=$(build)/obj/modules/Module.symvers
	mkdir -p $(build)/guest/bin
	$(MAKE) -C $(selftests) -j$$(nproc) OUTPUT=$(build)/guest/bin KHDR_INCLUDES= >/dev/null
	cd $(build)/guest && $(CURDIR)/scripts/add-guest stock debian/vmlinux debian/modules/*.ko \
		$(card_models:%=../obj/models/%)
	cd $(build)/guest && $(CURDIR)/scripts/add-guest ours debian/vmlinux debian/modules/*.ko \
		$(models:%=../obj/models/%) ../modules/*.ko
	touch $@

guest: $(build)/guest.stamp tools

$(build)/debug.stamp: $(build)/tree.stamp $(build)/packages-test.stamp
	cat scripts/config/guest.config scripts/config/debug.config | \
		scripts/build-kernel debug bzImage modules
	scripts/build-modules $(build)/debug $(build)/obj/debug-models $(debug_models)
	scripts/add-guest debug $(build)/debug/arch/x86/boot/bzImage $$(find $(build)/debug -name '*.ko') \
		$(debug_models:%=$(build)/obj/debug-models/%)
	touch $@

debug-guest: guest $(build)/debug.stamp
