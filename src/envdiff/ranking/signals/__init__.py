"""One file for each kind of knowledge or evidence that moves a score."""
