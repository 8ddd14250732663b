/* Signs that a column has another role than it is given. None changes the reading: each stops it,
 * and names the options that settle the matter. */
#include "io/table.h"

#include <string.h>
#include <strings.h>

/* With fewer, a column may count the rows or name each of them by chance. */
enum { SEVERAL_ROWS = 5 };

/* The text before a heading's number. */
static size_t stem_size(const char *heading)
{
    return strcspn(heading, "0123456789+-.");
}

static bool share_stem(const char *a, const char *b)
{
    return strpbrk(b, "0123456789") && stem_size(a) == stem_size(b) &&
           strncasecmp(a, b, stem_size(a)) == 0;
}

bool ckn_in_series(const ckn_sheet *sheet, int column)
{
    const ckn_row headings = sheet->headings;
    const char *own = column < 0 ? "" : ckn_field_at(headings, column).text;
    bool found = false;
    for (int step = 1; step < headings.count && !found && share_stem(own, own); step++)
        found = share_stem(own, headings.fields[(column + step) % headings.count].text);
    return found;
}

/* The last advice keeps the column in its role. */
static void refuse(const ckn_sheet *sheet, int column, const char *sign)
{
    ckn_reader *reader = sheet->reader;
    const int last = sheet->samples.items[sheet->samples.count - 1];
    const bool own = column == sheet->label;
    const bool is_signal = reader->source.arrangement == CKN_IN_COLUMNS && !reader->transposed;
    if (!is_signal && !ckn_labels_are_given(sheet) &&
        (sheet->label_assumed || sheet->label == CKN_NO_LABELS))
        ckn_advise_labels(sheet, own ? last : column);
    ckn_advise_drop(sheet, column);
    if (reader->transposed && column == 0 && reader->options.header == CKN_HEADER_DETECT)
        ckn_advise(reader->ctx, CKN_SETTING_HEADER, "yes");

    const char *end =
        sheet->left_out[sheet->widest - 1] ? ckn_format(reader->ctx, "%d", last + 1) : "";
    const bool numbers = !ckn_mostly_words(ckn_column_of(reader->ctx, sheet->grid, column));
    if (own || (numbers && reader->transposed))
        ckn_advise_labels(sheet, sheet->label);
    else if (numbers)
        ckn_advise(reader->ctx, CKN_SETTING_COLUMNS,
                   ckn_format(reader->ctx, "%d-%s", sheet->samples.items[0] + 1, end));
    ckn_reject(reader, 0, "%s %s; say what it holds", ckn_column_text(sheet, column), sign);
}

static void refuse_axis(const ckn_sheet *sheet, int column, const char *sign)
{
    ckn_ctx *ctx = sheet->ctx;
    const bool open = sheet->options->arrangement == CKN_ARRANGEMENT_UNSAID &&
                      !sheet->options->like &&
                      (sheet->label_assumed || sheet->label == CKN_NO_LABELS);
    if (open)
        ckn_advise(ctx, CKN_SETTING_LAYOUT, "columns");
    refuse(sheet, column,
           open ? ckn_format(ctx, "%s, so the signals seem to be columns", sign) : sign);
}

/* "y" may also be a sample, as in x, y, z, so it decides nothing. */
static bool may_name_labels(const char *heading)
{
    return ckn_names_labels(heading) || strcasecmp(heading, "y") == 0;
}

static void doubt_headings(const ckn_sheet *sheet)
{
    const bool *nominal = sheet->grid.nominal;
    int numbered = 0;
    int nominals = 0;
    for (int i = 0; i < sheet->samples.count; i++) {
        numbered += ckn_in_series(sheet, sheet->samples.items[i]);
        nominals += nominal && nominal[sheet->samples.items[i]];
    }

    for (int i = 0; i < sheet->samples.count && ckn_ok(sheet->ctx); i++) {
        const int column = sheet->samples.items[i];
        if (nominal && nominal[column] && nominals < sheet->samples.count)
            refuse(sheet, column, "is nominal, unlike the samples");
        if (ckn_is_headed(sheet, column, may_name_labels))
            refuse(sheet, column, "is headed like labels");
        if (2 * numbered > sheet->samples.count && !ckn_in_series(sheet, column))
            refuse(sheet, column, "is not headed like the samples");
    }
}

/* Sorting as text puts s10 before s2. */
static void doubt_order(const ckn_sheet *sheet)
{
    ckn_reader *reader = sheet->reader;
    const ckn_row numbers = {.count = sheet->samples.count,
                             .fields = CKN_NEW(reader->ctx, ckn_field, sheet->samples.count)};
    bool one_series = numbers.fields && sheet->samples.count > 2 && reader->options.channels <= 1;
    for (int i = 0; one_series && i < sheet->samples.count; i++) {
        const char *heading = ckn_field_at(sheet->headings, sheet->samples.items[i]).text;
        numbers.fields[i] =
            ckn_field_of(stem_size(heading) > 0 ? heading + stem_size(heading) : "");
        one_series =
            share_stem(ckn_field_at(sheet->headings, sheet->samples.items[0]).text, heading) &&
            numbers.fields[i].kind == CKN_FIELD_NUMBER;
    }
    if (!one_series ||
        (ckn_trend_of(numbers) != CKN_TURNS && numbers.fields[0].value < numbers.fields[1].value))
        return;

    ckn_advise(reader->ctx, CKN_SETTING_COLUMNS, "");
    ckn_reject(reader, 0,
               "the samples' headings are not in the order of their numbers; sort the columns, or "
               "list them in the order that is meant");
}

void ckn_doubt_values(const ckn_sheet *sheet, bool only_axes)
{
    ckn_ctx *ctx = sheet->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_row *columns = CKN_NEW(ctx, ckn_row, sheet->samples.count);
    const bool ragged = !only_axes && sheet->narrowest < sheet->widest &&
                        sheet->samples.items[sheet->samples.count - 1] + 1 == sheet->widest;
    for (int i = 0; columns && i < sheet->samples.count; i++)
        columns[i] = ckn_column_of(
            ctx, sheet->grid,
            ragged && i + 1 == sheet->samples.count ? CKN_LAST_CELL : sheet->samples.items[i]);
    for (int r = 0; ckn_ok(ctx) && sheet->label == CKN_LAST_CELL && r < sheet->grid.count; r++)
        for (int i = 0; i < sheet->samples.count; i++)
            if (sheet->samples.items[i] + 1 == sheet->grid.rows[r].count)
                columns[i].fields[r] = ckn_field_of("");

    const ckn_oddity *oddities = ckn_oddities(ctx, columns, sheet->samples.count);
    for (int i = 0; i < sheet->samples.count && ckn_ok(ctx); i++) {
        const ckn_oddity oddity = oddities[i];
        const int column = columns[i].line - 1;
        const bool words = ckn_mostly_words(columns[i]) && columns[i].count > 1;
        if (words && ckn_count_kind(columns[i], CKN_FIELD_NUMBER) == 0)
            refuse(sheet, column,
                   ckn_format(ctx, "holds words such as '%.40s', and not numbers",
                              columns[i].fields[0].text));
        if (oddity == CKN_AXIS)
            refuse_axis(sheet, column,
                        ckn_trend_of(columns[i]) == CKN_EVEN
                            ? "runs in even steps, like times or row numbers"
                            : "runs like times or ids, in uneven steps");
        else if (oddity != CKN_USUAL && !only_axes)
            refuse(sheet, column,
                   oddity == CKN_WHOLE ? "looks like labels, with whole numbers among fractions"
                                       : "looks like labels, far from the samples beside it");
    }
    ckn_scope_end(ctx, scope);
}

/* The first column holds the labels only by custom. */
static void doubt_assumed_labels(const ckn_sheet *sheet)
{
    ckn_ctx *ctx = sheet->ctx;
    const ckn_row labels = ckn_column_of(ctx, sheet->grid, sheet->label);
    const ckn_row index = ckn_column_of(ctx, sheet->grid, 0);
    const bool several = labels.count >= SEVERAL_ROWS;
    const bool fractions = ckn_count_fractions(labels) > 0;
    if (several && ckn_trend_of(labels) == CKN_EVEN)
        refuse_axis(sheet, sheet->label, "runs in even steps, like times or row numbers");
    if (several && ckn_mostly_words(labels) && ckn_count_distinct(ctx, labels) == labels.count)
        refuse(sheet, sheet->label, "differs in every row, unlike classes");
    if (sheet->grid.nominal)
        refuse(sheet, sheet->label, "is not declared as the target");
    if (fractions && ckn_in_series(sheet, sheet->label))
        refuse(sheet, sheet->label, "is headed like the samples, and not like labels");
    if (fractions && sheet->index && ckn_count_distinct(ctx, index) < index.count &&
        !(sheet->headings.fields && ckn_is_empty(index)))
        refuse(sheet, sheet->label,
               "may be a sample, if the labels are missing from column 1 or have no heading there");
}

void ckn_doubt_samples(const ckn_sheet *sheet)
{
    const bool none = sheet->options->labels == CKN_LABELS_NONE;
    const int time = ckn_column_headed(sheet, ckn_names_time);
    if (time >= 0 && (time != sheet->label || sheet->label_assumed))
        refuse_axis(sheet, time, "is headed as a time");
    if (!none)
        doubt_headings(sheet);
    doubt_order(sheet);
    ckn_doubt_values(sheet, none);
    if (sheet->label_assumed && sheet->label != CKN_NO_LABELS)
        doubt_assumed_labels(sheet);
}
