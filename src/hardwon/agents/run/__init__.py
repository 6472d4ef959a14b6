"""`hardwon run`: a command as it would run alone, with lessons after a failure and an offer after the fix."""
