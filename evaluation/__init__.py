"""Measuring models. Private."""
