"""What must not be recorded or kept: rules, opt-outs and strangers."""
