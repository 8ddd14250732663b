/* The explorer's HTTP, through libmicrohttpd: the guards, the paths, and a thread for each
 * connection. Every address that it gives is relative, so a proxy may put a path before it.
 *
 *   GET  /?token=T, /?once=KEY  lead to the page     POST /T/ask?page=P       see replies.h
 *   GET  /T/, /T/FILE           the page, its files  POST /T/again?page=P     of a kept answer
 *   GET  /T/course              the course           GET  /T/progress?page=P  of its question
 *                                                    POST /T/leave?page=P     the page is closed */
#include "explorer/jobs.h"
#include "explorer/replies.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { SECRET_BYTES = 16, SECRET_LENGTH = 2 * SECRET_BYTES, MESSAGE_SIZE = 256 };
enum { MOST_REQUEST_BYTES = 1 << 17, MOST_CONNECTIONS = 64, IDLE_SECONDS = 30 };
/* A browser sends the cookies of every other server on this machine, whatever its port. */
enum { MOST_HEADER_BYTES = 1 << 19 };
/* Older and newer versions of libmicrohttpd name these differently. */
enum { TOO_LARGE = 413, UNANSWERABLE = 422 };

static const char HTML[] = "text/html; charset=utf-8";
static const char POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/* The course and the page for a wrong token state the rest of their policies themselves. */
static const char OWN_POLICY[] = "frame-ancestors 'none'";

struct ckn_explorer {
    struct MHD_Daemon *daemon;
    int port;
    char token[SECRET_LENGTH + 1], once[SECRET_LENGTH + 1];
    atomic_bool once_used;
    ckn_jobs jobs;
};

typedef struct {
    size_t size; /* of all that was sent, which may be more than is kept */
    char bytes[MOST_REQUEST_BYTES];
} upload;

typedef struct MHD_Connection connection;

static const char *header(connection *c, const char *name)
{
    return MHD_lookup_connection_value(c, MHD_HEADER_KIND, name);
}

static const char *parameter(connection *c, const char *name)
{
    const char *value = MHD_lookup_connection_value(c, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

/* `name` and `value` are one more header. */
static enum MHD_Result send_with(connection *c, unsigned status, const char *type, ckn_bytes body,
                                 const char *name, const char *value)
{
    void *bytes = NULL;
    memcpy(&bytes, &body.data, sizeof bytes); /* libmicrohttpd copies them, but lacks the const */
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.size, bytes, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;

    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, name, value);
    const enum MHD_Result result = MHD_queue_response(c, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_under(connection *c, const char *policy, unsigned status,
                                  const char *type, ckn_bytes body)
{
    return send_with(c, status, type, body, "Content-Security-Policy", policy);
}

static enum MHD_Result send_text(connection *c, unsigned status, const char *text)
{
    return send_under(c, POLICY, status, "text/plain; charset=utf-8",
                      (ckn_bytes){text, strlen(text)});
}

/* In a time that does not tell how much of it is right. */
static bool is_secret(const char *secret, const char *given, size_t size)
{
    unsigned difference = size != SECRET_LENGTH;
    for (size_t i = 0; size == SECRET_LENGTH && i < size; i++)
        difference |= (unsigned char)(secret[i] ^ given[i]);
    return difference == 0;
}

/* A site whose name was pointed at this machine sends that name. Any port is allowed, because the
 * near end of a tunnel may have another. */
static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (int i = 0; host && i < CKN_LENGTH(names); i++) {
        if (strncmp(host, names[i], strlen(names[i])) != 0)
            continue;
        const char *port = host + strlen(names[i]);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

static bool comes_from_own_page(connection *c)
{
    static const char SCHEME[] = "http://";
    const char *host = header(c, "Host");
    const char *origin = header(c, "Origin");
    return is_loopback(host) && (!origin || (strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
                                             strcmp(origin + strlen(SCHEME), host) == 0));
}

/* What the path names after the token, which is "" for the page; NULL without the token. */
static const char *wanted_name(const ckn_explorer *e, const char *path)
{
    const size_t size = *path == '/' ? strcspn(path + 1, "/") : 0;
    return is_secret(e->token, path + 1, size) && path[1 + size] ? path + size + 2 : NULL;
}

/* For a path without the token. */
static enum MHD_Result admit(ckn_explorer *e, connection *c)
{
    const char *token = parameter(c, "token");
    const char *key = parameter(c, "once");
    if (!is_secret(e->token, token, strlen(token)) &&
        (!is_secret(e->once, key, strlen(key)) || atomic_exchange(&e->once_used, true)))
        return send_under(c, OWN_POLICY, MHD_HTTP_FORBIDDEN, HTML, ckn_page_file("carry.html"));

    char address[SECRET_LENGTH + sizeof "/"];
    snprintf(address, sizeof address, "%s/", e->token);
    return send_with(c, MHD_HTTP_SEE_OTHER, HTML, (ckn_bytes){"", 0}, "Location", address);
}

static enum MHD_Result do_job(ckn_explorer *e, connection *c, const char *page, bool again,
                              ckn_bytes request, const char *policy)
{
    double limit = 0;
    if (!ckn_parse_real(parameter(c, "seconds"), &limit) || limit <= 0 || limit > CKN_JOB_SECONDS)
        limit = CKN_JOB_SECONDS;
    ckn_job *job = ckn_job_begin(&e->jobs, page, again);
    if (!job)
        return send_text(c, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the explorer is busy with other questions; ask again in a moment");

    /* A connection is not idle while its answer is being computed. */
    const int client = MHD_get_connection_info(c, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    double seconds = limit;
    ckn_message reply;
    MHD_set_connection_option(c, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    char *body = ckn_job_ask(&e->jobs, job, client, request, &seconds, &reply);
    MHD_set_connection_option(c, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);

    if (body) {
        const enum MHD_Result result =
            send_under(c, policy, reply.kind == CKN_ANSWER ? MHD_HTTP_OK : UNANSWERABLE,
                       reply.label, (ckn_bytes){body, reply.size});
        free(body);
        return result;
    }
    if (seconds > 0)
        return send_text(c, MHD_HTTP_INTERNAL_SERVER_ERROR,
                         "this question's process ended without an answer; run its command in a "
                         "shell to see why");

    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message,
             "this takes more than the explorer's limit of %g s; ask a smaller question, or run "
             "its command in a shell",
             limit);
    return send_text(c, MHD_HTTP_GATEWAY_TIMEOUT, message);
}

static enum MHD_Result serve_post(ckn_explorer *e, connection *c, const char *name, ckn_bytes body)
{
    if (strcmp(name, "leave") != 0)
        return do_job(e, c, parameter(c, "page"), strcmp(name, "again") == 0, body, POLICY);

    ckn_jobs_forget(&e->jobs, parameter(c, "page"));
    return send_text(c, MHD_HTTP_OK, "");
}

static enum MHD_Result send_progress(ckn_explorer *e, connection *c)
{
    char text[MESSAGE_SIZE];
    json_t *progress = ckn_jobs_progress(&e->jobs, parameter(c, "page"));
    const size_t size = json_dumpb(progress, text, sizeof text, JSON_COMPACT);
    json_decref(progress);
    return size > sizeof text
               ? MHD_NO
               : send_under(c, POLICY, MHD_HTTP_OK, "application/json", (ckn_bytes){text, size});
}

static enum MHD_Result serve_get(ckn_explorer *e, connection *c, const char *name)
{
    static const char COURSE[] = "{\"course\": true}";
    if (strcmp(name, "progress") == 0)
        return send_progress(e, c);
    if (strcmp(name, "course") == 0)
        return do_job(e, c, name, true, (ckn_bytes){COURSE, strlen(COURSE)}, OWN_POLICY);

    const ckn_bytes file = ckn_page_file(*name ? name : "explorer.html");
    const char *type = ckn_path_ends(name, ".js")    ? "text/javascript; charset=utf-8"
                       : ckn_path_ends(name, ".css") ? "text/css; charset=utf-8"
                                                     : HTML;
    if (!file.data)
        return send_text(c, MHD_HTTP_NOT_FOUND,
                         "there is no such page; open the explorer's address");
    return send_under(c, POLICY, MHD_HTTP_OK, type, file);
}

static enum MHD_Result refuse_size(connection *c)
{
    return send_text(
        c, TOO_LARGE,
        "the request is past the explorer's limit of 128 KiB; ask a shorter question, or "
        "run its command in a shell");
}

/* libmicrohttpd calls this for the headers, then for each piece of the body, and then once more. */
static enum MHD_Result handle(void *explorer, connection *c, const char *path, const char *method,
                              const char *version, const char *piece, size_t *piece_size,
                              void **state)
{
    (void)version;
    ckn_explorer *e = explorer;
    if (!comes_from_own_page(c))
        return send_text(
            c, MHD_HTTP_FORBIDDEN,
            "the explorer answers only its own page; open it at 127.0.0.1 or localhost");
    const char *name = wanted_name(e, path);
    if (!name)
        return admit(e, c);
    const bool posts =
        strcmp(name, "ask") == 0 || strcmp(name, "again") == 0 || strcmp(name, "leave") == 0;
    if (strcmp(method, posts ? "POST" : "GET") != 0)
        return send_text(c, MHD_HTTP_METHOD_NOT_ALLOWED,
                         "use POST for a question, and otherwise GET");

    upload *body = *state;
    if (!body) {
        const char *length = header(c, "Content-Length");
        if (length && strtod(length, NULL) > MOST_REQUEST_BYTES)
            return refuse_size(c);
        *state = calloc(1, sizeof(upload));
        return *state ? MHD_YES : MHD_NO;
    }
    if (*piece_size > 0) {
        if (body->size + *piece_size <= MOST_REQUEST_BYTES)
            memcpy(body->bytes + body->size, piece, *piece_size);
        body->size += *piece_size;
        *piece_size = 0;
        return MHD_YES;
    }

    if (body->size > MOST_REQUEST_BYTES)
        return refuse_size(c);
    return posts ? serve_post(e, c, name, (ckn_bytes){body->bytes, body->size})
                 : serve_get(e, c, name);
}

static void forget_upload(void *unused, connection *c, void **state,
                          enum MHD_RequestTerminationCode reason)
{
    (void)unused, (void)c, (void)reason;
    free(*state);
    *state = NULL;
}

static void make_secret(ckn_ctx *ctx, char secret[SECRET_LENGTH + 1])
{
    unsigned char bytes[SECRET_BYTES] = {0};
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        ckn_fail(ctx, CKN_ERR_IO, "the system gives no random bytes for a token; try again");
    for (int i = 0; i < SECRET_BYTES; i++)
        snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
}

/* Stopping the daemon shuts the connections, which ends the busy jobs. */
static void stop(void *explorer)
{
    ckn_explorer *e = explorer;
    if (e->daemon)
        MHD_stop_daemon(e->daemon);
    ckn_jobs_close(&e->jobs);
}

ckn_explorer *ckn_explorer_start(ckn_ctx *ctx, char *const *arguments, int port)
{
    ckn_explorer *e = CKN_NEW(ctx, ckn_explorer, 1);
    if (!e)
        return NULL;

    make_secret(ctx, e->token);
    make_secret(ctx, e->once);
    ckn_jobs_open(&e->jobs, arguments);
    if (!ckn_adopt(ctx, e, stop))
        return NULL;

    /* Without an address, libmicrohttpd would listen on every one. */
    const struct sockaddr_in loopback = {.sin_family = AF_INET,
                                         .sin_port = htons((uint16_t)port),
                                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    e->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, (uint16_t)port,
        NULL, NULL, handle, e, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MOST_HEADER_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
        forget_upload, NULL, MHD_OPTION_END);
    if (!e->daemon) {
        ckn_fail(ctx, CKN_ERR_IO,
                 "cannot listen on port %d, which is in use or reserved; choose another, or 0 for "
                 "a free one",
                 port);
        return NULL;
    }

    e->port = MHD_get_daemon_info(e->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return e;
}

const char *ckn_explorer_address(ckn_ctx *ctx, const ckn_explorer *e, ckn_words command,
                                 bool for_arguments)
{
    ckn_text address = ckn_text_new(ctx);
    ckn_text_add(&address, "http://127.0.0.1:%d/?%s=%s%s", e->port,
                 for_arguments ? "once" : "token", for_arguments ? e->once : e->token,
                 command.count > 0 ? "#command=" : "");
    for (const char *c = ckn_shell_line(ctx, command); *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (isalnum(byte) || strchr("-.:,=", byte))
            ckn_text_append(&address, c, 1);
        else
            ckn_text_add(&address, "%%%02X", byte);
    }
    return ckn_text_bytes(&address).data;
}
