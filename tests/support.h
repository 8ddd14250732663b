/* What the library's tests share. CKN_TEST_SCALE multiplies the number of random cases. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "claims/trial.h"

#include <cknlab/cknlab.h>
#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

extern ckn_ctx *ctx;
extern ckn_rng *rng;

void set_up(void);
/* Fails the test when the context holds an error that no check has taken. */
void tear_down(void);
/* Criterion lets a test pass when its .fini fails, so tear_down runs within the test. */
#define TEST(suite, name)                                                                          \
    static void name(void);                                                                        \
    Test(suite, name)                                                                              \
    {                                                                                              \
        set_up();                                                                                  \
        name();                                                                                    \
        tear_down();                                                                               \
    }                                                                                              \
    static void name(void)

int cases(int usual);
const ckn_arch *arch_of(int length, const char *layers);
const char *line_of(const ckn_arch *arch);
const ckn_arch *random_arch(ckn_family family);
ckn_signals random_signals(int count, int length, int channels);
/* A file of tests/data, owned by the context. */
json_t *load_json(const char *name);
const ckn_arch *arch_from_json(int length, const json_t *entry);
/* All the numbers of nested lists, as a row. */
ckn_mat numbers_of(const json_t *nested);
/* A name in a folder that is removed after the test. */
const char *scratch(const char *name);
/* Makes every step-th allocation of `use` fail in turn. Returns their number. */
long starve(void (*use)(ckn_ctx *), long step);

/* The answer for given numbers, with its decomposition and its curve; all zeros on failure. */
ckn_answer answer_for_weights(ckn_ctx *c, const ckn_arch *arch, ckn_mat weights);
/* The same for a function's values on all signals over the letters. */
ckn_answer answer_for_values(ckn_ctx *c, const ckn_arch *arch, ckn_mat letters, ckn_mat values);
/* NaN where it is unknown. */
double number(ckn_value value);

#define ROW(...) ((ckn_mat){1, CKN_LENGTH(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__}})

void check_gap(double gap, double tolerance, const char *file, int line);
void check_error(const char *words, const char *file, int line);
#define SAME(a, b, tolerance) check_gap(ckn_mat_gap(a, b), tolerance, __FILE__, __LINE__)
#define NEAR(a, b, tolerance) check_gap(ckn_gap(a, b), tolerance, __FILE__, __LINE__)
/* The call must fail with these words in its message. */
#define REFUSED(call, words) ((void)(call), check_error(words, __FILE__, __LINE__))

#endif
