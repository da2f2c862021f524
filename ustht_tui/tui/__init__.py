"""The terminal app: it composes and routes, panes show and ask."""
