"""Whether two lessons are about the same problem.

`neighbours` finds the nearest lessons by their words, and `similarity` holds the model that scores one. `matches` puts
the two together for a draft, and `pairs` does the very same for each lesson, so that refresh agrees with capture.
"""
