#include "support.h"

#include "report/report.h"

static const json_t *cell(const json_t *rows, size_t row, const char *key)
{
    return json_object_get(json_array_get(rows, row), key);
}

TEST(table, keeps_every_digit_and_every_column)
{
    ckn_table *table = CKN_TABLE(ctx, "name", "norm");
    CKN_PUT(table, ckn_word(""), ckn_real(9.13154029488e14, 5));
    CKN_PUT(table, ckn_word("a, \"b\""), ckn_power_of_ten(400, 3));
    const json_t *rows = ckn_json_adopt(ctx, ckn_table_json(ctx, table));
    cr_assert(json_number_value(cell(rows, 0, "norm")) == 9.13154029488e14);
    cr_assert_str_eq(json_string_value(cell(rows, 1, "norm")), "1e+400");
    cr_assert_str_eq(ckn_table_csv(ctx, table).data,
                     "name,norm\n,913154029488000\n\"a, \"\"b\"\"\",1e+400\n");
    cr_assert(strstr(ckn_table_text(ctx, table), " 9.1315e+14\n"));
}

TEST(table, carries_a_caveat_to_every_output)
{
    ckn_cell bound = ckn_real(0.5, 3);
    bound.caveats = CKN_CAVEAT_UPPER_BOUND;
    ckn_table *table = CKN_TABLE(ctx, "n", "distance");
    CKN_PUT(table, ckn_whole(1), ckn_real(0.25, 3), ckn_whole(2), bound, ckn_whole(3),
            ckn_no_value(CKN_CAVEAT_UNDETERMINED));

    const char *text = ckn_table_text(ctx, table);
    cr_assert(strstr(text, "≤ 0.5") && strstr(text, "undetermined"), "%s", text);
    cr_assert_str_eq(
        ckn_table_csv(ctx, table).data,
        "n,distance,distance caveat\n1,0.25,\n2,0.5,upper bound\n3,undetermined,undetermined\n");
    const json_t *rows = ckn_json_adopt(ctx, ckn_table_json(ctx, table));
    cr_assert_str_eq(json_string_value(cell(rows, 1, "distance caveat")), "upper bound");
    cr_assert_str_eq(json_string_value(cell(rows, 2, "distance")), "undetermined");

    ckn_figure *figure = ckn_figure_new(ctx);
    const ckn_chart chart = ckn_chart_of((ckn_axes){.x_label = "n", .y_label = "distance"}, 0, 1);
    ckn_chart_draw(figure, &chart, table);
    const char *script = ckn_figure_script(ctx, figure, CKN_SVG, "a.svg").data;
    cr_assert(strstr(script, "upper bound") && strstr(script, "undetermined"), "%s", script);
}

TEST(table, a_bound_stays_one_with_fewer_digits)
{
    cr_assert_str_eq(ckn_value_words(ctx, (ckn_value){log10(1.44), 9, CKN_AT_MOST}, 2),
                     "at most 1.5");
    cr_assert_str_eq(ckn_value_words(ctx, (ckn_value){log10(1.46), 9, CKN_AT_LEAST}, 2),
                     "at least 1.4");
    cr_assert_str_eq(ckn_value_words(ctx, (ckn_value){log10(3 + 1e-14), 9, CKN_AT_MOST}, 5),
                     "at most 3");
}
