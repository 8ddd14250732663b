#include "lessons/html.h"
#include "io/file.h"

int ckn_index_of(ckn_words words, const char *word)
{
    for (int i = 0; i < words.count; i++)
        if (strcmp(words.items[i], word) == 0)
            return i;
    return -1;
}

const char *ckn_replaced(ckn_ctx *ctx, const char *text, const char *old, const char *new)
{
    ckn_text out = ckn_text_new(ctx);
    for (const char *at = NULL; ckn_ok(ctx) && (at = strstr(text, old)); text = at + strlen(old)) {
        ckn_text_append(&out, text, (size_t)(at - text));
        ckn_text_append(&out, new, strlen(new));
    }
    ckn_text_append(&out, text, strlen(text));
    return ckn_text_bytes(&out).data;
}

const char *ckn_html(ckn_ctx *ctx, const char *text)
{
    ckn_text out = ckn_text_new(ctx);
    for (; *text; text++)
        if (strchr("&<>\"'\n", *text))
            ckn_text_add(&out, "&#%d;", *text);
        else
            ckn_text_append(&out, text, 1);
    return ckn_text_bytes(&out).data;
}

void ckn_add_base64(ckn_text *out, ckn_bytes bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t first = 0; first < bytes.size; first += 3) {
        const size_t count = bytes.size - first < 3 ? bytes.size - first : 3;
        unsigned bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (unsigned)(unsigned char)bytes.data[first + i] << (16 - 8 * i);

        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        ckn_text_append(out, group, strlen(group));
    }
}

const char *ckn_picture_address(ckn_ctx *ctx, const char *path)
{
    static const struct {
        const char *ending, *type;
    } kinds[] = {{".png", "png"}, {".jpg", "jpeg"},  {".jpeg", "jpeg"},
                 {".gif", "gif"}, {".webp", "webp"}, {".svg", "svg+xml"}};
    for (int i = 0; i < CKN_LENGTH(kinds); i++)
        if (ckn_path_ends(path, kinds[i].ending)) {
            ckn_text address = ckn_text_new(ctx);
            ckn_text_add(&address, "data:image/%s;base64,", kinds[i].type);
            ckn_add_base64(&address, ckn_file_read(ctx, path));
            return ckn_text_bytes(&address).data;
        }

    ckn_fail(
        ctx, CKN_ERR_INPUT,
        "a browser cannot show the picture '%.80s'; use a .png, .jpg, .gif, .webp or .svg file",
        path);
    return "";
}
