"""Asking the person's own agent to read thoughts, rules or conversations. Its answers become proposals."""
