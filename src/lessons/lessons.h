/* Lessons in Markdown, as one page that works offline. docs/lessons.md describes their form. */
#ifndef CKN_LESSONS_LESSONS_H
#define CKN_LESSONS_LESSONS_H

#include "report/result.h"

typedef struct {
    const char *path;
    ckn_bytes text;
} ckn_lesson;

/* What one command gave. It all lives in the context. */
typedef struct {
    const char *command; /* as a reader would type it */
    const char *text, *notes;
    const ckn_figure *figure;
    const ckn_result *result; /* NULL for a sweep or an array */
    ckn_report report;        /* all zeros without one */
    const json_t *json;       /* the keys of the command's JSON that were made */
    const char *array_key;    /* of an array that belongs in it too; may be NULL */
    ckn_array array;
} ckn_outcome;

/* The front end, which knows the commands. To carry state, make it a struct's first member. */
typedef struct ckn_lesson_host ckn_lesson_host;
struct ckn_lesson_host {
    /* Whether a formula is in this word, which comes after the other. */
    bool (*is_formula)(const char *before, const char *word);
    /* Fails for words that are no command, or one that a lesson may not run. */
    void (*check)(ckn_lesson_host *self, ckn_words command);
    /* The command's files are looked for in the folder. */
    ckn_outcome (*run)(ckn_lesson_host *self, const char *folder, ckn_words command);
    /* Fails for a picture that the page would overwrite. */
    void (*will_read)(ckn_lesson_host *self, const char *path);
};

/* Fails where this build lacks a library that the page needs. */
void ckn_lessons_check_build(ckn_ctx *ctx);
/* The built-in course, whose last entry has no path. */
extern const ckn_lesson ckn_course[];
/* The encoding is NULL for UTF-8. */
ckn_lesson ckn_lesson_read(ckn_ctx *ctx, const char *path, const char *encoding);
/* The path of a file that a lesson names. Its contents go into a page that is meant for publishing,
 * so this fails unless it lies in or under the lesson's folder, which ends in a slash or is "". */
const char *ckn_lesson_file(ckn_ctx *ctx, const char *folder, const char *name);
/* A mistake's message starts with its file and line. */
ckn_bytes ckn_lessons_page(ckn_ctx *ctx, ckn_lesson_host *host, int count,
                           const ckn_lesson *lessons);

/* outcome.c: new objects, for report.js. A picture has its description and its script. */
json_t *ckn_outcome_data(const ckn_outcome *outcome);
json_t *ckn_picture_data(ckn_ctx *ctx, const ckn_figure *single);
/* Its topic, where its title would repeat the result that a page has in large type. */
const char *ckn_shown_title(const ckn_panel *panel, const ckn_outcome *outcome);
/* A new string. Where a message has cut a character in two, all but ASCII becomes '?'. */
json_t *ckn_json_text(const char *text);
/* The JSON as text that the context owns; empty on failure. */
ckn_bytes ckn_json_bytes(ckn_ctx *ctx, const json_t *json, size_t flags);
/* Replaces the "script" of each object in a list with its "svg", from one run of gnuplot. */
void ckn_draw_scripts(ckn_ctx *ctx, const json_t *pictures);

/* The text with the value for every {name}, in brackets where a formula needs them. */
const char *ckn_substitute(ckn_ctx *ctx, const char *text, const char *name, const char *value,
                           bool formula);
/* The words as a shell needs them. */
const char *ckn_shell_line(ckn_ctx *ctx, ckn_words words);

#endif
