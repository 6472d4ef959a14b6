"""Which records fit best: by words and meaning, by the code that they cite, and by their status."""
