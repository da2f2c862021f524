"""What of mdbase the person has reviewed, and so what agents may be told."""
