"""What bears on a task, from an index that follows the files."""
