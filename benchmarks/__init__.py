"""Measurements of hardwon. `python -m benchmarks --help` lists those of speed."""
