"""Beliefs from evidence: values in, values out, no I/O."""
