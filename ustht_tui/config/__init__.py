"""Settings, key bindings, themes and the files that ship with the package."""
