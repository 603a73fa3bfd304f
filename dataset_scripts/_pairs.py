"""The columns of the formality corpora."""

import datasets


def pair_features(**more: datasets.Value) -> datasets.Features:
    """`informal`, and `formal` with one or more references."""
    return datasets.Features(
        {"informal": datasets.Value("string"), "formal": datasets.List(datasets.Value("string")), **more}
    )
