/* NumPy's .npy format. */
#include "io/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = 6 };

typedef struct {
    bool big_endian, column_major;
    char kind;
    int size;
} number_format;

bool ckn_is_npy(ckn_bytes bytes)
{
    return bytes.size >= MAGIC_SIZE && memcmp(bytes.data, MAGIC, MAGIC_SIZE) == 0;
}

double ckn_array_size(ckn_array array)
{
    double size = 1;
    for (int i = 0; i < array.axes; i++)
        size *= array.shape[i];
    return size;
}

static uint64_t unsigned_at(const char *data, int size, bool big_endian)
{
    uint64_t word = 0;
    for (int i = 0; i < size; i++)
        word = word << 8 | (unsigned char)data[big_endian ? i : size - 1 - i];
    return word;
}

static double from_half(uint64_t word)
{
    const int exponent = (int)(word >> 10 & 31);
    const double fraction = (double)(word & 1023);
    const double size = exponent == 31 ? (double)NAN
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return word >> 15 ? -size : size;
}

static double value_at(const char *data, number_format form)
{
    const uint64_t word = unsigned_at(data, form.size, form.big_endian);
    const uint32_t low = (uint32_t)word;
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &word, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    if (form.kind == 'f')
        return form.size == 8 ? wide : form.size == 4 ? (double)narrow : from_half(word);

    const uint64_t sign = (uint64_t)1 << (8 * form.size - 1);
    return form.kind == 'i' && (word & sign) ? -(double)((~word & (sign - 1)) + 1) : (double)word;
}

/* What follows a key of the header's dictionary; "" without it. */
static const char *field(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static number_format read_header(ckn_reader *reader, const char *header, ckn_array *array)
{
    const char *type = field(header, "descr");
    number_format form = {*type == '>', *field(header, "fortran_order") == 'T', '\0', 0};
    if (strlen(type) > 3 && strchr("<>|=", *type) && strchr("fiub", type[1]) &&
        strchr("1248", type[2]) && strchr("'\"", type[3]) && strncmp(type + 1, "f1", 2) != 0) {
        form.kind = type[1];
        form.size = type[2] - '0';
    } else {
        ckn_reject(reader, 0, "the array's type is not a real number; save it with astype(float)");
    }
    for (const char *at = field(header, "shape");
         *at >= '0' && *at <= '9' && ckn_ok(reader->ctx);) {
        char *end = NULL;
        const long size = strtol(at, &end, 10);
        if (array->axes == CKN_MAX_AXES || size < 1 || size > INT32_MAX)
            ckn_reject(reader, 0,
                       "the array is empty, too large or has more than %d axes; reshape it",
                       CKN_MAX_AXES);
        else
            array->shape[array->axes++] = (int)size;
        at = end + strspn(end, "L, ");
    }
    if (array->axes == 0)
        ckn_reject(reader, 0, "the array has no axes; save one of shape (count, length)");
    return form;
}

static int column_major_index(ckn_array array, int index)
{
    int out = 0;
    for (int axis = array.axes - 1; axis >= 0; index /= array.shape[axis--])
        out = out * array.shape[axis] + index % array.shape[axis];
    return out;
}

ckn_array ckn_npy_decode(ckn_reader *reader, ckn_bytes bytes)
{
    const int width = bytes.size > MAGIC_SIZE && bytes.data[MAGIC_SIZE] == 1 ? 2 : 4;
    const size_t start = MAGIC_SIZE + 2 + (size_t)width;
    const size_t header_size =
        bytes.size >= start ? unsigned_at(bytes.data + MAGIC_SIZE + 2, width, false) : 0;
    if (start + header_size > bytes.size) {
        ckn_reject(reader, 0, "the file is cut short within its header; get a whole copy");
        return (ckn_array){0};
    }
    ckn_array array = {0};
    const number_format form = read_header(
        reader, ckn_format(reader->ctx, "%.*s", (int)header_size, bytes.data + start), &array);
    const ckn_bytes data = {bytes.data + start + header_size, bytes.size - start - header_size};
    const double needed = ckn_array_size(array) * form.size;
    if (needed < (double)data.size &&
        ckn_is_npy((ckn_bytes){data.data + (size_t)needed, data.size - (size_t)needed}))
        ckn_reject(reader, 0, "the file holds more than one array; save each to a file of its own");
    if (needed != (double)data.size)
        ckn_reject(reader, 0,
                   "the shape needs %.0f bytes of data and the file has %zu; it is cut short or "
                   "damaged, so get a whole copy",
                   needed, data.size);
    const int count = ckn_count(reader->ctx, ckn_array_size(array));
    array.data = CKN_NEW(reader->ctx, double, count);
    if (!array.data || form.size == 0)
        return (ckn_array){0};
    for (int i = 0; i < count; i++) {
        const int at = form.column_major ? column_major_index(array, i) : i;
        array.data[i] = value_at(data.data + (size_t)at * (size_t)form.size, form);
    }
    if (reader->numbers_only)
        array.rounding = ckn_binary_rounding(
            reader->ctx, form.kind == 'f' ? form.size : (int)sizeof(double), array.data, count);
    return array;
}

ckn_bytes ckn_npy_encode(ckn_ctx *ctx, ckn_array array)
{
    enum { DATA_START = 128, HEADER_SIZE = DATA_START - MAGIC_SIZE - 4 };
    ckn_text text = ckn_text_new(ctx);
    ckn_text_append(&text, MAGIC, MAGIC_SIZE);
    ckn_text_append(&text, (const char[]){1, 0, HEADER_SIZE, 0}, 4);
    ckn_text_add(&text, "{'descr': '%cf8', 'fortran_order': False, 'shape': (",
                 __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>');
    for (int i = 0; i < array.axes; i++)
        ckn_text_add(&text, "%d,", array.shape[i]);
    ckn_text_add(&text, "), }");
    ckn_text_add(&text, "%*s\n", DATA_START - 1 - (int)text.size, "");
    ckn_text_append(&text, array.data, (size_t)ckn_array_size(array) * sizeof *array.data);
    return ckn_text_bytes(&text);
}
