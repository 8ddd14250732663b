/* Random signals under a kernel that is warped after its last pooling. */
#ifndef CKN_CLAIMS_WARP_SETTING_H
#define CKN_CLAIMS_WARP_SETTING_H

#include "claims/trial.h"

/* The same representers twice: for the library's Gram route, and as explicit rows. */
typedef struct {
    ckn_signals x;
    ckn_mat gram, warped, psi, z;
    double scale;    /* of the representers */
    double rounding; /* in an entry of the kernel before warping */
} ckn_warp_setting;

/* False when the case is set aside. */
bool ckn_draw_warping(ckn_trial *t, const ckn_arch *arch, ckn_warp_setting *s);

#endif
