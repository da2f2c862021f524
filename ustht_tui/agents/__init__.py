"""The coding agents themselves: where each keeps what it reads."""
