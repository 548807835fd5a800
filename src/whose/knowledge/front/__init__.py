"""`KnowledgeBase` and its parts: every public method, and no logic of its own."""
