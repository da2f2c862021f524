"""Cards: reusable lessons that agents draft and a person reviews, publishes and retires."""
