"""What others did to memories, instruction files, rules and skills since the person last looked."""
