/* Which column holds the labels, from the options or from the file alone. */
#include "io/grid.h"

#include <string.h>

void ckn_advise_labels(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const char *where = ckn_format(ctx, "%d", column + 1);
    if (column == CKN_NO_LABELS)
        where = "none";
    else if (column == ckn_free_column(sheet, 0))
        where = "first";
    else if (column == ckn_last_free_column(sheet))
        where = "last";
    ckn_advise(ctx, CKN_SETTING_LABELS, where);
}

void ckn_advise_drop(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const char *others = sheet->reader->options.drop;
    if (column >= 0 && strcmp(sheet->reader->unit, "column") != 0)
        ckn_advise(ctx, CKN_SETTING_DROP,
                   ckn_format(ctx, "%s%s%d", others ? others : "", others ? "," : "", column + 1));
}

void ckn_refuse_empty_labels(const ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_grid grid = sheet->grid;
    const ckn_labels wanted = reader->options.read.labels;
    const ckn_row header = grid.headers > 0 ? grid.header_rows[grid.headers - 1] : (ckn_row){0};
    const char *first = ckn_cell_at(header, 0).text;
    const char *past_last = ckn_cell_at(header, sheet->widest).text;

    /* Under a header, an empty column without a heading is a spreadsheet's margin. */
    const bool at_start = sheet->label == 1 && ckn_is_empty_column(grid, 0) &&
                          (*first || header.count < sheet->widest) && !reader->options.drop;
    const bool at_end =
        *past_last && (wanted == CKN_LABELS_LAST ||
                       (wanted == CKN_LABELS_EXPECTED && ckn_names_labels(past_last)));
    if (wanted == CKN_LABELS_COLUMN || !(at_start || at_end) ||
        sheet->label == ckn_column_named(sheet, NULL) ||
        (!ckn_names_labels(at_end ? past_last : first) && ckn_stands_out(sheet, sheet->label)))
        return;

    const int column = sheet->label < 0 ? sheet->widest : sheet->label + 1;
    ckn_advise(reader->ctx, CKN_SETTING_LABELS, ckn_format(reader->ctx, "%d", column));
    ckn_reject(reader, 0,
               "the labels are missing, since the %s column is empty; fill them in, or name the "
               "column that holds them",
               at_end ? "last" : "first");
}

bool ckn_labels_are_given(const ckn_sheet *sheet)
{
    return sheet->reader->options.read.labels >= CKN_LABELS_NONE;
}

/* Scripts say "first" for whatever format comes, and the class of an ARFF file is its last. */
static bool is_overruled(const ckn_sheet *sheet, int column)
{
    const ckn_grid grid = sheet->grid;
    if (!grid.declared || grid.label + 1 != sheet->widest || column == grid.label ||
        grid.nominal[column])
        return false;

    ckn_warn_reading(
        sheet->reader,
        "the header declares the labels in %s, so the choice of the first column has no "
        "effect; give an attribute's name or number to choose another",
        ckn_column_text(sheet, grid.label));
    return true;
}

int ckn_given_labels(ckn_sheet *sheet)
{
    const ckn_read_options options = sheet->reader->options.read;
    const int first = ckn_free_column(sheet, 0);
    if (options.labels == CKN_LABELS_COLUMN)
        return ckn_column_given(sheet, options.column ? options.column : "", CKN_SETTING_LABELS);
    if (options.labels == CKN_LABELS_LAST)
        return ckn_last_free_column(sheet);
    if (options.labels == CKN_LABELS_FIRST)
        return is_overruled(sheet, first) ? sheet->grid.label : first;

    if (sheet->grid.declared)
        sheet->left_out[sheet->grid.label] = true;
    return CKN_NO_LABELS;
}

/* With the samples listed, the labels are among the other columns. */
static int beside_the_listed(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const int named = ckn_column_named(sheet, NULL);
    bool *listed = CKN_NEW(reader->ctx, bool, sheet->widest);
    if (!listed || reader->options.read.labels == CKN_LABELS_UNSAID)
        return CKN_NO_LABELS;
    if (named != CKN_NO_LABELS || reader->options.read.labels != CKN_LABELS_EXPECTED)
        return named;

    for (int i = 0; i < sheet->listed; i++)
        listed[sheet->order[i]] = true;
    int label = sheet->order[0];
    int others = 0;
    for (int c = 0; c < sheet->widest; c++)
        if (!listed[c] && !sheet->left_out[c] && others++ == 0)
            label = c;

    if (others > 1) {
        ckn_advise(reader->ctx, CKN_SETTING_LABELS, "");
        ckn_reject(reader, 0,
                   "%d columns are not among the samples; say which of them holds the labels",
                   others);
    }
    return label;
}

static int suspected_column(const ckn_sheet *sheet)
{
    const int named = ckn_column_named(sheet, NULL);
    const int first = ckn_free_column(sheet, 0);
    const int last = ckn_last_free_column(sheet);
    if (named != CKN_NO_LABELS)
        return named;
    if (ckn_looks_like_labels(sheet, first))
        return first;
    return ckn_looks_like_labels(sheet, last) ? last : ckn_column_of_words(sheet);
}

/* Numbers of rows, ids and dates look like labels, and none comes twice. */
static void refuse_names_of_rows(ckn_sheet *sheet, int first)
{
    ckn_reader *reader = sheet->reader;
    const ckn_grid grid = sheet->grid;
    const bool numbered = first == 0 && ckn_numbers_rows(grid);
    if (grid.count < CKN_SEVERAL_ROWS || first == ckn_column_named(sheet, NULL) ||
        !(numbered || (ckn_mostly_words(grid, first) && ckn_all_differ(reader->ctx, grid, first))))
        return;

    sheet->left_out[first] = true;
    const int suspect = suspected_column(sheet);
    sheet->left_out[first] = false;

    if (!numbered)
        ckn_advise_drop(sheet, first);
    else
        ckn_advise_labels(sheet, suspect == CKN_NO_LABELS ? 1 : suspect);
    if (numbered && suspect == CKN_NO_LABELS)
        ckn_advise_labels(sheet, ckn_last_free_column(sheet));
    ckn_reject(reader, grid.rows[0].line, "%s %s, so it cannot hold the labels; %s",
               ckn_column_text(sheet, first),
               numbered ? "numbers the rows" : "differs in every row",
               numbered ? "say which column holds them" : "leave it out");
}

static void refuse_suspect(const ckn_sheet *sheet, int suspect, bool expected)
{
    const ckn_row row = sheet->grid.rows[0];
    const bool words = ckn_mostly_words(sheet->grid, suspect);
    ckn_advise_labels(sheet, suspect);
    if (words)
        ckn_advise_drop(sheet, suspect);
    else
        ckn_advise_labels(sheet, expected ? ckn_free_column(sheet, 0) : CKN_NO_LABELS);

    const char *column = ckn_column_text(sheet, suspect);
    if (words)
        ckn_reject(sheet->reader, row.line,
                   "%s looks like labels, such as '%.40s'; name it as the labels, or leave it out",
                   column, ckn_cell_at(row, suspect).text);
    else
        ckn_reject(sheet->reader, row.line, "%s looks like labels; say where they are", column);
}

int ckn_guess_labels(ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_read_options options = reader->options.read;
    if (sheet->grid.declared && !sheet->left_out[sheet->grid.label])
        return sheet->grid.label;
    if (sheet->order)
        return beside_the_listed(sheet);

    const int first = ckn_free_column(sheet, 0);
    const int suspect = suspected_column(sheet);
    const int spare = ckn_free_columns(sheet) - options.width;
    const bool expected = options.labels == CKN_LABELS_EXPECTED ||
                          (options.labels == CKN_LABELS_LIKELY &&
                           (spare == 1 || (spare != 0 && suspect != CKN_NO_LABELS)));
    if (options.labels == CKN_LABELS_EXPECTED || (expected && ckn_numbers_rows(sheet->grid)))
        refuse_names_of_rows(sheet, first);

    if (suspect != CKN_NO_LABELS && (!expected || suspect != first))
        refuse_suspect(sheet, suspect, expected);
    if (expected && sheet->grid.nominal && suspect != first) {
        ckn_advise_labels(sheet, ckn_last_free_column(sheet));
        ckn_advise_labels(sheet, first);
        ckn_reject(reader, 0, "the header does not show which attribute is the target; name it");
    }

    reader->guessed |= expected;
    return expected ? first : CKN_NO_LABELS;
}
