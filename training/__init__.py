"""Training from a recipe. Private: use `train.py`."""
