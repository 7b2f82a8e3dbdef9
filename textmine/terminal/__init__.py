"""The shell command and the REPL."""
