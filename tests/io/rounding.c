#include "io/rounding.h"
#include "base/text.h"
#include "support.h"

#include <math.h>

static ckn_array array_in(const char *text)
{
    const char *path = scratch("numbers.csv");
    ckn_file_write(ctx, path, (ckn_bytes){text, strlen(text)});
    return ckn_array_read(ctx, path);
}

static void check(const char *text, ckn_mat bounds)
{
    const ckn_array array = array_in(text);
    cr_assert(array.rounding, "%s", text);
    for (int i = 0; i < bounds.cols; i++)
        cr_assert(fabs(array.rounding[i] / bounds.data[i] - 1) < 1e-12, "%s: entry %d has %g", text,
                  i, array.rounding[i]);
}

TEST(rounding, whole_numbers_are_exact)
{
    const char *texts[] = {"1,-2,0\n", "1.0 2.00 300\n", "1.000000e+00,2.500000e+01\n", "1e+05,3\n",
                           "w0.5,w1.5\n1,2\n"};
    for (int i = 0; i < CKN_LENGTH(texts); i++) {
        const ckn_array array = array_in(texts[i]);
        cr_assert(array.data && !array.rounding, "%s", texts[i]);
    }
}

TEST(rounding, text_is_judged_by_the_whole_file)
{
    check("0.500000,100.000000,0.000000\n", ROW(5e-7, 5e-7, 5e-7));
    check("0.5,1,12.333333,0,1.2e-05\n", ROW(5e-7, 5e-7, 5e-7, 5e-7, 5e-7));
    check("0,5;12,25\n", ROW(5e-3, 5e-3));
    check("0.333333,123.457,1.23457e-05,0.5\n", ROW(5e-7, 5e-4, 5e-11, 5e-7));
    check("1.250D+03,5.000D-02,0.000D+00\n", ROW(0.5, 5e-6, 0x1p-1074));
    check("6.02e+23,1.5e+22\n", ROW(5e20, 5e20));

    /* Six decimals, or six digits. */
    check("0.333333,100,0.001\n", ROW(5e-7, 5e-4, 5e-7));
    check("3.333333333333333148e-01,1.000000000000000000e+00\n", ROW(0x1p-55, 0x1p-53));
}

TEST(rounding, bounds_hold_for_every_format)
{
    enum { COUNT = 12 };
    for (int trial = 0; trial < cases(60); trial++) {
        const ckn_mat truth = ckn_mat_random(ctx, rng, 1, COUNT, pow(10, trial % 5 - 1));
        const int digits = 6 + trial % 13;
        ckn_text text = ckn_text_new(ctx);
        for (int i = 0; i < COUNT; i++)
            ckn_text_add(&text,
                         trial % 3 == 0   ? "%.*f "
                         : trial % 3 == 1 ? "%.*g "
                                          : "%.*e ",
                         digits, truth.data[i]);

        /* Reading the text rounds once more. */
        const ckn_array array = array_in(text.data);
        for (int i = 0; i < COUNT; i++)
            cr_assert(fabs(array.data[i] - truth.data[i]) <=
                          array.rounding[i] + 0x1p-53 * fabs(truth.data[i]),
                      "%s", text.data);
    }
}

TEST(rounding, binary_numbers_have_half_an_ulp)
{
    const double values[] = {1, 0.75, 0};
    const double *half = ckn_binary_rounding(ctx, 2, values, 3);
    const double *single = ckn_binary_rounding(ctx, 4, values, 3);
    cr_assert(half[0] == 0x1p-11 && half[1] == 0x1p-12 && half[2] == 0x1p-25);
    cr_assert(single[0] == 0x1p-24 && single[1] == 0x1p-25 && single[2] == 0x1p-150);
    cr_assert(!ckn_binary_rounding(ctx, 4, (double[]){-3, 0x1p24 - 1}, 2));
    cr_assert(ckn_binary_rounding(ctx, 4, (double[]){-3, 0x1p24}, 2));

    const char *path = scratch("numbers.npy");
    ckn_array_write(ctx, path, (ckn_array){.axes = 1, .shape = {2}, .data = (double[]){3, 0.1}});
    const ckn_array array = ckn_array_read(ctx, path);
    cr_assert(array.rounding[0] == 0x1p-52 && array.rounding[1] == 0x1p-57);
}
