"""What happened rather than what is known: sentences, goals and changes."""
