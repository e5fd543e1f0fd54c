// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * pd_hold NODE COUNT [fault]: opens a verbs context and asks for that many
 * protection domains, with "fault" into a response buffer that is not mapped.
 * Prints how many it got, and holds them until it is killed. It writes the
 * commands itself, because libibverbs chooses its own response buffers.
 */
#include <rdma/ib_user_verbs.h>
#include <stdbool.h>

#include "util.h"

static uint64_t response[64];

static bool command(int fd, uint32_t number, uintptr_t response_address)
{
	struct {
		struct ib_uverbs_cmd_hdr header;
		uint64_t response;
	} request = {
		{ number, sizeof(request) / 4, sizeof(response) / 4 }, response_address,
	};

	return write(fd, &request, sizeof(request)) == sizeof(request);
}

int main(int argc, char **argv)
{
	const uintptr_t unmapped = 8;
	int fd, held = 0;

	if (argc < 3)
		errx(2, "usage: pd_hold NODE COUNT [fault]");
	fd = must_open(argv[1], O_RDWR);
	if (!command(fd, IB_USER_VERBS_CMD_GET_CONTEXT, (uintptr_t)response))
		err(1, "GET_CONTEXT");
	for (int left = atoi(argv[2]); left > 0; left--)
		held += command(fd, IB_USER_VERBS_CMD_ALLOC_PD,
				argc > 3 ? unmapped : (uintptr_t)response);
	printf("%d\n", held);
	fflush(stdout);
	return pause();
}
