"""Reading and spelling the files of a store."""
