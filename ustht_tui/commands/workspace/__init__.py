"""Commands that span the store, the library and the settings."""
