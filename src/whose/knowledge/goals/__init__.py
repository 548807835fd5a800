"""Goals from their giving to their end: claims, reports, plans, and where to look."""
