# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
CFLAGS += -D_GNU_SOURCE= -O2 -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare

TEST_PROGS := $(filter-out lib.sh,$(wildcard *.sh))
TEST_GEN_FILES := counter_reader qp_hold
TEST_FILES := lib.sh cards $(wildcard *.py)

include ../lib.mk

$(OUTPUT)/qp_hold: LDLIBS += -libverbs
