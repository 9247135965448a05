"""`hil serve`: a mock lab behind SSH."""
