"""The programs that run a case's code. Each reads a request on stdin and prints its result as the last line."""
