"""Finding what is wrong in the store, the settings and the library, and repairing it."""
