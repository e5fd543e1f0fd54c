# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Run "make help". Everything that is built goes to build/.

kernels := 6.12 7.3
KERNEL ?=
T ?=

# A source tree of the user's own says which kernel it is.
ifneq ($(wildcard $(KSRC)/Makefile),)
LINUX ?= $(shell sed -En 's/^(VERSION|PATCHLEVEL) = //p' $(KSRC)/Makefile | paste -sd.)
endif
# The guest tests of "make test" run on both kernels, unless LINUX names one.
tested := $(or $(LINUX),$(kernels))
override LINUX := $(or $(LINUX),6.12)
export LINUX
ifneq ($(words $(LINUX) $(filter $(kernels),$(LINUX))),2)
$(error Linux $(LINUX) is not supported: use LINUX=6.12 or LINUX=7.3)
endif

build := $(CURDIR)/build
debian := $(build)/debian/$(LINUX)
work := $(build)/$(LINUX)
# The patched kernel: with the drop-in patches, and as it goes upstream.
tree := $(work)/tree
upstream := $(work)/upstream
selftests := $(tree)/tools/testing/selftests/rdma

KSRC ?= $(debian)/source
KDIR ?= $(debian)/headers

replacements := core/ib_core hw/mlx5/mlx5_ib hw/ocrdma/ocrdma hw/cxgb4/iw_cxgb4 sw/rxe/rdma_rxe
replacements := $(replacements:%=drivers/infiniband/%.ko)
card_models := $(addprefix tools/testing/rdmasim/,rdmasim.ko rdmasim_connectx.ko)
card_models += $(addprefix tools/testing/rdmasim/,rdmasim_ocrdma.ko rdmasim_cxgb4.ko)
models := $(card_models) tools/testing/rdmasim/rdmasim_soft.ko
sources := $(shell find Documentation drivers include patches scripts tools -mindepth 1) \
	Kconfig MAINTAINERS

SHELL := /bin/bash
# The steps run in order, and each uses every CPU by itself.
.NOTPARALLEL:
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
MAKEFLAGS += --silent --no-print-directory
override RDMA_CARDS := $(abspath $(RDMA_CARDS))
export RDMA_CARDS
unexport KSRC KDIR KERNEL T
MAKEOVERRIDES :=

.PHONY: help demo test test-full bench series deb deb-dkms install check shell modules tools clean
.PHONY: guest debug-guest test-inputs series-inputs FORCE

help:
	sed -n 's/^\([a-z-]*\):.* ## \(.*\)/  make \1\t\2/p' Makefile | expand -t 20
	echo
	echo '  LINUX=7.3           use Linux 7.3 instead of 6.12'
	echo '  KSRC=DIR KDIR=DIR   use another source tree, and its build directory'
	echo '  SIGN_KEY=FILE SIGN_CERT=FILE   sign the modules'

demo: guest ## Boot a guest with modelled cards and show their counters
	scripts/vm scripts/guest/demo

# The longest come first. There are more at once than CPUs, since each often waits.
test_suites := $(addprefix 7.3/,check-lint debug) \
	$(foreach suite,guest check-series check-layout,$(tested:%=%/$(suite))) \
	check-installer 7.3/check-kunit check-tools
run_suites := JOBS=$${JOBS:-$$(($$(nproc) * 3 / 2))} scripts/check/run

test: test-inputs ## Run the lint, the unit tests, and the guest tests on both kernels
	$(run_suites) $(test_suites)

test-full: test ## Also try other configurations, other CPUs, other programs and the packages
	$(MAKE) debug-guest LINUX=6.12
	scripts/check/run $(tested:%=%/interop) $(addprefix 6.12/,debug check-kunit) \
		$(foreach suite,series-full upgrade,$(tested:%=%/check-$(suite))) \
		$(addprefix 7.3/,check-installer check-builds) check-debs

test-inputs:
	for linux in $(sort $(tested) 7.3); do $(MAKE) guest series-inputs LINUX=$$linux || exit; done
	$(MAKE) debug-guest LINUX=7.3

bench: guest $(build)/packages-test.stamp $(build)/packages-bench.stamp ## Time the stock modules and ours, into build/bench
	mkdir -p $(build)/bench
	exporter=$$(scripts/setup/fetch-node-exporter) || exit; \
	scripts/vm -t 3600 env ONLY='$(ONLY)' TURNS='$(TURNS)' NODE_EXPORTER="$$exporter" \
		$(selftests)/bench/measure.sh >$(build)/bench/partial || \
		{ tail $(build)/bench/partial; false; }
	mv $(build)/bench/partial $(build)/bench/$(LINUX).tsv
	$(selftests)/bench/report.py $(build)/bench

series: $(work)/series.stamp ## Write the cover letter and the patches to build/series
	rm -rf $(build)/series
	cp -a $(work)/series $(build)
	ls $(build)/series

deb: modules tools $(build)/packages-deb.stamp ## Build the Debian packages, as build/*.deb
	scripts/build/debs $(build)/modules

deb-dkms: tools $(build)/packages-deb.stamp ## Build only those that need no kernel here: DKMS and rdmastat
	scripts/build/debs

install: tools ## Install rdmastat alone: [PREFIX=/usr/local] [DESTDIR=DIR]
	$(MAKE) -C tools/rdma/rdmastat O=$(build)/rdmastat install $(if $(PREFIX),PREFIX='$(PREFIX)') \
		DESTDIR='$(DESTDIR)'

check: $(build)/packages-test.stamp $(if $(filter-out check-%,$(or $(T),guest)),guest) \
		$(if $(filter debug%,$(T) $(KERNEL)),debug-guest)
check: ## Run some suites: T='sysfs check-lint' [KERNEL=stock]
	KERNEL=$(KERNEL) scripts/check/run $(or $(T),guest)

shell: guest $(if $(filter debug,$(KERNEL)),debug-guest) ## Get a shell in a guest: [KERNEL=stock or debug]
	scripts/vm -k $(or $(KERNEL),ours)

modules: $(work)/modules.stamp ## Build the replacement modules in build/modules
	rm -rf $(build)/modules
	cp -a $(work)/modules $(build)
	$(if $(SIGN_KEY)$(SIGN_CERT),scripts/build/sign $(KDIR) $(build)/modules '$(SIGN_KEY)' '$(SIGN_CERT)')

tools: ## Build build/bin/rdmastat
	sed '/^# tests/,$$d' tools/rdma/rdmastat/packages | scripts/setup/install-packages -
	$(MAKE) -C tools/rdma/rdmastat -j$$(nproc) O=$(build)/rdmastat
	install -CD -t $(build)/bin $(build)/rdmastat/rdmastat

# The suites of "make test" and "make test-full", which print TAP lines.
check-series check-layout check-installer check-kunit check-builds check-debs check-upgrade:
	scripts/check/$(@:check-%=%)

check-series check-series-full check-layout check-builds: series-inputs
check-layout: $(work)/guest/initrd $(build)/tools.stamp
check-kunit check-series-full: debug-guest
check-builds check-debs check-upgrade: $(build)/packages-deb.stamp
check-builds check-series-full check-debs check-upgrade: $(build)/packages-full.stamp
check-installer check-builds check-debs check-upgrade: guest
series-inputs: $(tree).stamp $(upstream).stamp $(work)/series.stamp

check-lint: $(build)/packages-test.stamp
	$(MAKE) $(build)/7.3/tree.stamp LINUX=7.3
	LINUX=7.3 scripts/check/lint

check-series-full:
	scripts/check/series full

check-tools:
	for linux in $(kernels); do $(MAKE) $(build)/$$linux/fetch.stamp LINUX=$$linux || exit; done
	$(MAKE) -C tools/rdma/rdmastat -j$$(nproc) O=$(build)/rdmastat check \
		KERNEL_SOURCES='$(kernels:%=$(build)/debian/%/source)'

clean: ## Remove build/
	rm -rf $(build)

$(build)/packages-test.stamp: tools/rdma/rdmastat/packages

$(build)/packages-%.stamp: scripts/packages/%
	scripts/setup/install-packages $^
	mkdir -p $(build) && touch $@

$(build)/tools.stamp: $(build)/packages-fetch.stamp scripts/packages/trixie
	scripts/setup/fetch-tools
	touch $@

# apt's lists change when a new point release may have come out.
$(work)/fetch.stamp: $(build)/packages-fetch.stamp $(if $(filter 7.3,$(LINUX)),$(build)/tools.stamp) \
		$(wildcard /var/lib/apt/lists) $(if $(wildcard $(debian)/release),,FORCE)
	scripts/setup/fetch-kernel
	mkdir -p $(work) && ln -sfn ../debian/$(LINUX) $(work)/debian
	touch $@

$(debian)/release: $(work)/fetch.stamp ;

$(work)/kernel.paths: FORCE
	mkdir -p $(work)
	echo '$(abspath $(KSRC) $(KDIR))' | cmp -s - $@ || echo '$(abspath $(KSRC) $(KDIR))' >$@

$(tree).stamp $(upstream).stamp: $(work)/%.stamp: $(sources) $(work)/kernel.paths \
		$(build)/packages-build.stamp \
		$(if $(filter $(debian)/%,$(KSRC) $(KDIR)),$(debian)/release)
	scripts/build/tree $(KSRC) $* $(if $(filter upstream,$*),--upstream)
	touch $@

$(work)/series.stamp: $(tree).stamp $(build)/packages-series.stamp
	scripts/series mail $(KSRC) $(work)/series >/dev/null
	touch $@

$(work)/modules.stamp: $(tree).stamp
	scripts/build/modules $(tree) $(abspath $(KDIR)) modules $(replacements)
	rm -rf $(work)/modules
	install -p -m644 -D -t $(work)/modules $(replacements:%=$(tree).obj/modules/%)
	touch $@

$(work)/guest/initrd: $(debian)/release $(build)/packages-guest.stamp \
		scripts/guest/unpack scripts/guest/init scripts/guest/modules
	scripts/guest/unpack

$(work)/guest.stamp: $(work)/modules.stamp $(work)/guest/initrd
	scripts/build/modules $(tree) $(abspath $(KDIR)) models $(models) \
		KBUILD_EXTRA_SYMBOLS=$(tree).obj/modules/Module.symvers
	$(MAKE) -C $(selftests) -j$$(nproc) OUTPUT=$(work)/guest/bin KHDR_INCLUDES= >/dev/null
	cd $(work)/guest && $(CURDIR)/scripts/guest/add stock debian/vmlinux debian/modules/*.ko \
		$(card_models:%=$(tree).obj/models/%)
	cd $(work)/guest && $(CURDIR)/scripts/guest/add ours debian/vmlinux debian/modules/*.ko \
		$(models:%=$(tree).obj/models/%) ../modules/*.ko
	touch $@

guest: $(work)/guest.stamp tools

$(work)/debug.stamp: $(upstream).stamp $(build)/packages-test.stamp
	cat scripts/build/config/{guest,drivers,debug}.config | \
		scripts/build/kernel $(upstream) debug bzImage modules
	scripts/build/modules $(upstream) $(upstream).obj/debug models $(models)
	scripts/guest/add debug $(upstream).obj/debug/arch/x86/boot/bzImage \
		$$(find $(upstream).obj/debug -name '*.ko') $(models:%=$(upstream).obj/models/%)
	touch $@

debug-guest: guest $(work)/debug.stamp
