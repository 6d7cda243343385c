"""Judging a model: held-out rows, baselines, statistics, reports and explanations."""
