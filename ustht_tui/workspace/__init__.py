"""What spans sources: the session, search, doctor, promotion, the demo."""
