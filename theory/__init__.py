"""Claims, their readers and their graph; the kernel that decides them and the search beside it."""
