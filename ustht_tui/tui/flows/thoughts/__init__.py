"""What the keys of the inbox, mdbase and ignored do."""
