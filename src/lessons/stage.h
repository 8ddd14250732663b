/* Runs the blocks of a page, and collects what its script shows. */
#ifndef CKN_LESSONS_STAGE_H
#define CKN_LESSONS_STAGE_H

#include "lessons/code_block.h"

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    int frames, done;
    json_t *blocks;
    json_t *pictures; /* each has a description and, until they are drawn, a script */
    json_t *known;    /* a picture's index by its script, since frames share many */
} ckn_stage;

/* `frames` counts those of all blocks, for the progress. */
ckn_stage ckn_stage_new(ckn_ctx *ctx, ckn_lesson_host *host, int frames);
void ckn_stage_block(ckn_stage *stage, const ckn_code_block *block);
/* Draws the pictures, and returns the JSON of all blocks. */
const char *ckn_stage_finish(ckn_stage *stage);

#endif
