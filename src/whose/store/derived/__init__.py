"""What follows from the record, in the forms that queries read."""
