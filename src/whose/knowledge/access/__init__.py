"""How a call reaches a home: in the process that has it open, or through its service."""
