"""`hardwon hook`. It runs after each tool call, so every module imports only what its event needs."""
