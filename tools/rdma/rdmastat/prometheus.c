// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* rdmastat prometheus: where the metrics go. */
#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "text.h"

#define DEFAULT_ADDRESS		"127.0.0.1"
#define DEFAULT_PORT		"9873"
#define MAX_CONNECTIONS		256
#define IDLE_TIMEOUT_S		30
#define CONTENT_TYPE		"text/plain; version=0.0.4; charset=utf-8"

static char *scrape(struct host *host, size_t *length)
{
	char *text;
	FILE *out = must(open_memstream(&text, length));

	host_sample(host);
	metrics_put(out, host);
	output_close(out, NULL);
	return text;
}

/* A collector that reads @path at any moment sees the old file or the new one, whole. */
static void replace_file(const char *path, const char *text)
{
	char *real = realpath(path, NULL);
	char *temporary = format_string("%s.XXXXXX", real ?: path);
	mode_t mask = umask(0);
	int fd = mkstemp(temporary);
	int err = 0;

	if (fd < 0 || fchmod(fd, 0666 & ~mask) || dprintf(fd, "%s", text) < 0 || fsync(fd) ||
	    rename(temporary, real ?: path))
		err = errno;
	if (fd >= 0)
		close(fd);
	if (fd >= 0 && err)
		unlink(temporary);
	free(temporary);
	free(real);
	if (err)
		die("cannot write %s: %s", path, strerror(err));
}

/* A device or a pipe must be written to, not renamed over. */
static bool is_replaceable(const char *path)
{
	struct stat status;

	return path && strcmp(path, "-") && strcmp(path, "/dev/stdout") &&
	       (stat(path, &status) || S_ISREG(status.st_mode));
}

static void write_once(struct host *host, const char *path)
{
	static char *text;
	size_t length;

	text = scrape(host, &length);
	if (is_replaceable(path)) {
		replace_file(path, text);
	} else {
		FILE *out = output_open(path, stdout);

		put(out, text);
		output_close(out, path);
	}
	free(text);
}

/* Takes PORT, :PORT, HOST, HOST:PORT, an IPv6 address, or [IPV6]:PORT. */
static struct addrinfo *resolve(const char *text)
{
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV }, *found;
	char *address = strndupa(text, NI_MAXHOST), *colon = strrchr(address, ':');
	const char *port = DEFAULT_PORT;
	__u64 number;
	int err;

	if (*address && !address[strspn(address, "0123456789")]) {
		port = text;
		*address = '\0';
	} else if (colon && (colon == strchr(address, ':') || colon[-1] == ']')) {
		port = colon + 1;
		*colon = '\0';
	}
	if (*address == '[') {
		address++;
		address[strcspn(address, "]")] = '\0';
	}
	if (!parse_decimal(port, &number) || number > UINT16_MAX)
		die_usage("bad port in '%s': it must be a number up to %u", text, UINT16_MAX);
	err = getaddrinfo(*address ? address : DEFAULT_ADDRESS, port, &hints, &found);
	if (err)
		die_usage("cannot listen on '%s': %s", text, gai_strerror(err));
	return found;
}

/* The socket is made here because the library does not say why it failed. */
static int listen_on(const char *text)
{
	struct addrinfo *address = resolve(text);
	int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	bool ipv6 = address->ai_family == AF_INET6;
	char name[NI_MAXHOST], port[NI_MAXSERV];
	int on = 1;

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
	    bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, address->ai_addr, &address->ai_addrlen))
		die("cannot listen on %s: %s", *text ? text : DEFAULT_ADDRESS ":" DEFAULT_PORT,
		    strerror(errno));
	getnameinfo(address->ai_addr, address->ai_addrlen, name, sizeof(name), port, sizeof(port),
		    NI_NUMERICHOST | NI_NUMERICSERV);
	notice("serving http://%s%s%s:%s/metrics", ipv6 ? "[" : "", name, ipv6 ? "]" : "", port);
	freeaddrinfo(address);
	return fd;
}

static enum MHD_Result answer(void *host, struct MHD_Connection *connection, const char *url,
			      const char *method, const char *version, const char *upload,
			      size_t *upload_size, void **request_state)
{
	static const char hint[] = "GET /metrics\n";
	unsigned int status = strcmp(method, "GET") && strcmp(method, "HEAD") ?
			      MHD_HTTP_METHOD_NOT_ALLOWED :
			      strcmp(url, "/metrics") ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK;
	struct MHD_Response *response;
	size_t length = strlen(hint);
	enum MHD_Result result;
	char *body = (char *)hint;

	if (status == MHD_HTTP_OK) {
		host_look_for_arrivals(host);
		body = scrape(host, &length);
	}
	response = must(MHD_create_response_from_buffer(length, body,
							body == hint ? MHD_RESPMEM_PERSISTENT :
								       MHD_RESPMEM_MUST_FREE));
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, CONTENT_TYPE);
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

/* The library's one thread answers the requests in turn, and alone touches @host. */
static void serve(struct host *host, const char *address)
{
	struct MHD_Daemon *server;
	sigset_t stop;
	int caught;

	block_stop_signals(&stop);
	server = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
				  answer, host, MHD_OPTION_LISTEN_SOCKET, listen_on(address),
				  MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
				  MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, MHD_OPTION_END);
	if (!server)
		die("cannot start the HTTP server: %s", strerror(errno));
	sigwait(&stop, &caught);
	MHD_stop_daemon(server);
}

static int run_prometheus(struct host *host, const struct options *options)
{
	if (options->listen && options->output)
		die_usage("choose either --listen or --output");
	if (options->listen)
		serve(host, options->listen);
	else
		write_once(host, options->output);
	return 0;
}

const struct command prometheus_command = {
	.name = "prometheus",
	.run = run_prometheus,
	.option_letters = "cxols",
	.help = "Usage: rdmastat prometheus [OPTION]... [DEVICE[/PORT]]...\n"
		"Write Prometheus metrics once, replacing FILE atomically, or serve them.\n"
		"\nExamples:\n"
		"  rdmastat prometheus --output /var/lib/prometheus/node-exporter/rdma.prom\n"
		"  rdmastat prometheus --listen 0.0.0.0:9873\n",
};
