"""Refresh: `assess` gives each lesson an outcome and writes nothing; `apply` carries the outcomes out."""
