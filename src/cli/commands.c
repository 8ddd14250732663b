#include "cli/cli.h"

const cli_command *cli_command_at(int index)
{
    static const cli_command *const all[] = {
        &cli_verify,  &cli_reproduce, &cli_operator,  &cli_steps,          &cli_response,
        &cli_norm,    &cli_spectrum,  &cli_inclusion, &cli_learning_curve, &cli_stability,
        &cli_gram,    &cli_fit,       &cli_predict,   &cli_explain,        &cli_generate,
        &cli_lessons, &cli_explore,   &cli_manual,
    };
    return index >= 0 && index < CKN_LENGTH(all) ? all[index] : NULL;
}
