/* What the server and a question's process say to each other over their socket. */
#ifndef CKN_EXPLORER_MESSAGES_H
#define CKN_EXPLORER_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>

enum { CKN_LABEL_SIZE = 48 };

/* Its body follows it. */
typedef struct {
    enum { CKN_REQUEST, CKN_PROGRESS, CKN_ANSWER, CKN_REFUSAL } kind;
    char label[CKN_LABEL_SIZE]; /* the task that makes progress, or else the body's Content-Type */
    double fraction;
    size_t size;
} ckn_message;

bool ckn_message_send(int socket, ckn_message message, const char *body);
/* Returns the body, which the caller frees, or NULL when the other side has gone. */
char *ckn_message_receive(int socket, ckn_message *message);

#endif
