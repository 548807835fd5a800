"""What the family's page shows and does."""
