"""Keeping knowledge true: check, drift, refresh, audit and stats."""
