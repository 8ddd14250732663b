#include "cli/model.h"

#include <math.h>

const ckn_model *cli_load_model(cli *run, const char *path)
{
    const ckn_bytes bytes = ckn_file_read(run->ctx, path);
    if (!ckn_ok(run->ctx))
        return NULL;
    const ckn_model *model = ckn_model_decode(run->ctx, bytes);
    if (!model) {
        char cause[1024];
        snprintf(cause, sizeof cause, "%s", ckn_ctx_message(run->ctx));
        ckn_ctx_clear(run->ctx);
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s: %s", path, cause);
    }
    return model;
}

bool cli_warn_if_singular(cli *run, const ckn_model_info *info)
{
    if (isinf(info->condition))
        ckn_note(run->ctx,
                 "the system is singular, from duplicate signals or a kernel of low rank; this is "
                 "its least-norm "
                 "solution, which has no leave-one-out figures. A larger --lambda avoids it");
    else if (info->condition > 1e9)
        ckn_note(run->ctx,
                 "the system is near singular (condition %.1e), so the norm has about %d good "
                 "digits; a larger --lambda gives more",
                 info->condition, ckn_max(0, (int)(15 - log10(info->condition))));
    return info->condition > 1e9;
}

const char *cli_report_score(cli *run, const ckn_model_info *info, ckn_prediction prediction)
{
    const bool classes = info->task == CKN_CLASSIFICATION;
    cli_set(run->json, classes ? "test_accuracy" : "test_rmse", cli_real(prediction.score));
    return classes ? ckn_format(run->ctx, "accuracy %.2f%% on %d signals", 100 * prediction.score,
                                prediction.outputs.rows)
                   : ckn_format(run->ctx, "RMSE %.6g on %d signals", prediction.score,
                                prediction.outputs.rows);
}
