"""The command line: it turns input into a library call, and the result into output."""
