"""A store in git: `share` and `reconcile`."""
