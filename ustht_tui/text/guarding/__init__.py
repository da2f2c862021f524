"""The guards that a rule's wording suggests, in English or Chinese. In doubt there is none."""
