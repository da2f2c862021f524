"""The command table and its handlers, shared by the shell and the app."""
