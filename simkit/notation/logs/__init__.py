"""Deal logs: reading, checking, recording and telling them."""
