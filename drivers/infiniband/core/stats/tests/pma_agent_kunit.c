// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The agent, on a two-port device that has one counter for each field. */
#include <linux/unaligned.h>

#include "../pma.h"
#include "fixture.h"

#define NOT_ANSWERED -1

struct card {
	struct ib_device *ibdev;
	struct rdma_stats_counter table[RDMA_PMA_NUM_FIELDS];
	struct rdma_stats_source_desc desc;
	u64 count;	/* of every counter */
	u32 epoch;
	struct ib_pma_mad request, reply;
};

static int query_card(struct rdma_stats_query *query)
{
	struct card *card = stats_fixture_priv(query->device);

	memset64(query->values, card->count, query->num_values);
	query->epoch = card->epoch;
	return 0;
}

static struct card *new_card(struct kunit *test, u32 fields)
{
	struct card *card = kunit_kzalloc(test, sizeof(*card), GFP_KERNEL);
	int field;

	KUNIT_ASSERT_NOT_NULL(test, card);
	test->priv = card;
	for (field = 0; field < RDMA_PMA_NUM_FIELDS; field++)
		card->table[field] = (struct rdma_stats_counter)
			RDMA_STATS_COUNTER(rdma_pma_fields[field].name[0], EVENTS, 64,
					   .pma = fields & BIT(field));
	card->desc = (struct rdma_stats_source_desc){
		.name = "card",
		.flags = RDMA_STATS_NOWAIT,
		RDMA_STATS_TABLE(card->table),
		.query = query_card,
	};
	card->ibdev = stats_fixture_alloc(test, 2);
	KUNIT_ASSERT_EQ(test, rdma_stats_add_source(card->ibdev, 1, &card->desc), 0);
	KUNIT_ASSERT_EQ(test, rdma_stats_add_source(card->ibdev, 2, &card->desc), 0);
	stats_fixture_register(card->ibdev);
	return card;
}

static struct ib_mad_hdr *prepare(struct card *card, u8 method, __be16 attr_id, u8 port_select)
{
	card->request = (struct ib_pma_mad){
		.mad_hdr = { 1, IB_MGMT_CLASS_PERF_MGMT, 1, method, .tid = cpu_to_be64(77),
			     .attr_id = attr_id },
		.data = { 0, port_select },
	};
	return &card->request.mad_hdr;
}

/* Returns the status of the reply, whose header must answer the request's. */
static int send(struct kunit *test)
{
	struct card *card = test->priv;
	struct ib_mad_hdr wanted = card->request.mad_hdr;
	int result;

	memset(&card->reply, 0xa5, sizeof(card->reply));
	result = rdma_stats_process_mad(card->ibdev, 0, 1, NULL, NULL, (void *)&card->request,
					(void *)&card->reply, NULL, NULL);
	if (result == IB_MAD_RESULT_SUCCESS)
		return NOT_ANSWERED;

	KUNIT_ASSERT_EQ(test, result, IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY);
	wanted.method = IB_MGMT_METHOD_GET_RESP;
	wanted.status = card->reply.mad_hdr.status;
	KUNIT_ASSERT_MEMEQ(test, &card->reply.mad_hdr, &wanted, sizeof(wanted));
	KUNIT_ASSERT_NULL(test, memchr_inv(card->reply.reserved, 0, sizeof(card->reply.reserved)));
	if (wanted.status)
		KUNIT_ASSERT_NULL(test, memchr_inv(card->reply.data, 0, sizeof(card->reply.data)));
	return be16_to_cpu(wanted.status);
}

static u64 field_in_reply(struct card *card, enum rdma_pma_attr attr, int field)
{
	return rdma_pma_decode(card->reply.data, &rdma_pma_fields[field].place[attr]);
}

static void bad_requests_get_their_status(struct kunit *test)
{
	struct card *card = new_card(test, RDMA_PMA_TRAFFIC);

	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_COUNTERS, 2);
	KUNIT_EXPECT_EQ(test, send(test), 0);
	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_COUNTERS, 1)->base_version = 2;
	KUNIT_EXPECT_EQ(test, send(test), 0x04);
	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_COUNTERS, 1)->class_version = 0;
	KUNIT_EXPECT_EQ(test, send(test), 0x04);
	prepare(card, IB_MGMT_METHOD_REPORT, IB_PMA_PORT_COUNTERS, 1);
	KUNIT_EXPECT_EQ(test, send(test), 0x08);
	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_SAMPLES_CONTROL, 1);
	KUNIT_EXPECT_EQ(test, send(test), 0x0c);
	prepare(card, IB_MGMT_METHOD_SET, IB_PMA_CLASS_PORT_INFO, 1);
	KUNIT_EXPECT_EQ(test, send(test), 0x0c);
	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_COUNTERS_EXT, 0);
	KUNIT_EXPECT_EQ(test, send(test), 0x1c);
	prepare(card, IB_MGMT_METHOD_SET, IB_PMA_PORT_COUNTERS, 3);
	KUNIT_EXPECT_EQ(test, send(test), 0x1c);

	/* These are for the port's other agents. */
	prepare(card, IB_MGMT_METHOD_GET_RESP, IB_PMA_PORT_COUNTERS, 1);
	KUNIT_EXPECT_EQ(test, send(test), NOT_ANSWERED);
	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_PORT_COUNTERS, 1)->mgmt_class = IB_MGMT_CLASS_CM;
	KUNIT_EXPECT_EQ(test, send(test), NOT_ANSWERED);
}

static void expect_capabilities(struct kunit *test, u32 fields, u16 wanted)
{
	struct card *card = new_card(test, fields);
	struct ib_class_port_info *info = (void *)card->reply.data;

	prepare(card, IB_MGMT_METHOD_GET, IB_PMA_CLASS_PORT_INFO, 0);
	KUNIT_EXPECT_EQ(test, send(test), 0);
	KUNIT_EXPECT_EQ(test, be16_to_cpu(info->capability_mask), wanted);
	KUNIT_EXPECT_EQ(test, ib_get_cpi_capmask2(info), 2);
}

static void capabilities_follow_the_counters(struct kunit *test)
{
	expect_capabilities(test, RDMA_PMA_TRAFFIC, 0x0500);
	expect_capabilities(test, RDMA_PMA_IETF | RDMA_PMA(XMIT_WAIT), 0x1300);
	expect_capabilities(test, RDMA_PMA(QP1_DROPPED), 0x8500);
}

static void each_select_bit_clears_one_field_of_one_attribute(struct kunit *test)
{
	const __be16 ids[] = { IB_PMA_PORT_COUNTERS, IB_PMA_PORT_COUNTERS_EXT };
	int attr, bit, field, cleared;

	for (attr = 0; attr < RDMA_PMA_NUM_ATTRS; attr++) {
		struct card *card = new_card(test, U32_MAX);
		u8 *data = card->request.data;

		card->count = 9;
		for (bit = 0, cleared = 0; bit < 32; bit++) {
			int zeroes = 0;

			prepare(card, IB_MGMT_METHOD_SET, ids[attr], 1);
			if (bit < 16)
				put_unaligned_be16(BIT(bit), data + 2);
			else if (attr == RDMA_PMA_EXTENDED)
				put_unaligned_be32(BIT(bit - 16), data + 4);
			else
				data[18] = (u8)BIT(bit - 16);
			KUNIT_ASSERT_EQ(test, send(test), 0);
			KUNIT_EXPECT_EQ(test, rdma_pma_selection(card->reply.data, attr),
					rdma_pma_selection(data, attr));

			for (field = 0; field < RDMA_PMA_NUM_FIELDS; field++)
				zeroes += rdma_pma_fields[field].place[attr].width &&
					  !field_in_reply(card, attr, field);
			cleared += attr == RDMA_PMA_BASIC ? bit < 18 :
				   bit < 8 || (bit >= 16 && bit < 30);
			KUNIT_EXPECT_EQ_MSG(test, zeroes, cleared, "bit %d", bit);
		}

		prepare(card, IB_MGMT_METHOD_GET, ids[!attr], 1);
		KUNIT_ASSERT_EQ(test, send(test), 0);
		KUNIT_EXPECT_EQ(test, field_in_reply(card, !attr, RDMA_PMA_RCV_DATA), 9);
	}
}

static u64 packets_after(struct kunit *test, u8 method, u8 port_select, u64 count)
{
	struct card *card = test->priv;

	card->count = count;
	prepare(card, method, IB_PMA_PORT_COUNTERS_EXT, port_select);
	put_unaligned_be16(U16_MAX, card->request.data + 2);
	KUNIT_ASSERT_EQ(test, send(test), 0);
	return field_in_reply(card, RDMA_PMA_EXTENDED, RDMA_PMA_RCV_PACKETS);
}

static void a_baseline_goes_when_its_counter_restarts(struct kunit *test)
{
	struct card *card = new_card(test, RDMA_PMA_TRAFFIC);

	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_SET, 1, 100), 0);
	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_GET, 1, 130), 30);
	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_GET, 1, 5), 5);

	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_SET, 1, 100), 0);
	card->epoch++;
	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_GET, 1, 130), 130);
}

static void the_sum_of_all_ports_saturates_at_64_bits(struct kunit *test)
{
	new_card(test, RDMA_PMA_TRAFFIC);
	KUNIT_EXPECT_EQ(test, packets_after(test, IB_MGMT_METHOD_GET, 0xff, BIT_ULL(63)), U64_MAX);
}

static void random_requests_get_a_well_formed_reply(struct kunit *test)
{
	const __be16 ids[] = {
		IB_PMA_CLASS_PORT_INFO, IB_PMA_PORT_COUNTERS, IB_PMA_PORT_COUNTERS_EXT,
	};
	struct card *card = new_card(test, U32_MAX);
	struct ib_mad_hdr *hdr = &card->request.mad_hdr;
	int i, served = 0, refused = 0;
	struct rnd_state rnd;

	prandom_seed_state(&rnd, 4);
	for (i = 0; i < 3000; i++) {
		u32 dice = prandom_u32_state(&rnd);
		int status;

		/* Noise alone would hardly ever get past the first check. */
		prandom_bytes_state(&rnd, &card->request, sizeof(card->request));
		if (dice & 0x7)
			hdr->mgmt_class = IB_MGMT_CLASS_PERF_MGMT;
		if (dice & 0x38) {
			hdr->base_version = 1;
			hdr->class_version = 1;
		}
		if (dice & 0x1c0)
			hdr->method = 1 + hdr->method % 2;
		if (dice & 0xe00)
			hdr->attr_id = ids[(dice >> 16) % ARRAY_SIZE(ids)];
		if (dice & 0x7000)
			card->request.data[RDMA_PMA_PORT_SELECT] = (dice >> 24) % 5 - 1;
		card->count = stats_random_u64(&rnd) >> (dice >> 26);

		status = send(test);
		served += !status;
		refused += status > 0;
	}
	KUNIT_EXPECT_GT(test, served, 500);
	KUNIT_EXPECT_GT(test, refused, 500);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(bad_requests_get_their_status),
	KUNIT_CASE(capabilities_follow_the_counters),
	KUNIT_CASE(each_select_bit_clears_one_field_of_one_attribute),
	KUNIT_CASE(a_baseline_goes_when_its_counter_restarts),
	KUNIT_CASE(the_sum_of_all_ports_saturates_at_64_bits),
	KUNIT_CASE_SLOW(random_requests_get_a_well_formed_reply),
	{}
};

static struct kunit_suite suite = { .name = "rdma_stats_pma_agent", .test_cases = cases };

kunit_test_suite(suite);
