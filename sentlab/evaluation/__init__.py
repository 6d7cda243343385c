"""Judging a classifier: held-out rows, baselines, reports and explanations."""
