#include "explorer/messages.h"
#include "io/file.h"

#include <stdlib.h>
#include <sys/socket.h>

bool ckn_message_send(int socket, ckn_message message, const char *body)
{
    return ckn_write_all(socket, (ckn_bytes){(const char *)&message, sizeof message}) &&
           ckn_write_all(socket, (ckn_bytes){body, message.size});
}

static bool receive(int socket, void *bytes, size_t size)
{
    return size == 0 || recv(socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

char *ckn_message_receive(int socket, ckn_message *message)
{
    char *body = receive(socket, message, sizeof *message) ? malloc(message->size + 1) : NULL;
    if (body && receive(socket, body, message->size))
        return body;

    free(body);
    return NULL;
}
