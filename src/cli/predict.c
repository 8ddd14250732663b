#include "cli/cli.h"

static ckn_dataset read_for(cli *run, const ckn_model *model)
{
    if (!ckn_model_describe(model).options.difference) /* a model that has it applies it itself */
        cli_refuse(run, WITH(DIFFERENCE), "for a model that was fitted without it");

    ckn_load_options options = cli_load_options(run, CKN_LABELS_LIKELY);
    options.like = ckn_model_source(run->ctx, model);
    return cli_load(run, run->arguments[1], options).data;
}

static const ckn_result *ask_prediction(cli *run)
{
    const ckn_model *model = cli_load_model(run, run->arguments[0]);
    return model ? ckn_result_of_prediction(run->ctx, model, read_for(run, model)) : NULL;
}

/* The text is the CSV, so -o takes it in place of standard output. */
static void run_predict(cli *run)
{
    const ckn_result *result = cli_ask(run);
    if (!result)
        return;

    const char *output = run->values[OPT_OUTPUT];
    const ckn_bytes csv = ckn_text_bytes(&result->report.text);
    json_object_update(run->json, result->report.json);
    run->array = ckn_result_array(result);
    if (!output)
        cli_say(run, "%s", csv.data);
    else if (!ckn_path_ends(output, ".npy"))
        run->contents = csv;
    else if (!run->array.data)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s, so .npy cannot hold it; save to .csv",
                 result->report.unsaved);

    if (result->report.remark)
        ckn_note(run->ctx, "%s", result->report.remark);
}

const cli_command cli_predict = {
    .name = "predict",
    .usage = "MODEL FILE",
    .summary = "Predict with a saved model",
    .details = "It prints a class or a value for each signal, after the model's own resampling, "
               "differences and whitening. "
               "The file is read like the one that the model was fitted on. If it has labels, it "
               "also reports the score.",
    .example = "motifs.ckn test.csv -o predictions.csv",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = WITH(THREADS) | WITH_READING | WITH(OUTPUT) | WITH(JSON),
    .run = run_predict,
    .question = ask_prediction,
};
