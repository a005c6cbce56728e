"""Claims, their readers, their graph, and the words for what is found."""
