"""Train a model from a recipe: `accelerate launch train.py RECIPE.yaml [--key value ...]`.

A key inside another is written with a dot, as in `--seed_stage.learning_rate 1e-4`.
Run the same command again to resume.
"""

import logging
import sys
from collections.abc import Sequence

from stylex.cli.errors import user_errors


def _train(arguments: Sequence[str]) -> None:
    import datasets
    import transformers

    from stylex.hub.devices import process_state
    from stylex.training.recipe import build_recipe, read_recipe
    from stylex.training.rewrite_recipe import RewriteRecipe
    from stylex.training.rewrite_stages import RewriteTraining
    from stylex.training.style_recipe import StyleRecipe
    from stylex.training.style_stages import StyleTraining

    values = read_recipe(arguments[0], arguments[1:])
    if values.get("task") not in ("stylex", "cari"):
        raise ValueError(f"The recipe's task is {values.get('task')!r}. Write task: stylex or task: cari.")
    state = process_state()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("stylex").setLevel(logging.INFO if state.is_main_process else logging.ERROR)
    logging.getLogger("stylex").info("Training on %d × %s.", state.num_processes, state.device.type)
    datasets.disable_progress_bars()
    transformers.logging.set_verbosity_error()
    if values["task"] == "stylex":
        StyleTraining(build_recipe(StyleRecipe, values)).train()
    else:
        RewriteTraining(build_recipe(RewriteRecipe, values)).train()
    state.destroy_process_group()


def _main(arguments: Sequence[str]) -> None:
    if not arguments or arguments[0].startswith("-"):
        asked = "-h" in arguments or "--help" in arguments
        print(__doc__, file=sys.stdout if asked else sys.stderr)
        raise SystemExit(0 if asked else 2)
    with user_errors(extra="train"):
        _train(arguments)


if __name__ == "__main__":
    _main(sys.argv[1:])
