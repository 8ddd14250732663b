/* A fenced block of the kind cknlab: sliders, one command, and what to show of it. A frame is one
 * position of all its sliders. The frames are counted with the last slider running fastest. */
#ifndef CKN_LESSONS_CODE_BLOCK_H
#define CKN_LESSONS_CODE_BLOCK_H

#include "lessons/lessons.h"
#include "lessons/place.h"

enum { CKN_MAX_FRAMES = 1000, CKN_MAX_SLIDERS = 16, CKN_MAX_CHOICES = 8 };

typedef struct {
    ckn_place place;
    const char *name, *label;
    ckn_words values, names; /* the names are what the reader sees */
    int start;
} ckn_slider;

typedef struct {
    ckn_place place;
    const char *wanted; /* the start of a panel's title, or a column's heading */
    const char *shown;  /* in its place; may be NULL */
} ckn_choice;

typedef struct {
    int count;
    ckn_choice items[CKN_MAX_CHOICES];
} ckn_choices;

typedef struct ckn_code_block ckn_code_block;
struct ckn_code_block {
    ckn_place place; /* of the command */
    ckn_words command;
    int slider_count, frames;
    ckn_slider sliders[CKN_MAX_SLIDERS];
    ckn_choices panels, results;
    bool free_axes;
    ckn_code_block *next; /* on the page */
};

typedef struct {
    int count;
    ckn_panel *items;
} ckn_panels;

/* `fence` is the line before the text. Each frame's command is checked. NULL on failure. */
ckn_code_block *ckn_code_block_parse(ckn_ctx *ctx, ckn_lesson_host *host, ckn_place fence,
                                     const char *text);

/* shell.c: splits a line as a shell would, with quotes, backslashes and comments, but expands
 * nothing. */
ckn_words ckn_shell_words(ckn_ctx *ctx, ckn_place place, const char *line);

/* frame.c */
int ckn_slider_position(const ckn_code_block *block, int slider, int frame);
/* The frame with that slider moved to another position. */
int ckn_frame_with(const ckn_code_block *block, int frame, int slider, int position);
ckn_words ckn_frame_command(ckn_ctx *ctx, const ckn_lesson_host *host, const ckn_code_block *block,
                            int frame);
/* Such as ", with d = 3", to follow the place in a message. */
const char *ckn_frame_settings(ckn_ctx *ctx, const ckn_code_block *block, int frame);

/* stage.c: runs this block and those after it. Returns what the page's script shows, as JSON. */
const char *ckn_run_blocks(ckn_ctx *ctx, ckn_lesson_host *host, const ckn_code_block *first);

/* panels.c: a list for each frame, from the outcomes of all frames; NULL on failure. */
const ckn_panels *ckn_code_block_panels(ckn_ctx *ctx, const ckn_code_block *block,
                                        const ckn_outcome *outcomes);

/* slider_curves.c: whether each outcome is one row of the same table, so that they make curves. */
bool ckn_frames_make_curves(const ckn_code_block *block, const ckn_outcome *outcomes);
/* Adds those curves along the first slider, with a ring around the frame's point. */
void ckn_draw_curves(ckn_figure *figure, const ckn_code_block *block, const ckn_outcome *outcomes,
                     int frame);

/* results.c: the columns that the block chooses, in words for large type. */
const char *ckn_chosen_results(ckn_ctx *ctx, const ckn_code_block *block, const ckn_report *report);

#endif
