"""How two thoughts relate, and which dimension one belongs in."""
