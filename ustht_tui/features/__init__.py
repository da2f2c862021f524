"""One folder for each job, with its logic and its commands."""
