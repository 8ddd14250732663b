/* What the server says to the page. Nothing here knows HTTP. */
#ifndef CKN_EXPLORER_REPLIES_H
#define CKN_EXPLORER_REPLIES_H

#include "explorer/explorer.h"

typedef struct {
    const char *type; /* as Content-Type gives it */
    ckn_bytes body;
} ckn_reply;

/* The request is a JSON object with one of these:
 *   command  a list of words. `pinned` is another such list, to compare with. `room` is the width
 *            for the pictures in pixels. `save` asks for svg, png, pdf, csv or json in place of the
 *            answer for the page.
 *   filters  a list of layers, for a picture of each one's filter on signals of `length`. */
ckn_reply ckn_explorer_reply(ckn_ctx *ctx, ckn_explorer_host host, ckn_bytes request);

/* drawings.c: the pictures of one reply, which one run of gnuplot draws. */
typedef struct {
    ckn_ctx *ctx;
    json_t *pending; /* each picture, with its script until it is drawn */
} ckn_drawings;

ckn_drawings ckn_drawings_new(ckn_ctx *ctx);
/* A new list with a picture for each panel, in columns that fill so many pixels. */
json_t *ckn_drawings_add_panels(ckn_drawings *drawings, const ckn_figure *figure, int room);
/* A new list with a small picture of each layer's filter. */
json_t *ckn_drawings_add_filters(ckn_drawings *drawings, const ckn_arch *arch);
/* Gives every picture its "svg". */
void ckn_drawings_finish(ckn_drawings *drawings);
/* Fails for a figure that would keep gnuplot, which cannot be cancelled, busy for long. */
void ckn_drawings_check_size(ckn_ctx *ctx, const ckn_figure *figure);

/* The page's files, which cmake/explorer.cmake turns into strings. The last has no name. */
typedef struct {
    const char *name;
    ckn_bytes contents;
} ckn_page_file;

extern const ckn_page_file ckn_explorer_files[];

#endif
