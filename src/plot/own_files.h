/* A plot replaces only those text files that a plot wrote, since people write such files too. */
#ifndef CKN_PLOT_OWN_FILES_H
#define CKN_PLOT_OWN_FILES_H

#include "plot/figure.h"

/* Fails where the path holds other LaTeX than a picture. */
void ckn_spare_document(ckn_ctx *ctx, const char *path);
/* Writes the data and a script beside this picture, and seals both with checksums. */
void ckn_save_script(ckn_ctx *ctx, const ckn_figure *figure, const char *picture);
/* Fails where the script or the data beside this picture are not as they were sealed. */
void ckn_spare_edits(ckn_ctx *ctx, const char *picture);

#endif
