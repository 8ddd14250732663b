/* A public result's forms. */
#include "report/result.h"

#include <string.h>

static int append_json(const char *bytes, size_t size, void *text)
{
    ckn_text_append(text, bytes, size);
    return 0;
}

static const char *json_text(ckn_ctx *ctx, const json_t *json)
{
    ckn_text text = ckn_text_new(ctx);
    if (ckn_ok(ctx) && json_dump_callback(json, append_json, &text, JSON_COMPACT) != 0)
        ckn_fail(ctx, CKN_ERR_LIMIT, "out of memory; use a smaller size or free some memory");
    return ckn_text_bytes(&text).data;
}

const ckn_result *ckn_result_new(ckn_ctx *ctx, const ckn_arch *arch, ckn_view *view,
                                 const void *subject, size_t size)
{
    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    ckn_report report = ckn_report_new(ctx, presentation ? presentation->forms
                                                         : (ckn_forms){.text = true, .json = true});
    ckn_result *result = CKN_NEW(ctx, ckn_result, 1);
    void *kept = size > 0 ? ckn_alloc(ctx, 1, size) : NULL;
    if (!ckn_ok(ctx))
        return NULL;

    view(&report, subject);
    ckn_json_sign(ctx, report.json, arch);
    *result = (ckn_result){view, kept ? memcpy(kept, subject, size) : NULL, report,
                           report.forms.text ? ckn_report_text(&report) : "", ""};
    if (!presentation) {
        result->json = json_text(ctx, report.json);
        json_object_clear(report.json);
    }
    return ckn_ok(ctx) ? result : NULL;
}

const char *ckn_remedy_words(ckn_ctx *ctx, ckn_setting setting)
{
    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    if (presentation)
        return presentation->remedy(ctx, setting);
    if (setting == CKN_SETTING_DIGITS)
        return "ask for 6 digits";
    if (setting == CKN_SETTING_EXACT)
        return "say that they are exact";
    return setting == CKN_SETTING_FUNCTION ? "give it as a function" : NULL;
}

void ckn_report_flush(ckn_report *report)
{
    const ckn_presentation *presentation = ckn_ctx_presentation(report->ctx);
    if (!presentation)
        return;

    presentation->print(presentation, ckn_text_bytes(&report->text).data);
    report->text = ckn_text_new(report->ctx);
}

const char *ckn_result_text(const ckn_result *result)
{
    return result ? result->text : "";
}

const char *ckn_result_json(const ckn_result *result)
{
    return result ? result->json : "";
}

ckn_array ckn_result_array(const ckn_result *result)
{
    return result ? result->report.array : (ckn_array){0};
}

ckn_figure *ckn_result_figure(ckn_ctx *ctx, const ckn_result *result)
{
    if (ckn_given(ctx, result, "result") && !result->subject)
        ckn_fail(ctx, CKN_ERR_INPUT, "this result has no figure; read its text");

    ckn_report report = ckn_report_new(ctx, (ckn_forms){.figure = true});
    if (ckn_ok(ctx))
        result->view(&report, result->subject);
    return ckn_ok(ctx) ? report.figure : NULL;
}
