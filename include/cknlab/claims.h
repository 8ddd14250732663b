/* The papers' claims, checked numerically. A verdict comes from the measurements of the run. */
#ifndef CKNLAB_CLAIMS_H
#define CKNLAB_CLAIMS_H

#include <cknlab/kernel.h>

typedef enum {
    CKN_VERDICT_HOLDS,       /* true as printed */
    CKN_VERDICT_CONDITIONAL, /* true under a hypothesis that the text leaves out */
    CKN_VERDICT_CORRECTED,   /* false as printed, and the repair holds */
    CKN_VERDICT_FAILED,
    CKN_VERDICT_NOT_APPLICABLE, /* to the caller's architecture */
    CKN_VERDICT_UNDETERMINED    /* on the caller's architecture, because of rounding */
} ckn_verdict;

typedef struct {
    const char *id, *where, *statement, *method, *control;
    const char *scope;   /* the hypotheses under which the verdict is given */
    const char *symbols; /* what the statement's letters mean */
    /* NULL where the claim has none. A claim has a hypothesis or a repair, never both. */
    const char *counterexample, *hypothesis, *repair;
    const char *addition; /* what is checked beside the paper's statement, or NULL */
    double tolerance;
} ckn_claim;

/* NULL past the last. */
CKN_API const ckn_claim *ckn_claim_at(int index);
/* Fails for an unknown id. */
CKN_API const ckn_claim *ckn_claim_find(ckn_ctx *ctx, const char *id);

CKN_API const char *ckn_verdict_name(ckn_verdict verdict);

typedef struct {
    unsigned long seed;
    int trials;           /* 0 for the default */
    const ckn_arch *arch; /* NULL for random architectures */
} ckn_verify_options;

typedef struct {
    const char *name;
    double value;
} ckn_measurement;

enum { CKN_MAX_MEASUREMENTS = 6 };

typedef struct {
    ckn_verdict verdict;
    bool ok;         /* false only for CKN_VERDICT_FAILED */
    double residual; /* the worst, relative; infinite when a route gave no answer */
    int trials, exact_trials;
    bool control_rejected;   /* every wrong variant missed the tolerance a hundredfold */
    double control_residual; /* of the variant that came closest */
    const char *reason;      /* why it failed or has no verdict; "" otherwise */
    int measured;            /* counterexamples and other figures of this run */
    ckn_measurement measurements[CKN_MAX_MEASUREMENTS];
} ckn_claim_result;

/* A check that fails is a result, and no error of the context. Unless it is NULL, `compared` gets
 * the two numbers of the case where they were furthest apart or, for a bound, closest. With an
 * architecture, the case is one of its own. The names are NULL when there was no case. */
CKN_API ckn_claim_result ckn_verify_showing(ckn_ctx *ctx, const ckn_claim *claim,
                                            ckn_verify_options options,
                                            ckn_measurement compared[2]);

#endif
