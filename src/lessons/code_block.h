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

typedef struct {
    ckn_place place; /* of the command */
    ckn_words command;
    int slider_count, frames;
    ckn_slider sliders[CKN_MAX_SLIDERS];
    ckn_choices panels, results;
    bool free_axes;
} ckn_code_block;

/* `fence` is the line before the text. Each frame's command is checked. NULL on failure. */
const ckn_code_block *ckn_code_block_parse(ckn_ctx *ctx, ckn_lesson_host *host, ckn_place fence,
                                           const char *text);

/* frame.c */
int ckn_slider_position(const ckn_code_block *block, int slider, int frame);
/* The frame with that slider moved to another position. */
int ckn_frame_with(const ckn_code_block *block, int frame, int slider, int position);
ckn_words ckn_frame_command(ckn_ctx *ctx, const ckn_lesson_host *host, const ckn_code_block *block,
                            int frame);
/* Such as ", with d = 3", to follow the place in a message. */
const char *ckn_frame_settings(ckn_ctx *ctx, const ckn_code_block *block, int frame);

#endif
