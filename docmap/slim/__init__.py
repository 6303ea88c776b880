"""`slim`: moving reference text out of the files that agents load on every turn."""
