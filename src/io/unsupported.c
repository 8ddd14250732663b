/* Formats that are not read, but that people will try. */
#include "io/reader.h"

#include <string.h>

static const char RESAVE[] = "save the signals as CSV or .npy";

/* What follows this start; NULL when the text starts otherwise. */
static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

void ckn_refuse_binary(ckn_reader *reader, ckn_bytes bytes)
{
    static const struct {
        const char *start, *name, *remedy;
    } formats[] = {
        {"\x1F\x8B", "gzip file",
         "unpack it with gunzip, or pipe it in with gunzip -c and give - as the file"},
        {"BZh", "bzip2 file", "unpack it with bunzip2"},
        {"\3757zXZ", "xz file", "unpack it with unxz"},
        {"\x28\xB5\x2F\xFD", "Zstandard file", "unpack it with unzstd"},
        {"PK\3\4", "zip archive, such as .npz or .xlsx",
         "unpack it with unzip, which gives a .npy file for each array of an .npz, or export a "
         "spreadsheet as CSV"},
        {"\xD0\xCF\x11\xE0", "spreadsheet in Excel's old format", "export it as CSV"},
        {"MATLAB ", "MATLAB file", "save the matrix with writematrix"},
        {"Octave-1-", "file in Octave's format", "save the matrix with csvwrite"},
        {"\x89HDF", "HDF5 file", RESAVE},
        {"PAR1\x15", "Parquet file", RESAVE},
        {"\x80\x04\x95", "Python pickle", RESAVE},
        {"\x80\x05\x95", "Python pickle", RESAVE},
        {"cknlab-model ", "model", "give a file of signals here"},
    };

    /* A title may start like some of them, but it has none of these control characters. */
    bool binary = false;
    for (size_t i = 0; i < bytes.size && !binary; i++)
        binary = (unsigned char)bytes.data[i] < '\t';
    for (int i = 0; i < CKN_LENGTH(formats); i++)
        if (binary && bytes.size >= strlen(formats[i].start) && after(bytes.data, formats[i].start))
            ckn_reject(reader, 0, "this is a binary %s; %s", formats[i].name, formats[i].remedy);
}

/* Such as "matrix", "int16 matrix" or "float matrix". */
static bool is_plain_matrix(const char *type)
{
    static const char *const others[] = {"sparse", "complex", "diagonal", "permutation",
                                         "range",  "cell",    "struct",   "string"};
    bool plain = true;
    for (int i = 0; i < CKN_LENGTH(others); i++)
        plain &= !strstr(type, others[i]);
    return plain;
}

/* Their headers look like comments, and say that the numbers under them are no table of signals. */
void ckn_refuse_other_text(ckn_reader *reader, ckn_lines lines)
{
    int variables = 0;
    for (int i = 0; i < lines.count; i++) {
        const ckn_line line = lines.lines[i];
        const bool named = i > 0 && after(lines.lines[i - 1].text, "# name: ");
        const char *type = named ? after(line.text, "# type: ") : NULL;
        variables += type != NULL;

        if (type && (variables > 1 || !is_plain_matrix(type)))
            ckn_reject(reader, line.number,
                       "Octave's header says that the file holds %s, and not one plain matrix; "
                       "save one with csvwrite, such as full(S) or [y X]",
                       variables > 1 ? "several variables"
                                     : ckn_format(reader->ctx, "a %.30s", type));
        if (variables > 0 && after(line.text, "# ndims: "))
            ckn_reject(reader, line.number,
                       "Octave's header says that the array is saved as one list, and not as a "
                       "plain matrix; save it with csvwrite");
        if (after(line.text, "%%MatrixMarket"))
            ckn_reject(reader, line.number,
                       "this is the Matrix Market format, and not a plain table; %s", RESAVE);
    }
}
