"""Changes to a store, each as a plan."""
