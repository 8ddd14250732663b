/* The explorer's HTTP, through libmicrohttpd: the guards, the paths, and a thread for each
 * connection, on which its questions are answered.
 *
 *   GET  /?token=T        the page            GET  /T/course?job=NAME     the course
 *   GET  /?once=KEY       sends on to that    POST /T/ask?job=NAME        see replies.h
 *   GET  /T/FILE          the page's files    GET  /T/progress?job=NAME   of that request */
#include "explorer/jobs.h"
#include "explorer/replies.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { SECRET_BYTES = 16, SECRET_LENGTH = 2 * SECRET_BYTES, MESSAGE_SIZE = 2048 };
enum { MOST_REQUEST_BYTES = 1 << 17, MOST_CONNECTIONS = 64, IDLE_SECONDS = 30 };
/* Older and newer versions of libmicrohttpd name these differently. */
enum { TOO_LARGE = 413, UNANSWERABLE = 422 };

static const char HTML[] = "text/html; charset=utf-8";
static const char POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "base-uri 'self'; form-action 'none'; frame-ancestors 'none'";
/* The course states the rest of its policy itself. */
static const char COURSE_POLICY[] = "frame-ancestors 'none'";

struct ckn_explorer {
    ckn_explorer_host host;
    struct MHD_Daemon *daemon;
    int port;
    char token[SECRET_LENGTH + 1], once[SECRET_LENGTH + 1];
    atomic_bool once_used;
    const char *page;
    ckn_jobs jobs;
    pthread_mutex_t course_lock;
    char *course; /* made on the first request for it */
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
static enum MHD_Result send_with(connection *c, unsigned status, ckn_reply reply, const char *name,
                                 const char *value)
{
    const ckn_bytes body = reply.body;
    void *copy = malloc(body.size + 1);
    struct MHD_Response *response =
        copy ? MHD_create_response_from_buffer(body.size, memcpy(copy, body.data, body.size),
                                               MHD_RESPMEM_MUST_FREE)
             : NULL;
    if (!response) {
        free(copy);
        return MHD_NO;
    }

    MHD_add_response_header(response, "Content-Type", reply.type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, name, value);
    const enum MHD_Result result = MHD_queue_response(c, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_reply(connection *c, unsigned status, ckn_reply reply)
{
    return send_with(c, status, reply, "Content-Security-Policy", POLICY);
}

static ckn_reply text_reply(const char *type, const char *text)
{
    return (ckn_reply){type, {text, strlen(text)}};
}

static enum MHD_Result refuse(connection *c, unsigned status, const char *message)
{
    return send_reply(c, status, text_reply("text/plain; charset=utf-8", message));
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
static const char *wanted_name(const ckn_explorer *e, connection *c, const char *path)
{
    if (*path != '/')
        return NULL;

    const char *token = parameter(c, "token");
    if (is_secret(e->token, token, strlen(token)))
        return path + 1;
    const size_t size = strcspn(path + 1, "/");
    return is_secret(e->token, path + 1, size) && path[1 + size] ? path + size + 2 : NULL;
}

static enum MHD_Result admit_once(ckn_explorer *e, connection *c)
{
    const char *key = parameter(c, "once");
    if (!is_secret(e->once, key, strlen(key)) || atomic_exchange(&e->once_used, true))
        return refuse(c, MHD_HTTP_FORBIDDEN,
                      "this address lacks the token; open the one that cknlab explore printed");

    char address[sizeof "/?token=" + SECRET_LENGTH];
    snprintf(address, sizeof address, "/?token=%s", e->token);
    return send_with(c, MHD_HTTP_SEE_OTHER, text_reply(HTML, ""), "Location", address);
}

/* Empty for a name that the page has no file of. */
static ckn_bytes page_file(const char *name)
{
    const ckn_page_file *file = ckn_explorer_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->contents;
}

/* The text with `addition` after the first `mark`. */
static const char *inserted(ckn_ctx *ctx, const char *text, const char *mark, const char *addition)
{
    const char *found = strstr(text, mark);
    const char *rest = found ? found + strlen(mark) : text;
    return ckn_format(ctx, "%.*s%s%s", (int)(rest - text), text, addition, rest);
}

static ckn_reply course_reply(ckn_ctx *ctx, ckn_explorer *e)
{
    pthread_mutex_lock(&e->course_lock);
    if (!e->course) {
        const char *script =
            ckn_format(ctx, "\n<script type=\"module\">\n%s</script>", page_file("course.js").data);
        const char *page = inserted(ctx, e->host.course(ctx).data, "</body>", script);
        e->course = ckn_ok(ctx) ? strdup(page) : NULL;
    }
    const char *course = e->course;
    pthread_mutex_unlock(&e->course_lock);

    if (!course)
        ckn_fail(ctx, CKN_ERR_LIMIT, "out of memory; free some, and open the course again");
    return text_reply(HTML, course ? course : "");
}

/* Answers a request's body or, for NULL, gives the course. */
static enum MHD_Result do_job(ckn_explorer *e, connection *c, const upload *body)
{
    double seconds = 0;
    ckn_parse_real(parameter(c, "seconds"), &seconds);
    const int socket = MHD_get_connection_info(c, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    ckn_job *job = ckn_job_begin(&e->jobs, socket, parameter(c, "job"), seconds);
    if (!job)
        return refuse(c, MHD_HTTP_SERVICE_UNAVAILABLE,
                      "the explorer is busy with other questions; ask again in a moment");

    /* A connection is not idle while its answer is being computed. */
    MHD_set_connection_option(c, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    const ckn_reply reply =
        body ? ckn_explorer_reply(job->ctx, e->host, (ckn_bytes){body->bytes, body->size})
             : course_reply(job->ctx, e);
    MHD_set_connection_option(c, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);

    char failure[MESSAGE_SIZE];
    ckn_job_failure(job, failure, sizeof failure);
    json_t *error =
        json_pack("{so si}", "message", ckn_json_text(failure), "place", ckn_error_place(job->ctx));
    char *text = json_dumps(error, JSON_COMPACT);
    json_decref(error);
    const enum MHD_Result result =
        ckn_ok(job->ctx)
            ? send_with(c, MHD_HTTP_OK, reply, "Content-Security-Policy",
                        body ? POLICY : COURSE_POLICY)
            : send_reply(c, UNANSWERABLE, text_reply("application/json", text ? text : "{}"));
    free(text);
    ckn_job_end(job);
    return result;
}

static enum MHD_Result send_progress(ckn_explorer *e, connection *c)
{
    json_t *progress = ckn_jobs_progress(&e->jobs, parameter(c, "job"));
    char *text = json_dumps(progress, JSON_COMPACT);
    const enum MHD_Result result =
        text ? send_reply(c, MHD_HTTP_OK, text_reply("application/json", text)) : MHD_NO;
    free(text);
    json_decref(progress);
    return result;
}

static enum MHD_Result serve_get(ckn_explorer *e, connection *c, const char *name)
{
    if (!*name)
        return send_reply(c, MHD_HTTP_OK, text_reply(HTML, e->page));
    if (strcmp(name, "progress") == 0)
        return send_progress(e, c);
    if (strcmp(name, "course") == 0)
        return do_job(e, c, NULL);

    const ckn_bytes file = page_file(name);
    if (!file.data)
        return refuse(c, MHD_HTTP_NOT_FOUND, "there is no such page; open the explorer's address");
    const char *type =
        ckn_path_ends(name, ".js") ? "text/javascript; charset=utf-8" : "text/css; charset=utf-8";
    return send_reply(c, MHD_HTTP_OK, (ckn_reply){type, file});
}

static enum MHD_Result refuse_size(connection *c)
{
    return refuse(c, TOO_LARGE,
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
        return refuse(c, MHD_HTTP_FORBIDDEN,
                      "the explorer answers only its own page; open it at 127.0.0.1 or localhost");
    const char *name = wanted_name(e, c, path);
    if (!name)
        return admit_once(e, c);
    const bool asks = strcmp(name, "ask") == 0;
    if (strcmp(method, asks ? "POST" : "GET") != 0)
        return refuse(c, MHD_HTTP_METHOD_NOT_ALLOWED, "use POST for a question, and otherwise GET");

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
    return asks ? do_job(e, c, body) : serve_get(e, c, name);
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

static void stop(void *explorer)
{
    ckn_explorer *e = explorer;
    ckn_jobs_close(&e->jobs);
    MHD_stop_daemon(e->daemon);
    free(e->course);
}

ckn_explorer *ckn_explorer_start(ckn_ctx *ctx, ckn_explorer_host host, int port)
{
    ckn_explorer *e = CKN_NEW(ctx, ckn_explorer, 1);
    if (!e)
        return NULL;

    e->host = host;
    pthread_mutex_init(&e->jobs.lock, NULL);
    pthread_mutex_init(&e->course_lock, NULL);
    make_secret(ctx, e->token);
    make_secret(ctx, e->once);
    e->page = inserted(ctx, page_file("explorer.html").data, "<base href=\"/",
                       ckn_format(ctx, "%s/", e->token));
    if (!ckn_ok(ctx))
        return NULL;

    /* Without an address, libmicrohttpd would listen on every one. */
    const struct sockaddr_in loopback = {.sin_family = AF_INET,
                                         .sin_port = htons((uint16_t)port),
                                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    e->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, (uint16_t)port,
        NULL, NULL, handle, e, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, forget_upload, NULL, MHD_OPTION_END);
    if (!e->daemon) {
        ckn_fail(ctx, CKN_ERR_IO,
                 "cannot listen on port %d, which is in use or reserved; choose another, or 0 for "
                 "a free one",
                 port);
        return NULL;
    }

    e->port = MHD_get_daemon_info(e->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return ckn_adopt(ctx, e, stop) ? e : NULL;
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

void ckn_explorer_watch(ckn_explorer *e)
{
    enum { MILLISECONDS = 20 };
    poll(NULL, 0, MILLISECONDS);
    ckn_jobs_review(&e->jobs);
}
