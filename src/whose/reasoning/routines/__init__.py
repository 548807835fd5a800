"""A person's routine: what they do when, what comes next, and the things that they will want for it."""
