/* Text in a picture: how wide it is, where it folds, and how a script spells it. */
#ifndef CKN_PLOT_LETTERING_H
#define CKN_PLOT_LETTERING_H

#include "plot/figure.h"

/* From one line to the next, in ems. */
#define CKN_LEADING 1.25

/* In ems. An estimate for DejaVu Sans, which is wider than most fonts. */
double ckn_letters_width(const char *text);
double ckn_lines_width(ckn_words lines);
/* Lines of about equal length, at most `room` ems wide unless a word is. None for NULL or "". */
ckn_words ckn_fold(ckn_ctx *ctx, const char *text, double room);

/* One string of gnuplot, which shows the lines as they are. */
const char *ckn_quote_lines(ckn_ctx *ctx, ckn_words lines, ckn_picture picture);
const char *ckn_quote(ckn_ctx *ctx, const char *text, ckn_picture picture);
/* A string of gnuplot that can only be a file's name. */
const char *ckn_quote_path(ckn_ctx *ctx, const char *path);

/* tex.c: what makes LaTeX set this UTF-8 text, with no package. */
const char *ckn_tex_of(ckn_ctx *ctx, const char *text);

#endif
