"""Getting drafts, status changes and feedback into a library, and into its repository."""
