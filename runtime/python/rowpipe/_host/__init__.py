"""The process in which users' Python functions run. docs/function-protocol.md gives what it speaks."""
