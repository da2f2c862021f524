"""One module an area. `MESSAGES` maps a name to its (English, Chinese) sentence."""
