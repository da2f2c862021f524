"""One run of the program: where things are, who is asking, and how a change is applied."""
