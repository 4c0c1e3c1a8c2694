"""Programs that run other programs, and who reads each."""
