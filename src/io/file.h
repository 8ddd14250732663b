/* What the command needs of files beyond the public interface. */
#ifndef CKN_IO_FILE_H
#define CKN_IO_FILE_H

#include "base/text.h"

#include <cknlab/io.h>

/* Case is ignored. */
bool ckn_path_ends(const char *path, const char *ending);
/* The file that a write would make: the end of the path's links, whether or not it exists. */
const char *ckn_file_target(ckn_ctx *ctx, const char *path);
/* Fails now where ckn_file_write is sure to fail later. */
void ckn_file_check(ckn_ctx *ctx, const char *path);
/* Fails unless ckn_array_write knows the ending, or the path is a device. */
void ckn_array_path_check(ckn_ctx *ctx, const char *path);
/* ckn_array_read in any encoding, for a table that must have `count` values, unless that is 0. The
 * count shows whether a first row 0, 1, 2 is a header, and whether an empty last column is meant.
 */
ckn_array ckn_array_read_expecting(ckn_ctx *ctx, const char *path, const char *encoding,
                                   double count);
ckn_bytes ckn_array_csv(ckn_ctx *ctx, ckn_array array);
/* Makes a folder and those above it. */
void ckn_folder_make(ckn_ctx *ctx, const char *path);
/* All that is left to read from a descriptor. */
ckn_bytes ckn_read_all(ckn_ctx *ctx, int descriptor, const char *name);
bool ckn_write_all(int descriptor, ckn_bytes bytes);
/* UTF-8 from this encoding or, for NULL, from UTF-8. NULL on failure. */
char *ckn_decode_text(ckn_ctx *ctx, const char *name, ckn_bytes bytes, const char *encoding);

/* Quoted where CSV needs it, and guarded where a spreadsheet would run it as a formula. */
void ckn_csv_add_text(ckn_text *csv, const char *cell);

#endif
