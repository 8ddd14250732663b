/* Files that the build turns into strings. See cmake/lessons.cmake and explorer.cmake. */
#ifndef CKN_LESSONS_ASSETS_H
#define CKN_LESSONS_ASSETS_H

#include "lessons/lessons.h"

extern const char ckn_page_html[], ckn_page_css[], ckn_page_js[];
extern const char ckn_report_js[], ckn_report_css[], ckn_picture_css[];
extern const char ckn_katex_js[], ckn_katex_css[], ckn_katex_licence[];

typedef struct {
    const char *name; /* NULL in the last of a list */
    ckn_bytes contents;
} ckn_embedded_file;

extern const ckn_embedded_file ckn_katex_fonts[], ckn_explorer_files[];
/* The libraries that the build did not find; "" when it has all. */
extern const char ckn_lessons_missing[];

#endif
